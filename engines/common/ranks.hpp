// Coordinate compression: numbers a set of keys 0, 1, 2, ... in order.
// Many keys go in a bitmap with running counts, where rank() is O(1). Few keys go in a sorted list, so
// that a small case does not pay for a large universe. Tested against std::set.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "engines/common/variants.hpp"

namespace lockstep::engines {

class Ranks {
 public:
  // Keys and arguments of rank() are at most `max_key`. `expected` estimates the calls to come.
  Ranks(std::uint32_t max_key, std::size_t expected) {
    if (max_key / 64 <= 16 * expected) {
      words_.resize(max_key / 64 + 1);
    } else {
      sorted_.reserve(expected);
    }
  }

  LOCKSTEP_INLINE void insert(std::uint32_t key) {
    if (words_.empty()) return sorted_.push_back(key);
    words_[key / 64] |= std::uint64_t{1} << key % 64;
  }

  // Ends the insertions, and returns the number of distinct keys.
  LOCKSTEP_INLINE std::uint32_t seal() {
    if (words_.empty()) return sort_keys();
    before_.resize(words_.size());
    std::uint32_t count = 0;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      before_[i] = count;
      count += __builtin_popcountll(words_[i]);
    }
    return count;
  }

  // How many keys are less than `key`.
  LOCKSTEP_INLINE std::uint32_t rank(std::uint32_t key) const {
    if (words_.empty()) return std::lower_bound(sorted_.begin(), sorted_.end(), key) - sorted_.begin();
    return before_[key / 64] + __builtin_popcountll(words_[key / 64] & ((std::uint64_t{1} << key % 64) - 1));
  }

  // Calls visit(key) in increasing order.
  template <class Visit>
  LOCKSTEP_INLINE void for_each(const Visit& visit) const {
    for (const std::uint32_t key : sorted_) visit(key);
    for (std::size_t i = 0; i < words_.size(); ++i) {
      for (std::uint64_t bits = words_[i]; bits != 0; bits &= bits - 1) visit(64 * i + __builtin_ctzll(bits));
    }
  }

 private:
  std::uint32_t sort_keys() {
    std::sort(sorted_.begin(), sorted_.end());
    sorted_.erase(std::unique(sorted_.begin(), sorted_.end()), sorted_.end());
    return sorted_.size();
  }

  std::vector<std::uint64_t> words_;
  std::vector<std::uint32_t> before_;
  std::vector<std::uint32_t> sorted_;
};

}  // namespace lockstep::engines
