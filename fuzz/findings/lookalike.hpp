#pragma once

#include "fuzz/judge/judge.hpp"

namespace lockstep::fuzz {

struct Lookalike {
  std::string input;
  Failure failure;  ///< confirmed
};

/// Looks among new random cases, of fewer bytes than given, for one that fails in the same way.
std::optional<Lookalike> find_lookalike(Judge& judge, const Failure& model, size_t bytes, uint64_t seed,
                                        double seconds);

}  // namespace lockstep::fuzz
