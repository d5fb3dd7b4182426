// Prints answers, one to a line, eight digits at a time. Tested against std::to_string.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace lockstep::engines {

// One for each query, in order.
using Answers = std::vector<std::uint64_t>;

// Digits are kept one to a byte, with the first in the lowest.
struct DigitTable {
  std::uint32_t four_digits[10000] = {};
  constexpr DigitTable() {
    for (int i = 1; i < 10000; ++i) four_digits[i] = four_digits[i / 10] >> 8 | i % 10 << 24;
  }
};
inline constexpr DigitTable kDigitTable;

// `value` is below 10^8.
inline std::uint64_t spread_digits(std::uint32_t value) {
  return kDigitTable.four_digits[value / 10000] | std::uint64_t{kDigitTable.four_digits[value % 10000]} << 32;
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

// Hands the text to sink(std::string_view) in pieces. They are whole pages, which a file takes faster.
template <class Sink>
void write_answers(const Answers& answers, const Sink& sink) {
  constexpr int kPiece = 1 << 16;
  char buffer[kPiece + kNumberRoom];
  char* out = buffer;
  for (const std::uint64_t answer : answers) {
    out = write_number(out, answer);
    *out++ = '\n';
    if (out - buffer >= kPiece) {
      sink(std::string_view(buffer, kPiece));
      std::memcpy(buffer, buffer + kPiece, kNumberRoom);
      out -= kPiece;
    }
  }
  sink(std::string_view(buffer, out - buffer));
}

}  // namespace lockstep::engines
