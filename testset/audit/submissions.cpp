// Every submission on the package's own tests.
#include <fmt/format.h>

#include <cmath>

#include "testset/audit/inquiry.hpp"
#include "testset/cores.hpp"

namespace lockstep::testset::audit {
namespace {

/// For an accepted submission, where the limit is not known yet or does not hold for it.
constexpr double kPatientSeconds = 60;

unsigned fault_of(const fuzz::Failure& failure) {
  switch (failure.verdict) {
    case fuzz::Verdict::wrong_answer: return kWrong;
    case fuzz::Verdict::idle:
    case fuzz::Verdict::time_limit: return kSlow;
    case fuzz::Verdict::output_limit: return kWrong | kCrash;
    default: return kCrash;
  }
}

/// Many judges run Python with PyPy, unless the package names another.
bool may_run_faster(const Entrant& entrant) {
  return entrant.program.name().ends_with(".py") && entrant.submission->program.dialect != "python.3";
}

class Matrix {
 public:
  explicit Matrix(Inquiry& inquiry) : inquiry_(inquiry), problem_(inquiry.problem) {
    std::map<std::pair<std::string_view, Words>, size_t> first;
    for (const size_t test : inquiry.all_tests()) {
      const size_t earlier =
          first.try_emplace({inquiry.inputs[test], problem_.tests[test].terms.output_args}, test)
              .first->second;
      twins_.push_back(
          inquiry.answers[earlier] == inquiry.answers[test] && !problem_.tests[test].answer.empty() ? earlier
                                                                                                    : test);
    }
  }

  void judge(Entrant& entrant, const Timer& timer) {
    tryout_.reset();
    entrant.finished = inquiry_.attempt(entrant.name, timer, [&] {
      if (entrant.accepted()) {
        run_until_fault(entrant, inquiry_.by_size(inquiry_.all_tests()), kAnyFault);
        return;
      }
      for (const Demand& demand : entrant.submission->demands)
        run_until_fault(entrant, demand.tests, demand.faults == kNoFault ? kAnyFault : demand.faults);
      if (entrant.submission->demands.empty() && !problem_.scored)
        run_until_fault(entrant, inquiry_.all_tests(), kAnyFault);
      for (size_t group = 0; problem_.scored && group < problem_.groups.size(); ++group)
        run_until_fault(entrant, problem_.groups[group].tests, kAnyFault);
    });
    tryout_.reset();
  }

 private:
  /// A run that is stopped costs the most, so it ends the list whatever was looked for.
  void run_until_fault(Entrant& entrant, const std::vector<size_t>& tests, unsigned faults) {
    for (const size_t test : tests) {
      if (!entrant.results.contains(test)) {
        const auto twin = entrant.results.find(twins_[test]);
        Result result = twin != entrant.results.end() ? twin->second : measure(entrant, test);
        entrant.results[test] = entrant.results[twins_[test]] = std::move(result);
      }
      const std::optional<fuzz::Failure>& failure = entrant.results[test].failure;
      if (failure && (fault_of(*failure) & (faults | kSlow)) != 0) return;
    }
  }

  Result measure(Entrant& entrant, size_t test) {
    const StoredTest& stored = problem_.tests[test];
    if (!tryout_ || args_ != stored.terms.output_args)
      tryout_.emplace(inquiry_.setup_for(stored.terms), entrant.program);
    args_ = stored.terms.output_args;
    const double limit = inquiry_.report.seconds;
    const bool patient = limit == 0 || (entrant.accepted() && may_run_faster(entrant));
    const double seconds = patient ? std::max(kPatientSeconds, kMargin * limit) : kMargin * limit;
    supply_answer(entrant, test, seconds);
    Result result = run(entrant, test, seconds);
    ++inquiry_.report.runs;
    if (result.failure && result.failure->site.starts_with("ModuleNotFoundError"))
      throw std::runtime_error("it needs a module that is not installed: " + result.failure->detail);
    // A busy machine slows one run; an accepted submission is held to the better of two.
    const bool slow = result.failure ? result.failure->verdict == fuzz::Verdict::time_limit
                                     : result.seconds > limit / kMargin;
    if (slow && !patient && entrant.accepted() && result.seconds > entrant.slowest()) {
      if (Result again = run(entrant, test, seconds); again.seconds < result.seconds)
        result = std::move(again);
    }
    if (result.failure && !entrant.accepted())
      result.failure = fuzz::Failure{.verdict = result.failure->verdict, .site = result.failure->site};
    return result;
  }

