// The example's lazy segment tree, tested as a pair and with rc::state: the same bounds, operations and
// model, and the same RapidCheck loop around both. Shrinking is off, and times are CPU times.
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <cstdio>
#include <ctime>

#include "bench/library/with_state.hpp"
#include "examples/library/segment_tree_pair.hpp"
#include "lockstep/rapidcheck.hpp"

namespace {

using Property = std::function<void()>;

/// An invariant is asked after each operation, and after each construction, which is taken off again.
Property with_pair() {
  const auto make_tree = [](int n) {
    --operations;
    return SegmentTree(n);
  };
  const auto count = [](SegmentTree& /*tree*/) {
    ++operations;
    return true;
  };
  return lockstep::property(segment_tree_pair()
                                .construct({"n"}, make_tree, [](int n) { return NaiveArray(n); })
                                .invariant("counted", count));
}

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// Runs RapidCheck's usual 100 cases again and again. Returns the time of the first failure, or infinity.
double run(const Property& property, uint64_t seed, double budget) {
  rc::detail::TestParams params;
  params.disableShrinking = true;
  rc::detail::TestListenerAdapter silent;
  const double start = cpu_seconds();
  for (params.seed = seed << 32; cpu_seconds() - start < budget; ++params.seed) {
    if (!rc::detail::checkTestable(property, rc::detail::TestMetadata(), params, silent)
             .is<rc::detail::SuccessResult>()) {
      return cpu_seconds() - start;
    }
  }
  return INFINITY;
}

double operations_per_second(const Property& property) {
  operations = 0;
  const double start = cpu_seconds();
  if (std::isfinite(run(property, 0, 1))) throw std::logic_error("the correct tree fails");
  return operations / (cpu_seconds() - start);
}

constexpr double kPatience = 0.25;

double median_time_to_fail(const Property& property) {
  std::vector<double> times;
  for (uint64_t seed = 1; seed <= 21; ++seed) {
    times.push_back(run(property, seed, kPatience));
    if (std::count(times.begin(), times.end(), INFINITY) > 10) return INFINITY;
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace

int main() try {
  const Property pair = with_pair();
  slip = 0;
  const double state_speed = operations_per_second(with_state);
  const double pair_speed = operations_per_second(pair);
  std::printf("| Lazy segment tree | rc::state | pair | ratio |\n|---|---:|---:|---:|\n");
  std::printf("| operations per second | %.2f M | %.2f M | %.1f |\n", state_speed / 1e6, pair_speed / 1e6,
              pair_speed / state_speed);

  for (const char* name : {"assign keeps a pending add", "a pending add has 32 bits", "0 means no assignment",
                           "-1 means no assignment", "long nodes split evenly"}) {
    ++slip;
    const double state = median_time_to_fail(with_state);
    const double ours = median_time_to_fail(pair);
    const char* over = std::isfinite(state) ? "" : "over ";
    std::printf("| time to find: %s | %s%.2f ms | %.2f ms | %s%.1f |\n", name, over,
                std::min(state, kPatience) * 1e3, ours * 1e3, over, std::min(state, kPatience) / ours);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
