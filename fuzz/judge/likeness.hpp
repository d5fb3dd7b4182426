#pragma once

#include "runner/tokens.hpp"

namespace lockstep::fuzz {

/// Takes as many tokens off `whole` as `part` has, and returns whether they say the same. Either may be
/// wrong, so twice the tolerance is allowed; or, with none, the rounding that another order of operations can
/// bring. A token that numbers the tests may be higher in `whole` by `rounds_before`.
bool take_like(std::string_view& whole, std::string_view part, const runner::Matching& matching,
               size_t rounds_before = 0);

/// The same for two whole outputs.
bool are_alike(std::string_view left, std::string_view right, const runner::Matching& matching);

}  // namespace lockstep::fuzz
