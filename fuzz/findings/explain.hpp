#pragma once

#include "fuzz/findings/finding.hpp"
#include "fuzz/judge/judge.hpp"

namespace lockstep::fuzz {

/// A finding for a case as it is, with the query whose answer differs and any sign of undefined behaviour.
Finding make_finding(Judge& judge, std::string input, Failure failure);

}  // namespace lockstep::fuzz
