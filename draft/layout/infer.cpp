// A layout from the samples alone: a search over short sequences of lines, arrays and repeats, for the one
// that leaves least to chance.
#include <algorithm>
#include <map>
#include <span>

#include "draft/layout/fit.hpp"

namespace lockstep::draft {
namespace {

constexpr int kMostPieces = 8;
constexpr int kMostRivals = 8;
constexpr int kMostRivalsAmongTests = 60;
constexpr size_t kWidestLine = 8;
constexpr size_t kMostOperations = 6;
constexpr size_t kSearchSteps = 1'000'000;
constexpr size_t kStepsPerTry = 250;

// What each part of a layout costs. A count that a field gives is cheap, and one that nothing explains is
// dear.
constexpr int kFieldCost = 3;
constexpr int kArrayCost = 2;
constexpr int kRepeatCost = 2;
constexpr int kTestsCost = 3;
constexpr int kOperationCost = 2;
constexpr int kOffsetCost = 2;
constexpr int kConstantCost = 14;
constexpr int kMixedCost = 12;
/// A dearer layout only spells the samples out.
constexpr int kMostCost = 44;

struct Count {
  std::string expression;
  int cost = 0;
  size_t value = 0;  ///< in the sample that leads the search
};

struct Attempt {
  Layout layout;
  int block = kNone;  ///< the repeat of the tests, once there is one
  int cost = 0;
  int pieces = 0;
};

/// The lines of one sample that an attempt has not read.
using Rest = std::span<const Strings>;

class LayoutSearch {
 public:
  explicit LayoutSearch(const std::vector<Lines>& samples) : samples_(samples) {}

  std::optional<Layout> run() {
    open_.emplace(0, Attempt{});
    while (!open_.empty() && steps_ < 2 * kSearchSteps) {
      const Attempt attempt = std::move(open_.extract(open_.begin()).mapped());
      const Fit whole = fit(attempt.layout, samples_);
      steps_ += whole.steps + kStepsPerTry;
      if (whole.fits && attempt.pieces > 0 && !attempt.layout.nodes.back().is_repeat()) return attempt.layout;
      if (attempt.pieces < kMostPieces && steps_ < kSearchSteps) extend(attempt);
    }
    return std::nullopt;
  }

 private:
  void extend(const Attempt& from) {
    const Fit start = fit(from.layout, samples_, Reach::start);
    steps_ += start.steps + kStepsPerTry;
    size_t sample = 0;
    while (sample < samples_.size() && start.ends[sample] == samples_[sample].size()) ++sample;
    if (sample == samples_.size()) return;
    const Rest rest = Rest(samples_[sample]).subspan(start.ends[sample]);
    const std::vector<Count> counts = counts_in(from, start.values[sample], rest);

    offer_lines(from, from.block, rest.first(1), counts);
    for (const Count& count : counts) {
      if (count.value > rest.size()) continue;
      Attempt next = from;
      const int repeat = next.layout.add_repeat(from.block, {count.expression});
      next.cost += kRepeatCost + count.cost;
      offer_lines(next, repeat, rest.first(std::max<size_t>(count.value, 1)), counts);
      if (count.cost > 0) continue;
      offer_operations(next, repeat, start);
      if (from.block != kNone) continue;
      next.block = repeat;
      next.layout.nodes[repeat].is_tests = true;
      next.cost += kTestsCost;
      offer(std::move(next));
    }
  }

  /// The expressions that could count what comes next.
  static std::vector<Count> counts_in(const Attempt& from, const Values& values, Rest rest) {
    std::vector<Count> counts;
    const auto add = [&](const std::string& expression, int cost) {
      const auto value = evaluate(expression, values);
      if (value && *value >= 0) counts.push_back({expression, cost, static_cast<size_t>(*value)});
    };
    std::string before;
    for (const Item& item : from.layout.items) {
      const bool is_seen = from.layout.nodes[item.line].parent == from.block;
      if (!item.span.empty() || item.is_literal || !is_seen) continue;
      add(item.name, 0);
      add(item.name + " - 1", kOffsetCost);
      for (const std::string& other : {item.name + " + 1", "2 * " + item.name, "2^" + item.name})
        add(other, 4 * kOffsetCost);
      if (!before.empty()) add(concat(before, " * ", item.name), 3 * kOffsetCost);
      before = item.name;
    }
    if (rest[0].size() > kWidestLine) add(std::to_string(rest[0].size()), kConstantCost);
    if (rest.size() > 2 && from.block == kNone) add(std::to_string(rest.size()), kConstantCost + kFieldCost);
    return counts;
  }

