#include <csignal>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/inputs.hpp"

namespace lockstep::cli {
namespace {

constexpr Option kSolveOptions[] = {{"naive", "", "uses the oracle instead of the engine"}};

int run_solve(Invocation& call) {
  const fuzz::Setup setup = call.problem();
  call.expect_positional(0, 1, "");
  const fuzz::Builtin* builtin = call.builtin();
  if (builtin == nullptr)
    throw UsageError("solve answers the built-in problems only, and " + setup.name + " is a spec file");
  // There is no work to save, and the oracle may take hours.
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int) { _exit(kInterrupted); });
  const spec::Case input =
      read_input(call, *setup.spec, call.args.positional.empty() ? "-" : call.args.positional[0]);
  std::string output;
  (call.args.has("naive") ? builtin->solve_naively : builtin->solve)(spec::print(*setup.spec, input), output);
  call.json()["cases"] = 1;
  if (call.wants_json()) call.json()["output"] = output;
  call.print(output);
  return kFine;
}

}  // namespace

const Command kSolve{"solve",
                     "PROBLEM [FILE]",
                     "Answers an input (default: stdin) with a built-in engine, or its oracle.",
                     "solve candy input.txt",
                     kSolveOptions,
                     false,
                     run_solve};

}  // namespace lockstep::cli
