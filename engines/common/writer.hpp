// Prints answers, one to a line, eight digits at a time. Tested against std::to_string.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace lockstep::engines {

// One for each query, in order.
using Answers = std::vector<std::uint64_t>;

// The eight digits of a value below 10^8, one to a byte, with the first in the lowest. Each step halves
// every field at once, dividing by a multiplication that is exact in that range.
inline std::uint64_t spread_digits(std::uint32_t value) {
  const std::uint64_t fours = value / 10000 | std::uint64_t{value % 10000} << 32;
  const std::uint64_t hundreds = fours * 10486 >> 20 & 0x0000007F0000007F;
  const std::uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  const std::uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000F;
  return tens | (twos - 10 * tens) << 8;
}

inline void store_digits(char* out, std::uint64_t digits) {
  digits |= 0x3030303030303030;
  if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) digits = __builtin_bswap64(digits);
  std::memcpy(out, &digits, sizeof digits);
}

// Returns the end of the number. May write to kNumberRoom bytes.
constexpr int kNumberRoom = 24;
inline char* write_number(char* out, std::uint64_t value) {
  constexpr std::uint64_t kGroup = 100000000;
  const auto first_group = [&](std::uint32_t group) {
    const std::uint64_t digits = spread_digits(group);
    const int zeros = __builtin_ctzll(digits | std::uint64_t{1} << 56) / 8;
    store_digits(out, digits >> 8 * zeros);
    out += 8 - zeros;
  };
  const auto next_group = [&](std::uint32_t group) {
    store_digits(out, spread_digits(group));
    out += 8;
  };
  if (value < kGroup) {
    first_group(value);
    return out;
  }
  const std::uint64_t upper = value / kGroup;
  if (upper < kGroup) {
    first_group(upper);
  } else {
    first_group(upper / kGroup);
    next_group(upper % kGroup);
  }
  next_group(value % kGroup);
  return out;
}

// Hands the text to sink(std::string_view) in pieces.
template <class Sink>
void write_answers(const Answers& answers, const Sink& sink) {
  constexpr int kPiece = 1 << 16;
  char buffer[kPiece + kNumberRoom];
  char* out = buffer;
  for (const std::uint64_t answer : answers) {
    out = write_number(out, answer);
    *out++ = '\n';
    if (out - buffer >= kPiece) {
      sink(std::string_view(buffer, out - buffer));
      out = buffer;
    }
  }
  sink(std::string_view(buffer, out - buffer));
}

}  // namespace lockstep::engines
