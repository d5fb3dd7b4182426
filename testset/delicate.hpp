// Where the answer is one number, most cases give one that hardly depends on them: a bound, a zero, or one of
// their own fields. A wrong solution gets those right too.
#pragma once

#include "testset/stream.hpp"

namespace lockstep::testset {

/// Adds cases whose answer the least edit of many different fields would change. They are bred for that, from
/// small and middling ones.
void add_delicate_cases(Pool& pool, size_t group, size_t count, uint64_t seed, const Timer& timer);

}  // namespace lockstep::testset
