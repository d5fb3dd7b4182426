#pragma once

#include <rapidcheck/Gen.h>

#include <memory>

#include "generators/generator.hpp"

namespace lockstep::generators {

/// Swarm-generated cases, shrunk by the minimiser's passes. RapidCheck's size picks the rung: up to
/// `largest` at its nominal size of 100.
rc::Gen<spec::Case> cases(std::shared_ptr<const spec::Spec> spec, Size largest = Size::medium);

}  // namespace lockstep::generators
