// The steps of an audit, and their shares of the time.
#include <fmt/format.h>

#include "testset/audit/inquiry.hpp"

namespace lockstep::testset::audit {
namespace {

/// Why no new input can be made; empty if one can.
std::string why_no_inputs(const Inquiry& inquiry) {
  const Description& description = inquiry.description;
  if (!description.spec)
    return "there is no usable spec (" + description.why_none + "); give one with --spec";
  if (description.drafted && !inquiry.programs.validates())
    return "the spec is a draft, and no validator can vouch for its cases; give one with --spec";
  return "";
}

void build_submissions(Inquiry& inquiry) {
  for (const Submission& submission : inquiry.problem.submissions) {
    inquiry.options.status("building " + submission.program.name);
    if (const auto program = inquiry.programs.build(submission.program))
      inquiry.entrants.push_back({submission.program.name, *program, &submission});
  }
  for (const Gap& gap : inquiry.programs.gaps) inquiry.skip(gap.what, gap.why);
  if (inquiry.problem.validators.empty())
    inquiry.skip("the validity of the tests", "the package has no input validator");
}

void look_beyond_tests(Inquiry& inquiry, const Timer& timer) {
  if (inquiry.programs.validates())
    inquiry.attempt("the validator against the spec", timer.share(0.2), [&] { compare_validator(inquiry); });
  const Timer bounds = timer.share(0.3);
  for (size_t arena = 0; arena < inquiry.arenas.size(); ++arena) {
    const std::string& name = inquiry.arenas[arena].name;
    inquiry.attempt(name.empty() ? "the bounds" : "the bounds of " + name,
                    bounds.share(1 / static_cast<double>(inquiry.arenas.size() - arena)),
                    [&] { find_unreached_bounds(inquiry, arena); });
  }
  inquiry.rest();
  if (inquiry.reference() == nullptr || !inquiry.answers_are_outputs) {
    return inquiry.skip("the submissions and mutants on new inputs",
                        inquiry.answers_are_outputs
                            ? "no accepted submission passed every test, so none can give answers"
                            : "an accepted submission cannot make this package's answer files");
  }
  search(inquiry, timer.share(0.3), false);
  // A submission that is known to be wrong comes before a mutant that may be.
  const bool all_caught = std::ranges::all_of(inquiry.escapes, &Escape::caught);
  try_mutants(inquiry, timer.share(all_caught ? 0.4 : 0.1));
  search(inquiry, timer.share(inquiry.options.adds ? 0.9 : 1), true);
}

void take_steps(Inquiry& inquiry) {
  const AuditOptions& options = inquiry.options;
  options.building([&] { build_submissions(inquiry); });
  const Timer timer(options.clock, options.seconds);
  inquiry.attempt("the validity of the tests", timer.share(0.3), [&] { validate_tests(inquiry); });
  const std::string why = why_no_inputs(inquiry);
  if (why.empty())
    inquiry.attempt("the groups' constraints", timer.share(0.2), [&] { find_arenas(inquiry); });
  judge_submissions(inquiry, timer.share(0.9));
  find_escapes(inquiry);
  if (inquiry.problem.checker || inquiry.problem.interactor)
    inquiry.attempt("the checker", timer.share(0.3), [&] { try_checker(inquiry); });
  if (inquiry.arenas.empty()) {
    inquiry.skip("new inputs, bounds, mutants and the validator's strictness",
                 why.empty() ? "no group is known to take them" : why);
  } else {
    look_beyond_tests(inquiry, timer);
  }
  // What was found is written even if the time is up.
  if (options.adds) close_holes(inquiry, Timer(options.clock, std::max(timer.left(), 0.1 * options.seconds)));
}

}  // namespace

std::string_view to_string(HoleKind kind) {
  constexpr std::string_view kNames[] = {"accepted-fails", "wrong-passes",    "validator-differs",
                                         "mutant-passes",  "bound-unreached", "checker-lax",
                                         "thin-margin"};
  return kNames[static_cast<size_t>(kind)];
}

std::string conclusion_of(const Report& report) {
  const auto counted = [](size_t count, const char* noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
  };
  const auto fatal = static_cast<size_t>(std::ranges::count(report.holes, true, &Hole::fatal));
  std::string words = !report.holes.empty()
                          ? fmt::format("{}, of which {} only warn", counted(report.holes.size(), "hole"),
                                        report.holes.size() - fatal)
                      : !report.judged()    ? "nothing was judged"
                      : report.gaps.empty() ? "no hole found"
                                            : "no hole in what was checked";
  if (!report.holes.empty() && (fatal == 0 || fatal == report.holes.size()))
    words = counted(report.holes.size(), "hole") + (fatal > 0                  ? ""
                                                    : report.holes.size() == 1 ? ", which only warns"
                                                                               : ", which only warn");
  return words + (report.gaps.empty() ? "" : "; " + counted(report.gaps.size(), "thing") + " not checked");
}

Report audit_package(const Problem& problem, PackagePrograms& programs, const Description& description,
                     const AuditOptions& options) {
  Inquiry inquiry(problem, programs, description, options);
  try {
    take_steps(inquiry);
  } catch (const runner::Interrupted&) {
    inquiry.report.interrupted = true;
    inquiry.skip("the rest of the audit", "it was interrupted");
  }
  std::ranges::stable_sort(inquiry.report.holes, {}, &Hole::kind);
  return std::move(inquiry.report);
}

}  // namespace lockstep::testset::audit
