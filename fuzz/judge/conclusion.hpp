// What a command that found no failure is worth.
#pragma once

#include "fuzz/setup.hpp"

namespace lockstep::fuzz {

/// Why the answers in the setup's tally cannot be relied on; empty if they can.
std::string why_unsound(const Setup& setup);
/// That, or why the tally does not show what was asked; empty if it does.
std::string why_unchecked(const Setup& setup);

/// What weakens any pass.
std::vector<std::string> weaknesses(const Setup& setup);

/// What else weakens a search's pass. `runs` is how many cases were asked for.
std::vector<std::string> weaknesses_of_search(const Setup& setup, uint64_t runs);

}  // namespace lockstep::fuzz
