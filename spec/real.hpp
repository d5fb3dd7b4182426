// A float or a double is held as its rank: +0 is 0, -0 is -1, and each further value is one step away. So
// ranks order as their values do, with a NaN beyond each infinity.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "spec/integer.hpp"

namespace lockstep::spec {

struct RealFormat {
  bool is_single = false;

  /// Of the nearest value.
  Int rank(double value) const;
  double value(Int rank) const;
  Range all() const;
  Range without_nan() const { return {all().low + 1, all().high - 1}; }
  Range finite() const { return {all().low + 2, all().high - 2}; }
  /// The shortest text that reads back as the same value.
  std::string text(Int rank) const;
  /// Takes what strtod does.
  std::optional<Int> scan(std::string_view token) const;
};

}  // namespace lockstep::spec
