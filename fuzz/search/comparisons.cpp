#include <unordered_map>

#include "fuzz/search/bred.hpp"

namespace lockstep::fuzz {
namespace {

class ComparisonSource : public BredSource {
 public:
  explicit ComparisonSource(const SourceContext& context) : BredSource(context) {
    mutator.max_items() = kLargestParent / 8;
  }

  bool has_cases() override { return context.coverage.ready(); }

 private:
  /// A place in the code, and the case that has come closest to equality there.
  struct Site {
    spec::Case parent;
    spec::Int left = 0;
    spec::Int right = 0;
    spec::Int gap = spec::kInfinity;
    uint64_t tries = 0;
  };

  bool breed(TestCase& test) override {
    if (sites_.empty() || random.one_in(6)) {
      generate(test);
      return true;
    }
    Site* site = &random.pick(sites_);
    for (int rivals = 0; rivals < 3; ++rivals) {
      if (Site& other = random.pick(sites_); other.tries < site->tries) site = &other;
    }
    ++site->tries;
    test.input = site->parent;
    if (random.one_in(4)) return mutate(test);
    const auto [from, to] =
        random.one_in(2) ? std::pair(site->left, site->right) : std::pair(site->right, site->left);
    test.mutations.emplace_back("steer a comparison");
    return mutator.steer(test.input, from, to, random.next());
  }

  bool admit(TestCase& test) override {
    constexpr double kTraceSeconds = 0.05;
    if (!context.worker.judge.admits(test.text)) return false;
    test.probed = true;
    for (const auto& [id, left, right] : context.coverage.trace(test.text, kTraceSeconds)) {
      const size_t index = indices_.try_emplace(id, sites_.size()).first->second;
      Site& site = index < sites_.size() ? sites_[index] : sites_.emplace_back();
      const spec::Int gap = spec::magnitude(spec::Int{left} - right);
      // A parent that is as close gives way now and then, so that the search does not stand still.
      if (gap < site.gap || (gap == site.gap && random.one_in(8)))
        site = {test.input, left, right, gap, site.tries};
    }
    return true;
  }

  std::vector<Site> sites_;
  std::unordered_map<uint32_t, size_t> indices_;
};

}  // namespace

std::unique_ptr<Source> make_comparisons(const SourceContext& context) {
  if (context.generator == nullptr || context.worker.options.strategy == Strategy::random) return nullptr;
  return std::make_unique<ComparisonSource>(context);
}

}  // namespace lockstep::fuzz
