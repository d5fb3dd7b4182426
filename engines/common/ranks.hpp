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
    if (max_key / 32 <= 32 * expected) {
      words_.resize(max_key / 32 + 1);
    } else {
      sorted_.reserve(expected);
    }
  }

  LOCKSTEP_INLINE void insert(std::uint32_t key) {
    if (words_.empty()) return sorted_.push_back(key);
    words_[key / 32].bits |= 1U << key % 32;
  }

  // Ends the insertions, and returns the number of distinct keys.
  LOCKSTEP_INLINE std::uint32_t seal() {
    if (words_.empty()) return sort_keys();
    std::uint32_t count = 0;
    for (Word& word : words_) {
      word.before = count;
      count += __builtin_popcount(word.bits);
    }
    return count;
  }

  // How many keys are less than `key`.
  LOCKSTEP_INLINE std::uint32_t rank(std::uint32_t key) const {
    if (words_.empty()) return std::lower_bound(sorted_.begin(), sorted_.end(), key) - sorted_.begin();
    const Word word = words_[key / 32];
    return word.before + __builtin_popcount(word.bits & ((1U << key % 32) - 1));
  }

  // Calls visit(key) in increasing order.
  template <class Visit>
  LOCKSTEP_INLINE void for_each(const Visit& visit) const {
    for (const std::uint32_t key : sorted_) visit(key);
    for (std::size_t i = 0; i < words_.size(); ++i) {
      for (std::uint32_t bits = words_[i].bits; bits != 0; bits &= bits - 1)
        visit(32 * i + __builtin_ctz(bits));
    }
  }

 private:
  std::uint32_t sort_keys() {
    std::sort(sorted_.begin(), sorted_.end());
    sorted_.erase(std::unique(sorted_.begin(), sorted_.end()), sorted_.end());
    return sorted_.size();
  }

  struct Word {
    std::uint32_t bits, before;
  };

  std::vector<Word> words_;
  std::vector<std::uint32_t> sorted_;
};

}  // namespace lockstep::engines
