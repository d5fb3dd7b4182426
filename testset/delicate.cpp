#include "testset/delicate.hpp"

#include <bit>
#include <cmath>
#include <map>

#include "generators/mutator.hpp"

namespace lockstep::testset {
namespace {

using generators::Size;
using generators::Spot;

constexpr size_t kLargest = 2000;
constexpr size_t kMostTried = 6000;
constexpr size_t kSpotsPerField = 3;

struct Tried {
  spec::Case input;
  std::string answer;
  /// Per field and direction: the part of its edits that changed the answer.
  std::vector<double> felt;
  size_t rank = 0;  ///< among those of its scale

  size_t scale() const { return std::bit_width(input.items() + input.characters.size()); }
};

double changes(const auto& values) {
  double count = 0;
  for (size_t i = 1; i < values.size(); ++i) count += values[i] != values[i - 1] ? 1 : 0;
  return count;
}

class DelicateSearch {
 public:
  DelicateSearch(Pool& pool, size_t group, uint64_t seed)
      : judge_(pool.judge()),
        spec_(*pool.groups()[group].spec),
        generator_(spec_),
        mutator_(spec_),
        builder_(spec_),
        random_(seed),
        usual_(2 * spec_.fields.size()) {
    mutator_.max_items() = kLargest;
  }

  void run(const Timer& timer) {
    constexpr Size kSizes[] = {Size::small, Size::medium, Size::values, Size::medium};
    const Timer drawing = timer.share(0.4);
    for (size_t number = 0; number < kMostTried / 2 && !drawing.expired(); ++number) {
      Tried fresh;
      generator_.generate(kSizes[number % std::size(kSizes)], random_.next(), number, fresh.input);
      if (!measure(fresh)) continue;
      for (size_t i = 0; i < usual_.size(); ++i) usual_[i] += fresh.felt[i];
      all_.push_back(std::move(fresh));
    }
    drawn_ = static_cast<double>(all_.size());
    rank();
    all_.resize(std::min<size_t>(all_.size(), 48));
    for (size_t number = 0; number < kMostTried / 2 && !all_.empty() && !timer.expired(); ++number) {
      Tried& parent = all_[number % all_.size()];
      Tried child{parent.input};
      if (!mutator_.mutate(child.input, random_.next(), random_.pick(kSizes)).empty() && measure(child) &&
          child.scale() == parent.scale() && worth(child) >= worth(parent))
        parent = std::move(child);
    }
    rank();
  }

  const std::vector<Tried>& best() const { return all_; }

  /// An edit that few cases feel counts for more. Of two cases that feel the same, the more varied
  /// holds more: one value, repeated, feels every edit and shows little.
  double worth(const Tried& tried) const {
    double sum = 0;
    for (size_t i = 0; i < usual_.size(); ++i)
      sum += std::sqrt(tried.felt[i] * drawn_ / (usual_[i] + 1 + drawn_ / 50));
    return sum * std::log2(2 + changes(tried.input.cells) + changes(tried.input.elements) +
                           changes(tried.input.characters));
  }

 private:
  /// The scales take turns, since a slip may show on short cases alone, or on long ones.
  void rank() {
    std::erase_if(all_, [&](const Tried& tried) { return worth(tried) == 0; });
    std::ranges::stable_sort(all_, std::greater(), [&](const Tried& tried) { return worth(tried); });
    std::map<size_t, size_t> counts;
    for (Tried& tried : all_) tried.rank = counts[tried.scale()]++;
    std::ranges::stable_sort(all_, {}, &Tried::rank);
  }

  /// One step in a number or in a letter.
  bool edit(spec::Case& draft, const Spot& spot, int direction) {
    const spec::Field& field = spec_.fields[spot.field];
    const spec::Span span = spec::Span::of(spot.in(draft));
    if (!field.is_string()) {
      spot.in(draft) += direction;
    } else if (!field.words.empty()) {
      spot.in(draft) = draft.add_text(random_.pick(field.words));
    } else if (span.length > 0) {
      char& letter = draft.characters[span.offset + random_.below(span.length)];
      letter = field.alphabet[(field.alphabet.find(letter) + field.alphabet.size() + direction) %
                              field.alphabet.size()];
    }
    return builder_.repair(draft, spec::Sizes::from_header);
  }

  bool measure(Tried& tried) {
    if (tried.input.items() + tried.input.characters.size() > kLargest) return false;
    std::vector<std::string> texts{spec::print(spec_, tried.input)};
    if (!judge_.admits(texts[0])) return false;
    std::vector<std::vector<Spot>> spots(spec_.fields.size());
    for (const auto& some :
         {generators::numbers_of(spec_, tried.input), generators::strings_of(spec_, tried.input)}) {
      for (const Spot& spot : some) spots[spot.field].push_back(spot);
    }
    std::vector<std::pair<size_t, double>> edits;
    for (const spec::Field& field : spec_.fields) {
      std::vector<Spot>& own = spots[field.id];
      if (!field.is_string() && generator_.roles()[field.id].kind == generators::Role::Kind::size) continue;
      const size_t count =
          field.is_string() && !own.empty() ? 2 * kSpotsPerField : std::min(own.size(), kSpotsPerField);
      for (size_t i = 0; i < 2 * count; ++i) {
        spec::Case draft = tried.input;
        if (!edit(draft, random_.pick(own), i % 2 == 0 ? 1 : -1)) continue;
        texts.push_back(spec::print(spec_, draft));
        edits.emplace_back(2 * field.id + i % 2, 1.0 / static_cast<double>(count));
      }
    }
    tried.felt.assign(usual_.size(), 0);
    constexpr double kPatience = 0.2;
    const runner::Limits limits = judge_.setup().lenient(kPatience);
    for (size_t i = 0; i < texts.size(); ++i) {
      const runner::Outcome& outcome = judge_.engine(0).run(texts[i], limits);
      if (!outcome.ok()) return false;
      if (i == 0) tried.answer = outcome.output;
      if (outcome.output != tried.answer) tried.felt[edits[i - 1].first] += edits[i - 1].second;
    }
    return true;
  }

  fuzz::Judge& judge_;
  const spec::Spec& spec_;
  generators::Generator generator_;
  generators::Mutator mutator_;
  spec::Builder builder_;
  spec::Random random_;
  std::vector<double> usual_;  ///< `felt`, summed over the cases that were drawn
  double drawn_ = 0;
  std::vector<Tried> all_;
};

}  // namespace

void add_delicate_cases(Pool& pool, size_t group, size_t count, uint64_t seed, const Timer& timer) {
  DelicateSearch search(pool, group, seed);
  search.run(timer);
  std::map<std::string_view, int> answers;
  size_t added = 0;
  for (const Tried& tried : search.best()) {
    if (added == count) return;
    // A few answers may be all that there are.
    const int repeats = answers[tried.answer]++;
    pool.add(
        {spec::print(*pool.groups()[group].spec, tried.input), "delicate: the least edit changes its answer",
         Family::small, merit_at(2 + added++ + 2 * repeats)},
        group);
  }
}

}  // namespace lockstep::testset
