#include "testset/opponent.hpp"

#include "generators/mutator.hpp"

namespace lockstep::testset {

runner::Runner& Opponent::runner() {
  if (!runner_) runner_.emplace(program, runner::Variant::plain, pool_.judge().setup().run);
  return *runner_;
}

runner::Limits Opponent::limits(double reference_seconds) const {
  runner::Limits limits = pool_.judge().setup().limits;
  // Many mutants never end, and waiting out the limit for each would take most of the budget.
  if (role == Record::Role::mutant)
    limits.cpu_seconds = std::min(limits.cpu_seconds, 0.2 + 30 * reference_seconds);
  return limits;
}

bool Opponent::fails(size_t candidate) {
  if (const auto known = verdicts_.find(candidate); known != verdicts_.end())
    return known->second.has_value();
  const Candidate& test = pool_[candidate];
  runner::Limits generous = limits(test.seconds);
  const double allowed = generous.cpu_seconds;
  // A time near the limit is the best of three runs; one far beyond it needs no second.
  generous.cpu_seconds *= 1.5;
  runner::Outcome outcome = runner().run_fresh(test.input, generous);
  for (int runs = 1; runs < 3 && outcome.ok() && outcome.cpu_seconds > allowed; ++runs)
    outcome = runner().run_fresh(test.input, generous);
  if (outcome.ok() && outcome.cpu_seconds > allowed) outcome.status = runner::Status::time_limit;

  const std::optional<fuzz::Failure> failure = pool_.grade(test.input, test.answer, outcome);
  verdicts_[candidate] = failure ? std::optional(failure->verdict) : std::nullopt;
  if (failure && test.family != Family::sample) defeats_.push_back(candidate);
  return failure.has_value();
}

Mark Opponent::mark(size_t candidate) const {
  const auto known = verdicts_.find(candidate);
  return known == verdicts_.end() ? Mark{} : Mark{true, known->second};
}

void Opponent::face(const std::vector<size_t>& candidates, size_t wanted, const Clock& clock) {
  for (const size_t candidate : candidates) {
    if (defeats_.size() >= wanted || clock.expired()) return;
    fails(candidate);
  }
}

void Opponent::offer(std::string input, std::string origin, size_t group) {
  if (const auto index = pool_.add({std::move(input), std::move(origin), Family::finding}, group))
    fails(*index);
}

void Opponent::search(Stream& stream, size_t group, size_t end, size_t wanted, const Clock& clock) {
  const auto in_group = [&](size_t candidate) {
    return std::ranges::count(pool_[candidate].groups, group) > 0;
  };
  while (static_cast<size_t>(std::ranges::count_if(defeats_, in_group)) < wanted) {
    std::optional<std::string> suspect =
        stream.next_suspect(runner(), limits(0), positions_[group], end, clock);
    if (!suspect) return;
    offer(std::move(*suspect), "small: found against " + program.name(), group);
  }
}

void Opponent::defeat_again(uint64_t seed, const Clock& clock) {
  if (defeats_.size() != 1) return;
  const Candidate& first = pool_[defeats_[0]];
  const size_t group = first.groups.back();
  const spec::Spec& spec = *pool_.groups()[group].spec;
  const spec::Case original = spec::read(spec, first.input);
  generators::Mutator mutator(spec);
  fuzz::Judge& judge = pool_.judge();
  // Few small variations still fail, so the fast paths sort them first.
  const auto promising = [&](const std::string& input) {
    if (input == first.input || !judge.admits(input)) return false;
    const std::string answer = judge.engine(0).run(input, judge.setup().limits).output;
    return pool_.grade(input, answer, runner().run(input, limits(0))).has_value();
  };
  for (int tries = 0; tries < (first.is_large() ? 4 : 3000) && defeats_.size() == 1 && !clock.expired();
       ++tries) {
    spec::Case changed = original;
    for (int edit = 0; edit <= tries % 3; ++edit)
      mutator.mutate(changed, seed + 3 * tries + edit,
                     tries % 2 == 0 ? generators::Size::tiny : generators::Size::values);
    std::string input = spec::print(spec, changed);
    if (first.is_large() || promising(input)) offer(std::move(input), "variation of " + first.origin, group);
  }
}

}  // namespace lockstep::testset
