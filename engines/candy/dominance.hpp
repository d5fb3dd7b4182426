// Offline counting of the points below and to the left of a corner, as points come and go.
//
// The plane is cut into strips by x. One pass counts the points in whole strips, and then one pass per
// strip counts those in the corner's own strip. Each pass is a Fenwick tree of at most 64 rows, whose
// rows are PrefixSums over y, so its table stays in the cache. Tested against a double loop.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "engines/common/prefix_sums.hpp"

namespace lockstep::engines::candy {

constexpr int kCoordinateBits = 12;

struct Event {
  std::uint16_t x, y;
  // A point has the weight 1 or -1. A query has the weight 0, and counts the weight of the earlier
  // points that are less in both x and y. Only a point that was added can be taken away.
  std::int32_t weight : 2;
  std::uint32_t query : 30;
};

// A node fills one AVX2 vector.
template <class T, Blocks kBlocks>
using Counts = PrefixSums<T, kBlocks == Blocks::kTiny ? 1 : (sizeof(T) == 2 ? 4 : 3), kCoordinateBits>;

template <Blocks kBlocks>
class Dominance {
 public:
  // Takes each query's count from totals[query].
  template <int kVectorBytes>
  LOCKSTEP_INLINE void subtract_counts(const std::vector<Event>& events, std::uint64_t* totals) {
    if (events.size() <= kFewEvents) return compare_all_pairs(events.data(), events.size(), totals);

    std::uint32_t max_x = 0;
    for (const Event& event : events) max_x = std::max<std::uint32_t>(max_x, event.x);
    int shift = 0;
    while (max_x >> 2 * shift != 0) ++shift;
    sweep<kVectorBytes>({events.data(), events.data() + events.size(), shift, max_x >> shift}, totals);

    // A stable counting sort by strip, which also makes x relative to the strip.
    std::vector<std::uint32_t> next((max_x >> shift) + 2);
    for (const Event& event : events) ++next[(event.x >> shift) + 1];
    for (std::size_t i = 1; i < next.size(); ++i) next[i] += next[i - 1];
    std::vector<Event> by_strip(events.size());
    const std::uint32_t last_in_strip = (1 << shift) - 1;
    for (const Event& event : events) {
      Event& placed = by_strip[next[event.x >> shift]++] = event;
      placed.x = event.x & last_in_strip;
    }
    std::uint32_t start = 0;
    for (const std::uint32_t end : next) {
      if (end - start <= kFewEvents) {
        compare_all_pairs(by_strip.data() + start, end - start, totals);
      } else {
        sweep<kVectorBytes>({by_strip.data() + start, by_strip.data() + end, 0, last_in_strip}, totals);
      }
      start = end;
    }
  }

 private:
  // So few events do not repay the clearing of a table.
  static constexpr std::size_t kFewEvents = kBlocks == Blocks::kTiny ? 1 : 128;

  static void compare_all_pairs(const Event* events, std::size_t size, std::uint64_t* totals) {
    for (const Event* corner = events; corner != events + size; ++corner) {
      if (corner->weight != 0) continue;
      std::int32_t count = 0;
      for (const Event* point = events; point != corner; ++point) {
        count += ((point->x < corner->x) & (point->y < corner->y)) * point->weight;
      }
      totals[corner->query] -= count;
    }
  }

  // Counters wrap around, so 16 bits are enough while no count can exceed this.
  static constexpr std::int32_t kMaxNarrowCount = kBlocks == Blocks::kTiny ? 1 : UINT16_MAX;

  struct Pass {
    const Event *first, *last;
    int shift;           // The pass counts with x >> shift in place of x,
    std::uint32_t rows;  // which is at most this.
    std::uint16_t min_y = UINT16_MAX, max_y = 0;
  };

  template <int kVectorBytes>
  LOCKSTEP_INLINE void sweep(Pass pass, std::uint64_t* totals) {
    std::int32_t points = 0, most_points = 0;
    for (const Event* event = pass.first; event != pass.last; ++event) {
      pass.min_y = std::min(pass.min_y, event->y);
      pass.max_y = std::max(pass.max_y, event->y);
      most_points = std::max(most_points, points += event->weight);
    }
    if (most_points <= kMaxNarrowCount) {
      count<kVectorBytes, std::uint16_t>(pass, narrow_, totals);
    } else {
      count<kVectorBytes, std::uint32_t>(pass, wide_, totals);
    }
  }

  template <int kVectorBytes, class T>
  LOCKSTEP_INLINE static void count(Pass pass, Counts<T, kBlocks>& table, std::uint64_t* totals) {
    table.reset(pass.rows, pass.max_y - pass.min_y);
    const auto rows = table.rows();
    for (const Event* next = pass.first; next != pass.last; ++next) {
      const Event event = *next;
      const std::uint32_t x = event.x >> pass.shift, y = event.y - pass.min_y;
      if (event.weight != 0) {
        const auto change = rows.template change<kVectorBytes>(y, event.weight);
        for (std::uint32_t row = x; row < pass.rows; row |= row + 1) change.apply_to(row);
      } else {
        T count = 0;
        for (std::uint32_t end = x; end != 0; end &= end - 1) count += rows.sum_before(end - 1, y);
        totals[event.query] -= count;
      }
    }
  }

  Counts<std::uint16_t, kBlocks> narrow_;
  Counts<std::uint32_t, kBlocks> wide_;
};

}  // namespace lockstep::engines::candy