  /// Polygon takes a missing answer from the main solution.
  void supply_answer(const Entrant& entrant, size_t test, double seconds) {
    const StoredTest& stored = problem_.tests[test];
    if (!stored.answer.empty() || (problem_.interactor && !problem_.checker) || supplied_.contains(test))
      return;
    if (!entrant.accepted())
      throw std::runtime_error(stored.name + " has no answer, and no accepted submission gave one");
    fuzz::Setup unchecked = inquiry_.setup_for(stored.terms);
    unchecked.checker.reset();
    Tryout main(unchecked, entrant.program);
    const Result result = main.run(inquiry_.inputs[test], "", seconds);
    if (result.failure && result.failure->verdict != fuzz::Verdict::wrong_answer) return;
    inquiry_.answers[test] = main.output();
    supplied_.insert(test);
  }

  Result run(const Entrant& entrant, size_t test, double seconds) {
    try {
      return tryout_->run(inquiry_.inputs[test], inquiry_.answers[test], seconds);
    } catch (const runner::Interrupted&) {
      throw;
    } catch (const std::runtime_error& error) {
      const auto& judge = problem_.interactor ? problem_.interactor : problem_.checker;
      if (judge && !std::exchange(judge_broke_, true)) {
        inquiry_.add({.kind = HoleKind::checker_lax,
                      .message = fmt::format("{} breaks down on {} with {}: {}", judge->name,
                                             problem_.tests[test].name, entrant.name, one_line(error.what())),
                      .program = judge->name,
                      .test = problem_.tests[test].name});
      }
      throw;
    }
  }

