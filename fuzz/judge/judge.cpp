// From cases to judgements. confirm.cpp decides the suspicions.
#include "fuzz/judge/judge.hpp"

#include <fmt/format.h>

namespace lockstep::fuzz {

using runner::Variant;

Judge::Judge(const Setup& setup)
    : journal(setup),
      setup_(setup),
      trusted_(setup, journal),
      comparison_(make_comparison(setup, !trusted_.any(), journal)),
      introspection_(*this),
      batches_(setup.engines.size()) {
  if (setup.validator) validator_.emplace(setup.validators(), setup.convention.protocol);
}

runner::Runner& Judge::engine(size_t index, Variant variant) {
  if (const auto known = engines_.find({index, variant}); known != engines_.end()) return known->second;
  return engines_.try_emplace({index, variant}, setup_.engines[index], variant, trusted_.run_options())
      .first->second;
}

bool Judge::has(size_t engine, Variant variant) const {
  if (variant == Variant::sanitized && (!setup_.sanitize || setup_.tally->sanitizers_down)) return false;
  const runner::Program& program = setup_.engines[engine];
  return engines_.contains({engine, variant}) || (program.supports(variant) && program.ready(variant));
}

runner::Limits Judge::limits(Variant variant) const {
  const double seconds = setup_.limits.cpu_seconds;
  return variant == Variant::plain || variant == Variant::ordinary
             ? setup_.limits
             : setup_.lenient(std::min(5 * seconds, seconds + 4));
}

runner::Limits Judge::limits(const Failure& failure) const {
  runner::Limits held_to = failure.roomy ? setup_.lenient(0) : limits(failure.variant);
  if (!failure.is_limit()) held_to.cpu_seconds = std::max(held_to.cpu_seconds, setup_.patience());
  return held_to;
}

bool Judge::admits(std::string_view input, bool careful) {
  if (!validator_ || !setup_.validator) return true;
  journal.wait_for("validator", *setup_.validator);
  const runner::Ruling ruling = validator_->validate(input, careful);
  if (FirstText& crash = setup_.tally->validator_crash; ruling.crashed && crash.claim()) {
    crash.set(fmt::format("the validator {} crashes on some cases, which are left out:\n{}\n{}",
                          setup_.validator->name(), ruling.message, journal.keep(input)));
  }
  return ruling.accepted;
}

std::optional<Undecided> Judge::question(std::string_view input, const Answer& answer) {
  // An interactor's answer file need not look like what it leaves for the checker.
  if (setup_.interactor && (answer.source != Answer::Source::reference || setup_.oracle)) return {};
  const std::optional<std::string> objection = answer ? comparison_->objection(input, answer) : std::nullopt;
  if (!objection) return {};
  Undecided doubt{Doubt::answer_rejected,
                  fmt::format("the checker rejects the {}'s own answer, so one of them is wrong{}{}",
                              to_string(answer.source), objection->empty() ? "" : ": ", *objection)};
  journal.raise(doubt, input);
  return doubt;
}

/// A checker is a new process for each case, which takes as long as hundreds of cases do.
std::optional<Undecided> Judge::question_in_turn(std::string_view input, const Answer& answer,
                                                 const Request& request) {
  constexpr uint64_t kAlwaysQuestioned = 100;
  if (request.spares_checker && questions_ >= kAlwaysQuestioned && setup_.clock() < next_question_) return {};
  ++questions_;
  const Timer timer(setup_.clock);
  std::optional<Undecided> doubt = question(input, answer);
  next_question_ = setup_.clock() + timer.spent();
  return doubt;
}

Decision Judge::assess(size_t engine, Variant variant, std::string_view input, const runner::Outcome& outcome,
                       const Answer& answer) {
  constexpr size_t kKeptOfCutOutput = 4000;
  // The sanitizers' build answers for neither limits nor output.
  if (variant == Variant::sanitized && outcome.status != runner::Status::crash) return Agreed{};
  if (outcome.status == runner::Status::jury_failed) {
    journal.raise({Doubt::interactor_failed,
                   outcome.detail + (outcome.dialogue.empty() ? "" : "\nthe dialogue:\n" + outcome.dialogue)},
                  input);
  }
  if (outcome.status == runner::Status::unanswered) return answer.trouble.value_or(Undecided{});
  Comparison::Result result;
  if (outcome.ok()) {
    if (setup_.interactor && !setup_.checker) {
      if (!is_blank(outcome.output)) setup_.tally->left_for_checker = true;
      return Agreed{};
    }
    result = comparison_->examine(input, answer, outcome.output);
    if (result.kind == Comparison::Result::Kind::right) return Agreed{};
    if (result.kind == Comparison::Result::Kind::unknown) {
      auto contradiction =
          answer.sought ? introspection_.suspect(engine, input, outcome.output) : std::nullopt;
      return contradiction ? Decision(std::move(*contradiction)) : answer.trouble.value_or(Undecided{});
    }
  }
  Failure failure{engine, outcome.ok() ? Verdict::wrong_answer : verdict_of(outcome.status), variant};
  failure.site = outcome.site;
  failure.detail = outcome.ok() ? result.detail : outcome.detail;
  failure.difference = result.difference;
  failure.dialogue = outcome.dialogue;
  if (variant != Variant::sanitized && outcome.errors != failure.detail &&
      !(setup_.pair_calls && !outcome.ok()))
    failure.errors = outcome.errors;
  if (!setup_.pair_calls)
    failure.output = outcome.output.substr(0, outcome.ok() ? std::string::npos : kKeptOfCutOutput);
  if (outcome.ok() && !outcome.wrote.empty() && outcome.output.empty())
    failure.detail += fmt::format(
        "It wrote the file {} instead. If it should, give --input-file and --output-file.", outcome.wrote);
  if (answer) std::tie(failure.answer, failure.answered_by) = std::tie(answer.text, answer.source);
  return failure;
}

runner::Outcome Judge::run_fresh(size_t index, Variant variant, std::string_view input,
                                 const runner::Limits& limits) {
  runner::Runner& program = engine(index, variant);
  journal.wait_for("engine", program.program());
  return program.run_fresh(input, limits);
}

/// A time near the limit is the best of three runs; one far beyond it needs no second.
runner::Outcome Judge::measure(size_t engine, std::string_view input, runner::Limits limits) {
  constexpr double kFarBeyond = 1.5;
  const double allowed = std::exchange(limits.cpu_seconds, kFarBeyond * limits.cpu_seconds);
  runner::Outcome outcome = run_fresh(engine, Variant::plain, input, limits);
  for (int runs = 1; runs < 3 && outcome.ok() && outcome.cpu_seconds > allowed; ++runs)
    outcome = run_fresh(engine, Variant::plain, input, limits);
  if (outcome.ok() && outcome.cpu_seconds > allowed) outcome.status = runner::Status::time_limit;
  return outcome;
}

Decision Judge::settle(std::string_view input, Decision decision, const Request& request) {
  const Failure* suspicion = std::get_if<Failure>(&decision);
  if (suspicion == nullptr || request.rigour != Request::Rigour::confirmed) return decision;
  if (request.is_known && request.is_known(input, *suspicion)) return Undecided{Doubt::known_failure};
  return confirm(input, *suspicion, request);
}

Decision Judge::decide_sanitized(size_t index, std::string_view input, const Request& request) {
  if (!has(index, Variant::sanitized)) return Agreed{};
  runner::Runner& program = engine(index, Variant::sanitized);
  journal.wait_for("sanitizer build of", program.program());
  const runner::Outcome outcome = program.run(input, limits(Variant::sanitized));
  if (outcome.status == runner::Status::crash && setup_.tally->sanitized == 0 &&
      !sanitizers_start(program, setup_, journal))
    return Agreed{};
  ++setup_.tally->sanitized;
  return settle(input, assess(index, Variant::sanitized, input, outcome, {}), request);
}

Decision Judge::decide(size_t index, size_t place, std::span<const std::string_view> inputs,
                       const Answer& answer, const Request& request) {
  const std::string_view input = inputs[place];
  runner::Limits held_to = setup_.limits;
  if (request.engine_seconds) held_to.cpu_seconds = request.engine_seconds(index);
  held_to.spares_start_up = held_to.cpu_seconds < setup_.limits.cpu_seconds;
  const auto assessed = [&](const runner::Outcome& outcome) {
    last_outcome_ = &outcome;
    journal.observe("engine", engine(index), outcome);
    if (!setup_.tally->printed && (setup_.interactor || !is_blank(answer ? answer.text : outcome.output)))
      setup_.tally->printed = true;
    return assess(index, Variant::plain, input, outcome, answer);
  };
  // Waiting for the engine to break a limit that the reference has just broken would show nothing.
  const bool shared = setup_.excuses_shared_limits && request.rigour == Request::Rigour::confirmed &&
                      answer.source == Answer::Source::reference &&
                      answer.seconds > setup_.limits.cpu_seconds && trusted_.has_other_reference(index);
  if (shared) {
    Failure slow{index, Verdict::time_limit};
    std::tie(slow.answer, slow.answered_by) = std::tie(answer.text, answer.source);
    setup_.tally->printed = setup_.tally->printed || !is_blank(answer.text);
    return excuse_limit(input, slow, request);
  }

  Decision decision;
  if (request.rigour == Request::Rigour::once || request.fresh_runs > 0) {
    for (int runs = std::max(request.fresh_runs, 1); runs > 0 && !std::holds_alternative<Failure>(decision);
         --runs)
      decision = assessed(fresh_outcome_ = request.rigour == Request::Rigour::once
                                               ? measure(index, input, held_to)
                                               : run_fresh(index, Variant::plain, input, held_to));
  } else {
    if (!batches_[index].holds(place)) journal.wait_for("engine", setup_.engines[index]);
    // An interactor's answer file is in hand for this case alone.
    if (setup_.interactor) inputs = inputs.first(place + 1);
    decision = assessed(batches_[index].at(place, inputs, engine(index), held_to, setup_.clock));
    // A pair drops its oracle by the wall clock, so one such run may be a busy machine's fault.
    if (setup_.pair_calls && std::holds_alternative<Undecided>(decision) &&
        request.oracle_seconds >= setup_.patience())
      decision = assessed(fresh_outcome_ = run_fresh(index, Variant::plain, input, held_to));
  }
  decision = settle(input, std::move(decision), request);
  const auto also = [&](Decision other) {
    if (!std::holds_alternative<Agreed>(other)) decision = std::move(other);
  };
  if (request.ordinary && setup_.engines[index].supports(Variant::ordinary) &&
      !std::holds_alternative<Failure>(decision))
    also(settle(
        input,
        assess(index, Variant::ordinary, input, run_fresh(index, Variant::ordinary, input, held_to), answer),
        request));
  if (request.contradicted != nullptr && !std::holds_alternative<Failure>(decision))
    also(introspection_.recheck(index, input, *request.contradicted));
  const auto* open = std::get_if<Undecided>(&decision);
  const bool fails =
      std::holds_alternative<Failure>(decision) || (open != nullptr && open->doubt == Doubt::known_failure);
  if (request.sanitized && !fails) also(decide_sanitized(index, input, request));
  return decision;
}

Judgement Judge::judge(std::span<const std::string_view> inputs, const Request& request, const Seen& seen) {
  trusted_.begin(inputs, request.oracle_seconds);
  for (Batch& batch : batches_) batch.clear();
  Judgement judgement;
  for (size_t place = 0; place < inputs.size() && !judgement.failed(); ++place) {
    const std::string_view input = inputs[place];
    const Answer* answer = request.answers.empty() ? &trusted_.answer(place) : &request.answers[place];
    judgement = {.oracle_too_slow = answer->oracle_too_slow};
    if (answer->trouble) journal.raise(*answer->trouble, input);
    if (setup_.interactor) trusted_.file_answer(input, *answer);
    Answer withdrawn;
    if (setup_.checker && request.rigour == Request::Rigour::confirmed &&
        (withdrawn.trouble = question_in_turn(input, *answer, request)))
      answer = &withdrawn;
    for (size_t engine = 0; engine < setup_.engines.size(); ++engine)
      judgement.add(decide(engine, place, inputs, *answer, request));
    judgement.checks = introspection_.take_checks();

    const Doubt doubt = judgement.undecided ? judgement.undecided->doubt : Doubt::known_failure;
    const bool stands =
        doubt == Doubt::known_failure || doubt == Doubt::shared_limit || doubt == Doubt::unrepeated;
    if (stands) judgement.compared_with = setup_.pair_calls ? Answer::Source::oracle : answer->source;
    setup_.tally->count(input, *answer, judgement);
    if (seen && !seen(place, judgement)) break;
  }
  return judgement;
}

Judgement Judge::sanitize(std::string_view input, const Request& request) {
  Judgement judgement;
  for (size_t engine = 0; engine < setup_.engines.size(); ++engine)
    judgement.add(decide_sanitized(engine, input, request));
  return judgement;
}

void Judge::give_up(std::string_view input) {
  const Journal::Wait& wait = journal.last_wait();
  const bool may_be_slow = wait.role != "engine" && wait.role != "checker" && wait.role != "validator";
  const bool shown_nothing = setup_.tally->compared + setup_.tally->checked == 0;
  if (wait.program == nullptr ||
      !(shown_nothing || (!may_be_slow && setup_.clock() - wait.since > setup_.limits.cpu_seconds)))
    return;
  const Doubt doubt = wait.role == "checker" ? Doubt::unconfirmed : Doubt::out_of_time;
  ++setup_.tally->undecided[static_cast<size_t>(doubt)];
  journal.raise(
      {doubt, fmt::format("time ran out while the {} {} was still running", wait.role, wait.program->name())},
      input);
}

std::optional<Failure> Judge::diagnose(std::string_view input, const Failure& failure) {
  if (failure.variant == Variant::sanitized || !has(failure.engine, Variant::sanitized)) return {};
  runner::Limits held_to = limits(Variant::sanitized);
  if (failure.verdict == Verdict::time_limit) held_to.cpu_seconds = setup_.limits.cpu_seconds;
  runner::Runner& program = engine(failure.engine, Variant::sanitized);
  auto cause = failure_in(assess(failure.engine, Variant::sanitized, input, program.run(input, held_to), {}));
  return cause && sanitizers_start(program, setup_, journal) ? cause : std::nullopt;
}

}  // namespace lockstep::fuzz
