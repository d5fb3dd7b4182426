// Runs a pair on cases, in this process.
#pragma once

#include "api/plan.hpp"
#include "api/schema.hpp"
#include "api/session.hpp"

namespace lockstep::api {

/// For one thread at a time. The cases must be valid. An Error from a side is a mistake in the pair, and
/// passes through; any other exception that is no result is a failure.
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
  /// Without a spec, it is the oracle that says which calls are allowed.
  bool runs_engine_alone() const { return !schema_ && !is_offline(); }
  /// Whether it is a property, and has no oracle.
  bool stands_alone() const { return pair_.form == detail::Definition::Form::holds; }

  bool passes(const spec::Case& input) { return run(input, Sides::both, nullptr); }
  /// Whether the oracle gets through the case without the engine.
  bool oracle_passes(const spec::Case& input) { return run(input, Sides::oracle, nullptr); }
  /// Whether the engine does without the oracle. Only where it `runs_engine_alone`.
  bool engine_passes(const spec::Case& input) { return run(input, Sides::engine, nullptr); }
  /// Writes down the calls up to a failure. Returns whether the case passed.
  bool record(const spec::Case& input, Transcript& transcript) {
    return run(input, Sides::both, &transcript);
  }
  std::string text_of(const Transcript& transcript) const { return transcript.text(schema_.has_value()); }
  /// For a case that did not pass: runs it again, and gives the calls up to the failure, as C++.
  std::string explain(const spec::Case& input);

  /// What ended the last run, if it was an exception.
  const Thrown& thrown() const { return thrown_; }
  /// Whether the last run compared results to the end.
  bool compared() const { return session_.pace.stage == Pace::Stage::comparing; }
  bool needed_engine() const { return session_.needed_engine; }
  /// Without this, no case is too slow for the oracle.
  void limit_time(double seconds) { session_.pace.patience = std::chrono::duration<double>(seconds / 4); }

 private:
  enum class Sides { both, oracle, engine };

  bool run(const spec::Case& input, Sides sides, Transcript* transcript);
  // With a spec.
  bool walk_fields(const spec::Case& input);
  void store(const spec::Case& input, const spec::Row& row);
  void clear_gathered(const spec::Node& block);
  bool end_test();
  bool construct();
  // Without.
  bool walk_values(const spec::Case& input);
  bool loop(const Schema::Entry& entry, const Loop& loop, const std::vector<detail::Value>& first,
            spec::Int self);

  const detail::Definition pair_;
  const std::optional<Schema> schema_;
  const std::shared_ptr<const spec::Spec> spec_;
  const Plan plan_;
  Session session_;
  detail::Running running_ = detail::Running::engine;
  Thrown thrown_;

  std::vector<detail::Value> values_;  ///< by Plan::places
  std::vector<detail::Value> arguments_;
  bool constructed_ = false;
  std::vector<const Schema::Entry*> entries_;           ///< by node
  std::vector<std::vector<detail::Value>> parameters_;  ///< by node
  std::deque<std::string> texts_;
};

}  // namespace lockstep::api
