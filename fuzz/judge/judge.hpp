// The one place where cases are judged and counted.
#pragma once

#include <map>

#include "fuzz/judge/introspection.hpp"
#include "fuzz/judge/trusted.hpp"

namespace lockstep::fuzz {

/// How hard to look at some cases.
struct Request {
  enum class Rigour {
    glance,     ///< the fast path alone, so a failure is only a suspicion
    once,       ///< one fresh process, as on a contest's judge
    confirmed,  ///< a failure must repeat in fresh processes, against an answer that stands
  };

  Rigour rigour = Rigour::confirmed;
  /// One per case, in place of asking the trusted programs.
  std::span<const Answer> answers;
  double oracle_seconds = 0;
  /// If set, replaces the time limit of each engine.
  std::function<double(size_t engine)> engine_seconds;
  /// So many fresh processes run in place of the fast path, until one fails.
  int fresh_runs = 0;
  /// Further builds that must pass: the sanitizers', if it is ready, and one without lockstep's support.
  bool sanitized = false;
  bool ordinary = false;
  /// How the case failed before. If the engine contradicted itself, that is tried again, whoever answers now.
  const Failure* contradicted = nullptr;
  /// After the first cases, the checker sees a trusted answer that no engine differs from only half of the
  /// time.
  bool spares_checker = false;
  /// A hang that comes from a stray write is better shown, and far sooner minimised, as that write.
  bool blames_cause_of_hang = false;
  /// Asked before a suspicion is confirmed. True leaves it undecided, as one that a finding explains.
  std::function<bool(std::string_view input, const Failure&)> is_known;
  /// If set, a confirmation may take until then, whatever the deadline.
  std::optional<double> confirm_until;
};

/// Use it only in the process that made it. It keeps a reference to the setup. Whatever runs a program may
/// throw Interrupted or OutOfTime, and std::runtime_error for a fatal doubt.
class Judge {
 public:
  /// Told of each judged case. False ends the list.
  using Seen = std::function<bool(size_t index, const Judgement&)>;

  explicit Judge(const Setup& setup);
  Judge(const Judge&) = delete;
  Judge& operator=(const Judge&) = delete;

  const Setup& setup() const { return setup_; }
  Journal journal;

  /// Judges and counts the cases in order, up to one that fails, and returns the last judgement.
  Judgement judge(std::span<const std::string_view> inputs, const Request& request, const Seen& seen = {});
  Judgement judge(std::string_view input, const Request& request) { return judge({&input, 1}, request); }
  /// Tries the sanitizer builds that are ready on a case that is counted already.
  Judgement sanitize(std::string_view input, const Request& request);
  /// After OutOfTime at the end of a budget: makes a doubt of a program that had been running for long.
  void give_up(std::string_view input);

  /// Whether the user's validator, if there is one, accepts the case. A `careful` rejection is a fresh
  /// process's.
  bool admits(std::string_view input, bool careful = false);
  Answer answer(std::string_view input, double oracle_seconds) {
    return trusted_.answer(input, oracle_seconds);
  }
  /// What an interactor gets as its answer file.
  std::string answer_file(std::string_view input) { return trusted_.answer_file(input).value_or(""); }
  /// Raises a doubt if the checker rejects a trusted answer.
  std::optional<Undecided> question(std::string_view input, const Answer& answer);

  // The steps of a judgement, for those who run an engine in their own way. These count nothing.

  runner::Runner& engine(size_t index, runner::Variant variant = runner::Variant::plain);
  /// Whether that variant of the engine is wanted, and built by now.
  bool has(size_t engine, runner::Variant variant) const;
  /// The limits that a variant runs under; only the plain one is held to the problem's.
  runner::Limits limits(runner::Variant variant) const;
  /// Those under which a failure shows. A wrong answer is one however long it takes.
  runner::Limits limits(const Failure& failure) const;
  /// The least time that the engine has needed for a case; infinite if it has finished none.
  double least_seconds(size_t engine) const { return batches_[engine].least_seconds; }
  /// The plain build's output and cost on the last case that was judged.
  const runner::Outcome& last_outcome() const { return *last_outcome_; }

  /// What an outcome shows. A fast path's failure is only a suspicion.
  Decision assess(size_t engine, runner::Variant variant, std::string_view input,
                  const runner::Outcome& outcome, const Answer& answer);
  /// Decides a suspicion in fresh processes.
  Decision confirm(std::string_view input, const Failure& suspicion, const Request& request = {});
  /// The sanitizers often know why the plain build went wrong, or never ended. Nothing if they do not, or
  /// if their build is not ready.
  std::optional<Failure> diagnose(std::string_view input, const Failure& failure);

 private:
  std::optional<Undecided> question_in_turn(std::string_view input, const Answer& answer,
                                            const Request& request);
  Decision decide(size_t index, size_t place, std::span<const std::string_view> inputs, const Answer& answer,
                  const Request& request);
  Decision decide_sanitized(size_t index, std::string_view input, const Request& request);
  Decision settle(std::string_view input, Decision decision, const Request& request);
  runner::Outcome run_fresh(size_t index, runner::Variant variant, std::string_view input,
                            const runner::Limits& limits);
  runner::Outcome measure(size_t engine, std::string_view input, runner::Limits limits);
  Decision excuse_limit(std::string_view input, const Failure& suspicion, const Request& request);
  Decision repeat(std::string_view input, const Failure& suspicion);
  Decision dismiss(std::string_view input, const Failure& suspicion);

  const Setup& setup_;
  Trusted trusted_;
  std::unique_ptr<Comparison> comparison_;
  Introspection introspection_;
  std::optional<runner::Validator> validator_;
  std::map<std::pair<size_t, runner::Variant>, runner::Runner> engines_;
  std::vector<Batch> batches_;  ///< per engine
  uint64_t questions_ = 0;
  double next_question_ = 0;
  runner::Outcome fresh_outcome_;
  const runner::Outcome* last_outcome_ = &fresh_outcome_;
};

}  // namespace lockstep::fuzz
