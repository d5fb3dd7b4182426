#pragma once

#include <rapidcheck/Gen.h>

#include <memory>

#include "generators/generator.hpp"

namespace lockstep::generators {

/// Swarm-generated cases, shrunk by the minimiser's passes. RapidCheck's size picks the rung: up to
/// `largest` at its nominal size of 100.
rc::Gen<spec::Case> cases(std::shared_ptr<const spec::Spec> spec, Size largest = Size::medium);

/// The same for one size, from a caller's generator, which must outlive it. `number` is read at each
/// draw, and goes to Generator::generate with a seed from RapidCheck's random source.
rc::Gen<spec::Case> cases(Generator& generator, Size size, const uint64_t& number);

/// Draws the random search's cases from those generators. It keeps a reference to the spec.
class RandomCases {
 public:
  RandomCases(const spec::Spec& spec, uint64_t seed);

  /// It depends only on the spec, the seed and the arguments.
  spec::Case draw(Size size, uint64_t number);
  Generator& generator() { return generator_; }

 private:
  Generator generator_;
  uint64_t seed_;
  uint64_t number_ = 0;
  std::vector<rc::Gen<spec::Case>> sizes_;
};

}  // namespace lockstep::generators
