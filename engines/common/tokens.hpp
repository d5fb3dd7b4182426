// Splits a chunk of text into tokens, and converts the plain numbers among them, all at once.
// The AVX2 twin does so with no branch per token. Tested against the portable twin on random bytes.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "engines/common/variants.hpp"

namespace lockstep::engines {

constexpr bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// Converts the 1 to 8 characters before `end`, and says whether all are digits. Reads 8 bytes.
inline bool read_digits(const char* end, int size, std::uint64_t& value) {
  __builtin_memcpy(&value, end - 8, 8);
  if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) value = __builtin_bswap64(value);
  value = (value ^ 0x3030303030303030) & ~std::uint64_t{0} << 8 * (8 - size);
  const bool all_digits = ((value | (value + 0x7676767676767676)) & 0x8080808080808080) == 0;
  value = (value * 10 + (value >> 8)) & 0x00FF00FF00FF00FF;
  value = (value * 100 + (value >> 16)) & 0x0000FFFF0000FFFF;
  value = (value * 10000 + (value >> 32)) & 0xFFFFFFFF;
  return all_digits;
}

// The arrays start uninitialised, so a short text touches only their first pages.
struct Tokens {
  static constexpr int kMaxText = 1 << 15;
  static constexpr int kMargin = 64;  // A scan may read this far before and after the text.
  static constexpr int kMaxDigits = 16;
  static constexpr std::uint64_t kUnconverted = ~std::uint64_t{0};

  int count = 0;
  int newlines = 0;
  // Token i and the blanks before it span ends[i] .. ends[i + 1]. Its value is kUnconverted if that
  // span is longer than kMaxDigits, or if the token holds anything but digits.
  std::uint16_t ends[kMaxText / 2 + kMargin];
  std::uint64_t values[kMaxText / 2 + kMargin];
};

inline void scan_portable(const char* text, int size, Tokens& tokens) {
  int count = 0, newlines = 0;
  tokens.ends[0] = 0;
  for (int at = 0; at < size; ++at) {
    if (!is_blank(text[at])) {
      std::uint64_t value = 0;
      for (; text[at] >= '0' && text[at] <= '9'; ++at) value = value * 10 + (text[at] - '0');
      for (; !is_blank(text[at]); ++at) value = Tokens::kUnconverted;
      tokens.values[count] = at - tokens.ends[count] > Tokens::kMaxDigits ? Tokens::kUnconverted : value;
      tokens.ends[++count] = at;
    }
    newlines += text[at] == '\n';
  }
  tokens.count = count;
  tokens.newlines = newlines;
}

#ifdef LOCKSTEP_AVX2
// Built-ins stand for the intrinsics here, because <immintrin.h> takes longer to compile than an engine.
namespace avx2 {

using Bytes = Vector<char, 32>;
using UnsignedBytes = Vector<unsigned char, 32>;
using Shorts = Vector<short, 32>;
using Ints = Vector<int, 32>;
using Longs = Vector<long long, 32>;

struct ScanTables {
  // The indices of a byte's first four set bits, 16 bits each. No more tokens can end in 8 characters.
  std::uint64_t set_bits[256] = {};
  // 16 bytes from keep[n] mask all but the digit values of the last n characters.
  char keep[32] = {};

