#pragma once

#include "fuzz/judge/judge.hpp"

namespace lockstep::fuzz {

struct WrongQuery {
  spec::Case prefix;  ///< the case, cut after the round whose answer first differs
  size_t line = 0;    ///< of that round, from 1; 0 unless it prints exactly one line
};

/// Finds the round by asking for the answers to prefixes of the case, so it needs to know nothing about
/// which operations print.
std::optional<WrongQuery> find_wrong_query(Judge& judge, const spec::Case& input, const Failure& failure);

}  // namespace lockstep::fuzz
