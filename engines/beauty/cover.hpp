// The level of each band, once the runs that last all through a part are applied.
//
// It is a tree whose nodes are vectors. A run lowers at most two nodes on each floor, and the nodes are
// pushed down at the end. So a run takes O(log of its length), and a short one takes no search at all.
#pragma once

#include <algorithm>
#include <cstdint>

#include "engines/beauty/period.hpp"
#include "engines/beauty/vectors.hpp"

namespace lockstep::engines::beauty {

// A band's key is twice its level if a run gives that level to all its rows, and one more otherwise.
class Cover {
 public:
  template <int kBytes>
  LOCKSTEP_INLINE void reset(const Period& period) {
    constexpr std::size_t kLanes = kBytes / 4;
    const std::size_t bands = period.band_count;
    floors_ = 0;
    for (std::size_t nodes = bands; floors_ == 0 || nodes > 1; ++floors_) {
      nodes = (nodes + kLanes - 1) / kLanes;
      start_[floors_ + 1] = start_[floors_] + nodes * kLanes;
    }
    std::uint32_t* keys = keys_.make_room(start_[floors_]);
    const std::uint32_t* level = period.level.data();
    for (std::size_t i = 0; i < bands; i += kLanes) {
      lanes<kBytes>(keys + i).all = 2 * lanes<kBytes>(level + i).all + 1;
    }
    std::fill(keys + bands, keys + start_[1], 0);
    std::fill(keys + start_[1], keys + start_[floors_], UINT32_MAX);
  }

  template <int kBytes>
  LOCKSTEP_INLINE void apply(const Run& run) {
    using Ints = Vector<std::uint32_t, kBytes>;
    constexpr std::uint32_t kLanes = kBytes / 4;
    const std::uint32_t key = 2 * run.column;
    std::uint32_t from = run.bands.from, to = run.bands.to;
    for (const std::size_t* start = start_; from < to; ++start) {
      std::uint32_t* keys = keys_.data() + *start;
      const auto lower_node = [&](std::uint32_t node) LOCKSTEP_INLINE {
        const Ints outside = Ints(lanes<kBytes>(kLaneNumbers).all + (node * kLanes - from) >= to - from);
        Ints least = outside | key;
        lower_to(least, +lanes<kBytes>(keys + node * kLanes).all);
        lanes<kBytes>(keys + node * kLanes).all = least;
      };
      const std::uint32_t first = from / kLanes, last = (to - 1) / kLanes;
      lower_node(first);
      lower_node(last);
      from = first + 1;
      to = last;
    }
  }

  // Makes the keys final, and returns the greatest level.
  template <int kBytes>
  LOCKSTEP_INLINE std::uint32_t finish() {
    using Ints = Vector<std::uint32_t, kBytes>;
    constexpr std::size_t kLanes = kBytes / 4;
    Ints most = {};
    for (int floor = floors_ - 1; floor >= 0; --floor) {
      const std::uint32_t* parent = floor + 1 < floors_ ? keys_.data() + start_[floor + 1] : &kNoKey;
      std::uint32_t *node = keys_.data() + start_[floor], *end = keys_.data() + start_[floor + 1];
      for (most = Ints{}; node != end; node += kLanes) {
        Ints keys = lanes<kBytes>(node).all;
        lower_to(keys, Ints{} + *parent++);
        lanes<kBytes>(node).all = keys;
        most = most > keys ? most : keys;
      }
    }
    std::uint32_t key = 0;
    for (std::size_t i = 0; i < kLanes; ++i) key = std::max<std::uint32_t>(key, +most[i]);
    return key / 2;
  }

  std::uint32_t* keys() { return keys_.data(); }

 private:
  static constexpr std::uint32_t kNoKey = UINT32_MAX;
  static constexpr int kMaxFloors = 10;  // For 2^20 bands and four lanes.

  Scratch<std::uint32_t> keys_;  // The bands' floor comes first.
  std::size_t start_[kMaxFloors + 1] = {};
  int floors_ = 0;
};

}  // namespace lockstep::engines::beauty
