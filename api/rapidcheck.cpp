#include "lockstep/rapidcheck.hpp"

#include <rapidcheck/Assertions.h>
#include <rapidcheck/Random.h>
#include <rapidcheck/gen/Transform.h>
#include <rapidcheck/seq/Create.h>
#include <rapidcheck/seq/Transform.h>
#include <rapidcheck/shrinkable/Create.h>

#include "api/driver.hpp"
#include "api/internals.hpp"
#include "generators/rapidcheck.hpp"
#include "generators/ration.hpp"
#include "generators/shrink/shrinker.hpp"

namespace lockstep {
namespace {

Case public_case(const std::shared_ptr<const spec::Spec>& spec, spec::Case input) {
  return {spec, std::make_shared<const spec::Case>(std::move(input))};
}

/// RapidCheck spends as long on starting a test as a pair does on a small case, and runs only 100 by
/// default. So one test sifts many cases, and RapidCheck sees just the first that fails, to shrink it.
class CaseFilter {
 public:
  CaseFilter(const AnyPair& pair, Size largest)
      : driver_(pair),
        generator_(*driver_.spec()),
        ration_(*driver_.spec()),
        rungs_(static_cast<int>(api::top_rung(largest)) + 1) {}

  rc::Shrinkable<Case> sift(uint64_t seed, int size) {
    const uint64_t budget = kItemsPerSize * (1 + std::clamp(size, 0, rc::kNominalSize));
    // RapidCheck runs a failed test again, and must get the same case even if the failure is flaky.
    suspect_ = suspect_ && seed == seed_;
    seed_ = seed;
    for (uint64_t number = 0, items = 0; !suspect_ && items < budget; ++number) {
      generator_.generate(static_cast<generators::Size>(number % rungs_), seed, number / rungs_ + 1, case_);
      items += 1 + case_.items() + case_.characters.size();
      suspect_ = ration_.admits(case_) && !driver_.passes(case_);
    }
    first_look_ = suspect_;
    const auto spec = driver_.spec();
    return rc::shrinkable::shrinkRecur(public_case(spec, case_), [spec](const Case& larger) {
      return rc::seq::map(rc::seq::fromContainer(generators::shrinks_of(*spec, Internals::of(larger))),
                          [spec](spec::Case&& smaller) { return public_case(spec, std::move(smaller)); });
    });
  }

  void test(const Case& input) {
    const bool known = std::exchange(first_look_, false);
    const bool cleared = !suspect_ && Internals::of(input) == case_;
    if (!known && (cleared || driver_.passes(Internals::of(input)))) return;
    RC_FAIL("\n" + driver_.explain(Internals::of(input)));
  }

 private:
  static constexpr uint64_t kItemsPerSize = 100;

  api::Driver driver_;
  generators::Generator generator_;
  generators::Ration ration_;
  const uint64_t rungs_;
  uint64_t seed_ = 0;
  spec::Case case_;          ///< the last one sifted
  bool suspect_ = false;     ///< it failed
  bool first_look_ = false;  ///< and test() must say so, even if it would pass a second time
};

}  // namespace

rc::Gen<Case> cases(const Spec& spec, Size largest) {
  return rc::gen::map(
      generators::cases(Internals::of(spec), api::top_rung(largest)),
      [spec = Internals::of(spec)](spec::Case&& input) { return public_case(spec, std::move(input)); });
}

std::function<void()> property(const AnyPair& pair, Size largest) {
  const auto filter = std::make_shared<CaseFilter>(pair, largest);
  const rc::Gen<Case> sifted = [filter](rc::Random random, int size) {
    return filter->sift(random.next(), size);
  };
  return [filter, sifted] { filter->test(*sifted); };
}

}  // namespace lockstep
