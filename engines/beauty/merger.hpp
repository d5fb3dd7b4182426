// Merges a period's bands into those of one of its parts, and later hands the part's gains back.
// The cuts are as good as random, so nothing branches on them: the cuts within a vector of bands pick, from
// a table, the permutations that merge its lanes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "engines/beauty/period.hpp"
#include "engines/beauty/vectors.hpp"

namespace lockstep::engines::beauty {

// A route packs one lane of several permutations, in four bits each. The lowest is the lane of the i-th end.
constexpr int kBack = 4;     // Then three: 1, 2 and 4 lanes back, but within the merged band.
constexpr int kSpread = 28;  // How many ends come before the lane.

// For each set of lanes that end a merged band.
template <int kLanes>
struct Routes {
  alignas(4 * kLanes) std::uint32_t by_ends[1 << kLanes][kLanes] = {};

  constexpr Routes() {
    for (int ends = 0; ends < 1 << kLanes; ++ends) {
      for (int lane = 0, band = 0, first = 0; lane < kLanes; ++lane) {
        by_ends[ends][lane] |= band << kSpread;
        for (int step = 0; step < 3; ++step) {
          by_ends[ends][lane] |= std::max(lane - (1 << step), first) << (kBack + 4 * step);
        }
        if ((ends >> lane & 1) == 0) continue;
        by_ends[ends][band++] |= lane;
        first = lane + 1;
      }
    }
  }
};
template <int kLanes>
inline constexpr Routes<kLanes> kRoutes{};

class Merger {
 public:
  // Returns zeros, where the caller puts 1 at each band that starts one of the part's.
  std::uint8_t* reset(std::uint32_t bands) {
    std::memset(cuts_.make_room(bands + 1), 0, bands + 1 + Scratch<std::uint8_t>::kPadding);
    cuts_[bands] = 1;
    return cuts_.data();
  }

  // Turns a Cover's `keys` into shares. Returns the part's band for each of the whole's, and for the end.
  template <int kBytes>
  LOCKSTEP_INLINE const std::uint32_t* merge(const Period& whole, std::uint32_t* keys, Period& part) {
    merged_.make_room(whole.band_count + 1);
    shares_ = keys;
    find_levels<kBytes>(whole, keys, part);
    count_lowest<kBytes>(whole, part);
    return merged_.data();
  }

  template <int kBytes>
  LOCKSTEP_INLINE void collect(const Period& part, Period& whole) const {
    using Ints = Vector<std::uint32_t, kBytes>;
    using Longs = Vector<std::uint64_t, kBytes>;
    const std::uint32_t *merged = merged_.data(), *shares = shares_;
    const std::uint64_t *part_all = part.gain_all.data(), *part_lowest = part.gain_lowest.data();
    std::uint64_t *gain_all = whole.gain_all.data(), *gain_lowest = whole.gain_lowest.data();
    const Ints numbers = lanes<kBytes>(kLaneNumbers).all;
    const bool is_first = part.times.from == whole.times.from;
    for (std::size_t i = 0, count = whole.band_count; i < count; i += kBytes / 8) {
      // A gain takes two lanes.
      Ints from = lanes<kBytes>(merged + i).all, share = lanes<kBytes>(shares + i).all;
      permute(from, numbers / 2);
      permute(share, numbers / 2);
      from = 2 * (from - merged[i]) + numbers % 2;
      Ints all = Ints(lanes<kBytes>(part_all + merged[i]).all);
      Ints lowest = Ints(lanes<kBytes>(part_lowest + merged[i]).all);
      permute(all, from);
      permute(lowest, from);
      Longs to_all = Longs(all) + Longs(lowest & Ints(share == kAllRows));
      Longs to_lowest = Longs(lowest & Ints(share == kLowestRows));
      if (!is_first) {
        to_all += lanes<kBytes>(gain_all + i).all;
        to_lowest += lanes<kBytes>(gain_lowest + i).all;
      }
      lanes<kBytes>(gain_all + i).all = to_all;
      lanes<kBytes>(gain_lowest + i).all = to_lowest;
    }
  }

