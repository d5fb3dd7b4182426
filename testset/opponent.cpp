#include "testset/opponent.hpp"

#include "generators/mutator.hpp"

namespace lockstep::testset {

using Rigour = fuzz::Request::Rigour;

fuzz::Judge& Opponent::judge() { return judge_ ? *judge_ : judge_.emplace(setup_); }

fuzz::Request Opponent::request(Rigour rigour, double reference_seconds) const {
  // Many mutants never end, and waiting out the limit for each would take most of the budget.
  const double seconds =
      std::min(setup_.limits.cpu_seconds,
               role == Record::Role::mutant ? 0.2 + 30 * reference_seconds : fuzz::kForever);
  return {.rigour = rigour, .engine_seconds = [seconds](size_t) { return seconds; }};
}

bool Opponent::fails(size_t candidate) {
  if (const auto known = verdicts_.find(candidate); known != verdicts_.end())
    return known->second.has_value();
  const Candidate& test = pool_[candidate];
  const fuzz::Answer answer{fuzz::Answer::Source::reference, test.answer};
  fuzz::Request once = request(Rigour::once, test.seconds);
  once.answers = {&answer, 1};
  const fuzz::Judgement judgement = judge().judge(test.input, once);
  verdicts_[candidate] = judgement.failed() ? std::optional(judgement.failures[0].verdict) : std::nullopt;
  if (judgement.failed() && test.family != Family::sample) defeats_.push_back(candidate);
  return judgement.failed();
}

Mark Opponent::mark(size_t candidate) const {
  const auto known = verdicts_.find(candidate);
  return known == verdicts_.end() ? Mark{} : Mark{true, known->second};
}

void Opponent::face(const std::vector<size_t>& candidates, size_t wanted, const Timer& timer) {
  for (const size_t candidate : candidates) {
    if (defeats_.size() >= wanted || timer.expired()) return;
    fails(candidate);
  }
}

void Opponent::offer(std::string input, std::string origin, size_t group) {
  if (const auto index = pool_.add({std::move(input), std::move(origin), Family::finding}, group))
    fails(*index);
}

void Opponent::search(Stream& stream, size_t group, size_t end, size_t wanted, const Timer& timer) {
  const auto in_group = [&](size_t candidate) {
    return std::ranges::count(pool_[candidate].groups, group) > 0;
  };
  while (static_cast<size_t>(std::ranges::count_if(defeats_, in_group)) < wanted) {
    std::optional<std::string> suspect =
        stream.next_suspect(judge(), request(Rigour::glance, 0), positions_[group], end, timer);
    if (!suspect) return;
    offer(std::move(*suspect), "small: found against " + program.name(), group);
  }
}

void Opponent::defeat_again(uint64_t seed, const Timer& timer) {
  if (defeats_.size() != 1) return;
  const Candidate& first = pool_[defeats_[0]];
  const size_t group = first.groups.back();
  const spec::Spec& spec = *pool_.groups()[group].spec;
  const spec::Case original = spec::read(spec, first.input);
  generators::Mutator mutator(spec);
  // Few small variations still fail, so the fast paths sort them first.
  const auto promising = [&](const std::string& input) {
    if (input == first.input || !pool_.judge().admits(input) || !pool_.run_reference(input, {})) return false;
    const fuzz::Answer answer{fuzz::Answer::Source::reference, pool_.reference_answer(input)};
    fuzz::Request glance = request(Rigour::glance, 0);
    glance.answers = {&answer, 1};
    return judge().judge(input, glance).failed();
  };
  for (int tries = 0; tries < (first.is_large() ? 4 : 3000) && defeats_.size() == 1 && !timer.expired();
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
