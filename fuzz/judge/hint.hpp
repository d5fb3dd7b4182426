#pragma once

#include "fuzz/setup.hpp"

namespace lockstep::fuzz {

/// If two outputs differ only in a way that many judges allow: a sentence that says how, and names the
/// setting or the checker that would accept it. Otherwise empty.
std::string hint_for(const Setup& setup, std::string_view expected, std::string_view actual);

}  // namespace lockstep::fuzz
