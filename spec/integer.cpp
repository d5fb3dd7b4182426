#include "spec/integer.hpp"

#include <charconv>

namespace lockstep::spec {

Int saturating_add(Int a, Int b) {
  if (magnitude(a) >= kInfinity) return saturate(a);
  return magnitude(b) >= kInfinity ? saturate(b) : saturate(a + b);
}

Int saturating_multiply(Int a, Int b) {
  Int product = 0;
  if (__builtin_mul_overflow(a, b, &product)) return (a < 0) != (b < 0) ? -kInfinity : kInfinity;
  return saturate(product);
}

Int power_of_ten(int exponent) {
  Int power = 1;
  while (exponent-- > 0) power *= 10;
  return power;
}

char* write_number(char* out, Int value, int decimals) {
  if (value < 0) *out++ = '-';
  Unsigned rest = value < 0 ? -static_cast<Unsigned>(value) : static_cast<Unsigned>(value);
  if (decimals == 0 && rest <= UINT64_MAX)
    return std::to_chars(out, out + 20, static_cast<uint64_t>(rest)).ptr;
  char* end = out;
  for (int digits = 0; rest > 0 || digits <= decimals; ++digits, rest /= 10) {
    if (digits == decimals && digits > 0) *end++ = '.';
    *end++ = static_cast<char>('0' + static_cast<int>(rest % 10));
  }
  std::reverse(out, end);
  return end;
}

std::string to_string(Int value, int decimals) {
  char buffer[kLongestNumber];
  return {buffer, write_number(buffer, value, decimals)};
}

std::string padded(Int value, int digits) {
  const std::string text = to_string(magnitude(value));
  return (value < 0 ? "-" : "") + std::string(std::max<size_t>(digits, text.size()) - text.size(), '0') +
         text;
}

int bit_length(Int value) {
  const auto high = static_cast<uint64_t>(value >> 64);
  const auto low = static_cast<uint64_t>(value);
  return high != 0 ? 128 - __builtin_clzll(high) : low != 0 ? 64 - __builtin_clzll(low) : 0;
}

/// Miller and Rabin's test in Montgomery's form, with the bases of Jaeschke and of Sinclair that make it
/// exact.
bool is_prime(Int value) {
  if (value < 2 || value > kGreatestValue) return false;
  const auto n = static_cast<uint64_t>(value);
  if (n % 2 == 0 || n % 3 == 0 || n % 5 == 0 || n % 7 == 0) return n == 2 || n == 3 || n == 5 || n == 7;
  if (n % 11 == 0 || n % 13 == 0 || n % 17 == 0 || n % 19 == 0) return n <= 19;
  uint64_t inverse = n;
  for (int step = 0; step < 5; ++step) inverse *= 2 - n * inverse;
  const auto times = [&](uint64_t a, uint64_t b) {
    const Unsigned product = Unsigned{a} * b;
    const auto high = static_cast<uint64_t>(product >> 64);
    const auto taken = static_cast<uint64_t>(Unsigned{static_cast<uint64_t>(product) * inverse} * n >> 64);
    return high - taken + (high < taken ? n : 0);
  };
  const uint64_t one = -n % n;
  const int twos = __builtin_ctzll(n - 1);
  const auto passes = [&](uint64_t plain) {
    auto base = static_cast<uint64_t>((Unsigned{plain} << 64) % n);
    if (base == 0) return true;
    uint64_t power = one;
    for (uint64_t odd = (n - 1) >> twos; odd > 0; odd /= 2, base = times(base, base))
      power = odd % 2 == 1 ? times(power, base) : power;
    if (power == one) return true;
    for (int i = 1; i < twos && power != n - one; ++i) power = times(power, power);
    return power == n - one;
  };
  if (n <= UINT32_MAX) return passes(2) && passes(7) && passes(61);
  return passes(2) && passes(325) && passes(9375) && passes(28178) && passes(450775) && passes(9780504) &&
         passes(1795265022);
}

}  // namespace lockstep::spec