 private:
  // A band's share says which of its rows are among the lowest of the merged band. Any other means none.
  static constexpr std::uint32_t kAllRows = 0, kLowestRows = 1;

  // One bit for each of the first kLanes bytes, which are 0 or 1.
  template <int kLanes>
  LOCKSTEP_INLINE static std::uint32_t to_bits(const std::uint8_t* bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, kLanes);
    if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) word = __builtin_bswap64(word);
    return word * 0x0102040810204080 >> 56;
  }

  template <int kBytes>
  LOCKSTEP_INLINE void find_levels(const Period& whole, const std::uint32_t* keys, Period& part) {
    using Ints = Vector<std::uint32_t, kBytes>;
    constexpr int kLanes = kBytes / 4;
    const std::uint8_t* cuts = cuts_.data();
    const std::uint32_t* first_row = whole.first_row.data();
    std::uint32_t *merged = merged_.data(), *part_level = part.level.data();
    std::uint32_t* part_first_row = part.first_row.data();
    std::size_t band = 0;
    Ints carried = ~Ints{};  // The least key so far of a merged band that has not ended.
    for (std::size_t i = 0, count = whole.band_count; i < count; i += kLanes) {
      const std::uint32_t ends = to_bits<kLanes>(cuts + i + 1);
      const Ints route = lanes<kBytes>(kRoutes<kLanes>.by_ends[ends]).all, spread = route >> kSpread;
      Ints least = lanes<kBytes>(keys + i).all;
#pragma GCC unroll 3
      for (int step = 0; step < kLanes / 4 + 1; ++step) {
        Ints back = least;
        permute(back, route >> (kBack + 4 * step));
        lower_to(least, back);
      }
      lower_to(least, carried | Ints(spread != 0));
      carried = least;
      permute(carried, Ints{} + (kLanes - 1));
      carried |= -(ends >> (kLanes - 1));

      Ints end_row = lanes<kBytes>(first_row + i + 1).all;
      permute(least, route);
      permute(end_row, route);
      lanes<kBytes>(part_level + band).all = least / 2;
      lanes<kBytes>(part_first_row + band + 1).all = end_row;
      lanes<kBytes>(merged + i).all = spread + static_cast<std::uint32_t>(band);
      band += __builtin_popcount(ends);
    }
    part_first_row[0] = first_row[0];
    part.band_count = merged[whole.band_count] = band;
  }

  template <int kBytes>
  LOCKSTEP_INLINE void count_lowest(const Period& whole, Period& part) {
    using Ints = Vector<std::uint32_t, kBytes>;
    constexpr int kLanes = kBytes / 4;
    const std::uint8_t* cuts = cuts_.data();
    const std::uint32_t *first_row = whole.first_row.data(), *lowest = whole.lowest_before.data();
    const std::uint32_t *merged = merged_.data(), *part_level = part.level.data();
    std::uint32_t *shares = shares_, *part_lowest = part.lowest_before.data();
    Ints total = {};
    for (std::size_t i = 0, count = whole.band_count; i < count; i += kLanes) {
      const std::size_t band = merged[i];
      const Ints route = lanes<kBytes>(kRoutes<kLanes>.by_ends[to_bits<kLanes>(cuts + i + 1)]).all;
      Ints level = lanes<kBytes>(part_level + band).all;
      permute(level, route >> kSpread);
      const Ints share = lanes<kBytes>(shares + i).all -= 2 * level;
      Ints sums =
          ((lanes<kBytes>(first_row + i + 1).all - lanes<kBytes>(first_row + i).all) &
           Ints(share == kAllRows)) |
          ((lanes<kBytes>(lowest + i + 1).all - lanes<kBytes>(lowest + i).all) & Ints(share == kLowestRows));
      accumulate_lanes(sums, total);
      permute(sums, route);
      lanes<kBytes>(part_lowest + band + 1).all = sums;
    }
    part_lowest[0] = 0;
  }

  Scratch<std::uint8_t> cuts_;
  Scratch<std::uint32_t> merged_;
  std::uint32_t* shares_ = nullptr;
};

}  // namespace lockstep::engines::beauty
