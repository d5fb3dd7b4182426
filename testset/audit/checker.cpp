// Whether the checker is strict, and whether the answer files are what an accepted submission prints.
#include <fmt/format.h>

#include "testset/audit/inquiry.hpp"
#include "testset/probing.hpp"

namespace lockstep::testset::audit {

void try_checker(Inquiry& inquiry) {
  constexpr size_t kMostTests = 12;
  const Problem& problem = inquiry.problem;
  std::vector<size_t> tests = inquiry.by_size(inquiry.all_tests());
  if (tests.empty()) throw std::runtime_error("there is no valid test to try it on");
  const Terms& terms = problem.tests[tests.back()].terms;
  std::set<std::string_view> seen;
  std::erase_if(tests, [&](size_t test) {
    return problem.tests[test].terms.output_args != terms.output_args ||
           !seen.insert(inquiry.inputs[test]).second;
  });
  tests.resize(std::min(tests.size(), kMostTests));
  const fuzz::Setup setup = inquiry.setup_for(terms);
  const Entrant* const reference = inquiry.reference();
  if (problem.interactor) {
    inquiry.skip("the strictness of " + problem.interactor->name,
                 "an interactor is not given spoilt dialogues");
    if (problem.checker || reference == nullptr) return;
    // A new test gets an empty answer file, which this interactor may not do with.
    inquiry.answers_are_outputs = false;
    Tryout tryout(setup, reference->program);
    try {
      inquiry.answers_are_outputs = std::ranges::all_of(tests, [&](size_t test) {
        return fuzz::is_blank(inquiry.answers[test]) || !tryout.run(inquiry.inputs[test], "").failure;
      });
    } catch (const runner::Interrupted&) {
      throw;
    } catch (const std::runtime_error&) {
      return;
    }
    return;
  }
  if (!setup.checker || problem.standard_checker) return;

  inquiry.answers_are_outputs = false;
  runner::Checker checker(*setup.checker, setup.convention);
  TestSet set;
  for (const size_t test : tests) {
    std::string answer = inquiry.answers[test];
    // A checker that needs no answer file is given an accepted output in its place.
    if (fuzz::is_blank(answer) && reference != nullptr) {
      Tryout tryout(setup, reference->program);
      if (!tryout.run(inquiry.inputs[test], answer).failure) answer = tryout.output();
    }
    const runner::Ruling ruling = checker.check(inquiry.inputs[test], answer, answer);
    if (!ruling.accepted)
      throw std::runtime_error(fmt::format("it does not take the answer of {} as an output: {}",
                                           problem.tests[test].name, ruling.message));
    set.tests.push_back({inquiry.inputs[test], answer});
  }
  inquiry.answers_are_outputs = true;
  if (std::ranges::all_of(set.tests, fuzz::is_blank, &Test::answer))
    throw std::runtime_error("the answer files are empty, so none can be spoilt");
  for (const Laxity& lax : find_laxities(setup, set)) {
    const std::string& name = problem.checker->name;
    inquiry.add({.kind = HoleKind::checker_lax,
                 .message = lax.crash.empty() ? fmt::format("{} accepts {}, on {} of the {} tests tried",
                                                            name, lax.damage, lax.accepted, lax.tried)
                                              : fmt::format("{} crashes when given {}: {}", name, lax.damage,
                                                            one_line(lax.crash)),
                 .program = name,
                 .test = problem.tests[tests[lax.test]].name,
                 .input = set.tests[lax.test].input,
                 .answer = set.tests[lax.test].answer,
                 .output = lax.output});
  }
}

}  // namespace lockstep::testset::audit
