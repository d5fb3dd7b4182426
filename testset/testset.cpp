#include <fmt/format.h>

#include <set>

#include "fuzz/findings/filing.hpp"
#include "generators/reach.hpp"
#include "testset/assembly.hpp"
#include "testset/probing.hpp"

namespace lockstep::testset {
namespace {

using Picks = std::vector<Cover::Choice>;

/// Small defeats cost a test each; packed, they cost one in all.
void pack_defeats(Assembly& w) {
  std::set<size_t> small;
  std::vector<Opponent*> defeated;
  for (Opponent& opponent : w.opponents) {
    const auto own = std::ranges::find(opponent.defeats(), Family::finding,
                                       [&](size_t index) { return w.pool[index].family; });
    if (own == opponent.defeats().end() || w.pool[*own].is_large()) continue;
    small.insert(*own);
    defeated.push_back(&opponent);
  }
  const std::optional<size_t> packed = w.pack({small.begin(), small.end()});
  for (size_t i = 0; packed && i < defeated.size(); ++i) defeated[i]->fails(*packed);
}

/// Once the time is up, a program meets no further test of a group that it has already lost.
void fill_row(Assembly& w, Opponent& opponent, const Picks& picks) {
  const auto lost = [&](std::optional<size_t> group) {
    return std::ranges::any_of(picks, [&](const Cover::Choice& pick) {
      return (!group || pick.place == *group) && opponent.mark(pick.item).failure;
    });
  };
  const bool mutant = opponent.role == Record::Role::mutant;
  if (!mutant) w.options.status("judging " + opponent.name);
  for (const size_t sample : w.samples) opponent.fails(sample);
  for (const Cover::Choice& pick : picks) {
    if (mutant ? lost({}) || (w.timer.expired() && w.pool[pick.item].is_large())
               : w.timer.expired() && lost(pick.place))
      continue;
    opponent.fails(pick.item);
  }
  opponent.rest();
}

void warn_of_unreached_bounds(const TestSet& set, const fuzz::Warn& warn) {
  for (size_t group = 0; group < set.groups.size() && set.groups[group].spec; ++group) {
    const spec::Spec& spec = *set.groups[group].spec;
    spec::Builder builder(spec);
    generators::Reach reach(spec);
    std::vector<std::string> missing{"any case"};
    for (const Test& test : set.tests) {
      if (test.group != group || missing.empty()) continue;
      reach.add(builder, spec::read(spec, test.input));
      missing = reach.missing_bounds(spec);
      for (const std::string& label : reach.missing_operations(spec))
        missing.push_back("the operation " + label);
    }
    std::string list;
    for (const std::string& each : missing) list += (list.empty() ? "" : ", ") + each;
    if (!list.empty())
      warn(fmt::format("no test{} has {}", set.has_subtasks() ? " of subtask " + set.groups[group].name : "",
                       list));
  }
}

void save_finding(Assembly& w, fuzz::Judge& judge, const std::string& input, const fuzz::Failure& failure,
                  std::string source, TestSet& set) {
  // A sample's answer holds for that input alone.
  fuzz::Filing filing{{std::move(source)},
                      w.options.seed,
                      w.timer.spent(),
                      {failure.answered_by == fuzz::Answer::Source::file ? 0.0 : 10.0}};
  filing.is_news = [first = true](fuzz::Finding&) mutable { return std::exchange(first, false); };
  set.findings.push_back(fuzz::file_failure(judge, input, failure, filing)[0]);
}

void report_engines(Assembly& w, TestSet& set) {
  for (size_t engine = 0, row = 0; row < set.records.size(); ++row) {
    if (set.records[row].role != Record::Role::engine) continue;
    fuzz::Setup setup = w.setup;
    setup.engines = {w.setup.engines[engine++]};
    setup.excuses_shared_limits = false;
    fuzz::Judge judge(setup);
    judge.journal.warn = w.options.warn;
    for (size_t i = 0; i < set.tests.size(); ++i) {
      if (!set.records[row].marks[i].failure) continue;
      const Test& test = set.tests[i];
      const fuzz::Answer answer{fuzz::Answer::Source::reference, test.answer};
      const fuzz::Judgement judgement = judge.judge(test.input, {.answers = {&answer, 1}, .fresh_runs = 1});
      if (judgement.failed()) {
        save_finding(w, judge, test.input, judgement.failures[0], test.origin, set);
        break;
      }
      w.options.warn(
          fmt::format("{} failed test {}, but that could not be confirmed", setup.engines[0].name(), i + 1));
    }
  }
}

/// How near the time limit a program is, which some formats have rules for.
void measure_margin(Assembly& w, const runner::Program& program, const TestSet& set, Record& record) {
  constexpr double kSlowMargin = 1.5;
  constexpr size_t kMostRuns = 3;
  const bool passes = record.failures() == 0;
  std::vector<size_t> tests;
  for (size_t i = 0; i < set.tests.size(); ++i) {
    if (passes || record.marks[i].failure == fuzz::Verdict::time_limit) tests.push_back(i);
  }
  std::ranges::sort(tests, std::greater(), [&](size_t i) { return set.tests[i].seconds; });
  if (passes) tests.resize(std::min(tests.size(), kMostRuns));
  const fuzz::Setup setup = w.pool.setup_for(program);
  fuzz::Judge judge(setup);
  runner::Limits limits = setup.limits;
  limits.cpu_seconds *= kSlowMargin;
  for (const size_t i : tests) {
    const runner::Outcome outcome = judge.engine(0).run_fresh(set.tests[i].input, limits);
    record.seconds = std::max(record.seconds, outcome.cpu_seconds);
    record.is_barely_slow = !passes && outcome.status != runner::Status::time_limit;
    if (!passes && !record.is_barely_slow) return;
  }
}

/// What each field holds, read off the test itself.
std::string contents_of(const spec::Spec& spec, const Candidate& candidate) {
  std::vector<std::pair<std::string, spec::Range>> ranges;
  for (const spec::Field& field : spec.fields) {
    const spec::Range& reached = candidate.reached[field.id];
    if (reached.low > reached.high || !field.words.empty() || field.decimals > 0 || field.type->real ||
        field.hidden)
      continue;
    const std::string name = field.is_string() ? "|" + field.name + "|" : field.name;
    const auto known = std::ranges::find(ranges, name, [](const auto& each) { return each.first; });
    (known == ranges.end() ? ranges.emplace_back(name, reached) : *known).second.cover(reached);
  }
  std::string text;
  for (const auto& [name, range] : ranges) {
    text += fmt::format("{}{}={}{}", text.empty() ? "" : " ", name, spec::to_string(range.low),
                        range.high > range.low ? ".." + spec::to_string(range.high) : "");
  }
  return text;
}

void assemble(Assembly& w, TestSet& set) {
  Picks picks = w.select();
  std::vector<size_t> order = w.samples;
  std::ranges::stable_sort(picks, {}, &Cover::Choice::bytes);
  if (w.setup.oracle) w.options.status("checking the answers against the oracle");
  for (const size_t sample : w.samples) w.pool.audit(sample);
  for (const Cover::Choice& pick : picks) w.pool.audit(pick.item);
  std::ranges::stable_sort(picks, {}, &Cover::Choice::place);
  for (const Cover::Choice& pick : picks) order.push_back(pick.item);

  for (const runner::Program& engine : w.setup.engines)
    w.opponents.emplace_back(w.pool, engine, Record::Role::engine);
  for (Opponent& opponent : w.opponents) {
    fill_row(w, opponent, picks);
    Record& record = set.records.emplace_back(
        Record{opponent.role, opponent.name, opponent.program.source_path(), opponent.diff});
    record.searched = opponent.searched;
    for (const size_t group : Assembly::spared(opponent, picks))
      record.spared.push_back(set.groups[group].name);
    for (const size_t index : order) record.marks.push_back(opponent.mark(index));
  }
  for (size_t i = 0; i < order.size(); ++i) {
    const Candidate& candidate = w.pool[order[i]];
    const auto group = i < w.samples.size() ? std::nullopt : std::optional(picks[i - w.samples.size()].place);
    set.tests.push_back({candidate.input, candidate.answer, candidate.origin, group, candidate.oracle_agrees,
                         candidate.seconds, w.setup.spec ? contents_of(*w.setup.spec, candidate) : ""});
  }
  set.drop_empty_groups();
  for (size_t row = 0; row < set.records.size() && w.options.measures_margins; ++row) {
    if (set.records[row].role != Record::Role::mutant)
      measure_margin(w, w.opponents[row].program, set, set.records[row]);
  }
  warn_of_unreached_bounds(set, w.options.warn);
  report_engines(w, set);
}

}  // namespace

size_t Record::failures() const {
  return std::ranges::count_if(marks, [](const Mark& mark) { return mark.failure.has_value(); });
}

Assembly::Assembly(const fuzz::Setup& setup, const Options& options)
    : setup(setup),
      options(options),
      timer(setup.clock, options.seconds),
      pool(setup, groups_of(setup.spec, options.subtasks, lost), options) {
  for (size_t group = 0; group < pool.groups().size() && setup.spec; ++group)
    streams.emplace_back(pool, group, options.seed + group);
}

Picks Assembly::select() const {
  size_t bytes = options.max_bytes;
  for (const size_t sample : samples)
    bytes -= std::min(bytes, pool[sample].input.size() + pool[sample].answer.size());
  return select_tests(pool, opponents, options.max_tests - samples.size(), bytes);
}

std::vector<size_t> Assembly::line_up(bool large) const {
  std::vector<size_t> order;
  std::vector<bool> listed(pool.size());
  const auto list = [&](size_t index) {
    if (pool[index].is_large() == large && pool[index].family != Family::sample && !listed[index])
      order.push_back(index);
    listed[index] = true;
  };
  for (const Cover::Choice& pick : select()) list(pick.item);
  for (size_t index = 0; index < pool.size(); ++index) list(index);
  return order;
}

std::vector<size_t> Assembly::spared(const Opponent& opponent, const Picks& picks) {
  std::vector<size_t> groups = opponent.must_fail;
  for (const Cover::Choice& pick : picks) {
    if (opponent.mark(pick.item).failure) std::erase(groups, pick.place);
  }
  return groups;
}

std::optional<size_t> Assembly::pack(const std::vector<size_t>& candidates) {
  if (!setup.spec) return {};
  const spec::Spec& spec = *pool.groups()[pool.widest()].spec;
  std::vector<spec::Case> cases;
  for (const size_t index : candidates) {
    if (!spec::Reader(spec).try_read(pool[index].input, cases.emplace_back())) cases.pop_back();
  }
  const std::optional<MadeCase> made = streams[pool.widest()].recipes.pack(cases);
  return made ? pool.add({spec::print(spec, made->input), made->origin, Family::small}) : std::nullopt;
}

TestSet build_tests(const fuzz::Setup& setup, const Options& options) {
  Assembly w(setup, options);
  TestSet set{.groups = w.pool.groups(), .lost = w.lost};
  const size_t samples = std::max<size_t>(options.samples.size(), options.needs_sample ? 1 : 0);
  if (options.max_tests < samples + set.groups.size()) {
    throw std::invalid_argument(
        fmt::format("--max-tests must be at least {}: one for each sample ({}) and each group ({})",
                    samples + set.groups.size(), samples, set.groups.size()));
  }
  try {
    for (const runner::Program& wrong : options.wrong)
      w.opponents.emplace_back(w.pool, wrong, Record::Role::wrong);
    for (const auto& [index, names] : options.must_fail) {
      for (size_t group = 0; group < set.groups.size(); ++group) {
        if (std::ranges::count(names, set.groups[group].name) > 0)
          w.opponents.at(index).must_fail.push_back(group);
      }
    }
    const bool attacks = options.mutants > 0 || !options.wrong.empty();
    const double spendable = options.wrong.empty() && setup.engines.empty() ? 0.9 : 0.65;
    gather_candidates(w, w.timer.share(attacks ? 0.3 : 0.85));
    within(w, w.timer.share(options.mutants > 0 ? 0.65 : 0.85),
           std::bind_front(attack_wrong_programs, std::ref(w)));
    within(w, w.timer.share(0.7 * spendable), std::bind_front(attack_mutants, std::ref(w)));
    gather_the_rest(w, w.timer.share(0.4));
    within(w, w.timer.share(spendable), std::bind_front(search_against_survivors, std::ref(w)));
    pack_defeats(w);
    assemble(w, set);
    probe_checker(setup, set, options);
  } catch (const ReferenceFault& fault) {
    set = {w.pool.groups()};
    save_finding(w, w.pool.judge(), fault.input, fault.failure, "testset", set);
  }
  set.candidates = w.pool.size();
  return set;
}

}  // namespace lockstep::testset
