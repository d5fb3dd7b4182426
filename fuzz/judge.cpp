// Answers and suspicions. confirm.cpp decides them.
#include "fuzz/judge.hpp"

namespace lockstep::fuzz {
namespace {

using runner::Variant;

Verdict verdict_of(runner::Status status) {
  switch (status) {
    case runner::Status::time_limit: return Verdict::time_limit;
    case runner::Status::memory_limit: return Verdict::memory_limit;
    case runner::Status::output_limit: return Verdict::output_limit;
    default: return Verdict::crash;
  }
}

}  // namespace

Judge::Judge(const Setup& setup) : setup_(setup) {
  runner::RunOptions trusted = setup.run;
  trusted.either_way = true;
  if (setup.oracle) oracle_.emplace(*setup.oracle, Variant::plain, trusted);
  if (setup.reference) reference_.emplace(*setup.reference, Variant::plain, trusted);
  if (setup.checker) checker_.emplace(*setup.checker, setup.protocol);
  if (setup.validator) validator_.emplace(*setup.validator, setup.protocol);
  if (setup.oracle_domain) domain_reader_.emplace(*setup.oracle_domain);
}

runner::Runner& Judge::engine(size_t index, Variant variant) {
  return engines_.try_emplace({index, variant}, setup_.engines[index], variant, setup_.run).first->second;
}

bool Judge::has(size_t engine, Variant variant) const {
  if (variant == Variant::sanitized && !setup_.sanitize) return false;
  const runner::Program& program = setup_.engines[engine];
  return engines_.contains({engine, variant}) || (program.supports(variant) && program.ready(variant));
}

runner::Limits Judge::limits(Variant variant) const {
  return variant == Variant::plain
             ? setup_.limits
             : trusted_limits(std::min(5 * setup_.limits.cpu_seconds, setup_.limits.cpu_seconds + 4));
}

runner::Limits Judge::trusted_limits(double seconds) const {
  return {seconds, std::max<uint64_t>(setup_.limits.memory_bytes, uint64_t{2} << 30),
          setup_.limits.output_bytes};
}

double Judge::oracle_patience() const { return std::max(5.0, 2 * setup_.limits.cpu_seconds); }

bool Judge::admits(std::string_view input) { return !validator_ || validator_->validate(input).accepted; }

bool Judge::in_oracle_domain(std::string_view input) {
  return oracle_ && (!domain_reader_ || domain_reader_->try_read(input, scratch_));
}

size_t Judge::answer(std::span<const std::string_view> inputs, double oracle_seconds,
                     std::vector<Answer>& answers) {
  if (answers.size() < inputs.size()) answers.resize(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) answers[i].source = Answer::Source::none;
  std::vector<std::string_view> asked;
  std::vector<size_t> places;
  const auto ask = [&](runner::Runner& program, Answer::Source source, double seconds) {
    asked.clear();
    places.clear();
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (answers[i].source != Answer::Source::none ||
          (source == Answer::Source::oracle && !in_oracle_domain(inputs[i])))
        continue;
      asked.push_back(inputs[i]);
      places.push_back(i);
    }
    size_t unanswered = 0;
    for (size_t done = 0; done < asked.size();) {
      const size_t ran = program.run(std::span(asked).subspan(done), trusted_limits(seconds), outcomes_);
      for (size_t i = 0; i < ran; ++i, ++done) {
        unanswered += outcomes_[i].ok() ? 0 : 1;
        if (!outcomes_[i].ok() && source == Answer::Source::reference)
          distrust(asked[done], "the reference failed (" + describe_outcome(outcomes_[i]) + ")");
        if (!outcomes_[i].ok()) continue;
        answers[places[done]].source = source;
        answers[places[done]].text.swap(outcomes_[i].output);
      }
    }
    return unanswered;
  };
  const size_t unanswered =
      oracle_ && oracle_seconds > 0 ? ask(*oracle_, Answer::Source::oracle, oracle_seconds) : 0;
  if (reference_) ask(*reference_, Answer::Source::reference, oracle_patience());
  return unanswered;
}

