// Fast paths never decide. Every way out of here that is not a failure is either agreement or a raised doubt.
#include <fmt/format.h>

#include "fuzz/judge/judge.hpp"

namespace lockstep::fuzz {
namespace {

Answer answer_in(const Failure& failure) { return {failure.answered_by, failure.answer.value_or("")}; }

std::string words_for(Verdict verdict) {
  std::string words(to_string(verdict));
  std::ranges::replace(words, '-', ' ');
  return words;
}

Undecided unrepeated(const Setup& setup, const Failure& suspicion) {
  return {
      Doubt::unrepeated,
      fmt::format(
          "{} had a failure ({}) that would not repeat. It may depend on chance, the clock or unset memory",
          setup.engines[suspicion.engine].name(),
          suspicion.site.empty() ? words_for(suspicion.verdict) : suspicion.site)};
}

}  // namespace

/// The reference breaks the limit too. The engine's answer is still looked at, with the limit lifted.
Decision Judge::excuse_limit(std::string_view input, const Failure& suspicion, const Request& request) {
  const Undecided shared{
      Doubt::shared_limit,
      fmt::format("the reference breaks the {} on some cases, so no engine is held to it there",
                  words_for(suspicion.verdict))};
  journal.raise(shared, input);
  Failure lifted{suspicion.engine};
  lifted.roomy = suspicion.verdict == Verdict::memory_limit;
  const runner::Outcome outcome = engine(suspicion.engine).run(input, limits(lifted));
  std::optional<Failure> failure =
      failure_in(assess(suspicion.engine, runner::Variant::plain, input, outcome, answer_in(suspicion)));
  if (!failure) return shared;
  if (failure->is_limit()) return Undecided{Doubt::no_answer};
  failure->roomy = lifted.roomy;
  return settle(input, std::move(*failure), request);
}

/// No fresh process failed.
Decision Judge::dismiss(std::string_view input, const Failure& suspicion) {
  runner::Runner& program = engine(suspicion.engine, suspicion.variant);
  const std::string& name = program.program().name();
  const runner::Outcome outcome = program.run(input, limits(suspicion));
  if (failure_in(assess(suspicion.engine, suspicion.variant, input, outcome, answer_in(suspicion))) &&
      program.demote("a failure showed only on the fast path")) {
    setup_.tally->is_news(name);
    journal.warn(fmt::format("{} behaves differently on a fast path, so it now runs by {}", name,
                             to_string(program.tier())));
    return Agreed{};
  }
  return unrepeated(setup_, suspicion);
}

Decision Judge::repeat(std::string_view input, const Failure& suspicion) {
  constexpr int kRuns = 3;
  constexpr int kRunsOfDoubt = 40;
  Answer answer = answer_in(suspicion);
  int runs = 0;
  const auto run = [&] {
    ++runs;
    auto failure =
        failure_in(assess(suspicion.engine, suspicion.variant, input,
                          run_fresh(suspicion.engine, suspicion.variant, input, limits(suspicion)), answer));
    return failure && !failure->is_limit() ? failure : std::nullopt;
  };
  std::optional<Failure> seen;
  for (const Timer timer(setup_.clock, 1);
       !seen && (runs < kRuns || (runs < kRunsOfDoubt && !timer.expired()));)
    seen = run();
  if (!seen) return dismiss(input, suspicion);

  const bool rejected = setup_.interactor && seen->verdict == Verdict::wrong_answer;
  if (auto doubt = rejected ? trusted_.doubt_rejection(input, *seen, *comparison_) : std::nullopt)
    return std::move(*doubt);
  if (seen->verdict == Verdict::wrong_answer && answer) {
    auto vouched = trusted_.vouch(input, *seen, engine(suspicion.engine), *comparison_);
    if (auto* open = std::get_if<Undecided>(&vouched)) return std::move(*open);
    answer = std::get<Answer>(std::move(vouched));
    if (const auto doubt = question(input, answer)) return *doubt;
    if (answer.text != seen->answer && !rejected)
      seen = failure_in(assess(suspicion.engine, suspicion.variant, input, {.output = seen->output}, answer));
    // Only the answer that was withdrawn accused the engine.
    if (!seen) return Agreed{};
    seen->answered_by = answer.source;
  }
  if (seen->verdict == Verdict::wrong_answer && !rejected &&
      !comparison_->insists(input, answer, seen->output))
    return Undecided{Doubt::trusted_unsteady, "the checker both accepts and rejects one output"};
  seen->roomy = suspicion.roomy;
  seen->flaky = suspicion.flaky || runs > 1;
  try {
    while (runs < kRuns && !seen->flaky) seen->flaky = !run();
  } catch (const runner::Interrupted&) {
    return *seen;  // it has repeated; only whether it is flaky stays unknown
  }
  return *seen;
}

Decision Judge::confirm(std::string_view input, const Failure& suspicion, const Request& request) {
  if (suspicion.is_limit() && setup_.excuses_shared_limits && trusted_.reference_breaks(input, suspicion))
    return excuse_limit(input, suspicion, request);
  std::optional<runner::Deadline> deadline;
  if (request.confirm_until) deadline.emplace(setup_.clock, *request.confirm_until);
  Decision decision = suspicion;
  try {
    if (setup_.pair_doubt && suspicion.verdict != Verdict::wrong_answer) {
      if (auto doubt = setup_.pair_doubt(input, suspicion, limits(suspicion))) {
        journal.raise(*doubt, input);
        return std::move(*doubt);
      }
    }
    if (suspicion.verdict == Verdict::time_limit && request.blames_cause_of_hang) {
      if (auto cause = diagnose(input, suspicion)) decision = std::move(*cause);
    }
    if (std::get<Failure>(decision).is_limit()) {
      const runner::Outcome outcome = measure(suspicion.engine, input, setup_.limits);
      decision = assess(suspicion.engine, runner::Variant::plain, input, outcome, answer_in(suspicion));
      // A run that was only just too slow is a busy machine's; a hang that a fresh process lacks is not.
      if (suspicion.verdict == Verdict::time_limit && !std::holds_alternative<Failure>(decision) &&
          outcome.cpu_seconds < setup_.limits.cpu_seconds / 10)
        decision = unrepeated(setup_, suspicion);
    }
    if (const Failure* failure = std::get_if<Failure>(&decision); failure != nullptr && !failure->is_limit())
      decision = failure->is_contradiction() ? introspection_.confirm(input, *failure)
                                             : repeat(input, Failure(*failure));
  } catch (const runner::OutOfTime&) {
    if (!request.confirm_until) throw;
    decision = Undecided{
        suspicion.is_limit() ? Doubt::out_of_time : Doubt::unconfirmed,
        fmt::format("{} seems to fail ({}), but time ran out before that was confirmed; replay the case",
                    setup_.engines[suspicion.engine].name(), words_for(suspicion.verdict))};
  }
  if (const auto* open = std::get_if<Undecided>(&decision)) journal.raise(*open, input);
  return decision;
}

}  // namespace lockstep::fuzz
