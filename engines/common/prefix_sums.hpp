// Rows of numbers with point updates and prefix sums, each row a tree of 2^kBits children to a node.
// A node stores, for each child, the sum of the children before it. So a prefix sum reads one number per
// level, an update adds one masked vector per level, and neither branches. Tested against plain arrays.
#pragma once

#include <cstdint>
#include <vector>

#include "engines/common/variants.hpp"

namespace lockstep::engines {

// Indices are below 2^kIndexBits.
template <class T, int kBits, int kIndexBits>
class PrefixSums {
 public:
  // Makes `rows` rows of zeros, for indices up to `max_index`.
  void reset(std::uint32_t rows, std::uint32_t max_index) {
    row_size_ = 0;
    for (int level = 0; level < kLevels; ++level) {
      level_start_[level] = row_size_;
      row_size_ += ((max_index >> kBits * level >> kBits) + 1) * kFanOut;
    }
    // Over-allocating by a node is much cheaper than an aligned allocation.
    storage_.assign(rows * row_size_ + kFanOut, 0);
    cells_ = storage_.data() + -reinterpret_cast<std::uintptr_t>(storage_.data()) % kNodeBytes / sizeof(T);
  }

  PrefixSums() = default;
  PrefixSums(const PrefixSums&) = delete;
  PrefixSums& operator=(const PrefixSums&) = delete;

  template <int kVectorBytes>
  LOCKSTEP_INLINE void add(std::size_t row, std::size_t index, T delta) {
    constexpr int kBytes = kVectorBytes < kNodeBytes ? kVectorBytes : kNodeBytes;
    T* const cells = cells_ + row * row_size_;
#pragma GCC unroll 8
    for (int level = 0; level < kLevels; ++level, index >>= kBits) {
      T* const node = cells + level_start_[level] + (index & -kFanOut);
      const T* const later = kMasks.later[index % kFanOut];
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kFanOut; i += kBytes / sizeof(T)) {
        lanes<kBytes>(node + i).all += lanes<kBytes>(later + i).all & delta;
      }
    }
  }

  // The sum of the row's numbers before `index`.
  LOCKSTEP_INLINE T sum_before(std::size_t row, std::size_t index) const {
    const T* const cells = cells_ + row * row_size_;
    T sum = 0;
#pragma GCC unroll 8
    for (int level = 0; level < kLevels; ++level, index >>= kBits) sum += cells[level_start_[level] + index];
    return sum;
  }

 private:
  static constexpr std::size_t kFanOut = 1 << kBits;
  static constexpr int kNodeBytes = kFanOut * sizeof(T);
  static constexpr int kLevels = (kIndexBits + kBits - 1) / kBits;

  struct Masks {
    alignas(kNodeBytes) T later[kFanOut][kFanOut] = {};
    constexpr Masks() {
      for (std::size_t child = 0; child < kFanOut; ++child) {
        for (std::size_t i = child + 1; i < kFanOut; ++i) later[child][i] = -1;
      }
    }
  };
  static constexpr Masks kMasks{};

  std::vector<T> storage_;
  T* cells_ = nullptr;  // Aligned to a node.
  std::size_t row_size_ = 0;
  std::size_t level_start_[kLevels] = {};
};

}  // namespace lockstep::engines
