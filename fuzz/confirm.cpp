// Fast paths never decide, and neither does an oracle that has overflowed.
#include <fmt/format.h>

#include "fuzz/clock.hpp"
#include "fuzz/judge.hpp"

namespace lockstep::fuzz {
namespace {

/// A few short lines of small numbers.
bool is_tiny(std::string_view input) {
  size_t run = 0;
  for (const char c : input) {
    run = c >= '0' && c <= '9' ? run + 1 : 0;
    if (run > 2) return false;
  }
  return input.size() <= 120 && count_text_lines(input) <= 8;
}

bool is_limit(Verdict verdict) { return verdict == Verdict::time_limit || verdict == Verdict::memory_limit; }

}  // namespace

void Judge::distrust(std::string_view input, const std::string& why) {
  if (is_tiny(input)) throw OracleError(fmt::format("{} on this tiny case:\n\n{}", why, input));
  warn(why.substr(0, why.find('\n')) + " on some cases; no engine is blamed for those");
}

void Judge::require_oracle(std::string_view input) {
  if (!is_tiny(input) || !in_oracle_domain(input)) return;
  const runner::Outcome outcome = oracle_->run_fresh(input, trusted_limits(oracle_patience()));
  if (outcome.ok()) return;
  throw OracleError(fmt::format("the oracle {} fails ({}) on this tiny case:\n\n{}\n{}",
                                setup_.oracle->name(), describe_outcome(outcome), input, outcome.detail));
}

/// The answer from a fresh process, if it stands up to the sanitizers and to the reference.
std::optional<Answer> Judge::vouch(std::string_view input, const Failure& suspicion) {
  if (suspicion.answered_by == "answer file") return Answer{Answer::Source::file, *suspicion.answer};
  const runner::Limits patient = trusted_limits(oracle_patience());
  const auto ask = [&](runner::Runner& program, Answer::Source source,
                       const runner::Limits& limits) -> std::optional<Answer> {
    runner::Outcome outcome = program.run_fresh(input, limits);
    return outcome.ok() ? std::optional(Answer{source, std::move(outcome.output)}) : std::nullopt;
  };
  // A reference cannot speak for itself.
  const bool independent =
      reference_ && setup_.reference->build_id() != setup_.engines[suspicion.engine].build_id();
  std::optional<Answer> by_reference =
      independent ? ask(*reference_, Answer::Source::reference, patient) : std::nullopt;
  const bool oracle_can =
      suspicion.answered_by == "oracle" || (input.size() <= 2000 && in_oracle_domain(input));
  std::optional<Answer> by_oracle =
      oracle_can ? ask(*oracle_, Answer::Source::oracle, by_reference ? trusted_limits(1) : patient)
                 : std::nullopt;
  if (!by_oracle) return by_reference;
  if (by_reference && agree(input, by_oracle->text, by_reference->text)) return by_oracle;

  if (setup_.sanitize && oracle_sanitizes_ && setup_.oracle->supports(runner::Variant::sanitized)) {
    try {
      if (!sanitized_oracle_)
        sanitized_oracle_.emplace(*setup_.oracle, runner::Variant::sanitized, setup_.run);
      const runner::Outcome& checked = sanitized_oracle_->run(input, trusted_limits(4 * oracle_patience()));
      if (!checked.ok()) {
        distrust(input, fmt::format("the oracle {} fails under the sanitizers ({})", setup_.oracle->name(),
                                    describe_outcome(checked)));
        return by_reference;
      }
    } catch (const runner::CompileError&) {
      oracle_sanitizes_ = false;
      warn("the oracle does not build with sanitizers, so its overflows go unnoticed");
    }
  }
  if (!by_reference) return by_oracle;
  distrust(input, "the oracle and the reference disagree");
  return by_reference;
}

std::optional<Failure> Judge::confirm(std::string_view input, const Failure& suspicion) {
  constexpr int kRuns = 3;
  constexpr int kRunsOfDoubt = 40;
  Answer answer;
  if (suspicion.answer && suspicion.verdict == Verdict::wrong_answer) {
    const auto vouched = vouch(input, suspicion);
    if (!vouched) return {};
    answer = *vouched;
    // The engine agreed with the answer that stands; only the one that was withdrawn accused it.
    if (agree(input, answer.text, suspicion.output)) return {};
  }
  runner::Runner& program = engine(suspicion.engine, suspicion.variant);
  const auto assessed = [&](const runner::Outcome& outcome) {
    return assess(suspicion.engine, suspicion.variant, input, outcome, answer);
  };
  const runner::Limits held_to = limits(suspicion.variant);
  std::optional<Failure> seen;
  int runs = 0;
  int failures = 0;
  for (const double start = now();
       runs < kRuns || (!seen && !is_limit(suspicion.verdict) && runs < kRunsOfDoubt && now() < start + 1);
       ++runs) {
    auto failure = assessed(program.run_fresh(input, held_to));
    // A limit is judged on the best run.
    if (!failure && is_limit(seen ? seen->verdict : suspicion.verdict)) return {};
    failures += failure ? 1 : 0;
    if (failure && (!seen || is_limit(seen->verdict))) seen = std::move(failure);
  }
  if (!seen) {
    if (assessed(program.run(input, held_to)) && program.demote("a failure showed only on the fast path")) {
      warn(fmt::format("{} behaves differently on a fast path, so it now runs by {}",
                       program.program().name(), to_string(program.tier())));
    }
    return {};
  }
  seen->flaky = failures < runs || suspicion.flaky;
  if (!seen->answer && suspicion.answer)
    std::tie(seen->answer, seen->answered_by) = std::tie(suspicion.answer, suspicion.answered_by);
  return seen;
}

}  // namespace lockstep::fuzz
