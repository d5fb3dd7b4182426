#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "fuzz/minimiser.hpp"
#include "runner/files.hpp"

namespace lockstep::cli {
namespace {

constexpr Option kMinimiseOptions[] = {
    {"output,o", "FILE", "also writes the minimised case here"},
    {"time", "TIME", "the most to spend (default: 25s)"},
};

int run_minimise(Invocation& call) {
  fuzz::Setup setup = call.problem();
  call.expect_positional(1, 1, "a FILE with the failing input");
  const std::string& file = call.args.positional[0];
  const double seconds = call.args.seconds("time").value_or(25);
  if (const auto output = call.args.text("output")) refuse_to_replace_given(given_files(call), *output);
  call.add_programs(setup);
  const std::string input = spec::print(*setup.spec, read_input(call, *setup.spec, file));
  const fuzz::Corpus corpus = fuzz::Corpus::create(call.corpus_root(setup), setup.name);
  call.build(setup);
  fuzz::Judge judge(setup);
  judge.warn = call.warner();
  if (!judge.admits(input)) throw std::runtime_error(file + ": the validator rejects this input");
  const fuzz::Answer answer = trusted_answer(judge, input, file);
  call.json()["cases"] = 1;
  call.json()["compared"] = answer.source != fuzz::Answer::Source::none || setup.self_judging ? 1 : 0;

  StatusLine status;
  fuzz::MinimiseOptions options{seconds};
  options.progress = [&](const std::string& smaller, size_t evaluations) {
    status.show(fmt::format("minimising: {}, {}, after {}", counted(fuzz::count_text_lines(smaller), "line"),
                            counted(smaller.size(), "byte"), counted(evaluations, "run")));
  };
  bool written = false;
  for (size_t engine = 0; engine < setup.engines.size(); ++engine) {
    auto failure = judge.judge(engine, input, answer);
    if (!failure) {
      call.build(setup, true);
      failure = judge.judge(engine, input, answer);
    }
    if (!failure) continue;
    corpus.add(fuzz::Corpus::Shelf::pending, input);
    for (fuzz::Finding& finding : fuzz::minimise(judge, input, *failure, options)) {
      finding.seed = call.seed();
      corpus.save(finding);
      call.report(finding, setup.engines.size() > 1 ? " in " + spec::printable(finding.engine) : "");
      if (!finding.minimal)
        call.note("this is the smallest so far; minimise it again, with a longer --time, to go on");
      if (call.args.has("output") && !std::exchange(written, true))
        runner::save_file(*call.args.text("output"), finding.input);
    }
    corpus.remove(fuzz::Corpus::Shelf::pending, input);
  }
  if (!call.json()["findings"].empty()) return kFound;
  if (judge.uncompared() > 0) {
    call.json()["compared"] = 0;
    throw std::runtime_error(file +
                             ": the engine runs within its limits, and the oracle is too slow for this case");
  }
  if (call.json()["compared"] == 0 && !setup.checker) {
    throw std::runtime_error(
        file + ": the engine runs within its limits, and there is no trusted answer to compare with; give " +
        (setup.oracle ? "--reference" : "--oracle"));
  }
  call.print(spec::printable(file) + " does not fail, so there is nothing to minimise\n");
  return kFine;
}

}  // namespace

const Command kMinimise{"minimise",
                        "PROBLEM FILE",
                        "Minimises a failing input, such as a judge's. Also spelt minimize.",
                        "minimise candy test17.in --engine sol.cpp -o small.in",
                        kMinimiseOptions,
                        true,
                        run_minimise};

}  // namespace lockstep::cli
