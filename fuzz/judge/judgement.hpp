// What can be said of a case: the engines agreed with the truth, one failed, or it is undecided for a reason.
#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "runner/checker.hpp"

namespace lockstep::fuzz {

using Warn = std::function<void(const std::string&)>;

/// Why a case is undecided, the lightest first. judgement.cpp has each one's name and weight.
enum class Doubt {
  no_answer,
  known_failure,
  trusted_failed,
  trusted_silent,
  shared_limit,
  unrepeated,
  engine_unsteady,
  engines_differ,
  out_of_time,
  unconfirmed,
  trusted_stops_short,
  oracle_unsound,
  trusted_unsteady,
  trusted_disagree,
  answer_rejected,
  trusted_broken,
  checker_failed,
  interactor_failed,
};
inline constexpr size_t kDoubtCount = 18;

enum class Weight {
  quiet,       ///< only counted
  warning,     ///< the first such case is saved and shown
  unresolved,  ///< and the command cannot pass
  fatal,       ///< and it ends at once
};

std::string_view to_string(Doubt doubt);
Weight weight_of(Doubt doubt);

struct Undecided {
  Doubt doubt = Doubt::no_answer;
  std::string why;  ///< for people, unless the doubt is a quiet one
};

struct Answer {
  /// The last three give no answer, but contradict an engine.
  enum class Source { none, oracle, reference, file, itself, majority, other_engines };

  Source source = Source::none;
  std::string text;
  double seconds = 0;            ///< about how long it took
  bool oracle_too_slow = false;  ///< it was asked in vain
  bool sought = false;           ///< so if there is none, it is not for want of asking
  /// What went wrong with a trusted program, even if the other one answered.
  std::optional<Undecided> trouble;

  explicit operator bool() const { return source != Source::none; }
};

/// "oracle", "answer file" and so on; empty for none.
std::string_view to_string(Answer::Source source);

enum class Verdict { wrong_answer, crash, idle, time_limit, memory_limit, output_limit };

/// "wrong-answer", "crash", "idle", "time-limit", "memory-limit" or "output-limit".
std::string_view to_string(Verdict verdict);
/// Of a run that is not ok.
Verdict verdict_of(runner::Status status);

/// One of several runs that contradict each other.
struct ShownRun {
  std::string title;
  std::optional<std::string> input;  ///< if it is not the case itself
  std::string output;
};

/// How one engine failed on one case.
struct Failure {
  size_t engine = 0;  ///< in Setup::engines
  Verdict verdict = Verdict::wrong_answer;
  runner::Variant variant = runner::Variant::plain;  ///< the build that shows it
  bool flaky = false;
  bool undefined = false;  ///< it is known to come with undefined behaviour
  bool roomy = false;      ///< it shows only with the memory limit lifted
  bool has_calls = false;  ///< `detail` starts with a pair's, which are shown whole
  std::string site;        ///< of a crash; or the kind of a contradiction
  std::string detail;      ///< a report, a checker's message, or a pair's calls
  std::string output;      ///< the engine's
  std::optional<std::string> answer;
  Answer::Source answered_by = Answer::Source::none;
  std::optional<runner::Difference> difference;
  std::string hint;    ///< the setting or the checker under which the output may be right
  std::string errors;  ///< the end of the engine's stderr, unless `detail` is that
  std::string dialogue;
  std::vector<ShownRun> runs;

  bool is_limit() const { return verdict > Verdict::idle; }
  /// Whether it stands on runs that contradict each other, and not on a trusted answer.
  bool is_contradiction() const { return answered_by >= Answer::Source::itself; }
  /// A contradiction may shrink to where the oracle answers.
  bool same_kind(const Failure& other) const {
    return verdict == other.verdict && (site == other.site || is_contradiction() != other.is_contradiction());
  }
};

struct Agreed {};

/// Of one engine on one case.
using Decision = std::variant<Agreed, Failure, Undecided>;

inline std::optional<Failure> failure_in(Decision decision) {
  auto* failure = std::get_if<Failure>(&decision);
  return failure != nullptr ? std::optional(std::move(*failure)) : std::nullopt;
}

/// The ways to look at an output that has no trusted answer.
enum class Check { tests_alone, other_order, other_build, other_engines };
inline constexpr size_t kCheckCount = 4;
using Checks = std::bitset<kCheckCount>;

std::string_view to_string(Check check);

/// Of all engines on one case.
struct Judgement {
  std::vector<Failure> failures;
  std::optional<Undecided> undecided;  ///< the weightiest doubt
  /// Whose answer the outputs were held against. A pair's counts as an oracle's.
  Answer::Source compared_with = Answer::Source::none;
  bool oracle_too_slow = false;
  Checks checks;  ///< that were made

  bool failed() const { return !failures.empty(); }
  bool agreed() const { return !failed() && !undecided; }
  void add(Decision decision);
};

/// A crash's site, or else the status.
std::string describe_outcome(const runner::Outcome& outcome);
size_t count_text_lines(std::string_view text);

}  // namespace lockstep::fuzz
