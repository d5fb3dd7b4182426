// Rows of numbers with point updates and prefix sums, each row a tree of 2^kBits children to a node.
// A node stores, for each child, the sum of the children before it. So a prefix sum reads one number per
// level, an update adds one masked vector per level, and neither branches. Tested against plain arrays.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "engines/common/variants.hpp"

namespace lockstep::engines {

// Indices are below 2^kIndexBits.
template <class T, int kBits, int kIndexBits>
class PrefixSums {
  static constexpr std::size_t kFanOut = 1 << kBits;
  static constexpr int kNodeBytes = kFanOut * sizeof(T);
  static constexpr int kLevels = (kIndexBits + kBits - 1) / kBits;

 public:
  // An addition at one index, worked out once for any number of rows.
  template <int kBytes>
  struct Change {
    static constexpr int kLanes = kBytes / sizeof(T), kVectors = kFanOut / kLanes;

    LOCKSTEP_INLINE void apply_to(std::size_t row) const {
#pragma GCC unroll 16
      for (int i = 0; i < kLevels * kVectors; ++i) {
        lanes<kBytes>(nodes[i / kVectors] + row * row_size + i % kVectors * kLanes).all += addends[i].all;
      }
    }

    Lanes<T, kBytes> addends[kLevels * kVectors];
    T* nodes[kLevels];
    std::size_t row_size;
  };

  // A view, valid until the next reset. As a local variable it stays in registers, whereas members would
  // be loaded again after every vector store.
  class Rows {
   public:
    template <int kVectorBytes, int kBytes = std::min(kVectorBytes, kNodeBytes)>
    LOCKSTEP_INLINE Change<kBytes> change(std::size_t index, T delta) const {
      constexpr int kLanes = Change<kBytes>::kLanes, kVectors = Change<kBytes>::kVectors;
      Change<kBytes> result;
      result.row_size = row_size_;
#pragma GCC unroll 16
      for (int i = 0; i < kLevels * kVectors; ++i) {
        const std::size_t level = i / kVectors, child = index >> kBits * level;
        result.nodes[level] = levels_[level] + (child & -kFanOut);
        result.addends[i].all =
            lanes<kBytes>(kMasks.later[child % kFanOut] + i % kVectors * kLanes).all & delta;
      }
      return result;
    }

    // The sum of the row's numbers before `index`.
    LOCKSTEP_INLINE T sum_before(std::size_t row, std::size_t index) const {
      T sum = 0;
#pragma GCC unroll 8
      for (int level = 0; level < kLevels; ++level, index >>= kBits)
        sum += levels_[level][row * row_size_ + index];
      return sum;
    }

   private:
    friend PrefixSums;
    T* levels_[kLevels] = {};  // In row 0, aligned to a node.
    std::size_t row_size_ = 0;
  };

  PrefixSums() = default;
  PrefixSums(const PrefixSums&) = delete;
  PrefixSums& operator=(const PrefixSums&) = delete;

  // Makes `rows` rows of zeros, for indices up to `max_index`.
  void reset(std::uint32_t rows, std::uint32_t max_index) {
    std::size_t starts[kLevels + 1] = {};
    for (int level = 0; level < kLevels; ++level) {
      max_index >>= kBits;
      starts[level + 1] = starts[level] + (max_index + 1) * kFanOut;
    }
    rows_.row_size_ = starts[kLevels];
    // Allocating one node too many is much cheaper than an aligned allocation.
    storage_.clear();
    storage_.resize((rows > 0 ? rows : 1) * rows_.row_size_ + kFanOut);
    T* const cells =
        storage_.data() + -reinterpret_cast<std::uintptr_t>(storage_.data()) % kNodeBytes / sizeof(T);
    for (int level = 0; level < kLevels; ++level) rows_.levels_[level] = cells + starts[level];
  }

  const Rows& rows() { return rows_; }

 private:
  struct Masks {
    alignas(kNodeBytes) T later[kFanOut][kFanOut] = {};
    constexpr Masks() {
      for (std::size_t child = 0; child < kFanOut; ++child) {
        for (std::size_t i = child + 1; i < kFanOut; ++i) later[child][i] = static_cast<T>(-1);
      }
    }
  };
  static constexpr Masks kMasks{};

  std::vector<T> storage_;
  Rows rows_;
};

}  // namespace lockstep::engines
