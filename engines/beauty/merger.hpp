// Merges a period's bands into those of one of its halves, and later hands the half's gains back.
// These loops are most of the engine's work. They have no branches, because the cuts are as good as random.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "engines/beauty/period.hpp"

namespace lockstep::engines::beauty {

class Merger {
 public:
  static constexpr std::uint32_t kCut = UINT32_MAX;

  void reset(std::uint32_t bands) {
    const std::size_t bytes = (bands + Scratch<std::uint32_t>::kPadding) * sizeof(std::uint32_t);
    std::memset(cover_.make_room(bands), 0xFF, bytes);
    std::memset(merged_.make_room(bands), 0, bytes);
  }

  // The caller lowers this to the first column that a run keeps white on the band for the whole half.
  std::uint32_t* cover() { return cover_.data(); }

  // The caller puts kCut at each band that starts one of the half's. merge() leaves the half's band.
  std::uint32_t* merged() { return merged_.data(); }

  template <Blocks kBlocks, int kBytes>
  LOCKSTEP_INLINE void merge(const Period& whole, Period& half) {
    constexpr std::size_t kBatch = kBlocks == Blocks::kTiny ? 8 : 64;
    const std::size_t count = whole.band_count;
    std::uint32_t* const merged = merged_.data();
    std::uint32_t* const half_level = half.level.data();
    std::uint32_t* const half_lowest = half.lowest.data();
    std::uint32_t* const last_band = half.first_row.data() + 1;  // Until it is looked up, below.
    std::uint32_t index = 0, least = UINT32_MAX, at_least = 0;
    merged[0] = 0;
    for (std::size_t start = 0; start < count; start += kBatch) {
      const std::size_t size = std::min(kBatch, count - start);
      std::uint32_t level[kBatch], lowest[kBatch];
      apply_cover<kBytes>(whole, start, size, level, lowest);
      // Long paints leave long stretches of one level, where there is nothing to compare.
      if (size == kBatch && all_equal<kBytes, kBatch>(level, least)) {
#pragma GCC unroll 4
        for (std::uint32_t i = 0; i < kBatch; ++i) {
          const std::uint32_t cut = merged[start + i];
          merged[start + i] = index -= cut;
          half_lowest[index] = at_least = (at_least & ~cut) + lowest[i];
          half_level[index] = least;
          last_band[index] = start + i;
        }
        continue;
      }
#pragma GCC unroll 2
      for (std::size_t i = 0; i < size; ++i) {
        const std::uint32_t cut = merged[start + i], before = least | cut;
        // All ones where the level is below, or above, the least so far.
        const std::uint32_t below = (std::uint64_t{level[i]} - before) >> 32;
        const std::uint32_t above = (std::uint64_t{before} - level[i]) >> 32;
        merged[start + i] = index -= cut;
        half_lowest[index] = at_least = (at_least & ~below) + (lowest[i] & ~above);
        half_level[index] = least = std::min(before, level[i]);
        last_band[index] = start + i;
      }
    }
    half.band_count = merged[count] = index + 1;

    half.first_row[0] = whole.first_row[0];
    half.weight_before[0] = whole.weight_before[0];
    std::uint32_t max_level = 0;
    for (std::size_t i = 0; i <= index; ++i) {
      const std::size_t end = last_band[i] + 1;
      half.first_row[i + 1] = whole.first_row[end];
      half.weight_before[i + 1] = whole.weight_before[end];
      max_level = std::max(max_level, half_level[i]);
    }
    half.max_level = max_level;
  }

