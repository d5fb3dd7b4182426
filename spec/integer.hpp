// The language's exact integers. spec/ keeps to C++17 and the standard library, because judge
// packages carry it as a stand-alone validator.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace lockstep::spec {

using Int = __int128;
using Unsigned = unsigned __int128;

constexpr Int kLeastValue = -(Int{1} << 63);
constexpr Int kGreatestValue = (Int{1} << 64) - 1;
/// Stands for "no bound". Interval arithmetic saturates here.
constexpr Int kInfinity = Int{1} << 120;

constexpr Int magnitude(Int value) { return value < 0 ? -value : value; }
constexpr Int saturate(Int value) { return std::clamp(value, -kInfinity, kInfinity); }
Int saturating_add(Int a, Int b);
Int saturating_multiply(Int a, Int b);
Int power_of_ten(int exponent);

inline Int floor_divide(Int a, Int b) {
  // 128-bit division is a library call, and the operands are nearly always small.
  if (a >= 0 && b > 0 && (a | b) <= kGreatestValue) {
    return static_cast<uint64_t>(a) / static_cast<uint64_t>(b);
  }
  const Int quotient = a / b;
  return quotient - (quotient * b != a && (a < 0) != (b < 0) ? 1 : 0);
}
inline Int ceil_divide(Int a, Int b) { return -floor_divide(-a, b); }
inline Int floor_modulo(Int a, Int b) { return a - floor_divide(a, b) * b; }

/// A closed interval.
struct Range {
  Int low = -kInfinity;
  Int high = kInfinity;

  bool empty() const { return low > high; }
  bool contains(Int value) const { return low <= value && value <= high; }
  Int clamp(Int value) const { return std::max(low, std::min(value, high)); }
  Int simplest() const { return clamp(0); }
  void at_least(Int value) { low = std::max(low, value); }
  void at_most(Int value) { high = std::min(high, value); }
  void intersect(const Range& other) { *this = {std::max(low, other.low), std::min(high, other.high)}; }
  void cover(const Range& other) { *this = {std::min(low, other.low), std::max(high, other.high)}; }
};
constexpr Range kNoValues{kInfinity, -kInfinity};

constexpr size_t kLongestNumber = 48;
/// Writes value / 10^decimals with exactly that many decimals, and returns the end.
char* write_number(char* out, Int value, int decimals);
std::string to_string(Int value, int decimals = 0);
/// With zeros in front, up to that many digits.
std::string padded(Int value, int digits);

int bit_length(Int value);
/// For values below 2^64.
bool is_prime(Int value);

/// SplitMix64. Unlike <random>'s distributions, it gives the same numbers with every library.
class Random {
 public:
  explicit Random(uint64_t seed = 0) : state_(seed) {}

  uint64_t next() {
    uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }
  uint64_t below(uint64_t limit) { return static_cast<uint64_t>((Unsigned{next()} * limit) >> 64); }
  bool one_in(uint64_t odds) { return below(odds) == 0; }
  Int within(const Range& range) {
    const Int span = range.high - range.low;
    if (span < kGreatestValue) return range.low + below(static_cast<uint64_t>(span) + 1);
    const Unsigned high = next();
    return range.low + static_cast<Int>(((high << 64) | next()) % static_cast<Unsigned>(span + 1));
  }
  template <class Items>
  auto& pick(Items& items) {
    return items[below(std::size(items))];
  }

 private:
  uint64_t state_;
};

}  // namespace lockstep::spec
