// Runs the programs of a Setup on cases, and says which engine is at fault.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "fuzz/finding.hpp"
#include "fuzz/setup.hpp"
#include "spec/text.hpp"

namespace lockstep::fuzz {

/// An oracle or a reference that cannot be trusted even on a tiny case.
struct OracleError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Answer {
  enum class Source { none, oracle, reference, file };

  Source source = Source::none;
  std::string text;
};

/// A crash's site, or else the status.
std::string describe_outcome(const runner::Outcome& outcome);

/// Use it only in the process that made it. It keeps a reference to the setup.
class Judge {
 public:
  explicit Judge(const Setup& setup);

  const Setup& setup() const { return setup_; }
  runner::Runner& engine(size_t index, runner::Variant variant = runner::Variant::plain);
  /// Whether that variant of the engine is wanted, and built by now.
  bool has(size_t engine, runner::Variant variant) const;

  /// Whether the user's validator, if there is one, accepts the case.
  bool admits(std::string_view input);

  /// Asks the oracle about each case for at most `oracle_seconds` (0 leaves it out), and the reference
  /// about the rest. Returns how many the oracle was asked and could not answer.
  size_t answer(std::span<const std::string_view> inputs, double oracle_seconds,
                std::vector<Answer>& answers);
  /// One case. It learns from what size on the oracle is too slow, and then goes to the reference.
  Answer answer(std::string_view input, double oracle_seconds);
  /// Throws OracleError if the oracle cannot answer this case even when given time.
  void require_oracle(std::string_view input);

  /// What is wrong with an outcome, if anything. A fast path's failure is only a suspicion.
  std::optional<Failure> assess(size_t engine, runner::Variant variant, std::string_view input,
                                const runner::Outcome& outcome, const Answer& answer);
  /// Decides a suspicion in fresh processes, and checks the answer too. Nothing if the engine is not at
  /// fault. Throws OracleError if a tiny case shows the oracle to be.
  std::optional<Failure> confirm(std::string_view input, const Failure& suspicion);
  /// The whole judgement of one engine on one case: the plain build, then the sanitizer build if it is
  /// ready, and the confirmation of any failure.
  std::optional<Failure> judge(size_t index, std::string_view input, const Answer& answer);

  /// How many of the plain build's outcomes that were assessed came from a pair that had dropped its oracle.
  size_t uncompared() const { return uncompared_; }

  /// The sanitizers often know why the plain build went wrong, or never ended. Nothing if they do not, or
  /// if their build is not ready.
  std::optional<Failure> diagnose(std::string_view input, const Failure& failure);

  /// The limits that a variant runs under; only the plain one is held to the problem's.
  runner::Limits limits(runner::Variant variant) const;
  /// How long the oracle may take when its answer matters.
  double oracle_patience() const;

  std::function<void(const std::string&)> warn = [](const std::string&) {};

 private:
  runner::Limits trusted_limits(double seconds) const;
  bool in_oracle_domain(std::string_view input);
  bool agree(std::string_view input, std::string_view expected, std::string_view actual,
             Failure* failure = nullptr);
  std::optional<Answer> vouch(std::string_view input, const Failure& suspicion);
  void distrust(std::string_view input, const std::string& why);

  const Setup& setup_;
  std::map<std::pair<size_t, runner::Variant>, runner::Runner> engines_;
  std::optional<runner::Runner> oracle_;
  std::optional<runner::Runner> sanitized_oracle_;
  std::optional<runner::Runner> reference_;
  std::optional<runner::Checker> checker_;
  std::optional<runner::Validator> validator_;
  std::optional<spec::Reader> domain_reader_;
  spec::Case scratch_;
  std::vector<runner::Outcome> outcomes_;
  size_t too_large_for_oracle_ = SIZE_MAX;
  size_t uncompared_ = 0;
  bool oracle_sanitizes_ = true;
};

}  // namespace lockstep::fuzz
