#pragma once

#include "testset/cover.hpp"
#include "testset/opponent.hpp"

namespace lockstep::testset {

/// Picks candidates other than samples (`item`), each for one group (`place`), the most valuable first.
std::vector<Cover::Choice> select_tests(const Pool& pool, const std::deque<Opponent>& opponents, size_t most,
                                        size_t most_bytes);

}  // namespace lockstep::testset
