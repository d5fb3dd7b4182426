// The fewest new tests that close the holes.
#include <fmt/format.h>

#include "testset/audit/inquiry.hpp"
#include "testset/cover.hpp"

namespace lockstep::testset::audit {
namespace {

/// Each witness once, with the holes that it was found for as its goals.
std::vector<Cover::Choice> list_choices(Inquiry& inquiry, std::vector<NewTest>& tests) {
  std::vector<Cover::Choice> choices;
  for (size_t hole = 0; hole < inquiry.report.holes.size(); ++hole) {
    const std::optional<Witness>& witness = inquiry.report.holes[hole].witness;
    if (!witness || !witness->is_sound()) continue;
    const NewTest& test = witness->test;
    if (const TestGroup& group = inquiry.problem.groups[test.group]; group.sums_points) {
      inquiry.skip("adding to " + group.name,
                   "each of its tests earns points, so another would change its worth");
      continue;
    }
    const auto same = std::ranges::find_if(
        tests, [&](const NewTest& other) { return other.group == test.group && other.input == test.input; });
    const auto item = static_cast<size_t>(same - tests.begin());
    if (same == tests.end()) {
      tests.push_back(test);
      choices.push_back({.item = item, .bytes = test.input.size()});
    }
    choices[item].goals.push_back(hole);
  }
  return choices;
}

/// A greedy cover's early picks may be made needless by its later ones.
void drop_needless(std::vector<Cover::Choice>& picks) {
  for (size_t i = picks.size(); i-- > 0;) {
    const auto is_shared = [&](size_t goal) {
      return std::ranges::count_if(picks, [&](const Cover::Choice& pick) {
               return std::ranges::count(pick.goals, goal) > 0;
             }) > 1;
    };
    if (std::ranges::all_of(picks[i].goals, is_shared))
      picks.erase(picks.begin() + static_cast<ptrdiff_t>(i));
  }
}

/// A partial solution may turn out not to earn a subtask that it was meant to.
void warn_of_lost_groups(Inquiry& inquiry, const NewTest& test, const std::string& path) {
  const TestGroup& group = inquiry.problem.groups[test.group];
  for (const Entrant& entrant : inquiry.entrants) {
    if (!inquiry.problem.scored || entrant.submission == nullptr || entrant.accepted()) continue;
    const auto passes = [&](size_t each) {
      return entrant.results.contains(each) && !entrant.results.at(each).failure;
    };
    const auto should_fail = [&](const Escape& escape) { return escape.entrant == &entrant; };
    if (std::ranges::all_of(group.tests, passes) && std::ranges::none_of(inquiry.escapes, should_fail) &&
        fails_on(inquiry, entrant)(test))
      inquiry.options.warn(fmt::format("{} passed {}, and fails the new {}", entrant.name, group.name, path));
  }
}

}  // namespace

void close_holes(Inquiry& inquiry, const Timer& timer) {
  std::vector<NewTest> tests;
  std::vector<Cover::Choice> choices = list_choices(inquiry, tests);
  if (choices.empty()) return;
  inquiry.attempt("whether fewer new tests would do", timer.share(0.7), [&] {
    for (Cover::Choice& choice : choices) {
      for (const auto& [hole, closes] : inquiry.closers) {
        if (std::ranges::count(choice.goals, hole) == 0 && closes(tests[choice.item]))
          choice.goals.push_back(hole);
      }
    }
  });
  Cover cover;
  for (size_t hole = 0; hole < inquiry.report.holes.size(); ++hole)
    cover.goal(std::to_string(hole), {.first = 1});
  for (const Cover::Choice& choice : choices) cover.offer(choice);
  std::vector<Cover::Choice> picks = cover.pick(choices.size());
  drop_needless(picks);

  std::vector<NewTest> picked;
  picked.reserve(picks.size());
  for (const Cover::Choice& pick : picks) picked.push_back(tests[pick.item]);
  std::vector<std::string>& added = inquiry.report.added;
  added = inquiry.problem.add_tests(inquiry.problem, picked);
  for (size_t i = 0; i < picks.size(); ++i) {
    for (const size_t hole : picks[i].goals) inquiry.report.holes[hole].closed_by = added[i];
  }
  if (!inquiry.description.complete)
    inquiry.options.warn(
        "the spec is an unfinished draft, so read the new tests for anything that the validator misses");
  if (is_taken(inquiry.problem.root / "generators/generators.yaml"))
    inquiry.options.warn(
        "list the new tests in generators/generators.yaml, or `bt generate` will remove them");
  if (!inquiry.problem.scored) return;
  inquiry.attempt("the partial solutions on the new tests", timer, [&] {
    for (size_t i = 0; i < picked.size(); ++i) warn_of_lost_groups(inquiry, picked[i], added[i]);
  });
}

}  // namespace lockstep::testset::audit
