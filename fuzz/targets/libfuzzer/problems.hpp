// The built-in problems with every variant of their engines, compiled once for all targets.
#pragma once

#include "engines/common/variants.hpp"
#include "lockstep/pair.hpp"

namespace lockstep::fuzz {

struct Problem {
  std::string_view (*spec)();
  /// Compares the oracle with both instruction sets at both block sizes.
  AnyPair (*pair)(std::string_view spec);
  void (*solve_text)(std::string_view input, std::string& output, engines::Isa isa);
};

extern const Problem rotation, candy, beauty;

}  // namespace lockstep::fuzz
