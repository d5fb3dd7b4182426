// Where the edges of this process's own code go. libFuzzer refuses -fsanitize-coverage=trace-pc, which is all
// that g++ has, but it reads any counters that it finds in a section of its own.
#pragma once

#include <cstdint>
#include <span>

#include "runner/runtime/protocol.hpp"

namespace lockstep::runner {

// Set only in a hosted function's process, and only while the function runs.
extern protocol::Counters* hosted_counters;

// From this call on, libFuzzer's counters hold only what the caller puts there.
std::span<std::uint8_t> take_libfuzzer_counters();

// Outside a hosted function: the latest unequal operands at each place, unless both are small.
struct RecentComparisons {
  static constexpr unsigned kPlaces = 1024;

  struct {
    std::int64_t left, right;
  } operands[kPlaces];
  std::uint16_t used[kPlaces];
  unsigned count;
};
RecentComparisons& recent_comparisons();

}  // namespace lockstep::runner
