#include "testset/opponent.hpp"

#include "generators/mutator.hpp"
#include "testset/cores.hpp"

namespace lockstep::testset {

using Rigour = fuzz::Request::Rigour;

namespace {

struct Met {
  size_t candidate;
  std::optional<fuzz::Verdict> verdict;
};

}  // namespace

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
  note(candidate, judgement.failed() ? std::optional(judgement.failures[0].verdict) : std::nullopt);
  return judgement.failed();
}

void Opponent::note(size_t candidate, std::optional<fuzz::Verdict> verdict) {
  if (verdicts_.emplace(candidate, verdict).second && verdict && pool_[candidate].family != Family::sample)
    defeats_.push_back(candidate);
}

std::string Opponent::run_errand(const Errand& errand, const Timer& timer) {
  face(errand.candidates, errand.wanted, errand.stream != nullptr ? timer.share(0.5) : timer);
  std::vector<Met> met;
  met.reserve(verdicts_.size());
  for (const auto& [candidate, verdict] : verdicts_) met.push_back({candidate, verdict});
  std::string report;
  append_values(report, met);
  size_t position = 0;
  for (size_t found = defeats_.size(); errand.stream != nullptr && found < errand.wanted; ++found) {
    const std::optional<std::string> suspect = errand.stream->next_suspect(
        judge(), request(Rigour::glance, 0), position, errand.stream->size(), timer);
    if (!suspect) break;
    fuzz::append_part(report, *suspect);
  }
  rest();
  return report;
}

void Opponent::end_errand(const Errand& errand, std::string_view report) {
  for (const Met& met : take_values<Met>(report)) note(met.candidate, met.verdict);
  while (const auto suspect = fuzz::take_part(report))
    offer(std::string(*suspect), "small: found against " + name, errand.stream->group());
  rest();
}

void Opponent::send(const std::vector<Opponent*>& opponents, const Errand& errand, unsigned jobs,
                    const Timer& timer) {
  const auto run = [&](size_t index) {
    return opponents[index]->run_errand(
        errand, timer.share(std::min(1.0, 2.0 * jobs / static_cast<double>(opponents.size() - index))));
  };
  const auto receive = [&](size_t index, std::optional<std::string_view> report) {
    opponents[index]->end_errand(errand, report ? std::string(*report) : run(index));
  };
  for (Opponent* opponent : opponents) opponent->rest();
  if (jobs > 1) {
    spread(
        jobs, opponents.size(), timer, [&] { return Task(run); }, receive);
    return;
  }
  for (size_t index = 0; index < opponents.size() && !timer.expired(); ++index) receive(index, std::nullopt);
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
    offer(std::move(*suspect), "small: found against " + name, group);
  }
}

void Opponent::defeat_again(uint64_t seed, const Timer& timer) {
  if (defeats_.size() != 1 || !setup_.spec) return;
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
