// Prints the microseconds that it takes to run one case on each program and compare their outputs.
// Usage: tiers MODE TIER GENERATOR PROGRAM...
//   MODE: batch, single (batches of one), after-large (as batch, after a case with a large block),
//   coverage, sanitized, function (which runs an echoing function in place of the programs), or once
//   (which only builds the first program and runs one case).
#include <chrono>
#include <cstdio>
#include <exception>

#include "runner/checker.hpp"
#include "runner/runner.hpp"

namespace {

using namespace lockstep::runner;

double measure(std::vector<Runner>& runners, std::span<const std::string_view> cases, std::size_t batch,
               double seconds) {
  std::vector<std::vector<Outcome>> outcomes(runners.size());
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t judged = batch;; judged += batch) {
    const auto inputs = cases.subspan(judged % cases.size(), batch);
    for (std::size_t r = 0; r < runners.size(); ++r) {
      if (runners[r].run(inputs, {}, outcomes[r]) != batch) throw std::runtime_error("a program failed");
      for (std::size_t i = 0; i < batch; ++i) {
        if (!outcomes[r][i].ok() || compare_tokens(outcomes[0][i].output, outcomes[r][i].output)) {
          throw std::runtime_error("the programs disagree on:\n" + std::string(inputs[i]));
        }
      }
    }
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (elapsed.count() > seconds) return elapsed.count() * 1e6 / judged;
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::optional<Tier> tier = argc < 5 ? std::nullopt : parse_tier(argv[2]);
  if (!tier) throw std::runtime_error("usage: tiers MODE TIER GENERATOR PROGRAM...");
  const std::string mode = argv[1];
  if (mode == "once") {
    const Outcome outcome = Runner(Program::from_argument(argv[4])).run("1 2\n1 1\n", {});
    return outcome.ok() ? 0 : 1;
  }
  UserGenerator generator(Program::from_argument(argv[3]));
  std::vector<std::string> texts(128);
  for (std::size_t seed = 0; seed < texts.size(); ++seed) texts[seed] = generator.generate(seed + 1);
  const std::vector<std::string_view> cases(texts.begin(), texts.end());

  const Variant variant = mode == "coverage"    ? Variant::coverage
                          : mode == "sanitized" ? Variant::sanitized
                                                : Variant::plain;
  const auto echo = [](std::string_view in, std::string& out) { out = in; };
  std::vector<Runner> runners;
  for (int i = 4; i < argc; ++i) {
    runners.emplace_back(
        mode == "function" ? Program::from_function("echo", echo) : Program::from_argument(argv[i]), variant,
        RunOptions{*tier});
  }
  const std::size_t batch = mode == "single" ? 1 : 64;
  measure(runners, cases, batch, 0.1);
  if (mode == "after-large") {
    for (Runner& runner : runners) runner.run("1 1000000\n1 1\n", {});
  }
  const double microseconds = measure(runners, cases, batch, 0.7);
  std::printf("%.1f %s\n", microseconds, std::string(to_string(runners[0].tier())).c_str());
  for (const Runner& runner : runners) {
    if (!runner.demotion_reason().empty())
      std::fprintf(stderr, "moved down: %s\n", runner.demotion_reason().c_str());
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