  // A merged band's lowest rows are all rows of the bands that are covered at its level, and the lowest
  // rows of the other bands at that level.
  template <int kBytes, bool kFirstHalf>
  LOCKSTEP_INLINE void collect(const Period& half, Period& whole) const {
    using Longs = Vector<std::uint64_t, kBytes>;
    using Mask = Vector<std::int64_t, kBytes>;
    constexpr std::size_t kLanes = kBytes / 8;
    const std::size_t count = whole.band_count;
    const std::uint32_t *merged = merged_.data(), *cover = cover_.data();
    const std::uint32_t *level = whole.level.data(), *half_level = half.level.data();
    const std::uint64_t *half_all = half.gain_all.data(), *half_lowest = half.gain_lowest.data();
    std::uint64_t *gain_all = whole.gain_all.data(), *gain_lowest = whole.gain_lowest.data();
    for (std::size_t i = 0; i < count; i += kLanes) {
      Longs all, lowest;
      Vector<std::uint32_t, kBytes / 2> least;
      gather(all, half_all, merged + i);
      gather(lowest, half_lowest, merged + i);
      gather(least, half_level, merged + i);
      const auto covered = lanes<kBytes / 2>(cover + i).all == least;
      const auto low = (lanes<kBytes / 2>(level + i).all == least) & ~covered;
      all += lowest & Longs(__builtin_convertvector(covered, Mask));
      lowest &= Longs(__builtin_convertvector(low, Mask));
      lanes<kBytes>(gain_all + i).all = kFirstHalf ? all : all + lanes<kBytes>(gain_all + i).all;
      lanes<kBytes>(gain_lowest + i).all = kFirstHalf ? lowest : lowest + lanes<kBytes>(gain_lowest + i).all;
    }
    if (kFirstHalf) add_gains_to_weights(whole);  // Only the second half needs them.
  }

 private:
  // A cover at or below a band's level makes all its rows equal.
  template <int kBytes>
  LOCKSTEP_INLINE void apply_cover(const Period& whole, std::size_t start, std::size_t size,
                                   std::uint32_t* level, std::uint32_t* lowest) const {
    using Ints = Vector<std::uint32_t, kBytes>;
    const std::uint32_t *covers = cover_.data() + start, *first_row = whole.first_row.data() + start;
    const std::uint32_t *old_level = whole.level.data() + start, *old_lowest = whole.lowest.data() + start;
    for (std::size_t i = 0; i < size; i += kBytes / 4) {
      const Ints cover = lanes<kBytes>(covers + i).all, known = lanes<kBytes>(old_level + i).all;
      const Ints rows = lanes<kBytes>(first_row + i + 1).all - lanes<kBytes>(first_row + i).all;
      const Ints covered = Ints(cover <= known);
      lanes<kBytes>(level + i).all = (cover & covered) | (known & ~covered);
      lanes<kBytes>(lowest + i).all = (rows & covered) | (lanes<kBytes>(old_lowest + i).all & ~covered);
    }
  }

  template <int kBytes, std::size_t kSize>
  LOCKSTEP_INLINE static bool all_equal(const std::uint32_t* values, std::uint32_t wanted) {
    Vector<std::uint32_t, kBytes> differences = {};
    for (std::size_t i = 0; i < kSize; i += kBytes / 4) differences |= lanes<kBytes>(values + i).all ^ wanted;
    std::uint32_t any = 0;
    for (int i = 0; i < kBytes / 4; ++i) any |= differences[i];
    return any == 0;
  }

  template <class Lanes, class T>
  LOCKSTEP_INLINE static void gather(Lanes& out, const T* from, const std::uint32_t* at) {
    if constexpr (sizeof out == 2 * sizeof(T)) {
      out = Lanes{from[at[0]], from[at[1]]};
    } else {
      out = Lanes{from[at[0]], from[at[1]], from[at[2]], from[at[3]]};
    }
  }

  LOCKSTEP_INLINE static void add_gains_to_weights(Period& period) {
    std::uint64_t gained = 0;
#pragma GCC unroll 2
    for (std::size_t i = 0, count = period.band_count; i < count; ++i) {
      gained += period.gain_all[i] * (period.first_row[i + 1] - period.first_row[i]) +
                period.gain_lowest[i] * period.lowest[i];
      period.weight_before[i + 1] += gained;
    }
  }

  Scratch<std::uint32_t> cover_, merged_;
};

}  // namespace lockstep::engines::beauty
