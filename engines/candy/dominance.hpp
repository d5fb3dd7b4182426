// Offline counting of the points below and to the left of a corner, as points come and go.
//
// The plane is cut into strips by x. One pass counts the points in whole strips, and then one pass per
// strip counts those in the corner's own strip. Each pass is a Fenwick tree of at most 64 rows, whose
// rows are PrefixSums over y, so its table stays in the cache. Where the queries see few live points,
// LivePoints takes the place of a pass, or of them all. Tested against a double loop.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "engines/candy/event.hpp"
#include "engines/candy/live_points.hpp"
#include "engines/common/prefix_sums.hpp"

namespace lockstep::engines::candy {

// A node fills one AVX2 vector.
template <class T, Blocks kBlocks>
using Counts = PrefixSums<T, kBlocks == Blocks::kTiny ? 1 : (sizeof(T) == 2 ? 4 : 3), kCoordinateBits>;

template <Blocks kBlocks>
class Dominance {
 public:
  // The ids of points are less than `ids`.
  explicit Dominance(std::uint32_t ids) : live_points_(ids) {}

  // Takes each query's count from totals[id].
  template <int kVectorBytes>
  LOCKSTEP_INLINE void subtract_counts(const std::vector<Event>& events, std::uint64_t* totals) {
    const Stretch all = survey(events.data(), events.data() + events.size());
    if (is_sparse(all, kPassesInAll)) {
      return live_points_.subtract_counts<kVectorBytes>(all.first, all.last, all.most_points, totals);
    }

    std::uint32_t max_x = 0;
    for (const Event& event : events) max_x = std::max<std::uint32_t>(max_x, event.x);
    int shift = 0;
    while (max_x >> 2 * shift != 0) ++shift;
    sweep<kVectorBytes>({all, shift, max_x >> shift}, totals);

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
      const Stretch strip = survey(by_strip.data() + start, by_strip.data() + end);
      if (is_sparse(strip, 1)) {
        live_points_.subtract_counts<kVectorBytes>(strip.first, strip.last, strip.most_points, totals);
      } else {
        sweep<kVectorBytes>({strip, 0, last_in_strip}, totals);
      }
      start = end;
    }
  }

 private:
  static constexpr bool kTiny = kBlocks == Blocks::kTiny;
  static constexpr std::uint64_t kPassesInAll = 3;  // Two, and the sort.

  // Counters wrap around, so 16 bits are enough while no count can exceed this.
  static constexpr std::uint32_t kMaxNarrowCount = kTiny ? 2 : UINT16_MAX;

  struct Stretch {
    const Event *first, *last;
    std::uint32_t most_points = 0;
    std::uint64_t pairs = 0;  // Of a query and a point that is then live.
  };

  LOCKSTEP_INLINE static Stretch survey(const Event* first, const Event* last) {
    Stretch stretch = {first, last};
    for (std::uint32_t points = 0; first != last; ++first) {
      stretch.most_points = std::max(stretch.most_points, points += first->weight);
      stretch.pairs += points & -(first->weight == 0);
    }
    return stretch;
  }

  // Whether comparing all pairs costs less than so many passes with a table.
  static bool is_sparse(const Stretch& stretch, std::uint64_t passes) {
    constexpr std::uint64_t kPairsPerEvent = kTiny ? 0 : 64, kPairsPerTable = kTiny ? 1 : 50000;
    return stretch.most_points <= kMaxNarrowCount &&
           stretch.pairs <= passes * (kPairsPerEvent * (stretch.last - stretch.first) + kPairsPerTable);
  }

  struct Pass : Stretch {
    int shift;           // The pass counts with x >> shift in place of x,
    std::uint32_t rows;  // which is at most this.
    std::uint16_t min_y = UINT16_MAX, max_y = 0;
    std::size_t queries = 0;
  };

  template <int kVectorBytes>
  LOCKSTEP_INLINE void sweep(Pass pass, std::uint64_t* totals) {
    for (const Event* event = pass.first; event != pass.last; ++event) {
      pass.min_y = std::min(pass.min_y, event->y);
      pass.max_y = std::max(pass.max_y, event->y);
      pass.queries += event->weight == 0;
    }
    if (pass.most_points <= kMaxNarrowCount) {
      count<kVectorBytes, std::uint16_t>(pass, narrow_, totals);
    } else {
      count<kVectorBytes, std::uint32_t>(pass, wide_, totals);
    }
  }

  template <int kVectorBytes, class T>
  LOCKSTEP_INLINE static void count(Pass pass, Counts<T, kBlocks>& table, std::uint64_t* totals) {
    table.reset(pass.rows + 1, pass.max_y - pass.min_y);
    const auto rows = table.rows();
    // With few queries a row holds just one x, so that a point changes one row and a query reads many.
    const bool flat = pass.queries * pass.rows < 4 * static_cast<std::size_t>(pass.last - pass.first);
    for (const Event* next = pass.first; next != pass.last; ++next) {
      const Event event = *next;
      const std::uint32_t x = event.x >> pass.shift, y = event.y - pass.min_y;
      if (event.weight != 0) {
        const auto change = rows.template change<kVectorBytes>(y, event.weight);
        if (flat) {
          change.apply_to(x);
        } else {
          for (std::uint32_t row = x; row < pass.rows; row |= row + 1) change.apply_to(row);
        }
      } else {
        T count = 0;
        if (flat) {
          for (std::uint32_t row = 0; row < x; ++row) count += rows.sum_before(row, y);
        } else {
          for (std::uint32_t end = x; end != 0; end &= end - 1) count += rows.sum_before(end - 1, y);
        }
        totals[event.id] -= count;
      }
    }
  }

  LivePoints live_points_;
  Counts<std::uint16_t, kBlocks> narrow_;
  Counts<std::uint32_t, kBlocks> wide_;
};

}  // namespace lockstep::engines::candy
