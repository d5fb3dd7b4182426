#include "fuzz/search/bred.hpp"

namespace lockstep::fuzz {
namespace {

constexpr generators::Size kBredSizes[] = {generators::Size::tiny, generators::Size::small,
                                           generators::Size::values};

class AcceptedSource : public BredSource {
 public:
  explicit AcceptedSource(const SourceContext& context) : BredSource(context) {}

  bool has_cases() override {
    const Tally& tally = *context.worker.setup.tally;
    return !parents_.empty() && 8 * tally.rejected > tally.cases;
  }

  void accepted(const TestCase& test) override {
    constexpr size_t kMostParents = 256;
    if (test.input.items() > kLargestParent) return;
    if (parents_.size() < kMostParents) return parents_.push_back(test.input);
    // The smaller of two makes room, so that the cases grow.
    spec::Case* old = &random.pick(parents_);
    if (spec::Case& other = random.pick(parents_); other.items() < old->items()) old = &other;
    *old = test.input;
  }

 private:
  bool breed(TestCase& test) override { return descend(parents_, test); }

  std::vector<spec::Case> parents_;
};

}  // namespace

BredSource::BredSource(const SourceContext& context)
    : context(context),
      mutator(*context.worker.setup.spec),
      random(context.worker.options.seed + context.worker.index) {
  mutator.max_items() = kLargestParent;
}

void BredSource::draw(size_t count, CaseList& out) {
  for (size_t made = 0; made < count; ++made) {
    TestCase& test = out.add();
    const bool bred = breed(test);
    if (bred) spec::print(*context.worker.setup.spec, test.input, test.text);
    if (!bred || !admit(test)) out.remove(out.size() - 1);
  }
}

bool BredSource::mutate(TestCase& test) {
  return !test.mutations.emplace_back(mutator.mutate(test.input, random.next(), random.pick(kBredSizes)))
              .empty();
}

bool BredSource::descend(const std::vector<spec::Case>& parents, TestCase& test) {
  test.input = random.pick(parents);
  if (!random.one_in(3) || !mutator.cross(test.input, random.pick(parents), random.next()))
    return mutate(test);
  test.mutations.emplace_back("crossover");
  return true;
}

void BredSource::generate(TestCase& test) {
  context.generator->generate(random.pick(kBredSizes), random.next(), 0, test.input);
}

std::unique_ptr<Source> make_accepted(const SourceContext& context) {
  const Setup& setup = context.worker.setup;
  return setup.validator && setup.spec ? std::make_unique<AcceptedSource>(context) : nullptr;
}

}  // namespace lockstep::fuzz
