// Floats and doubles: how they are drawn, and which are simple.
#include <cfloat>
#include <cmath>

#include "generators/patterns.hpp"

namespace lockstep::generators {
namespace {

double special(const spec::RealFormat& format, Random& random) {
  const bool single = format.is_single;
  const double least = single ? FLT_TRUE_MIN : DBL_TRUE_MIN;
  const double normal = single ? FLT_MIN : DBL_MIN;
  const double most = single ? FLT_MAX : DBL_MAX;
  const double epsilon = single ? FLT_EPSILON : DBL_EPSILON;
  const double values[] = {0,           0,           HUGE_VAL, HUGE_VAL, std::nan(""), std::nan(""),
                           least,       normal / 2,  normal,   most,     most / 2,     epsilon,
                           1 + epsilon, 2 / epsilon, 0x1p31,   0x1p63,   0.1,          0.5};
  const double size = random.pick(values);
  return random.one_in(2) ? size : -size;
}

}  // namespace

Int draw_real(const Draw& d, const spec::RealFormat& format, Int whole) {
  constexpr uint64_t kOddsOfSpecial[] = {2, 6, 40, UINT64_MAX};
  constexpr double kUnits[] = {1, 1, 1, 0.25, 0.1, 1e-9, 1e12, 0};
  if (d.random.one_in(kOddsOfSpecial[d.seed % 4]))
    return d.range.clamp(format.rank(special(format, d.random)));
  const double unit = kUnits[d.seed / 4 % 8];
  if (unit == 0) return d.random.within(d.range);
  const Int rank = format.rank(static_cast<double>(whole) * unit);
  if (d.range.contains(rank))
    return d.seed / 32 % 8 == 0 ? d.range.clamp(rank + d.random.within({-1, 1})) : rank;
  // Evenly by value, where ranks would crowd round zero.
  const double part =
      static_cast<double>(d.random.below(d.seed % 8 < 4 ? 9 : 1 << 30)) / (d.seed % 8 < 4 ? 8 : 1 << 30);
  return d.range.clamp(format.rank(format.value(format.finite().clamp(d.range.low)) * (1 - part) +
                                   format.value(format.finite().clamp(d.range.high)) * part));
}

Int real_weight(const spec::RealFormat& format, Int rank) {
  constexpr int kPlainest = 1'000'000;
  const double size = std::fabs(format.value(rank));
  const Int sign = rank < 0 ? 1 : 0;
  if (size <= kPlainest && size == std::trunc(size)) return 2 * static_cast<Int>(size) + sign;
  const int exponent = std::isfinite(size) ? std::abs(std::ilogb(size)) : std::isnan(size) ? 1 : 0;
  return 2 * (kPlainest + Int{format.text(rank < 0 ? -1 - rank : rank).size()} * 2048 + exponent) + sign;
}

}  // namespace lockstep::generators
