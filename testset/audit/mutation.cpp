// Mutants of an accepted submission, on the package's own tests.
#include <fmt/format.h>

#include <numeric>

#include "runner/language.hpp"
#include "testset/audit/inquiry.hpp"
#include "testset/brood.hpp"

namespace lockstep::testset::audit {
namespace {

/// The fastest trusted submission in C, C++ or Python.
const Entrant* parent_of_mutants(const Inquiry& inquiry) {
  const Entrant* best = nullptr;
  for (const Entrant& entrant : inquiry.entrants) {
    const runner::Language* const language = runner::language_of(entrant.program.name());
    if (entrant.trusted() && !entrant.untimed && language != nullptr && language->abilities.mutants &&
        (best == nullptr || entrant.slowest() < best->slowest()))
      best = &entrant;
  }
  return best;
}

/// Moves the test that catches it to the front, where it will catch the next mutant sooner.
bool is_caught(Inquiry& inquiry, const runner::Program& mutant, const Entrant& parent,
               std::vector<size_t>& tests) {
  std::optional<Tryout> tryout;
  const Terms* terms = nullptr;
  for (auto test = tests.begin(); test != tests.end(); ++test) {
    const Terms& own = inquiry.problem.tests[*test].terms;
    if (terms == nullptr || terms->output_args != own.output_args)
      tryout.emplace(inquiry.setup_for(own), mutant);
    terms = &own;
    // Many mutants never end, and waiting out the limit for each would take most of the budget.
    const double seconds = std::min(inquiry.report.seconds, 0.2 + 30 * parent.slowest({*test}));
    try {
      if (!tryout->run(inquiry.inputs[*test], inquiry.answers[*test], seconds).failure) continue;
    } catch (const runner::Interrupted&) {
      throw;
    } catch (const std::runtime_error&) {
      return true;  // the checker broke down, which is no pass
    }
    std::rotate(tests.begin(), test, test + 1);
    return true;
  }
  return false;
}

}  // namespace

void try_mutants(Inquiry& inquiry, const Timer& timer) {
  constexpr double kSecondsPerMutant = 2;
  constexpr double kMostMutants = 200;
  const size_t wanted = inquiry.options.mutants.value_or(
      static_cast<size_t>(std::clamp(inquiry.options.seconds / kSecondsPerMutant, 20.0, kMostMutants)));
  const Entrant* const parent = parent_of_mutants(inquiry);
  if (wanted == 0) return inquiry.skip("mutants", "--mutants is 0");
  if (parent == nullptr)
    return inquiry.skip("mutants", "there is no faultless accepted submission in C, C++ or Python");
  if (inquiry.problem.lacks_tests) return inquiry.skip("mutants", "some tests could not be read");
  if (inquiry.disputed) return inquiry.skip("mutants", "the accepted submissions disagree");

  Brood brood(Path(parent->program.name()).filename(), std::string(parent->program.source_text()),
              inquiry.programs.options_for(parent->submission->program), inquiry.options.seed);
  std::vector<size_t> tests = inquiry.by_size(inquiry.all_tests());
  std::set<std::pair<std::string_view, Words>> seen;
  std::erase_if(tests, [&](size_t test) {
    return !seen.insert({inquiry.inputs[test], inquiry.problem.tests[test].terms.output_args}).second;
  });
  std::vector<size_t> arenas(inquiry.arenas.size());
  std::iota(arenas.begin(), arenas.end(), 0);
  Report& report = inquiry.report;
  const auto step = [&] {
    while (!brood.exhausted() && report.mutants < wanted) {
      if (timer.expired()) throw runner::OutOfTime();
      for (const Mutant& mutant :
           brood.hatch(std::min(size_t{inquiry.options.jobs}, wanted - report.mutants))) {
        inquiry.options.status(fmt::format("mutant {}", report.mutants + 1));
        if (is_caught(inquiry, mutant.program, *parent, tests)) {
          ++report.mutants_caught;
        } else {
          inquiry.entrants.push_back(
              {fmt::format("{} with a {} on line {}", parent->name, mutant.kind, mutant.line), mutant.program,
               nullptr, mutant.diff});
          inquiry.escapes.push_back({&inquiry.entrants.back(), arenas});
        }
        ++report.mutants;
      }
    }
  };
  if (!inquiry.attempt("further mutants", timer, step) && report.mutants == 0)
    report.gaps.back().what = "mutants";
}

}  // namespace lockstep::testset::audit