Answer Judge::answer(std::string_view input, double oracle_seconds) {
  constexpr size_t kAlwaysAsked = 2000;
  constexpr size_t kLeftToReference = 200'000;
  const bool hopeless =
      input.size() >= too_large_for_oracle_ || (reference_ && input.size() > kLeftToReference);
  std::vector<Answer> answers;
  const size_t unanswered = answer({&input, 1}, hopeless ? 0 : oracle_seconds, answers);
  if (unanswered > 0 && input.size() > kAlwaysAsked)
    too_large_for_oracle_ = reference_ ? input.size() / 2 : input.size() + 1;
  return std::move(answers[0]);
}

bool Judge::agree(std::string_view input, std::string_view expected, std::string_view actual,
                  Failure* failure) {
  auto difference = runner::compare_tokens(expected, actual, setup_.tolerance);
  if (!difference) return true;
  if (!checker_) {
    if (failure != nullptr) failure->difference = std::move(difference);
    return false;
  }
  runner::Judgement judgement = checker_->check(input, expected, actual);
  if (failure != nullptr) failure->detail = std::move(judgement.message);
  return judgement.accepted;
}

std::optional<Failure> Judge::assess(size_t engine, Variant variant, std::string_view input,
                                     const runner::Outcome& outcome, const Answer& answer) {
  const bool answered = answer.source != Answer::Source::none;
  if (outcome.ok() && answered && outcome.output == answer.text) return {};
  // Only the plain build answers for limits and output.
  if (variant != Variant::plain && outcome.status != runner::Status::crash) return {};
  Failure failure{engine, Verdict::wrong_answer, variant};
  if (!outcome.ok()) {
    failure.verdict = verdict_of(outcome.status);
    if (failure.verdict == Verdict::crash) failure.site = outcome.site;
    failure.detail = outcome.detail;
  } else if (setup_.self_judging) {
    uncompared_ += outcome.output == Setup::kUncompared ? 1 : 0;
    if (outcome.output.empty() || outcome.output == Setup::kUncompared) return {};
    failure.detail = outcome.output;
    return failure;
  } else if (answered) {
    if (agree(input, answer.text, outcome.output, &failure)) return {};
  } else {
    // With no trusted answer at all, a checker may still judge an output on its own.
    if (!checker_ || oracle_ || reference_) return {};
    const runner::Judgement judgement = checker_->check(input, outcome.output, outcome.output);
    if (judgement.accepted) return {};
    failure.detail = judgement.message;
  }
  failure.output =
      outcome.output.substr(0, failure.verdict == Verdict::wrong_answer ? std::string::npos : 4000);
  if (answered) {
    failure.answer = answer.text;
    failure.answered_by = answer.source == Answer::Source::oracle      ? "oracle"
                          : answer.source == Answer::Source::reference ? "reference"
                                                                       : "answer file";
  }
  return failure;
}

std::optional<Failure> Judge::judge(size_t index, std::string_view input, const Answer& answer) {
  for (const Variant variant : {Variant::plain, Variant::sanitized}) {
    if (variant == Variant::sanitized && !has(index, variant)) continue;
    const auto suspicion =
        assess(index, variant, input, engine(index, variant).run(input, limits(variant)), answer);
    if (auto failure = suspicion ? confirm(input, *suspicion) : std::nullopt) return failure;
  }
  return {};
}

std::optional<Failure> Judge::diagnose(std::string_view input, const Failure& failure) {
  if (failure.variant != Variant::plain || !has(failure.engine, Variant::sanitized)) return {};
  runner::Limits held_to = limits(Variant::sanitized);
  if (failure.verdict == Verdict::time_limit) held_to.cpu_seconds = setup_.limits.cpu_seconds;
  return assess(failure.engine, Variant::sanitized, input,
                engine(failure.engine, Variant::sanitized).run(input, held_to), {});
}

std::string describe_outcome(const runner::Outcome& outcome) {
  return outcome.site.empty() ? std::string(to_string(outcome.status)) : outcome.site;
}

}  // namespace lockstep::fuzz
