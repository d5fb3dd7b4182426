// What can be said of a case: the engines agreed with the truth, one failed, or it is undecided for a reason.
#pragma once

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
  out_of_time,
  unconfirmed,
  trusted_stops_short,
  oracle_unsound,
  trusted_unsteady,
  trusted_disagree,
  answer_rejected,
  trusted_broken,
  checker_failed,
};
inline constexpr size_t kDoubtCount = 15;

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
  enum class Source { none, oracle, reference, file };

  Source source = Source::none;
  std::string text;
  double seconds = 0;            ///< about how long it took
  bool oracle_too_slow = false;  ///< it was asked in vain
  /// What went wrong with a trusted program, even if the other one answered.
  std::optional<Undecided> trouble;

  explicit operator bool() const { return source != Source::none; }
};

/// "oracle", "reference" or "answer file"; empty for none.
std::string_view to_string(Answer::Source source);

enum class Verdict { wrong_answer, crash, time_limit, memory_limit, output_limit };

/// "wrong-answer", "crash", "time-limit", "memory-limit" or "output-limit".
std::string_view to_string(Verdict verdict);
/// Of a run that is not ok.
Verdict verdict_of(runner::Status status);

/// How one engine failed on one case.
struct Failure {
  size_t engine = 0;  ///< in Setup::engines
  Verdict verdict = Verdict::wrong_answer;
  runner::Variant variant = runner::Variant::plain;  ///< the build that shows it
  bool flaky = false;
  bool undefined = false;  ///< it is known to come with undefined behaviour
  bool roomy = false;      ///< it shows only with the memory limit lifted
  std::string site;        ///< of a crash
  std::string detail;      ///< a report, a checker's message, or a pair's calls
  std::string output;      ///< the engine's
  std::optional<std::string> answer;
  Answer::Source answered_by = Answer::Source::none;
  std::optional<runner::Difference> difference;

  bool is_limit() const { return verdict > Verdict::crash; }
  bool same_kind(const Failure& other) const { return verdict == other.verdict && site == other.site; }
};

struct Agreed {};

/// Of one engine on one case.
using Decision = std::variant<Agreed, Failure, Undecided>;

inline std::optional<Failure> failure_in(Decision decision) {
  auto* failure = std::get_if<Failure>(&decision);
  return failure != nullptr ? std::optional(std::move(*failure)) : std::nullopt;
}

/// Of all engines on one case.
struct Judgement {
  std::vector<Failure> failures;
  std::optional<Undecided> undecided;  ///< the weightiest doubt
  /// Whose answer the outputs were held against. A pair's counts as an oracle's.
  Answer::Source compared_with = Answer::Source::none;
  bool oracle_too_slow = false;

  bool failed() const { return !failures.empty(); }
  bool agreed() const { return !failed() && !undecided; }
  void add(Decision decision);
};

/// A crash's site, or else the status.
std::string describe_outcome(const runner::Outcome& outcome);
size_t count_text_lines(std::string_view text);

}  // namespace lockstep::fuzz
