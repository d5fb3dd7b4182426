// Dominance counts by comparing a corner with every live point, a vector at a time. A point comes or goes in
// O(1), so this beats a table while points or queries are few.
#pragma once

#include <cstdint>
#include <vector>

#include "engines/candy/event.hpp"
#include "engines/common/variants.hpp"

namespace lockstep::engines::candy {

class LivePoints {
 public:
  explicit LivePoints(std::uint32_t ids) : place_(ids) {}

  // Takes each query's count from totals[id]. At most `most` points, fewer than 2^16, are live at once.
  template <int kBytes>
  LOCKSTEP_INLINE void subtract_counts(const Event* first, const Event* last, std::size_t most,
                                       std::uint64_t* totals) {
    constexpr std::size_t kLanes = kBytes / 2;
    const std::size_t room = most + kLanes;
    coordinates_.assign(2 * room, kNowhere);
    if (ids_.size() < room) ids_.resize(room);
    std::int16_t *const xs = coordinates_.data(), *const ys = xs + room;
    std::uint32_t *const ids = ids_.data(), *const place = place_.data();
    std::size_t size = 0;
    for (; first != last; ++first) {
      if (last - first > kAhead)
        __builtin_prefetch(place + (first[kAhead].id & -(first[kAhead].weight != 0)));
      const Event event = *first;
      const std::int16_t x = event.x, y = event.y;
      if (event.weight == 0) {
        Vector<std::int16_t, kBytes> counts = {};
        for (std::size_t i = 0; i < size; i += kLanes) {
          counts -= (lanes<kBytes>(xs + i).all < x) & (lanes<kBytes>(ys + i).all < y);
        }
        totals[event.id] -= add_lanes(counts);
        continue;
      }
      // With no branch: a new point is put at the end, and the last point fills the place of one that goes.
      xs[size] = x;
      ys[size] = y;
      ids[size] = event.id;
      const std::size_t goes = event.weight < 0, from = size - goes;
      const std::size_t to = size + ((place[event.id] - size) & -goes);
      xs[to] = xs[from];
      ys[to] = ys[from];
      place[ids[to] = ids[from]] = to;
      size += event.weight;
      xs[size] = xs[size + goes] = kNowhere;
    }
  }

 private:
  static constexpr std::int16_t kNowhere = INT16_MAX;
  static constexpr int kAhead = 12;

  // The total fits 16 bits, so four lanes add as one word.
  template <class Shorts>
  LOCKSTEP_INLINE static std::uint64_t add_lanes(const Shorts& counts) {
    const auto words = Vector<std::uint64_t, sizeof(Shorts)>(counts);
    std::uint64_t sums = words[0] + words[1];
    if constexpr (sizeof(Shorts) == 32) sums += words[2] + words[3];
    return sums * 0x0001000100010001 >> 48;
  }

  std::vector<std::int16_t> coordinates_;
  std::vector<std::uint32_t> ids_, place_;  // The inverses of each other.
};

}  // namespace lockstep::engines::candy