  /// Offers each kind of line that all of `lines` could be.
  void offer_lines(const Attempt& from, int parent, Rest lines, const std::vector<Count>& counts) {
    const bool is_row = parent != from.block;
    const auto with_line = [&](size_t fields) {
      Attempt next = from;
      next.layout.add_line(parent);
      for (size_t i = 0; i < fields; ++i)
        next.layout.add_item({.base = fresh_name(next.layout, is_row ? "xyzuvwpq" : "nmkqcdef")});
      next.cost += kFieldCost * static_cast<int>(fields);
      return next;
    };
    const auto offer_array = [&](Attempt next, const std::string& count, int cost) {
      next.layout.add_item({.base = fresh_name(next.layout, "abcdefgh"), .span = {count}});
      next.cost += kArrayCost + cost;
      offer(std::move(next));
    };
    const auto all = [&](const auto& test) {
      return steps_ += lines.size(), std::all_of(lines.begin(), lines.end(), test);
    };
    const size_t width = lines[0].size();
    const bool is_even = all([&](const Strings& line) { return line.size() == width; });
    if (is_even && width <= kWidestLine) offer(with_line(width));
    for (const Count& count : counts) {
      const bool is_word = width == 1 && lines[0][0].size() == count.value;
      // A narrow row is more likely a few fields than an array whose length happens to fit.
      const int doubt =
          is_row && !is_word && (width <= 2 || count.cost > 0 || (width == 3 && samples_.size() == 1))
              ? kFieldCost * static_cast<int>(std::min(width, kWidestLine))
              : 0;
      if (is_even && (count.value == width || is_word))
        offer_array(with_line(0), count.expression, count.cost + doubt);
    }
    for (size_t fields = 1; fields <= 3; ++fields) {
      const auto is_counted = [&](const Strings& line) {
        return line.size() >= fields && line[fields - 1] == std::to_string(line.size() - fields);
      };
      if (!all(is_counted) || (!is_row && from.layout.items.empty())) continue;
      const Attempt counted = with_line(fields);
      offer_array(counted, counted.layout.items.back().name, kOffsetCost);
    }
    if (is_row && width == 1 && !is_even) {
      Attempt counted = with_line(1);
      counted.layout.add_line(parent);
      offer_array(counted, counted.layout.items.back().name, kOffsetCost);
    }
  }

  /// Lines whose first token tells how many follow.
  void offer_operations(Attempt next, int repeat, const Fit& start) {
    std::map<std::string, size_t> widths;
    for (size_t sample = 0; sample < samples_.size(); ++sample) {
      for (size_t at = start.ends[sample]; at < samples_[sample].size(); ++at) {
        const Strings& line = samples_[sample][at];
        ++steps_;
        if (line.size() > kWidestLine || widths.emplace(line[0], line.size()).first->second != line.size())
          break;
        if (widths.size() > kMostOperations) return;
      }
    }
    if (widths.size() < 2) return;
    for (const auto& [tag, width] : widths) {
      if (!match(R"([0-6]|[A-Za-z]+|[-+?!*])", tag)) return;
      const int line = next.layout.add_line(repeat);
      next.layout.nodes[line].label = "type" + std::to_string(line - repeat);
      next.layout.add_literal(tag);
      for (size_t i = 1; i < width; ++i) next.layout.add_item({.base = std::string(1, "xyzuvwpq"[i - 1])});
      next.cost += kOperationCost + static_cast<int>(width);
    }
    offer(std::move(next));
  }

  static std::string fresh_name(const Layout& layout, std::string_view letters) {
    for (const char letter : letters) {
      const auto is_same = [&](const Item& item) { return item.base == std::string(1, letter); };
      if (std::none_of(layout.items.begin(), layout.items.end(), is_same)) return {letter};
    }
    return {letters[0]};
  }

  void offer(Attempt attempt) {
    if (steps_ >= kSearchSteps || attempt.cost > kMostCost) return;
    const Fit start = fit(attempt.layout, samples_, Reach::start);
    steps_ += start.steps + kStepsPerTry;
    // A field that no sample shows explains nothing.
    const bool is_shown = attempt.layout.items.empty() || !start.seen.back().tokens.empty();
    if (!start.fits || !is_shown) return;
    // A number whose digits happen to be as many as a count is more likely a number.
    const Seen& last = start.seen.back();
    if (last.glued && last.tokens.size() < 3 && has("^[1-9][0-9]*[2-9]", last.tokens[0]))
      attempt.cost += kOffsetCost;
    // A field that is now a number and now a word is two fields.
    const auto numbers =
        static_cast<size_t>(std::count_if(last.tokens.begin(), last.tokens.end(), is_integer));
    if (numbers > 0 && numbers < last.tokens.size() && !last.glued) attempt.cost += kMixedCost;
    if (attempt.cost > kMostCost) return;
    // Many layouts read the same lines. Among tests only the first has been read, so more are kept.
    const int rivals = ++rivals_[{start.ends, attempt.block != kNone}];
    if (rivals > (attempt.block == kNone ? kMostRivals : kMostRivalsAmongTests)) return;
    ++attempt.pieces;
    const int cost = attempt.cost;
    open_.emplace(cost, std::move(attempt));
  }

  const std::vector<Lines>& samples_;
  std::multimap<int, Attempt> open_;
  std::map<std::pair<std::vector<size_t>, bool>, int> rivals_;
  size_t steps_ = 0;
};

}  // namespace

std::optional<Layout> infer_layout(const std::vector<Lines>& samples) { return LayoutSearch(samples).run(); }

}  // namespace lockstep::draft
