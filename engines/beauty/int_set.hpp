// A set of integers in 0 .. size - 1, as a tree of bitmaps: a bit says whether the word below it is not
// empty. Each operation takes O(log size / kBits). Tested against std::set.
#pragma once

#include <cstdint>
#include <vector>

namespace lockstep::engines::beauty {

// A word uses 2^kBits of its bits.
template <int kBits>
class IntSet {
 public:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  // Empties the set.
  void reset(std::uint32_t size) {
    std::uint32_t words = 0;
    levels_ = 0;
    do {
      size = (size + kLast) >> kBits;
      level_start_[levels_++] = words;
      words += size;
    } while (size > 1);
    words_.assign(words, 0);
  }

  void insert(std::uint32_t key) {
    for (int level = 0; level < levels_; ++level, key >>= kBits) word(level, key) |= bit(key);
  }

  void erase(std::uint32_t key) {
    std::uint64_t emptied = 1;
    for (int level = 0; level < levels_; ++level, key >>= kBits) {
      emptied = (word(level, key) &= ~(emptied << (key & kLast))) == 0;
    }
  }

  // The least member that is at least `key`, or kNone. `key` is less than the size.
  std::uint32_t next(std::uint32_t key) {
    int level = 0;
    std::uint64_t bits = word(0, key) & -bit(key);
    while (bits == 0) {
      if (++level == levels_) return kNone;
      key >>= kBits;
      bits = word(level, key) & -bit(key) << 1;
    }
    key = (key & ~kLast) + __builtin_ctzll(bits);
    while (level-- > 0) key = (key << kBits) + __builtin_ctzll(word(level, key << kBits));
    return key;
  }

 private:
  static constexpr std::uint32_t kLast = (1 << kBits) - 1;

  static std::uint64_t bit(std::uint32_t key) { return std::uint64_t{1} << (key & kLast); }
  std::uint64_t& word(int level, std::uint32_t key) { return words_[level_start_[level] + (key >> kBits)]; }

  std::vector<std::uint64_t> words_;
  std::size_t level_start_[32 / kBits + 1] = {};
  int levels_ = 0;
};

}  // namespace lockstep::engines::beauty