  constexpr ScanTables() {
    for (int byte = 0; byte < 256; ++byte) {
      for (int bit = 7; bit >= 0; --bit) {
        if (byte >> bit & 1) set_bits[byte] = set_bits[byte] << 16 | bit;
      }
    }
    for (int i = 16; i < 32; ++i) keep[i] = 15;
  }
};
inline constexpr ScanTables kScanTables;

// One bit for each of 64 characters: is it in low..high?
LOCKSTEP_AVX2 inline std::uint64_t in_range(const char* text, unsigned char low, unsigned char high) {
  std::uint64_t bits = 0;
  for (const int half : {0, 32}) {
    const auto above_low = UnsignedBytes(lanes<32>(text + half).all) - low;
    const auto inside = above_low <= static_cast<unsigned char>(high - low);
    bits |= std::uint64_t{static_cast<std::uint32_t>(__builtin_ia32_pmovmskb256(Bytes(inside)))} << half;
  }
  return bits;
}

// Fills in `ends`, and lists the tokens that hold more than digits. Returns how many those are.
LOCKSTEP_AVX2 inline int find_ends(const char* text, int size, Tokens& tokens, std::uint16_t* odd_tokens) {
  int count = 0, newlines = 0, odd_count = 0;
  std::uint64_t carry = 0;
  tokens.ends[0] = 0;
  for (int at = 0; at < size; at += 64) {
    const std::uint64_t valid = size - at < 64 ? (std::uint64_t{1} << (size - at)) - 1 : ~std::uint64_t{0};
    const std::uint64_t solid = valid & ~(in_range(text + at, ' ', ' ') | in_range(text + at, '\t', '\r'));
    const std::uint64_t ends = ~solid & (solid << 1 | carry);
    carry = solid >> 63;
    newlines += __builtin_popcountll(valid & in_range(text + at, '\n', '\n'));
    for (std::uint64_t odd = solid & ~in_range(text + at, '0', '9'); odd != 0; odd &= odd - 1) {
      odd_tokens[odd_count++] = count + __builtin_popcountll(ends & (odd ^ (odd - 1)));
    }
#pragma GCC unroll 8
    for (int shift = 0; shift < 64; shift += 8) {
      const unsigned byte = ends >> shift & 255;
      const std::uint64_t four_ends = kScanTables.set_bits[byte] + (at + shift) * 0x0001000100010001ULL;
      __builtin_memcpy(tokens.ends + 1 + count, &four_ends, sizeof four_ends);
      count += __builtin_popcount(byte);
    }
  }
  tokens.count = count;
  tokens.newlines = newlines;
  return odd_count;
}

// The last 16 digits of tokens i and i + 2, as four-digit numbers. Blanks count as leading zeros.
LOCKSTEP_AVX2 inline Ints digit_groups(const char* text, const std::uint16_t* ends) {
  const auto digits = [&](int i) LOCKSTEP_INLINE {
    const unsigned span = ends[i + 1] - ends[i];
    const auto last = lanes<16>(text + ends[i + 1] - 16).all;
    return Vector<long long, 16>(last & (last >= '0') &
                                 lanes<16>(kScanTables.keep + (span < 16 ? span : 16)).all);
  };
  const auto low = digits(0), high = digits(2);
  const Longs both = {low[0], low[1], high[0], high[1]};
  const Shorts pairs = __builtin_ia32_pmaddubsw256(Bytes(both), Bytes(Shorts{} + (1 << 8 | 10)));
  return __builtin_ia32_pmaddwd256(pairs, Shorts(Ints{} + (1 << 16 | 100)));
}

LOCKSTEP_AVX2 inline void scan(const char* text, int size, Tokens& tokens) {
  std::uint16_t odd_tokens[Tokens::kMaxText];
  const int odd_count = find_ends(text, size, tokens, odd_tokens);
  const int count = tokens.count;
  for (int i = 1; i < 4; ++i) tokens.ends[count + i] = tokens.ends[count];
  for (int i = 0; i < count; i += 4) {
    const std::uint16_t* ends = tokens.ends + i;
    const Shorts fours = __builtin_ia32_packusdw256(digit_groups(text, ends), digit_groups(text, ends + 1));
    const Ints eights = __builtin_ia32_pmaddwd256(fours, Shorts(Ints{} + (1 << 16 | 10000)));
    const auto values = Vector<std::uint64_t, 32>(__builtin_ia32_pmuludq256(eights, Ints{} + 100000000)) +
                        (Vector<std::uint64_t, 32>(eights) >> 32);
    const auto spans = __builtin_convertvector(lanes<8>(ends + 1).all - lanes<8>(ends).all, Longs);
    lanes<32>(tokens.values + i).all = values | Vector<std::uint64_t, 32>(spans > Tokens::kMaxDigits);
  }
  for (int i = 0; i < odd_count; ++i) tokens.values[odd_tokens[i]] = Tokens::kUnconverted;
}

}  // namespace avx2
#endif

// The text is empty or ends with a blank, and has readable margins.
inline void scan([[maybe_unused]] Isa isa, const char* text, int size, Tokens& tokens) {
#ifdef LOCKSTEP_AVX2
  if (uses_avx2(isa)) return avx2::scan(text, size, tokens);
#endif
  scan_portable(text, size, tokens);
}

}  // namespace lockstep::engines
