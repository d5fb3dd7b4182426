// The arithmetic of a ring of K slots that no swap has touched. An offset is the slot of position 0.
#pragma once

#include <algorithm>
#include <cstdint>

namespace lockstep::engines::rotation {

class Ring {
 public:
  explicit Ring(std::uint32_t k)
      : k_(k), shift_(62 - __builtin_clz(k)), reciprocal_((std::uint64_t{1} << shift_) / k + 1) {}

  // Means something only if `position` is at most K.
  std::uint32_t slot(std::uint32_t offset, std::uint32_t position) const {
    return std::min(offset + position, offset + position - k_);
  }

  struct Prefix {
    std::uint64_t twice_sum;  // Of A[0 .. count), without the excess, and plus a term that all counts share.
    std::uint32_t end;        // The slot of A[count].
  };

  // `count` is below 2^30.
  Prefix prefix(std::uint32_t offset, std::uint32_t count) const {
    const std::uint64_t base = (count * reciprocal_ >> shift_) * k_, rest = count - base;
    const std::uint64_t end = slot(offset, rest);
    const std::uint64_t lap = std::uint64_t{k_} * (k_ - 1) & -std::uint64_t{end < offset};
    return {base * (base - 1 + 2 * rest) + lap + end * (end - 1), static_cast<std::uint32_t>(end)};
  }

 private:
  std::uint32_t k_;
  int shift_;                 // 2^shift > 2^30 K, so that the reciprocal's error never reaches a quotient.
  std::uint64_t reciprocal_;  // 2^shift / K, rounded up.
};

}  // namespace lockstep::engines::rotation
