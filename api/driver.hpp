// Runs a pair on cases, in this process.
#pragma once

#include <chrono>
#include <deque>

#include "api/plan.hpp"
#include "spec/case.hpp"

namespace lockstep::api {

/// For one thread at a time. The cases must be valid. An Error from a side is a mistake in the pair, and
/// passes through; any other exception is a failure.
class Driver {
 public:
  /// Throws Error for a mistake in the spec or the handlers.
  explicit Driver(const AnyPair& pair);
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;

  const std::shared_ptr<const spec::Spec>& spec() const { return spec_; }
  /// Usable as a file's name.
  std::string name() const;
  bool is_offline() const { return pair_.whole_case != nullptr; }

  bool passes(const spec::Case& input);
  /// For a case that did not pass: runs it again, and gives the calls up to the failure, as C++.
  std::string explain(const spec::Case& input);
  /// The case's calls, without running any: for one that crashes.
  std::string calls(const spec::Case& input);

  /// What ended the last run, if it was an exception.
  std::exception_ptr exception() const { return exception_; }
  /// Whether the last run kept its oracle to the end.
  bool compared() const { return compared_; }
  /// If set, a run that has taken this long goes on with the engine alone: a naive model on a full-size
  /// case is slow, and that is no hang.
  std::chrono::duration<double> oracle_patience{0};

 private:
  enum class Mode { run, record, list };

  bool run(const spec::Case& input, Mode mode);
  bool walk(const spec::Case& input);
  bool run_offline(const spec::Case& input);
  void store(const spec::Case& input, const spec::Row& row);
  void clear_gathered(const spec::Node& block);
  bool end_test();
  bool construct();
  bool call(const spec::Node& operation);
  bool invariants_hold();
  void watch_clock();
  void write(std::string line);
  void remark(const std::string& text);
  std::string transcript() const;

  const detail::Definition pair_;
  const std::shared_ptr<const spec::Spec> spec_;
  const Plan plan_;

  Mode mode_ = Mode::run;
  detail::Step step_;
  std::vector<detail::Value> values_;  ///< by Plan::places
  std::vector<detail::Value> arguments_;
  std::shared_ptr<void> engine_;
  std::shared_ptr<void> oracle_;
  bool constructed_ = false;
  bool compared_ = true;
  size_t tests_ = 0;
  std::chrono::steady_clock::time_point started_;
  std::exception_ptr exception_;

  std::string object_;  ///< the engine's name in the transcript
  std::deque<std::string> lines_;
  size_t dropped_lines_ = 0;
};

}  // namespace lockstep::api
