#include "spec/real.hpp"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace lockstep::spec {
namespace {

template <class To, class From>
To same_bits(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

}  // namespace

Range RealFormat::all() const {
  const Int nan = (is_single ? Int{0x7f800000} : Int{0x7ff0000000000000}) + 1;
  return {-1 - nan, nan};
}

Int RealFormat::rank(double value) const {
  const double size = std::fabs(value);
  const Int steps = std::isnan(value) ? all().high
                    : is_single       ? Int{same_bits<uint32_t>(static_cast<float>(size))}
                                      : Int{same_bits<uint64_t>(size)};
  return std::signbit(value) ? -1 - steps : steps;
}

double RealFormat::value(Int rank) const {
  const Int steps = rank < 0 ? -1 - rank : rank;
  const double size = steps >= all().high ? std::nan("")
                      : is_single         ? same_bits<float>(static_cast<uint32_t>(steps))
                                          : same_bits<double>(static_cast<uint64_t>(steps));
  return std::copysign(size, rank < 0 ? -1.0 : 1.0);
}

std::string RealFormat::text(Int rank) const {
  const double number = value(rank);
  if (std::isnan(number)) return rank < 0 ? "-nan" : "nan";
  if (std::fabs(number) < 1e7 && number == std::trunc(number))
    return (rank < 0 ? "-" : "") + to_string(static_cast<Int>(std::fabs(number)));
  // Fewer digits than these read back wrongly only if more do too; a denormal has few to begin with.
  const bool is_denormal = std::fabs(number) < (is_single ? 1.2e-38 : 2.3e-308);
  char written[48];
  for (int digits = is_denormal ? 1 : is_single ? 6 : 15;; ++digits) {
    std::snprintf(written, sizeof written, "%.*g", digits, number);
    if (digits == 17 || scan(written) == rank) return written;
  }
}

std::optional<Int> RealFormat::scan(std::string_view token) const {
  const std::string text(token);
  char* end = nullptr;
  const double number = is_single ? std::strtof(text.c_str(), &end) : std::strtod(text.c_str(), &end);
  if (text.empty() || end != text.c_str() + text.size()) return {};
  return rank(number);
}

}  // namespace lockstep::spec
