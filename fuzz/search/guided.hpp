#pragma once

#include "fuzz/search/sources.hpp"

namespace lockstep::fuzz {

/// The source whose cases libFuzzer evolves. At most one per process, and that process must end with _exit.
std::unique_ptr<Source> make_guided(const SourceContext& context);

}  // namespace lockstep::fuzz
