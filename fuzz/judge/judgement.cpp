#include "fuzz/judge/judgement.hpp"

#include <algorithm>

namespace lockstep::fuzz {
namespace {

struct DoubtRow {
  Doubt doubt;
  std::string_view name;
  Weight weight;
};

constexpr DoubtRow kDoubts[kDoubtCount] = {
    {Doubt::no_answer, "no-answer", Weight::quiet},
    {Doubt::known_failure, "known-failure", Weight::quiet},
    {Doubt::trusted_failed, "trusted-failed", Weight::warning},
    {Doubt::trusted_silent, "trusted-silent", Weight::warning},
    {Doubt::shared_limit, "shared-limit", Weight::warning},
    {Doubt::unrepeated, "unrepeated", Weight::warning},
    {Doubt::engine_unsteady, "engine-unsteady", Weight::warning},
    {Doubt::engines_differ, "engines-differ", Weight::warning},
    {Doubt::out_of_time, "out-of-time", Weight::warning},
    {Doubt::unconfirmed, "unconfirmed", Weight::unresolved},
    {Doubt::trusted_stops_short, "trusted-stops-short", Weight::unresolved},
    {Doubt::oracle_unsound, "oracle-unsound", Weight::unresolved},
    {Doubt::trusted_unsteady, "trusted-unsteady", Weight::unresolved},
    {Doubt::trusted_disagree, "trusted-disagree", Weight::unresolved},
    {Doubt::answer_rejected, "answer-rejected", Weight::unresolved},
    {Doubt::trusted_broken, "trusted-broken", Weight::fatal},
    {Doubt::checker_failed, "checker-failed", Weight::fatal},
    {Doubt::interactor_failed, "interactor-failed", Weight::fatal},
};

const DoubtRow& row_of(Doubt doubt) { return *std::ranges::find(kDoubts, doubt, &DoubtRow::doubt); }

}  // namespace

std::string_view to_string(Doubt doubt) { return row_of(doubt).name; }
Weight weight_of(Doubt doubt) { return row_of(doubt).weight; }

std::string_view to_string(Answer::Source source) {
  constexpr std::string_view kNames[] = {"",       "oracle",   "reference",    "answer file",
                                         "itself", "majority", "other engines"};
  return kNames[static_cast<size_t>(source)];
}

std::string_view to_string(Verdict verdict) {
  constexpr std::string_view kNames[] = {"wrong-answer", "crash",        "idle",
                                         "time-limit",   "memory-limit", "output-limit"};
  return kNames[static_cast<size_t>(verdict)];
}

std::string_view to_string(Check check) {
  constexpr std::string_view kNames[kCheckCount] = {"tests-alone", "other-order", "other-build",
                                                    "other-engines"};
  return kNames[static_cast<size_t>(check)];
}

Verdict verdict_of(runner::Status status) {
  switch (status) {
    case runner::Status::time_limit: return Verdict::time_limit;
    case runner::Status::memory_limit: return Verdict::memory_limit;
    case runner::Status::output_limit: return Verdict::output_limit;
    case runner::Status::rejected: return Verdict::wrong_answer;
    case runner::Status::idle: return Verdict::idle;
    default: return Verdict::crash;
  }
}

void Judgement::add(Decision decision) {
  if (auto* failure = std::get_if<Failure>(&decision)) failures.push_back(std::move(*failure));
  auto* open = std::get_if<Undecided>(&decision);
  if (open != nullptr && (!undecided || open->doubt > undecided->doubt)) undecided = std::move(*open);
}

std::string describe_outcome(const runner::Outcome& outcome) {
  return outcome.site.empty() ? std::string(to_string(outcome.status)) : outcome.site;
}

size_t count_text_lines(std::string_view text) {
  return std::ranges::count(text, '\n') + (text.empty() || text.back() == '\n' ? 0 : 1);
}

}  // namespace lockstep::fuzz
