// An array of small numbers with point reads, point updates and prefix sums. A leaf holds its numbers as
// they are, and is summed under a mask; 32-bit PrefixSums hold the totals of the leaves in each group,
// and a 64-bit one those of the groups. Tested against an array.
#pragma once

#include <cstdint>
#include <vector>

#include "engines/common/prefix_sums.hpp"

namespace lockstep::engines::rotation {

// At most 2^18 - 1 numbers, each below 2^20 in magnitude.
template <Blocks kBlocks>
class Excess {
 public:
  explicit Excess(std::uint32_t size) : values_((size / kLeaf + 1) * kLeaf) {
    leaves_.reset(size / kGroup + 1, kGroup / kLeaf - 1);
    groups_.reset(1, size / kGroup);
  }

  LOCKSTEP_INLINE std::int32_t at(std::uint32_t index) const { return values_[index]; }

  LOCKSTEP_INLINE void prefetch(std::uint32_t index) const { __builtin_prefetch(&values_[index]); }

  template <int kVectorBytes>
  LOCKSTEP_INLINE void add(std::uint32_t index, std::int32_t delta) {
    values_[index] += delta;
    leaves_.rows().template change<kVectorBytes>(index % kGroup / kLeaf, delta).apply_to(index / kGroup);
    groups_.rows().template change<kVectorBytes>(index / kGroup, delta).apply_to(0);
  }

  // (The sum before `to`) - (the sum before `from`), in either order, plus the small lanes of `extra`.
  template <int kVectorBytes>
  LOCKSTEP_INLINE std::int64_t difference(std::uint32_t from, std::uint32_t to,
                                          const Vector<std::int32_t, kVectorBytes>& extra) {
    constexpr int kBytes = kVectorBytes < 4 * kLeaf ? kVectorBytes : 4 * kLeaf, kLanes = kBytes / 4;
    Vector<std::int32_t, kBytes> sums = {};
    for (int i = 0; i < kVectorBytes / 4; i += kLanes) {
      sums += lanes<kBytes>(reinterpret_cast<const std::int32_t*>(&extra) + i).all;
    }
#pragma GCC unroll 8
    for (int i = 0; i < kLeaf; i += kLanes) {
      sums += lanes<kBytes>(&values_[(to & -kLeaf) + i]).all & lanes<kBytes>(first(to % kLeaf) + i).all;
      sums -= lanes<kBytes>(&values_[(from & -kLeaf) + i]).all & lanes<kBytes>(first(from % kLeaf) + i).all;
    }
    std::int32_t in_leaves = 0;
    for (int i = 0; i < kLanes; ++i) in_leaves += sums[i];
    return in_leaves + before_leaf(to) - before_leaf(from);
  }

 private:
  static constexpr bool kTiny = kBlocks == Blocks::kTiny;
  static constexpr int kLeafBits = kTiny ? 1 : 4, kLeaf = 1 << kLeafBits;
  static constexpr int kGroupBits = kTiny ? 3 : 10, kGroup = 1 << kGroupBits;

  struct Mask {
    std::int32_t ones_then_zeros[2 * kLeaf] = {};
    constexpr Mask() {
      for (int i = 0; i < kLeaf; ++i) ones_then_zeros[i] = -1;
    }
  };
  static constexpr Mask kMask{};

  // The mask of a leaf's first `count` numbers.
  static const std::int32_t* first(std::uint32_t count) { return kMask.ones_then_zeros + kLeaf - count; }

  LOCKSTEP_INLINE std::int64_t before_leaf(std::uint32_t index) {
    return groups_.rows().sum_before(0, index / kGroup) +
           leaves_.rows().sum_before(index / kGroup, index % kGroup / kLeaf);
  }

  std::vector<std::int32_t> values_;
  PrefixSums<std::int32_t, kTiny ? 1 : 3, kGroupBits - kLeafBits> leaves_;
  PrefixSums<std::int64_t, kTiny ? 1 : 3, 18 - kGroupBits> groups_;
};

}  // namespace lockstep::engines::rotation
