#include <fmt/format.h>

#include "testset/assembly.hpp"
#include "testset/delicate.hpp"
#include "testset/hunt/hunt.hpp"

namespace lockstep::testset {
namespace {

constexpr size_t kMostPoolBytes = size_t{1} << 30;

Proposal proposal_of(const Assembly& w, size_t group, const std::optional<MadeCase>& made, Family family,
                     double merit = 0) {
  if (!made) return {};
  return std::pair(Candidate{spec::print(*w.setup.spec, made->input), made->origin, family, merit}, group);
}

void add_made(Assembly& w, size_t group, const std::optional<MadeCase>& made, Family family,
              double merit = 0) {
  if (Proposal proposal = proposal_of(w, group, made, family, merit))
    w.pool.add(std::move(proposal->first), group);
}

void add_samples(Assembly& w) {
  for (const Sample& sample : w.options.samples) {
    if (w.setup.spec) spec::read(*w.setup.whole_spec(), sample.input, sample.name);
    const std::optional<size_t> index = w.pool.add({sample.input, "sample " + sample.name, Family::sample});
    if (!index) throw std::runtime_error(sample.name + ": the validator rejects this sample");
    if (std::ranges::count(w.samples, *index) == 0) w.samples.push_back(*index);
    const Candidate& own = w.pool[*index];
    // Beside an interactive sample there is only one side of one dialogue.
    if (!sample.answer || w.setup.interactor) continue;
    const fuzz::Answer answer{fuzz::Answer::Source::file, *sample.answer};
    w.pool.run_reference(own.input, {.answers = {&answer, 1}, .fresh_runs = 1});
  }
  for (uint64_t number = 0; w.setup.spec && w.options.needs_sample && w.samples.empty() && number < 1000;
       number += 7) {
    const std::string input = spec::print(*w.setup.spec, w.streams[w.pool.widest()].recipes.small(number));
    const bool readable = input.size() >= 30 && input.size() <= 200;
    if (!readable && number < 500) continue;
    if (const auto index = w.pool.add({input, "sample, generated", Family::sample}))
      w.samples.push_back(*index);
  }
}

void add_corpus_findings(Assembly& w, const Timer& timer) {
  size_t rank = 0;
  for (const auto& path : fuzz::Corpus::create(w.setup.corpus, w.setup.name)
                              .list(fuzz::Corpus::Shelf::findings, w.options.warn)) {
    if (timer.expired()) return w.options.warn("there was no time for all of the corpus's findings");
    if (auto stored = fuzz::Corpus::load(path, w.options.warn))
      w.pool.add({std::move(stored->text), "corpus finding " + path.stem().string(), Family::finding,
                  merit_at(4 * rank++)});
  }
}

/// Each line was written for a reason, so none is left out for lack of time, and an invalid one is an error.
void add_ordered_cases(Assembly& w) {
  if (w.options.orders.empty()) return;
  runner::UserGenerator generator(w.setup.generator.value());
  for (const auto& [place, line] : w.options.orders) {
    w.options.status("generating " + place);
    std::string input = generator.generate(runner::split_words(line), " on " + place);
    if (w.setup.spec) spec::read(*w.setup.whole_spec(), input, "the generator's output for " + place);
    const size_t before = w.pool.size();
    const std::optional<size_t> index =
        w.pool.add({std::move(input), "--generator " + line, Family::ordered});
    if (!index)
      throw std::runtime_error(
          place + ": the generator's output is empty, fits no subtask, or is rejected by the validator");
    if (*index < before) w.options.warn(place + " gives the same input as " + w.pool[*index].origin);
  }
}

/// With no spec these are all there is, so there are more to choose from.
void add_seeded_cases(Assembly& w, const Timer& timer) {
  if (!w.setup.generator || !w.options.orders.empty()) return;
  runner::UserGenerator generator(*w.setup.generator);
  const uint64_t last = w.options.max_tests * (w.setup.spec ? 1 : 10);
  for (uint64_t seed = 1; seed <= last && !timer.expired() && w.pool.bytes() < kMostPoolBytes; ++seed) {
    if (!w.pool.add({generator.generate(seed), fmt::format("--generator with seed {}", seed), Family::finding,
                     merit_at(4 * seed)}))
      w.options.warn("some of the generator's cases are not valid, and are left out");
  }
}

void add_small_cases(Assembly& w, const Timer& timer) {
  const size_t widest = w.pool.widest();
  Stream& stream = w.streams[widest];
  within(w, timer.share(0.5), [&](const Timer& own) { stream.audit(2000, own); });
  within(w, timer, [&](const Timer& own) { w.pack(stream.cover(2000, own)); });
  within(w, timer, [&](const Timer& own) { stream.fill(2000, own); });
  stream.add_odd_answers();
  for (size_t group = 0; group < w.streams.size(); ++group) {
    Recipes& recipes = w.streams[group].recipes;
    for (size_t number = 0; number < 12 && (number == 0 || !w.timer.expired()); ++number)
      add_made(w, group, recipes.smallest(number), Family::small);
    for (size_t number = 0; number < 4 && !w.timer.expired(); ++number)
      add_made(w, group, recipes.extreme(number), Family::small);
    constexpr size_t kPacked = 2000;
    for (size_t pack = 0; pack < (group == widest ? 4 : 1) && recipes.can_pack() && !w.timer.expired();
         ++pack) {
      std::vector<spec::Case> cases;
      for (size_t i = 0; i < kPacked; ++i) cases.push_back(recipes.small(pack * kPacked + i));
      add_made(w, group, recipes.pack(cases), Family::crowded, merit_at(6 * pack));
    }
  }
}

/// The widest group takes every other turn, and the rest share those between.
size_t group_at(const Assembly& w, size_t turn) {
  const size_t others = w.streams.size() - 1;
  return others == 0 || turn % 2 == 0 ? w.pool.widest()
                                      : (w.pool.widest() + 1 + turn / 2 % others) % w.streams.size();
}

void add_crowded_cases(Assembly& w, const Timer& timer) {
  const size_t count = std::max<size_t>(w.options.max_tests, 24) + 4 * w.streams.size();
  const auto propose = [&](size_t turn) {
    return proposal_of(w, group_at(w, turn), w.streams[group_at(w, turn)].recipes.crowded(turn),
                       Family::crowded);
  };
  constexpr size_t kFewest = 4;
  w.pool.add_all(kFewest, w.timer, propose);
  w.pool.add_all(count - kFewest, timer, [&](size_t turn) { return propose(kFewest + turn); });
}

size_t wanted_patterns(const Assembly& w) { return std::max<size_t>(w.options.max_tests * 3 / 4, 12); }

Proposal propose_pattern(Assembly& w, size_t number, uint64_t take = 0) {
  constexpr size_t kCollapsed = 50;
  const size_t group = number % 3 == 0 ? w.pool.widest() : group_at(w, number - 1 - number / 3);
  Proposal proposal = proposal_of(w, group, w.streams[group].recipes.full_size(number, take),
                                  Family::full_size, merit_at(take == 0 ? number : take + 4));
  if (proposal) proposal->first.recipe = number;
  // Repair may have left little of it.
  if (proposal && proposal->first.input.size() * kCollapsed < w.full_bytes[group]) {
    proposal->first.origin.replace(0, proposal->first.origin.find(':'), "short");
    proposal->first.merit /= 3;
  }
  return proposal;
}

/// Goes on from where it last stopped, up to this many.
void add_patterns(Assembly& w, size_t count, const Timer& timer) {
  while (w.patterns < count && w.pool.bytes() < kMostPoolBytes && !timer.expired()) {
    w.options.status(fmt::format("full-size pattern {}", w.patterns + 1));
    w.patterns += w.pool.add_all(std::min<size_t>(count - w.patterns, size_t{6} * w.options.jobs), timer,
                                 [&](size_t turn) { return propose_pattern(w, w.patterns + turn); });
  }
}

/// Where a validator rejects most patterns, the longest of those that it accepts take their places.
void add_retakes(Assembly& w, const Timer& timer) {
  constexpr size_t kMostRetaken = 3;
  std::vector<std::pair<size_t, size_t>> accepted;
  for (size_t index = 0; index < w.pool.size(); ++index) {
    if (w.pool[index].recipe > 0) accepted.emplace_back(w.pool[index].input.size(), w.pool[index].recipe);
  }
  if (!w.setup.validator || accepted.empty() || accepted.size() >= wanted_patterns(w)) return;
  std::ranges::sort(accepted, std::greater());
  const size_t kinds = std::min(accepted.size(), kMostRetaken);
  w.pool.add_all(wanted_patterns(w) - accepted.size(), timer,
                 [&](size_t turn) { return propose_pattern(w, accepted[turn % kinds].second, 1 + turn); });
}

/// Where the reference works hardest, a solution that lacks one of its ideas is likely to be slow.
void add_stressors(Assembly& w, const Timer& timer) {
  constexpr uint64_t kProbes = 1200;
  if (!w.pool.counts_edges() || timer.expired()) return;
  w.options.status("looking for what makes the reference work hardest");
  Breeder breeder(*w.pool.groups()[w.pool.widest()].spec, w.options.seed);
  Evolution evolution(breeder, w.pool.judge(), 0, Meter::edges);
  const Timer evolving = timer.share(0.7);
  while (evolution.probes < kProbes && !evolving.expired()) evolution.step();
  std::vector<Profile> profiles = evolution.stressors(w.options.max_tests / 8 + 1);
  if (std::optional<Profile> overrun = evolution.take_overrun())
    profiles.insert(profiles.begin(), std::move(*overrun));
  for (size_t rank = 0; rank < profiles.size() && (rank == 0 || !timer.expired()); ++rank) {
    if (std::optional<std::string> input = breeder.input(profiles[rank]))
      w.pool.add({std::move(*input), "hard for the reference: " + breeder.describe(profiles[rank]),
                  Family::full_size, merit_at(4 + 4 * rank)},
                 w.pool.widest());
  }
}

/// A solution that asks more than it needs to is likely to overrun the interactor's limit there.
void add_most_queries(Assembly& w, const Timer& timer) {
  if (!w.setup.interactor) return;
  w.options.status("looking for what makes the reference ask most");
  fuzz::Setup setup = w.pool.judge().setup();
  setup.spec = w.pool.groups()[w.pool.widest()].spec;
  setup.overhears = true;
  fuzz::Judge judge(setup);
  const Hunt found = hunt(judge, 0, {std::min(timer.left(), 5.0), w.options.seed, Quarry::queries});
  if (found.interrupted) throw runner::Interrupted();
  const Trial& trial = found.mishap ? *found.mishap : found.worst;
  w.pool.add({trial.input, fmt::format("{} queries of the reference", trial.outcome.queries), Family::finding,
              merit_at(2)},
             w.pool.widest());
}

}  // namespace

void gather_candidates(Assembly& assembly, const Timer& timer) {
  assembly.options.status("answering small cases");
  add_samples(assembly);
  add_ordered_cases(assembly);
  if (assembly.setup.spec) add_small_cases(assembly, timer.share(0.1));
  add_corpus_findings(assembly, timer.share(0.2));
  within(assembly, timer.share(assembly.setup.spec ? 0.15 : 1),
         std::bind_front(add_seeded_cases, std::ref(assembly)));
  if (!assembly.setup.spec) return;
  add_crowded_cases(assembly, timer.share(0.15));
  // Many answers in one output need no such care.
  if (!assembly.setup.interactor && assembly.streams[assembly.pool.widest()].answers_are_short()) {
    within(assembly, timer.share(0.35), [&](const Timer& own) {
      add_delicate_cases(assembly.pool, assembly.pool.widest(), assembly.options.max_tests / 2,
                         assembly.options.seed, own);
    });
  }
  for (size_t group = 0; group < assembly.streams.size(); ++group) {
    Proposal first = proposal_of(assembly, group, assembly.streams[group].recipes.full_size(0),
                                 Family::full_size, merit_at(0));
    assembly.full_bytes.push_back(first ? first->first.input.size() : 0);
    if (first) assembly.pool.add(std::move(first->first), group);
  }
  within(assembly, timer.share(0.2), std::bind_front(add_most_queries, std::ref(assembly)));
  add_patterns(assembly, wanted_patterns(assembly), timer.share(0.6));
  within(assembly, timer.share(0.6), std::bind_front(add_stressors, std::ref(assembly)));
  // Spare ones, for those that are twins, have the same answer, or that a validator rejects.
  add_patterns(assembly, 4 * wanted_patterns(assembly), timer.share(assembly.setup.validator ? 0.6 : 1));
  add_retakes(assembly, timer);
}

void gather_the_rest(Assembly& assembly, const Timer& timer) {
  if (!assembly.setup.spec) return;
  add_patterns(assembly, wanted_patterns(assembly), timer);
  if (assembly.patterns < wanted_patterns(assembly) && timer.expired())
    assembly.options.warn(fmt::format("there was time for only {} of {} full-size patterns; raise --time",
                                      assembly.patterns, wanted_patterns(assembly)));
}

}  // namespace lockstep::testset
