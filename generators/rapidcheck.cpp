#include "generators/rapidcheck.hpp"

#include <rapidcheck/Random.h>
#include <rapidcheck/seq/Create.h>
#include <rapidcheck/seq/SeqIterator.h>
#include <rapidcheck/shrinkable/Create.h>

#include "generators/shrink/shrinker.hpp"

namespace lockstep::generators {
namespace {

rc::Shrinkable<Case> shrinkable(Case input, std::shared_ptr<const spec::Spec> spec) {
  return rc::shrinkable::shrinkRecur(std::move(input), [spec = std::move(spec)](const Case& larger) {
    return rc::seq::fromContainer(shrinks_of(*spec, larger));
  });
}

}  // namespace

rc::Gen<Case> cases(std::shared_ptr<const spec::Spec> spec, Size largest) {
  const auto generator = std::make_shared<Generator>(*spec);
  return [spec = std::move(spec), generator, largest](rc::Random random, int size) {
    const auto rungs =
        static_cast<uint64_t>(largest) * std::clamp(size, 0, rc::kNominalSize - 1) / (rc::kNominalSize - 1) +
        1;
    const auto rung = static_cast<Size>(random.next() % rungs);
    const uint64_t seed = random.next();
    Case input;
    generator->generate(rung, seed, random.next(), input);
    return shrinkable(std::move(input), spec);
  };
}

}  // namespace lockstep::generators
