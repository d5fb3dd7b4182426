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

}  // namespace lockstep::spec
