// Block rotation, naively. The first block is written out as stretches of consecutive values, so an
// operation costs O(operations so far), whatever K is.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace lockstep::oracles {

class Rotation {
 public:
  explicit Rotation(std::int64_t k) : k_(k), block_{{0, k}} {}

  // Position j takes the value that was at (j + p) mod K.
  void rotate(std::int64_t p) {
    const auto new_front = cut_before(p);
    std::rotate(block_.begin(), block_.begin() + new_front, block_.end());
  }

  void swap(std::int64_t s, std::int64_t t) {
    for (const std::int64_t position : {s, s + 1, t, t + 1}) cut_before(position);
    std::swap(block_[cut_before(s)], block_[cut_before(t)]);
  }

  // A[l] + ... + A[r].
  std::int64_t sum(std::int64_t l, std::int64_t r) const { return sum_of_first(r + 1) - sum_of_first(l); }

 private:
  // The values first, first + 1, ..., first + length - 1.
  struct Stretch {
    std::int64_t first, length;
  };

  static std::int64_t total(Stretch s) { return s.first * s.length + s.length * (s.length - 1) / 2; }

  // Makes a stretch start at `position`, and returns its index.
  int cut_before(std::int64_t position) {
    int i = 0;
    for (; position > 0; position -= block_[i++].length) {
      const Stretch whole = block_[i];
      if (position < whole.length) {
        block_[i].length = position;
        block_.insert(block_.begin() + i + 1, {whole.first + position, whole.length - position});
      }
    }
    return i;
  }

  std::int64_t sum_of_first(std::int64_t count) const {
    // Whole blocks hold 0, 1, ..., base - 1 in some order. The next is the first block plus `base`.
    const std::int64_t base = count / k_ * k_;
    std::int64_t result = total({0, base});
    std::int64_t left = count - base;
    for (const Stretch& stretch : block_) {
      const std::int64_t taken = std::min(left, stretch.length);
      result += total({base + stretch.first, taken});
      left -= taken;
    }
    return result;
  }

  std::int64_t k_;
  std::vector<Stretch> block_;
};

}  // namespace lockstep::oracles