  Inquiry& inquiry_;
  const Problem& problem_;
  std::vector<size_t> twins_;  ///< per test: the first that is just the same
  std::set<size_t> supplied_;
  std::optional<Tryout> tryout_;
  Words args_;
  bool judge_broke_ = false;
};

/// Gets most of the runs done on every core. What needs a report, such as an accepted submission's failure,
/// is left to be run again.
void run_ahead(Inquiry& inquiry, bool accepted, const Timer& timer) {
  struct Run {
    size_t test;
    double seconds;
    std::optional<fuzz::Verdict> verdict;
  };
  std::vector<Entrant*> line;
  for (Entrant& entrant : inquiry.entrants) {
    if (entrant.accepted() == accepted) line.push_back(&entrant);
  }
  const auto task = [&](size_t index) {
    const uint64_t before = inquiry.report.runs;
    Matrix(inquiry).judge(*line[index], timer.share(0.8));
    std::vector<Run> runs;
    for (const auto& [test, result] : line[index]->results) {
      if (!result.failure || !accepted)
        runs.push_back(
            {test, result.seconds, result.failure ? std::optional(result.failure->verdict) : std::nullopt});
    }
    std::string report;
    append_values(report, runs);
    return report + std::to_string(inquiry.report.runs - before);
  };
  inquiry.rest();
  inquiry.options.status("judging the submissions");
  spread(
      inquiry.options.jobs, line.size(), timer, [&] { return Task(task); },
      [&](size_t index, std::optional<std::string_view> report) {
        if (!report) return;
        for (const auto& [test, seconds, verdict] : take_values<Run>(*report))
          line[index]->results[test] = {
              verdict ? std::optional(fuzz::Failure{.verdict = *verdict}) : std::nullopt, seconds};
        inquiry.report.runs += std::stoul(std::string(*report));
      });
}

void derive_time_limit(Inquiry& inquiry) {
  std::optional<double> slowest[2];
  for (const Entrant& entrant : inquiry.entrants) {
    if (!entrant.accepted() || entrant.results.empty()) continue;
    std::optional<double>& most = slowest[may_run_faster(entrant) || !entrant.passes_tests() ? 1 : 0];
    most = std::max(most.value_or(0), entrant.slowest());
  }
  const Problem& problem = inquiry.problem;
  const double wanted = slowest[0].value_or(slowest[1].value_or(0)) * problem.time_multiplier;
  inquiry.report.seconds =
      std::max(1.0, std::ceil(wanted / problem.time_resolution)) * problem.time_resolution;
  if (!slowest[0] && !slowest[1])
    inquiry.skip("the time limit",
                 fmt::format("none is stated and no accepted submission ran, so {} s is assumed",
                             inquiry.report.seconds));
}

/// The first of these tests that it fails, in one of these ways.
std::optional<size_t> first_fault(const Entrant& entrant, const std::vector<size_t>& tests,
                                  unsigned faults = kAnyFault) {
  for (const size_t test : tests) {
    const auto found = entrant.results.find(test);
    if (found != entrant.results.end() && found->second.failure &&
        (fault_of(*found->second.failure) & faults) != 0)
      return test;
  }
  return std::nullopt;
}

std::string verdict_on(const Inquiry& inquiry, const Entrant& entrant, const std::vector<size_t>& tests,
                       unsigned preferred = kAnyFault) {
  std::optional<size_t> test = first_fault(entrant, tests, preferred);
  if (!test) test = first_fault(entrant, tests);
  if (test) return std::string(to_string(entrant.results.at(*test).failure->verdict));
  const auto ran = [&](size_t each) {
    return entrant.results.contains(each) || inquiry.invalid.contains(each);
  };
  if (!std::ranges::all_of(tests, ran)) return "";
  return entrant.slowest(tests) > inquiry.report.seconds && !entrant.untimed ? "near-limit" : "accepted";
}

void record_standing(Inquiry& inquiry, const Entrant& entrant) {
  const std::vector<Demand>& demands = entrant.submission->demands;
  const std::vector<size_t> all = inquiry.all_tests();
  const unsigned preferred = demands.empty() ? kAnyFault : demands.back().faults;
  Standing standing{entrant.name, entrant.submission->label, verdict_on(inquiry, entrant, all, preferred), "",
                    entrant.slowest()};
  if (const auto test =
          first_fault(entrant, all, first_fault(entrant, all, preferred) ? preferred : kAnyFault))
    standing.test = inquiry.problem.tests[*test].name;
  standing.as_expected = !entrant.accepted() || standing.test.empty();
  for (const Demand& demand : demands) {
    const bool fails = first_fault(entrant, demand.tests).has_value();
    const bool slow = (demand.faults & kSlow) != 0 && entrant.slowest(demand.tests) > inquiry.report.seconds;
    if (!entrant.finished || slow ||
        (demand.faults == kNoFault ? !fails : first_fault(entrant, demand.tests, demand.faults).has_value()))
      continue;
    standing.as_expected = false;
    if (fails) {
      inquiry.options.warn(fmt::format("{} gets {}{}, which is not what the package expects", entrant.name,
                                       verdict_on(inquiry, entrant, demand.tests),
                                       demand.place.empty() ? "" : " in " + demand.place));
    }
  }
  for (const TestGroup& group : inquiry.problem.groups) {
    if (inquiry.problem.scored && !group.sample)
      standing.groups.emplace_back(group.name, verdict_on(inquiry, entrant, group.tests));
  }
  inquiry.report.submissions.push_back(std::move(standing));
}

void assess_accepted(Inquiry& inquiry, Entrant& entrant) {
  const double limit = inquiry.report.seconds;
  const std::optional<size_t> failed = first_fault(entrant, inquiry.all_tests());
  const bool stopped = failed && entrant.results[*failed].failure->verdict == fuzz::Verdict::time_limit;
  if (may_run_faster(entrant) && (stopped || entrant.slowest() > limit / kMargin)) {
    entrant.untimed = true;
    inquiry.skip("the speed of " + entrant.name,
                 fmt::format("it takes {:.2f} s of {} s under CPython, and the judge may use PyPy",
                             entrant.slowest(), limit));
    entrant.finished = entrant.finished && !stopped;
    if (stopped) return;
  }
  if (failed) {
    const StoredTest& test = inquiry.problem.tests[*failed];
    const auto arena = std::ranges::find_if(
        inquiry.arenas, [&](const Arena& each) { return std::ranges::count(each.tests, *failed) > 0; });
    blame(inquiry, entrant, arena == inquiry.arenas.end() ? nullptr : &*arena,
          {.group = inquiry.problem.groups[test.group].name,
           .test = test.name,
           .input = inquiry.inputs[*failed],
           .answer = inquiry.answers[*failed]},
          *entrant.results[*failed].failure);
  } else if (!entrant.untimed && entrant.slowest() > limit / kMargin) {
    inquiry.add({.kind = HoleKind::thin_margin,
                 .message = fmt::format("{} is accepted, and takes {:.2f} s of the {} s limit", entrant.name,
                                        entrant.slowest(), limit),
                 .program = entrant.name});
  }
}

/// Those whose tests all count for the demand.
std::vector<size_t> arenas_within(const Inquiry& inquiry, const Demand& demand) {
  std::vector<size_t> within;
  for (size_t arena = 0; arena < inquiry.arenas.size(); ++arena) {
    const std::vector<size_t>& tests = inquiry.problem.groups[inquiry.arenas[arena].group].tests;
    if (std::ranges::all_of(tests, [&](size_t test) { return std::ranges::count(demand.tests, test) > 0; }))
      within.push_back(arena);
  }
  return within;
}

}  // namespace

void judge_submissions(Inquiry& inquiry, const Timer& timer) {
  if (inquiry.problem.tests.empty()) return inquiry.skip("the submissions", "the package has no tests");
  if (inquiry.problem.submissions.empty()) return inquiry.skip("the submissions", "the package has none");
  Matrix matrix(inquiry);
  // A missing answer is supplied by the first submission that needs it.
  const bool has_answers =
      std::ranges::none_of(inquiry.problem.tests, [](const StoredTest& test) { return test.answer.empty(); });
  for (const bool accepted : {true, false}) {
    if (has_answers && inquiry.options.jobs > 1)
      run_ahead(inquiry, accepted, timer.share(accepted ? 0.7 : 0.9));
    for (Entrant& entrant : inquiry.entrants) {
      // One that is very slow must leave time for the others.
      if (entrant.accepted() == accepted)
        matrix.judge(entrant, timer.share(&entrant == &inquiry.entrants.back() ? 1 : 0.6));
    }
    if (accepted && !inquiry.problem.seconds) derive_time_limit(inquiry);
  }
  // None that fails a test may give the answers for minimising another's failure.
  for (Entrant& entrant : inquiry.entrants) entrant.blamed = entrant.accepted() && !entrant.passes_tests();
  for (Entrant& entrant : inquiry.entrants) {
    if (entrant.accepted()) assess_accepted(inquiry, entrant);
    record_standing(inquiry, entrant);
  }
}

void find_escapes(Inquiry& inquiry) {
  const double limit = inquiry.report.seconds;
  for (Entrant& entrant : inquiry.entrants) {
    for (const Demand& demand : entrant.submission->demands) {
      if (!entrant.finished || demand.faults == kNoFault || first_fault(entrant, demand.tests)) continue;
      const std::string place = demand.place.empty() ? "every test" : demand.place;
      if (inquiry.problem.lacks_tests || (inquiry.problem.gives_scores && demand.faults == kAnyFault)) {
        inquiry.skip(fmt::format("whether {} passes {}", entrant.name, place),
                     inquiry.problem.lacks_tests ? "it passes those that could be run"
                                                 : "the checker gives scores, which are not compared");
        continue;
      }
      const double seconds = entrant.slowest(demand.tests);
      const bool thin = seconds > ((demand.faults & kSlow) != 0 ? limit / kMargin : limit);
      const size_t hole = inquiry.add(
          {.kind = thin ? HoleKind::thin_margin : HoleKind::wrong_passes,
           .message = thin ? fmt::format("{} should fail{}, and takes only {:.2f} s against the {} s limit",
                                         entrant.name, demand.place.empty() ? "" : " " + demand.place,
                                         seconds, limit)
                           : fmt::format("{} passes {}", entrant.name, place),
           .program = entrant.name,
           .group = demand.place});
      inquiry.escapes.push_back(
          {&entrant, arenas_within(inquiry, demand), hole, (demand.faults & kSlow) != 0});
    }
  }
}

}  // namespace lockstep::testset::audit
