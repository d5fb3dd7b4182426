// No engine is blamed on the word of a trusted program that is unsteady, has overflowed or has given up.
#include <fmt/format.h>

#include "fuzz/judge/hint.hpp"
#include "fuzz/judge/trusted.hpp"
#include "generators/generator.hpp"
#include "generators/shrink/shrinker.hpp"

namespace lockstep::fuzz {
namespace {

/// Whether `other` goes on where `answer` ends.
bool stops_short(std::string_view answer, std::string_view other) {
  const auto difference = runner::compare_tokens(answer, other);
  return difference && difference->expected.empty();
}

}  // namespace

bool sanitizers_start(runner::Runner& program, const Setup& setup, const Journal& journal) {
  const std::optional<std::string> why = program.start_failure();
  if (why && !setup.tally->sanitizers_down.exchange(true))
    journal.warn("the sanitizers cannot start here, so undefined behaviour goes unnoticed: " +
                 why->substr(0, why->find('\n')));
  return !why;
}

Answer Trusted::ask_fresh(Witness& witness, std::string_view input, double seconds) {
  runner::Outcome outcome = run_fresh(witness, input, seconds);
  return outcome.ok() ? Answer{witness.source, std::move(outcome.output), outcome.cpu_seconds} : Answer{};
}

/// A quick program is asked several times more, and a slow one not at all.
bool Trusted::is_steady(Witness& witness, std::string_view input, const Answer& answer,
                        Comparison& comparison) {
  constexpr int kMostRuns = 12;
  const Timer timer(setup_.clock, 0.03);
  for (int runs = 0; runs < kMostRuns && answer.seconds < 0.25 && !timer.expired(); ++runs) {
    const Answer again = ask_fresh(witness, input, setup_.patience());
    if (again && !comparison.accepts(input, answer, again.text)) return false;
  }
  return true;
}

/// Throws if the program prints nothing, whatever it is asked.
void Trusted::require_output(Witness& witness, std::string_view input) {
  constexpr uint64_t kTries = 60;
  if (witness.longest_answered > 0 || !setup_.spec) return;
  generators::Generator generator(*setup_.spec);
  const Timer timer(setup_.clock, 2);
  for (uint64_t number = 0; number < kTries && !timer.expired(); ++number) {
    generator.generate(static_cast<generators::Size>(number % 3), 1, number, scratch_);
    const std::string text = spec::print(*setup_.spec, scratch_);
    if (in_domain(text) && !is_blank(ask_fresh(witness, text, setup_.patience()).text)) return;
  }
  const FirstText& wrote = setup_.tally->wrote;
  journal_.raise({Doubt::trusted_broken,
                  witness.name() + " prints nothing on any case" +
                      (wrote.claimed() ? "; " + wrote.text() + ", which --output-file can name" : "")},
                 input);
}

/// An engine that prints too much does so on some of the smallest cases too; a trusted program gives up only
/// on larger ones.
bool Trusted::stops_short_when_smallest(Witness& witness, std::string_view input, runner::Runner& rival) {
  if (!setup_.spec) return input.size() <= witness.longest_answered;
  if (is_smallest(input)) return true;
  struct Done {};
  const Timer timer(setup_.clock, 3);
  const runner::Limits limits = setup_.lenient(setup_.patience());
  bool reached = false;
  const spec::Spec& spec = *setup_.whole_spec();
  generators::Shrinker shrinker(
      spec, spec::read(spec, input), [&](const spec::Case&, const std::string& text) {
        const runner::Outcome& answer = witness.runner.run(
            text, setup_.lenient(std::min(witness.batch.least_seconds + 0.5, setup_.patience())));
        if (!answer.ok() || !stops_short(answer.output, rival.run(text, limits).output)) return false;
        reached = reached || is_smallest(text);
        return true;
      });
  shrinker.checkpoint = [&] {
    if (reached || timer.expired()) throw Done();
  };
  try {
    shrinker.shrink();
  } catch (const Done&) {
    return reached;
  }
  return reached;
}

std::optional<Undecided> Trusted::gives_up(Witness& witness, std::string_view input, const Answer& answer,
                                           std::string_view other, runner::Runner& rival) {
  if (!stops_short(answer.text, other)) return {};
  const bool silent = is_blank(answer.text);
  if (silent) require_output(witness, input);
  const Doubt doubt = silent ? Doubt::trusted_silent : Doubt::trusted_stops_short;
  if (setup_.tally->has(doubt) ? is_smallest(input) : stops_short_when_smallest(witness, input, rival))
    return {};
  witness.falls_silent |= silent;
  return Undecided{
      doubt,
      fmt::format(
          "{} prints {} on some cases, but not on the smallest. It seems to give up there, so no "
          "engine is blamed{}",
          witness.name(),
          silent ? "nothing" : "only the first part of " + rival.program().name() + "'s output",
          witness.source == Answer::Source::oracle ? "; say what it can answer with --oracle-where" : "")};
}

std::optional<std::string> Trusted::sanitizer_report(std::string_view input) {
  const runner::Program& oracle = oracle_->runner.program();
  if (!setup_.sanitize || !oracle_sanitizes_ || setup_.tally->sanitizers_down ||
      !oracle.supports(runner::Variant::sanitized))
    return {};
  try {
    if (!sanitized_oracle_) sanitized_oracle_.emplace(oracle, runner::Variant::sanitized, options_);
  } catch (const runner::CompileError&) {
    oracle_sanitizes_ = false;
    journal_.warn("the oracle does not build with sanitizers, so its overflows go unnoticed");
    return {};
  }
  journal_.wait_for("oracle", oracle);
  const runner::Outcome outcome = sanitized_oracle_->run(input, setup_.lenient(4 * setup_.patience()));
  if (outcome.status != runner::Status::crash || !sanitizers_start(*sanitized_oracle_, setup_, journal_))
    return {};
  return fmt::format("{} fails under the sanitizers ({})", oracle_->name(), outcome.site);
}

std::variant<Answer, Undecided> Trusted::vouch(std::string_view input, const Failure& failure,
                                               runner::Runner& engine, Comparison& comparison) {
  constexpr size_t kWorthAskingOracle = 2000;
  const Answer given{failure.answered_by, failure.answer.value_or("")};
  const bool by_oracle = given.source == Answer::Source::oracle;
  std::optional<Witness>& author = by_oracle ? oracle_ : reference_;
  if (given.source == Answer::Source::file || !author) return given;
  Witness& first = *author;

  const Undecided unsteady{Doubt::trusted_unsteady,
                           first.name() + " does not give the same answer every time, so it cannot judge " +
                               engine.program().name() + ", which differs from it"};
  const Answer fresh = ask_fresh(first, input, setup_.patience());
  if (!fresh || setup_.tally->has(Doubt::trusted_unsteady) || !is_steady(first, input, fresh, comparison))
    return unsteady;
  if (!comparison.accepts(input, fresh, given.text)) {
    const runner::Outcome fast = first.runner.run(input, setup_.lenient(setup_.patience()));
    if (fast.output != given.text ||
        !first.runner.demote("its answer on the fast path differs from a fresh process's"))
      return unsteady;
  }

  Witness* reference = reference_answers() ? reference_for(failure.engine) : nullptr;
  Answer second;
  if (by_oracle && reference != nullptr) second = ask_fresh(*reference, input, setup_.patience());
  if (!by_oracle && oracle_ && !oracle_useless_ && input.size() <= kWorthAskingOracle && in_domain(input))
    second = ask_fresh(*oracle_, input, 1);
  const Answer& oracles = by_oracle ? fresh : second;
  const Answer& references = by_oracle ? second : fresh;
  if (oracles && references && comparison.accepts(input, oracles, references.text)) return oracles;
  if (!second) {
    if (auto doubt = gives_up(first, input, fresh, setup_.interactor ? "" : failure.output, engine))
      return std::move(*doubt);
    const auto report = by_oracle ? sanitizer_report(input) : std::nullopt;
    if (!report) return fresh;
    return Undecided{
        Doubt::oracle_unsound,
        fmt::format("{} and the oracle disagree, but {}. Mend it, or give --reference or --oracle-where",
                    engine.program().name(), *report)};
  }
  return arbitrate(input, oracles, references);
}

std::optional<Undecided> Trusted::doubt_rejection(std::string_view input, const Failure& failure,
                                                  Comparison& comparison) {
  Witness* reference = reference_for(failure.engine);
  if (reference == nullptr) return {};
  const runner::Outcome outcome = run_fresh(*reference, input, setup_.patience());
  const Answer answer{failure.answered_by, failure.answer.value_or("")};
  Comparison::Result result{.detail = outcome.detail};
  if (outcome.ok() && setup_.checker) result = comparison.examine(input, answer, outcome.output);
  if (outcome.status != runner::Status::rejected && result.kind != Comparison::Result::Kind::wrong) return {};
  return Undecided{Doubt::answer_rejected,
                   fmt::format("the {} rejects {} too, so one of them is wrong{}{}",
                               outcome.ok() ? "checker" : "interactor", reference->name(),
                               result.detail.empty() ? "" : ": ", result.detail)};
}

/// The two differ. One is believed only if the other shows itself to be at fault.
std::variant<Answer, Undecided> Trusted::arbitrate(std::string_view input, const Answer& oracles,
                                                   const Answer& references) {
  const auto overrule = [&](const std::string& why, const Answer& standing) {
    journal_.raise({Doubt::trusted_failed, why}, input);
    return standing;
  };
  if (const auto doubt = gives_up(*oracle_, input, oracles, references.text, reference_->runner))
    return overrule(doubt->why, references);
  if (const auto doubt = gives_up(*reference_, input, references, oracles.text, oracle_->runner))
    return overrule(doubt->why, oracles);
  if (const auto report = sanitizer_report(input))
    return overrule(*report + " on some cases, so the reference judges those", references);
  const std::string hint = setup_.checker ? "" : hint_for(setup_, oracles.text, references.text);
  return Undecided{Doubt::trusted_disagree,
                   fmt::format("{} and {} disagree, so one of them is wrong{}{}", oracle_->name(),
                               reference_->name(), hint.empty() ? "" : ". ", hint)};
}

}  // namespace lockstep::fuzz
