// Getting answers. vouch.cpp questions them.
#include "fuzz/judge/trusted.hpp"

#include <fmt/format.h>

#include "generators/draft.hpp"

namespace lockstep::fuzz {
namespace {

Undecided trouble_with(const std::string& name, const runner::Outcome& outcome, bool fatal) {
  return {fatal ? Doubt::trusted_broken : Doubt::trusted_failed,
          fmt::format("{} fails ({}) on {}{}{}", name, describe_outcome(outcome),
                      fatal ? "this tiny case" : "some cases, so it cannot judge those",
                      outcome.detail.empty() ? "" : ":\n", outcome.detail)};
}

}  // namespace

Trusted::Trusted(const Setup& setup, Journal& journal)
    : setup_(setup), journal_(journal), options_(setup.run) {
  options_.either_way = true;
  const auto witness = [&](Answer::Source source, const runner::Program& program,
                           const runner::RunOptions& options) {
    return Witness{source, runner::Runner(program, runner::Variant::plain, options)};
  };
  if (setup.oracle) oracle_.emplace(witness(Answer::Source::oracle, *setup.oracle, options_));
  if (setup.reference)
    reference_.emplace(
        witness(Answer::Source::reference, *setup.reference, setup.interactor ? run_options() : options_));
  // Its own output would only keep the engine from the checker.
  if (setup.checker && setup.engines.size() == 1 && reference_for(0) == nullptr) reference_.reset();
  if (setup.oracle_domain) domain_reader_.emplace(*setup.oracle_domain);
}

runner::RunOptions Trusted::run_options() {
  runner::RunOptions options = setup_.run;
  if (setup_.interactor) {
    options.interactor = {*setup_.interactor, setup_.convention,
                          [this](std::string_view input) { return answer_file(input); }, setup_.overhears};
  }
  return options;
}

const std::optional<std::string>& Trusted::answer_file(std::string_view input) {
  if (filed_input_ == input) return filed_answer_;
  filed_input_.reset();
  filed_answer_.reset();
  if (!oracle_ && !needs_answer_file_) filed_answer_.emplace();
  if (oracle_ && in_domain(input)) {
    const runner::Outcome& outcome = oracle_->runner.run(input, setup_.lenient(setup_.patience()));
    if (outcome.ok()) filed_answer_ = outcome.output;
  }
  filed_input_ = input;
  return filed_answer_;
}

void Trusted::file_answer(std::string_view input, const Answer& answer) {
  needs_answer_file_ |= answer.source == Answer::Source::file && !is_blank(answer.text);
  filed_input_ = input;
  filed_answer_ = answer    ? std::optional(answer.text)
                  : oracle_ ? std::nullopt
                            : std::optional<std::string>("");
}

Trusted::Witness* Trusted::reference_for(size_t engine) {
  return reference_ && reference_->runner.program().build_id() != setup_.engines[engine].build_id()
             ? &*reference_
             : nullptr;
}

bool Trusted::in_domain(std::string_view input) {
  return !domain_reader_ || domain_reader_->try_read(input, scratch_);
}

bool Trusted::is_smallest(std::string_view input) {
  constexpr spec::Int kSteps = 2;
  constexpr size_t kNeverSmallest = 1 << 20;
  const spec::Spec* spec = setup_.whole_spec();
  if (spec == nullptr || input.size() > kNeverSmallest || !spec::Reader(*spec).try_read(input, scratch_))
    return false;
  const auto near = [&](const generators::Spot& spot) {
    const spec::Field& field = spec->fields[spot.field];
    const spec::Int value = field.measure(spot.in(scratch_));
    return field.hidden || !field.words.empty() || spec::magnitude(value - field.range.simplest()) <= kSteps;
  };
  return std::ranges::all_of(generators::numbers_of(*spec, scratch_), near) &&
         std::ranges::all_of(generators::strings_of(*spec, scratch_), near);
}

void Trusted::begin(std::span<const std::string_view> inputs, double oracle_seconds) {
  inputs_ = inputs;
  oracle_seconds_ = oracle_seconds;
  if (oracle_) oracle_->batch.clear();
  if (reference_) reference_->batch.clear();
}

void Trusted::take(Witness& witness, std::string_view input, runner::Outcome& outcome) {
  journal_.observe(to_string(witness.source), witness.runner, outcome);
  if (!is_blank(outcome.output)) {
    witness.longest_answered = std::max(witness.longest_answered, input.size());
  } else if (witness.falls_silent && !is_smallest(input)) {
    answer_.trouble = {Doubt::trusted_silent};
    return;
  }
  answer_.source = witness.source;
  answer_.text.swap(outcome.output);
  answer_.seconds = outcome.cpu_seconds;
}

void Trusted::ask_oracle(size_t index) {
  const std::string_view input = inputs_[index];
  if (!oracle_ || oracle_seconds_ <= 0 || oracle_useless_ || !in_domain(input)) return;
  Witness& oracle = *oracle_;
  double& start_up = oracle.batch.least_seconds;
  size_t end = index + 1;
  double seconds = oracle_seconds_ + (start_up < kForever ? 1.5 * start_up : 0);
  if (!oracle.batch.holds(index)) {
    while (end < inputs_.size() && in_domain(inputs_[end])) ++end;
    if (start_up == kForever && !reference_answers() && patient_waits_-- > 0)
      seconds = std::max(seconds, setup_.patience());
    journal_.wait_for("oracle", oracle.runner.program());
  }
  runner::Outcome& outcome =
      oracle.batch.at(index, inputs_.first(end), oracle.runner, setup_.lenient(seconds), setup_.clock);
  const bool smallest = !outcome.ok() && is_smallest(input);
  if (smallest) {
    outcome = run_fresh(oracle, input, setup_.patience());
    if (outcome.ok() && start_up == kForever) start_up = outcome.cpu_seconds;
  }
  const bool crashed = outcome.status == runner::Status::crash;
  if (!outcome.ok()) {
    answer_.oracle_too_slow = !crashed;
    if (!smallest && !crashed) return;
    const bool fatal = smallest && (crashed || !reference_answers());
    if (!crashed && !fatal) oracle_useless_ = true;
    answer_.trouble = trouble_with(oracle.name(), outcome, fatal);
  } else {
    take(oracle, input, outcome);
  }
}

Answer& Trusted::answer(size_t index) {
  answer_.source = Answer::Source::none;
  answer_.oracle_too_slow = false;
  answer_.sought = true;
  answer_.trouble.reset();
  ask_oracle(index);
  if (answer_ || !reference_answers()) return answer_;
  Witness& reference = *reference_;
  if (!reference.batch.holds(index)) journal_.wait_for("reference", reference.runner.program());
  // It runs ahead only where it will be needed.
  const bool only_one = oracle_ && oracle_seconds_ > 0 && !oracle_useless_;
  runner::Outcome& outcome =
      reference.batch.at(index, only_one ? inputs_.first(index + 1) : inputs_, reference.runner,
                         setup_.lenient(setup_.patience()), setup_.clock);
  if (outcome.ok()) {
    take(reference, inputs_[index], outcome);
  } else if (!answer_.trouble || answer_.trouble->doubt != Doubt::trusted_broken) {
    const bool fatal = outcome.status == runner::Status::crash && is_smallest(inputs_[index]) &&
                       !run_fresh(reference, inputs_[index], setup_.patience()).ok();
    answer_.trouble = trouble_with(reference.name(), outcome, fatal);
  }
  return answer_;
}

Answer Trusted::answer(std::string_view input, double oracle_seconds) {
  constexpr size_t kAlwaysAsked = 2000;
  constexpr size_t kLeftToReference = 200'000;
  const bool hopeless =
      input.size() >= slow_from_ || (reference_answers() && input.size() > kLeftToReference);
  begin({&input, 1}, hopeless ? 0 : oracle_seconds);
  Answer result = std::move(answer(0));
  if (result.oracle_too_slow && input.size() > kAlwaysAsked)
    slow_from_ = reference_answers() ? input.size() / 2 : input.size() + 1;
  return result;
}

runner::Outcome Trusted::run_fresh(Witness& witness, std::string_view input, double seconds) {
  journal_.wait_for(to_string(witness.source), witness.runner.program());
  return witness.runner.run_fresh(input, setup_.lenient(seconds));
}

bool Trusted::reference_breaks(std::string_view input, const Failure& failure) {
  Witness* reference = reference_for(failure.engine);
  if (reference == nullptr) return false;
  journal_.wait_for("reference", reference->runner.program());
  const runner::Outcome outcome = reference->runner.run_fresh(input, setup_.limits);
  return !outcome.ok() && verdict_of(outcome.status) == failure.verdict;
}

}  // namespace lockstep::fuzz
