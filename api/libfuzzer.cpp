// A pair as a libFuzzer target. This is a program's edge, so it prints and ends the process.
#include "generators/libfuzzer.hpp"

#include <cstdio>
#include <cstdlib>

#include "api/driver.hpp"
#include "api/monitors.hpp"
#include "runner/trace_pc.hpp"

// Only a target that lockstep_add_fuzzer() builds has it.
namespace lockstep::runner {
// NOLINTNEXTLINE(readability-redundant-declaration)
[[gnu::weak]] RecentComparisons& recent_comparisons();
}  // namespace lockstep::runner

namespace lockstep {
namespace {

std::optional<std::pair<spec::Int, spec::Int>> any_comparison(spec::Random& random) {
  const runner::RecentComparisons& recent = runner::recent_comparisons();
  if (recent.count == 0) return {};
  const auto [left, right] = recent.operands[recent.used[random.below(recent.count)]];
  // A constant stands on the left.
  return random.one_in(4) ? std::pair<spec::Int, spec::Int>(left, right)
                          : std::pair<spec::Int, spec::Int>(right, left);
}

struct FuzzTarget {
  explicit FuzzTarget(const AnyPair& pair) : driver(pair), mutator(*driver.spec()) {
    if (runner::recent_comparisons != nullptr) mutator.compared = any_comparison;
    driver.limit_time(driver.spec()->limits().seconds);
  }

  api::Driver driver;
  generators::TextMutator mutator;
};

// libFuzzer's hooks take no context.
FuzzTarget* fuzz_target = nullptr;

/// Unlike exit(), this does not make libFuzzer save the input as a crash.
[[noreturn]] void refuse(const std::exception& error) {
  std::fprintf(stderr, "lockstep: %s\n", error.what());
  std::_Exit(2);
}

}  // namespace

void start_fuzzer(const AnyPair& pair) {
  try {
    delete std::exchange(fuzz_target, new FuzzTarget(pair));
  } catch (const Error& error) {
    refuse(error);
  }
}

void fuzz_one(const std::uint8_t* data, std::size_t size) {
  const spec::Case* input = fuzz_target->mutator.case_of({reinterpret_cast<const char*>(data), size});
  try {
    if (input == nullptr || (fuzz_target->driver.passes(*input) && !api::test_has_failed())) return;
    std::fprintf(stderr, "\nlockstep: the pair fails on this input\n\n%s\n",
                 fuzz_target->driver.explain(*input).c_str());
  } catch (const Error& error) {
    refuse(error);
  }
  std::abort();
}

}  // namespace lockstep
