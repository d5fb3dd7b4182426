// Answers the queries of a short period one by one, with loops over its few bands.
#pragma once

#include <algorithm>
#include <cstdint>

#include "engines/beauty/period.hpp"

namespace lockstep::engines::beauty {

constexpr std::uint32_t kLeafQueries = 64, kLeafRuns = 64;

class Leaf {
 public:
  LOCKSTEP_INLINE Leaf(Period& period) : period_(period) {}

  template <int kVectorBytes>
  LOCKSTEP_INLINE void solve(Query* queries, const Range* query_bands) {
    const Band* bands = period_.bands.data();
    Gain* gains = period_.gains.data();
    const Run* runs = period_.runs.data();
    for (std::uint32_t i = 0; i < period_.band_count; ++i) gains[i] = {};
    for (std::uint32_t t = period_.times.from; t < period_.times.to; ++t) {
      const auto [from, to] = query_bands[t];
      if (queries[t].is_sum) {
        std::uint64_t sum = bands[to].weight_before - bands[from].weight_before;
        for (std::uint32_t i = from; i < to; ++i)
          sum += gains[i].all * (bands[i + 1].first_row - bands[i].first_row) +
                 gains[i].lowest * bands[i].lowest;
        queries[t].value = sum;
        continue;
      }
      const std::uint64_t v = queries[t].value;
      std::uint32_t least = UINT32_MAX;
      for (std::uint32_t i = from; i < to; ++i) least = std::min(least, bands[i].level);
      for (const Run* run = runs; run != runs + period_.run_count && run->column <= least; ++run) {
        if (t < run->times.from || t >= run->times.to || run->bands.to <= from || run->bands.from >= to)
          continue;
        least = run->column;
        for (std::uint32_t i = std::max(from, run->bands.from); i < std::min(to, run->bands.to); ++i) {
          gains[i].all += v;
          gains[i].lowest -= bands[i].level == least ? v : 0;
        }
      }
      for (std::uint32_t i = from; i < to; ++i) gains[i].lowest += bands[i].level == least ? v : 0;
    }
  }

 private:
  Period& period_;
};

}  // namespace lockstep::engines::beauty
