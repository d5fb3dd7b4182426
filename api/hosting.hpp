// A pair as a program that the search can run, watch and lose.
#pragma once

#include "api/driver.hpp"
#include "fuzz/setup.hpp"

namespace lockstep::api {

/// The setup's one engine reads a case and drives the pair, in a forked process. Throws Error if tiny
/// cases show a mistake in the pair's definition.
fuzz::Setup host(const std::shared_ptr<Driver>& driver, bool instrumented);

/// For a forked process, which a leak or a failed EXPECT ends.
bool passes_watched(Driver& driver, const spec::Case& input);

}  // namespace lockstep::api
