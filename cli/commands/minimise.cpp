#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "fuzz/findings/filing.hpp"
#include "runner/files.hpp"

namespace lockstep::cli {
namespace {

constexpr Option kMinimiseOptions[] = {
    {"output,o", "FILE", "also writes the minimised case here"},
    {"time", "TIME", "the most to spend (default: 25s)"},
};

fuzz::Judgement judge_given(Invocation& call, fuzz::Judge& judge, const std::string& input,
                            const std::string& file, const fuzz::Timer& timer) {
  const fuzz::Setup& setup = judge.setup();
  judge.journal.file = file;
  const runner::Deadline deadline = timer.deadline(setup.grace());
  fuzz::Judgement judgement;
  try {
    if (!judge.admits(input, true)) throw std::runtime_error(file + ": the validator rejects this input");
    const fuzz::Answer answer = trusted_answer(call, judge, input, file);
    const fuzz::Request request{.answers = {&answer, 1}, .sanitized = true};
    judgement = judge.judge(input, request);
    if (!judgement.failed() && setup.tally->sanitized == 0) {
      call.build(setup, true);
      judgement.failures = judge.sanitize(input, request).failures;
    }
  } catch (const runner::OutOfTime&) {
    throw std::runtime_error(fmt::format("{}: time ran out while the {} was still running; raise --time",
                                         file, judge.journal.last_wait().role));
  }
  judge.journal.file.clear();
  return judgement;
}

int report_pass(Invocation& call, const fuzz::Setup& setup, const fuzz::Judgement& judgement,
                const std::string& file) {
  if (const auto& open = judgement.undecided; open && open->doubt == fuzz::Doubt::no_answer) {
    throw std::runtime_error(file + ": the engine runs within its limits, and " +
                             (setup.pair_calls
                                  ? "the oracle is too slow for this case"
                                  : std::string("there is no trusted answer to compare with; give ") +
                                        (setup.oracle ? "--reference" : "--oracle")));
  }
  call.require_checked(setup);
  if (judgement.undecided)
    throw std::runtime_error(file + " is undecided (" + std::string(to_string(judgement.undecided->doubt)) +
                             "), so there is nothing to minimise");
  call.print(spec::printable(file) + " does not fail, so there is nothing to minimise\n");
  return kFine;
}

int run_minimise(Invocation& call) {
  fuzz::Setup setup = call.problem();
  call.expect_positional(1, 1, "a FILE with the failing input");
  const std::string& file = call.args.positional[0];
  const double seconds = call.args.seconds("time").value_or(25);
  if (const auto output = call.args.text("output")) refuse_to_replace_given(given_files(call), *output);
  setup.introspects = true;
  call.add_programs(setup);
  const std::string input = spec::print(*setup.spec, read_input(call, *setup.spec, file));
  call.build(setup);
  fuzz::Judge judge(setup);
  call.listen_to(judge.journal);
  const double built = call.build_seconds();
  const fuzz::Timer timer(setup.clock, seconds);
  const fuzz::Judgement judgement = judge_given(call, judge, input, file, timer);
  if (!judgement.failed()) return report_pass(call, setup, judgement, file);

  StatusLine status;
  fuzz::MinimiseOptions options{seconds};
  options.progress = [&](const std::string& smaller, size_t evaluations) {
    status.show(fmt::format("minimising: {}, {}, after {}", counted(fuzz::count_text_lines(smaller), "line"),
                            counted(smaller.size(), "byte"), counted(evaluations, "run")));
  };
  std::optional<std::string> smallest;
  for (const fuzz::Failure& failure : judgement.failures) {
    options.seconds = std::max(0.0, seconds - timer.spent() + call.build_seconds() - built);
    fuzz::Filing filing{{file}, call.seed(), 0, options};
    filing.seeks_lookalike = true;
    for (const fuzz::Finding& finding : fuzz::file_failure(judge, input, failure, filing)) {
      const bool is_new = finding.origin.source == fuzz::kLookalike;
      call.report(finding, (setup.engines.size() > 1 ? " in " + spec::printable(finding.engine) : "") +
                               (is_new ? " on a new, smaller case, which may show another bug" : ""));
      if (finding.cut_short)
        call.note("this is the smallest so far; minimise it again, with a longer --time, to go on");
      if (!smallest || (is_new && &failure == judgement.failures.data())) smallest = finding.input;
    }
  }
  if (const auto output = call.args.text("output")) {
    runner::save_file(*output, smallest.value_or(input));
    if (const auto answer = smallest != input ? answer_file_of(*output) : std::nullopt)
      call.warn(answer->string() + " holds the answer to what was in " + *output + " before");
  }
  return kFound;
}

}  // namespace

const Command kMinimise{"minimise",
                        "PROBLEM FILE",
                        "Minimises a failing input, such as a judge's. Also spelt minimize.",
                        "minimise candy test17.in --engine sol.cpp -o small.in",
                        kMinimiseOptions,
                        true,
                        run_minimise,
                        true};

}  // namespace lockstep::cli
