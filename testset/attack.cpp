#include <fmt/format.h>

#include "fuzz/search/campaign.hpp"
#include "testset/assembly.hpp"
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

}  // namespace

void pursue(Assembly& assembly, Opponent& opponent, size_t group, double seconds, uint64_t seed) {
  fuzz::Setup setup = assembly.pool.setup_for(opponent.program);
  setup.spec = assembly.pool.groups()[group].spec;
  setup.replay_command = assembly.setup.replay_command;
  setup.replay_names_engine = true;
  // Doubts about a program that is known to be wrong say nothing of the tests.
  setup.tally = fuzz::make_shared_between_processes<fuzz::Tally>();
  const std::string& name = opponent.program.name();
  try {
    runner::build_all({{opponent.program, runner::Variant::coverage}});
  } catch (const runner::CompileError&) {
    assembly.options.warn(name + " does not build with coverage, which weakens the search against it");
  }

  assembly.options.status("hunting " + name);
  {
    fuzz::Judge judge(setup);
    const Hunt found = hunt(judge, 0, {.seconds = seconds, .seed = seed});
    if (found.interrupted) throw runner::Interrupted();
    if (found.broken)
      opponent.offer(found.worst.input, "hunted against " + name + ": " + found.worst.pattern, group);
    if (found.mishap)
      opponent.offer(found.mishap->input, "hunted against " + name + ": " + found.mishap->pattern, group);
  }
  if (!opponent.defeats().empty() || assembly.timer.expired()) return;

  assembly.options.status("fuzzing " + name);
  const fuzz::Summary summary = fuzz::run_campaign(
      setup, {.seconds = seconds, .seed = seed, .jobs = assembly.options.jobs, .minimise_seconds = 1});
  if (summary.interrupted) throw runner::Interrupted();
  assembly.setup.tally->cases += summary.progress.cases;
  assembly.setup.tally->compared += summary.progress.compared;
  for (const fuzz::Finding& finding : summary.findings)
    opponent.offer(finding.input, "fuzzed against " + name, group);
}

namespace {

/// Builds as many of the next mutations as there are cores, and returns those that compile.
std::vector<Opponent*> build_mutants(Assembly& assembly, std::span<const Mutation> mutations) {
  const std::string& source = assembly.options.mutated_source;
  std::vector<runner::BuildJob> jobs;
  for (const Mutation& mutation : mutations) {
    const size_t column = mutation.offset - source.rfind('\n', mutation.offset);
    const std::string name = fmt::format("{} at {}:{}", mutation.kind, mutation.line(source), column);
    jobs.push_back(
        {runner::Program::from_source(name, mutation.apply(source), assembly.options.mutant_build)});
  }
  try {
    runner::build_all(jobs);
  } catch (const runner::CompileError&) {
    if (runner::stop_requested()) throw runner::Interrupted();
  }
  std::vector<Opponent*> built;
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (jobs[i].program.ready(runner::Variant::plain))
      built.push_back(&assembly.opponents.emplace_back(assembly.pool, jobs[i].program, Record::Role::mutant,
                                                       mutations[i].diff(source)));
  }
  return built;
}

}  // namespace

void attack_wrong_programs(Assembly& assembly, const Timer& timer) {
  const size_t widest = assembly.pool.widest();
  const std::vector<size_t> cheap = assembly.line_up(false);
  const std::vector<size_t> large = assembly.line_up(true);
  for (size_t i = 0; i < assembly.options.wrong.size(); ++i) {
    Opponent& opponent = assembly.opponents[i];
    const Timer own = timer.share(1 / (1 + 0.5 * static_cast<double>(assembly.options.wrong.size() - i)));
    assembly.options.status("trying " + opponent.program.name());
    opponent.face(cheap, 8 * assembly.streams.size(), own.share(0.2));
    opponent.search(assembly.streams[widest], widest, kFirstSmallCases, 2, own.share(0.2));
    opponent.face(large, 2, own);
    for (size_t group = 0; group < assembly.streams.size(); ++group)
      opponent.search(assembly.streams[group], group, kFirstSmallCases, 1, own.share(0.1));
    opponent.rest();
  }

  uint64_t round = 0;
  for (double slice = 3; !timer.expired() && !undefeated(assembly, Record::Role::wrong).empty();
       slice *= 1.5, ++round) {
    const bool covers_all =
        assembly.pool.groups()[widest].spec->narrowing.size() == assembly.setup.spec->narrowing.size();
    const size_t group = covers_all ? widest : (widest + round) % assembly.streams.size();
    for (Opponent* opponent : undefeated(assembly, Record::Role::wrong)) {
      opponent->face(large, 2, timer);
      if (!timer.expired() && opponent->defeats().empty())
        pursue(assembly, *opponent, group, std::min(slice, timer.left() / 2), assembly.options.seed + round);
    }
  }
  for (Opponent& opponent : assembly.opponents) {
    opponent.defeat_again(assembly.options.seed, assembly.timer.share(0.1));
    opponent.rest();
  }
}

void attack_mutants(Assembly& assembly, const Timer& timer) {
  if (assembly.options.mutants == 0) return;
  const std::vector<Mutation> mutations =
      mutations_of(assembly.options.mutated_source, assembly.options.seed);
  const std::vector<size_t> cheap = assembly.line_up(false);
  const size_t widest = assembly.pool.widest();
  const Timer building = timer.share(0.6);
  size_t made = 0;
  for (std::span<const Mutation> rest = mutations; !rest.empty() && made < assembly.options.mutants;) {
    if (building.expired()) {
      assembly.options.warn(fmt::format("there was time for only {} of {} mutants; raise --time", made,
                                        assembly.options.mutants));
      break;
    }
    assembly.options.status(
        fmt::format("mutant {} of {}", made + 1, std::min(assembly.options.mutants, mutations.size())));
    const size_t count =
        std::min({rest.size(), size_t{assembly.options.jobs}, assembly.options.mutants - made});
    for (Opponent* mutant : build_mutants(assembly, rest.first(count))) {
      ++made;
      mutant->face(cheap, 3, timer.share(0.05));
      mutant->search(assembly.streams[widest], widest, kFirstSmallCases, 1, timer.share(0.02));
      mutant->rest();
    }
    rest = rest.subspan(count);
  }

  // Candidate by candidate, so that when time runs out all have met the most promising ones.
  const Timer at_full_size = timer.share(0.85);
  for (const size_t candidate : assembly.line_up(true)) {
    const std::vector<Opponent*> alive = undefeated(assembly, Record::Role::mutant);
    assembly.options.status(fmt::format("trying {} surviving mutants at full size", alive.size()));
    for (Opponent* mutant : alive) mutant->face({candidate}, 1, at_full_size);
  }
  const std::vector<Opponent*> alive = undefeated(assembly, Record::Role::mutant);
  for (size_t i = 0; i < alive.size(); ++i) {
    alive[i]->search(assembly.streams[widest], widest, 5 * kFirstSmallCases, 1,
                     timer.share(1.0 / static_cast<double>(alive.size() - i)));
    alive[i]->rest();
  }
}

}  // namespace lockstep::testset
