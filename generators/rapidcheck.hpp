#pragma once

#include <rapidcheck/Gen.h>

#include <memory>

#include "generators/generator.hpp"

namespace lockstep::generators {

/// Swarm-generated cases, shrunk by the minimiser's passes. RapidCheck's size picks the rung: up to
/// `largest` at its nominal size of 100.
rc::Gen<spec::Case> cases(std::shared_ptr<const spec::Spec> spec, Size largest = Size::medium);

/// The same for one rung, from a caller's generator, which must outlive it. `number` is read at each
/// draw, and goes to Generator::generate with a seed that comes from RapidCheck's random source.
rc::Gen<spec::Case> cases(Generator& generator, Size size, const uint64_t& number);

}  // namespace lockstep::generators
