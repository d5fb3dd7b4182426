#include <fmt/format.h>

#include <numeric>

#include "fuzz/search/campaign.hpp"
#include "runner/keeper.hpp"
#include "testset/assembly.hpp"
#include "testset/brood.hpp"
#include "testset/hunt/hunt.hpp"

namespace lockstep::testset {
namespace {

constexpr size_t kFirstSmallCases = 4000;

std::vector<Opponent*> undefeated(Assembly& assembly, Record::Role role) {
  std::vector<Opponent*> all;
  for (Opponent& opponent : assembly.opponents) {
    if (opponent.role == role && opponent.defeats().empty()) all.push_back(&opponent);
  }
  return all;
}

fuzz::Setup setup_against(Assembly& assembly, const Opponent& opponent, size_t group) {
  fuzz::Setup setup = assembly.pool.setup_for(opponent.program);
  setup.spec = assembly.pool.groups()[group].spec;
  setup.replay_command = assembly.setup.replay_command;
  setup.replay_names_engine = true;
  // A generator that takes arguments knows nothing of seeds.
  if (!assembly.options.orders.empty()) setup.generator.reset();
  // Doubts about a program that is known to be wrong say nothing of the tests.
  setup.tally = fuzz::make_shared_between_processes<fuzz::Tally>();
  try {
    runner::build_all({{opponent.program, runner::Variant::coverage}});
  } catch (const runner::CompileError&) {
    assembly.options.warn(opponent.name +
                          " does not build with coverage, which weakens the search against it");
  }
  return setup;
}

bool can_search(const Assembly& assembly) { return assembly.setup.spec || assembly.options.orders.empty(); }

void fuzz_against(Assembly& assembly, Opponent& opponent, size_t group, const fuzz::Setup& setup,
                  fuzz::CampaignOptions options) {
  assembly.options.status("fuzzing " + opponent.name);
  options.jobs = assembly.options.jobs;
  const fuzz::Summary summary = fuzz::run_campaign(setup, options);
  if (summary.interrupted) throw runner::Interrupted();
  opponent.searched += options.seconds;
  assembly.setup.tally->cases += summary.progress.cases;
  assembly.setup.tally->compared += summary.progress.compared;
  for (const fuzz::Finding& finding : summary.findings)
    opponent.offer(finding.input, "fuzzed against " + opponent.name, group);
}

/// Where it has yet to be defeated: in the subtasks that it must fail, or else anywhere.
std::vector<size_t> open_groups(Assembly& assembly, const Opponent& opponent, uint64_t round) {
  if (!opponent.must_fail.empty()) return Assembly::spared(opponent, assembly.select());
  if (!opponent.defeats().empty()) return {};
  const std::vector<Group>& groups = assembly.pool.groups();
  const size_t widest = assembly.pool.widest();
  const bool covers_all =
      groups.size() == 1 || groups[widest].spec->narrowing.size() == assembly.setup.spec->narrowing.size();
  return {covers_all ? widest : (widest + round) % groups.size()};
}

void try_in_group(Assembly& assembly, Opponent& opponent, size_t group, const std::vector<size_t>& large,
                  const Timer& timer) {
  std::vector<size_t> own = large;
  std::erase_if(own,
                [&](size_t index) { return std::ranges::count(assembly.pool[index].groups, group) == 0; });
  opponent.face(own, opponent.defeats().size() + 1, timer);
}

}  // namespace

void pursue(Assembly& assembly, Opponent& opponent, size_t group, double seconds, uint64_t seed, bool hunts) {
  const fuzz::Setup setup = setup_against(assembly, opponent, group);
  const size_t before = opponent.defeats().size();
  if (setup.spec && hunts) {
    assembly.options.status("hunting " + opponent.name);
    fuzz::Judge judge(setup);
    const Hunt found = hunt(judge, 0, {.seconds = seconds, .seed = seed});
    if (found.interrupted) throw runner::Interrupted();
    const std::string lead = "hunted against " + opponent.name + ": ";
    if (found.broken) opponent.offer(found.worst.input, lead + found.worst.pattern, group);
    if (found.mishap) opponent.offer(found.mishap->input, lead + found.mishap->pattern, group);
  }
  if (opponent.defeats().size() == before && !assembly.timer.expired())
    fuzz_against(assembly, opponent, group, setup, {.seconds = seconds, .seed = seed, .minimise_seconds = 1});
}

void attack_wrong_programs(Assembly& assembly, const Timer& timer) {
  const size_t widest = assembly.pool.widest();
  const size_t count = assembly.options.wrong.size();
  const std::vector<size_t> cheap = assembly.line_up(false);
  const std::vector<size_t> large = assembly.line_up(true);
  for (size_t i = 0; i < count; ++i) {
    Opponent& opponent = assembly.opponents[i];
    const Timer own = timer.share(1 / (1 + 0.5 * static_cast<double>(count - i)));
    assembly.options.status("trying " + opponent.name);
    opponent.face(cheap, 8 * assembly.pool.groups().size(), own.share(0.2));
    if (assembly.setup.spec)
      opponent.search(assembly.streams[widest], widest, kFirstSmallCases, 2, own.share(0.2));
    opponent.face(large, 2, own);
    // A test stands in one group, so each that it must fail needs a defeat of its own.
    for (size_t group = 0; group < assembly.streams.size(); ++group)
      opponent.search(assembly.streams[group], group, kFirstSmallCases,
                      std::max<size_t>(opponent.must_fail.size(), 1), own.share(0.1));
    opponent.rest();
  }

  bool is_open = true;
  uint64_t round = 0;
  for (double slice = 3; is_open && !timer.expired(); slice *= 1.5, ++round) {
    is_open = false;
    for (size_t i = 0; i < count; ++i) {
      Opponent& opponent = assembly.opponents[i];
      for (const size_t group : open_groups(assembly, opponent, round)) {
        const size_t before = opponent.defeats().size();
        try_in_group(assembly, opponent, group, large, timer);
        if (timer.expired() || opponent.defeats().size() > before || !can_search(assembly)) continue;
        pursue(assembly, opponent, group, std::min(slice, timer.left() / 2), assembly.options.seed + round);
        is_open = true;
      }
    }
  }
  for (Opponent& opponent : assembly.opponents) {
    opponent.defeat_again(assembly.options.seed, assembly.timer.share(0.1));
    opponent.rest();
  }
}

void attack_mutants(Assembly& assembly, const Timer& timer) {
  const Options& options = assembly.options;
  if (options.mutants == 0) return;
  Brood brood(options.mutated_name, options.mutated_source, options.mutant_build, options.seed);
  Stream* const stream = assembly.setup.spec ? &assembly.streams[assembly.pool.widest()] : nullptr;
  if (stream != nullptr) stream->fill(2 * kFirstSmallCases, timer.share(0.05));
  const std::vector<size_t> cheap = assembly.line_up(false);
  const size_t first_found = assembly.pool.size();
  const Timer building = timer.share(0.7);
  std::vector<Opponent*> mutants;
  while (!brood.exhausted() && mutants.size() < options.mutants && !building.expired()) {
    options.status(fmt::format("mutant {}", mutants.size() + 1));
    std::vector<Opponent*> batch;
    for (Mutant& mutant : brood.hatch(std::min(size_t{3} * options.jobs, options.mutants - mutants.size())))
      batch.push_back(&assembly.opponents.emplace_back(
          assembly.pool, mutant.program, Record::Role::mutant,
          fmt::format("{} at {}:{}", mutant.kind, mutant.line, mutant.column), std::move(mutant.diff)));
    Opponent::send(batch, {cheap, 3, stream}, options.jobs, timer.share(0.12));
    mutants.insert(mutants.end(), batch.begin(), batch.end());
  }
  if (options.insists_on_mutants && !brood.exhausted() && mutants.size() < options.mutants)
    options.warn(fmt::format("there was time for only {} of {} mutants; raise --time", mutants.size(),
                             options.mutants));

  // A case that was found against one elusive mutant often defeats others, and is then the better test.
  std::erase_if(mutants, [](const Opponent* mutant) { return !mutant->is_elusive(); });
  std::vector<size_t> found(assembly.pool.size() - first_found);
  std::iota(found.begin(), found.end(), first_found);
  Opponent::send(mutants, {found, SIZE_MAX}, options.jobs, timer.share(0.3));
  options.status("trying the surviving mutants at full size");
  Opponent::send(undefeated(assembly, Record::Role::mutant), {assembly.line_up(true)}, options.jobs, timer);
}

void search_against_survivors(Assembly& assembly, const Timer& timer) {
  if (undefeated(assembly, Record::Role::mutant).empty() || !can_search(assembly)) return;
  // What defeats a mutant is no finding to keep.
  const runner::Keeper scratch({});
  const size_t widest = assembly.pool.widest();
  uint64_t seed = assembly.options.seed;
  for (double slice = 1; slice <= std::max(assembly.options.seconds / 20, 1.0); slice *= 2) {
    const std::vector<Opponent*> survivors = undefeated(assembly, Record::Role::mutant);
    for (size_t i = 0; i < survivors.size(); ++i) {
      if (timer.left() < slice / 2) return;
      if (!survivors[i]->defeats().empty()) continue;
      fuzz::Setup setup = setup_against(assembly, *survivors[i], widest);
      setup.corpus = scratch.scratch() + "/" + std::to_string(++seed);
      const size_t before = assembly.pool.size();
      // It has met full-size cases already, and they would take most of a short campaign.
      fuzz_against(assembly, *survivors[i], widest, setup,
                   {.seconds = std::min(slice, timer.left()),
                    .seed = seed,
                    .minimise_seconds = 0.2,
                    .without = slice < 4 ? runner::Words{"max"} : runner::Words()});
      if (assembly.pool.size() > before)
        Opponent::send(undefeated(assembly, Record::Role::mutant), {{before}}, assembly.options.jobs, timer);
    }
  }
}

}  // namespace lockstep::testset
