// Answers the queries of a short period one by one, with vector loops over its few bands.
#pragma once

#include <algorithm>
#include <cstdint>

#include "engines/beauty/period.hpp"
#include "engines/beauty/vectors.hpp"

namespace lockstep::engines::beauty {

// The most that a leaf holds.
constexpr std::uint32_t kLeafQueries = 640, kLeafRuns = 128;
constexpr std::uint32_t kLeafBands = 2 * (kLeafQueries + kLeafRuns) + 1;

template <int kBytes>
class Leaf {
 public:
  LOCKSTEP_INLINE explicit Leaf(Period& period) : period_(period) {
    for (std::uint32_t i = 0; i < period.band_count + kPadding; ++i) {
      const std::uint32_t band = std::min(i, period.band_count - 1);
      wide_level_[i] = level_[i] = period.level[band];
      lowest_[i] = period.lowest_before[band + 1] - period.lowest_before[band];
      rows_[i] = period.first_row[band + 1] - period.first_row[band];
      weight_[i] = gain_all_[i] = gain_lowest_[i] = 0;
    }
    index_runs();
  }

  LOCKSTEP_INLINE void solve(Queries& queries) {
    const Range times = period_.times;
    for (std::uint32_t time = times.from; time < times.to; ++time) {
      if (queries.is_sum[time]) {
        queries.values[time] += sum(queries.bands[time]);
      } else {
        add(time - times.from, queries.bands[time], queries.values[time]);
      }
    }
    std::copy_n(gain_all_, period_.band_count, period_.gain_all.data());
    std::copy_n(gain_lowest_, period_.band_count, period_.gain_lowest.data());
  }

 private:
  using Longs = Vector<std::uint64_t, kBytes>;
  using Ints = Vector<std::uint32_t, kBytes>;
  static constexpr std::uint32_t kLongs = kBytes / 8, kInts = kBytes / 4, kPadding = kInts;
  static constexpr std::uint32_t kMaxBands = kLeafBands + kPadding;
  static constexpr std::uint32_t kRunWords = kLeafRuns / 64;

  // A loop's last vector may reach past its range. This masks it, from index 4 - (lanes in range).
  static constexpr std::uint64_t kKeep[8] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};

  struct RunSet {
    std::uint64_t words[kRunWords];
  };

  // Each table gets the places where a run's bit flips, and is then accumulated.
  LOCKSTEP_INLINE void index_runs() {
    const Range times = period_.times;
    const std::uint32_t duration = times.to - times.from, bands = period_.band_count;
    std::fill_n(live_, duration + 1, RunSet{});
    std::fill_n(started_, bands + 1, RunSet{});
    std::fill_n(ended_, bands + 1, RunSet{});
    for (std::uint32_t i = 0; i < period_.run_count; ++i) {
      const Run& run = period_.runs[i];
      const std::uint64_t bit = std::uint64_t{1} << i % 64;
      live_[std::max(run.times.from, times.from) - times.from].words[i / 64] ^= bit;
      live_[std::min(run.times.to, times.to) - times.from].words[i / 64] ^= bit;
      started_[run.bands.from].words[i / 64] ^= bit;
      ended_[run.bands.to].words[i / 64] ^= bit;
    }
    accumulate(live_, duration);
    accumulate(started_, bands);
    accumulate(ended_, bands);
  }

  LOCKSTEP_INLINE static void accumulate(RunSet* table, std::uint32_t size) {
    RunSet total = {};
    for (std::uint32_t i = 0; i < size; ++i) {
      for (std::uint32_t w = 0; w < kRunWords; ++w) table[i].words[w] = total.words[w] ^= table[i].words[w];
    }
  }

  // The rows to add to are those under the runs of the least column, and the lowest rows of the bands
  // at that level. Either kind may be absent, and a row may be of both.
  LOCKSTEP_INLINE void add(std::uint32_t time, Range range, std::uint64_t value) {
    const std::uint32_t known = least_level(range);
    std::uint32_t least = known;
    for (std::uint32_t w = 0; w < kRunWords; ++w) {
      std::uint64_t met =
          live_[time].words[w] & started_[range.to - 1].words[w] & ~ended_[range.from].words[w];
      for (; met != 0; met &= met - 1) {
        const Run& run = period_.runs[64 * w + __builtin_ctzll(met)];
        if (run.column > least) break;
        least = run.column;
        const Range under = {std::max(range.from, run.bands.from), std::min(range.to, run.bands.to)};
        add_to<false>(under, 0, value);
        if (least == known) add_to<true>(under, least, -value);
      }
    }
    if (least == known) add_to<true>(range, least, value);
  }

  // Calls step(i, mask) for each vector of the range.
  template <class Step>
  LOCKSTEP_INLINE static void for_each_vector(Range range, const Step& step) {
    std::size_t i = range.from;
    for (; i + kLongs < range.to; i += kLongs) step(i, ~Longs{});
    step(i, Longs(lanes<kBytes>(kKeep + 4 - (range.to - i)).all));
  }

  // Adds to all rows, or only to the lowest rows of the bands at `level`.
  template <bool kOnlyLowest>
  LOCKSTEP_INLINE void add_to(Range range, std::uint64_t level, std::uint64_t value) {
    for_each_vector(range, [&](std::size_t i, const Longs& mask) LOCKSTEP_INLINE {
      Longs chosen = mask;
      if (kOnlyLowest) chosen &= Longs(lanes<kBytes>(wide_level_ + i).all == level);
      lanes<kBytes>((kOnlyLowest ? gain_lowest_ : gain_all_) + i).all += chosen & value;
      Longs weight = lanes<kBytes>(weight_ + i).all;
      const Longs rows = chosen & lanes<kBytes>((kOnlyLowest ? lowest_ : rows_) + i).all;
      add_products(weight, Longs{} + value, rows);
      lanes<kBytes>(weight_ + i).all = weight;
    });
  }

  LOCKSTEP_INLINE std::uint64_t sum(Range range) const {
    Longs sums = {};
    for_each_vector(range, [&](std::size_t i, const Longs& mask)
                               LOCKSTEP_INLINE { sums += mask & lanes<kBytes>(weight_ + i).all; });
    std::uint64_t total = 0;
    for (std::uint32_t i = 0; i < kLongs; ++i) total += sums[i];
    return total;
  }

  LOCKSTEP_INLINE std::uint32_t least_level(Range range) const {
    const std::uint32_t tail = range.to - (range.to - range.from) % kInts;
    Ints least = lanes<kBytes>(level_ + tail).all | Ints(lanes<kBytes>(kLaneNumbers).all >= range.to - tail);
    for (std::size_t i = range.from; i < tail; i += kInts) lower_to(least, +lanes<kBytes>(level_ + i).all);
    std::uint32_t result = UINT32_MAX;
    for (std::uint32_t i = 0; i < kInts; ++i) result = std::min(result, +least[i]);
    return result;
  }

  Period& period_;
  std::uint32_t level_[kMaxBands];
  std::uint64_t wide_level_[kMaxBands], lowest_[kMaxBands], rows_[kMaxBands], weight_[kMaxBands];
  std::uint64_t gain_all_[kMaxBands], gain_lowest_[kMaxBands];
  RunSet live_[kLeafQueries + 1];                 // At each time.
  RunSet started_[kMaxBands], ended_[kMaxBands];  // At or before each band's first row.
};

}  // namespace lockstep::engines::beauty
