#include <bit>

#include "fuzz/search/bred.hpp"

namespace lockstep::fuzz {
namespace {

constexpr size_t kAnswerKinds = 16;

/// The kinds of the first tokens. A short word is a kind of its own, as long as there is room, and a number
/// is told by its sign and whether it is 0, 1 or more.
class AnswerKinds {
 public:
  template <class Visit>
  void each(std::string_view output, const Visit& visit) {
    constexpr std::string_view kBlanks = " \t\r\n";
    uint32_t seen = 0;
    output = output.substr(0, 64);
    for (size_t at = 0; (at = output.find_first_not_of(kBlanks, at)) != std::string_view::npos;) {
      const std::string_view token = output.substr(at, output.find_first_of(kBlanks, at) - at);
      at += token.size();
      if (at < output.size() || seen == 0) seen |= 1U << kind_of(token);
    }
    for (; seen != 0; seen &= seen - 1) visit(std::countr_zero(seen));
  }

 private:
  size_t kind_of(std::string_view token) {
    if (token.find_first_not_of("-0123456789.") == std::string_view::npos && token != "0" && token != "1" &&
        token != "-1")
      return token[0] == '-' ? 1 : 0;
    const auto known = std::ranges::find(words_, token);
    if (known != words_.end()) return 2 + (known - words_.begin());
    if (2 + words_.size() == kAnswerKinds || token.size() > 12) return 0;
    words_.emplace_back(token);
    return 1 + words_.size();
  }

  std::vector<std::string> words_;
};

class RareAnswers : public BredSource {
 public:
  explicit RareAnswers(const SourceContext& context) : BredSource(context) {}

  bool has_cases() override {
    rare_.clear();
    for (const Band& band : bands_) {
      for (const Kind& kind : band.kinds) {
        if (band.is_rare(kind) && !kind.parents.empty()) rare_.push_back(&kind);
      }
    }
    return !rare_.empty();
  }

  /// An answer may be common in the smallest cases and rare in all others, so each band of sizes counts for
  /// itself.
  void passed(const TestCase& test, std::string_view output) override {
    constexpr size_t kMostParents = 32;
    const size_t size = test.input.items() + test.input.characters.size();
    if (size > kLargestParent) return;
    Band& band = bands_[std::min<size_t>(std::bit_width(size / 8), bands_.size() - 1)];
    const bool counts = test.mutations.empty();
    band.cases += counts ? 1 : 0;
    kinds_.each(output, [&](size_t index) {
      Kind& kind = band.kinds[index];
      kind.cases += counts ? 1 : 0;
      if (kRarity * kind.cases > band.cases + kRarity) return;
      if (kind.parents.size() < kMostParents) return kind.parents.push_back(test.input);
      random.pick(kind.parents) = test.input;
    });
  }

 private:
  static constexpr uint64_t kRarity = 10;

  struct Kind {
    uint64_t cases = 0;  ///< random ones
    std::vector<spec::Case> parents;
  };
  struct Band {
    uint64_t cases = 0;
    std::array<Kind, kAnswerKinds> kinds;

    bool is_rare(const Kind& kind) const { return kRarity * kind.cases < cases; }
  };

  bool breed(TestCase& test) override {
    const Kind* kind = random.pick(rare_);
    if (const Kind* other = random.pick(rare_); other->cases < kind->cases) kind = other;
    return descend(kind->parents, test) && (!random.one_in(3) || mutate(test));
  }

  AnswerKinds kinds_;
  std::array<Band, 5> bands_;
  std::vector<const Kind*> rare_;
};

}  // namespace

std::unique_ptr<Source> make_rare_answers(const SourceContext& context) {
  const WorkerContext& worker = context.worker;
  if (!worker.setup.spec || worker.setup.pair_calls || worker.options.strategy != Strategy::both)
    return nullptr;
  return std::make_unique<RareAnswers>(context);
}

}  // namespace lockstep::fuzz
