// A layout from the samples alone: a search over short sequences of lines, arrays and repeats, for the one that
// leaves least to chance.
#include <algorithm>
#include <map>
#include <set>

#include "draft/layout/fit.hpp"

namespace lockstep::draft {
namespace {

constexpr int kMostPieces = 7;
constexpr size_t kWidestLine = 8;
constexpr size_t kMostOperations = 6;
constexpr size_t kSearchSteps = 1'200'000;
constexpr size_t kStepsPerTry = 150;

// What each part of a layout costs. A count that a field gives is cheap, and one that nothing explains is dear.
constexpr int kFieldCost = 3;
constexpr int kArrayCost = 2;
constexpr int kRepeatCost = 2;
constexpr int kOperationCost = 3;
constexpr int kOffsetCost = 2;
constexpr int kConstantCost = 9;

struct Count {
  std::string expression;
  int cost = 0;
};

struct Attempt {
  Layout layout;
  int block = kNone;
  int cost = 0;
  int pieces = 0;
};

class LayoutSearch {
 public:
  explicit LayoutSearch(const std::vector<Lines>& samples) : samples_(samples) {}

  std::optional<Layout> run() {
    open_.emplace(0, Attempt{});
    while (!open_.empty() && steps_ < kSearchSteps) {
      const Attempt attempt = std::move(open_.extract(open_.begin()).mapped());
      const Fit whole = fit(attempt.layout, samples_);
      steps_ += whole.steps + kStepsPerTry;
      if (whole.fits && attempt.pieces > 0 && !attempt.layout.nodes.back().is_repeat()) return attempt.layout;
      if (attempt.pieces < kMostPieces) extend(attempt);
    }
    return std::nullopt;
  }

 private:
  void extend(const Attempt& from) {
    const Fit start = fit(from.layout, samples_, Reach::start);
    size_t sample = 0;
    while (sample < samples_.size() && start.ends[sample] == samples_[sample].size()) ++sample;
    if (sample == samples_.size()) return;
    const Lines& lines = samples_[sample];
    const size_t at = start.ends[sample];
    const size_t width = lines[at].size();
    const std::vector<Count> counts = counts_in(from, start, width, lines.size() - at);

    offer_lines(from, from.block, width, counts, false);
    for (const Count& count : counts) {
      Attempt next = from;
      const int repeat = next.layout.add_repeat(from.block, {count.expression});
      next.cost += kRepeatCost + count.cost;
      offer_lines(next, repeat, width, counts, true);
      if (count.cost == 0) offer_operations(next, repeat, start);
      if (count.cost == 0 && from.block == kNone) {
        next.block = repeat;
        next.layout.nodes[repeat].is_tests = true;
        ++next.cost;
        offer(std::move(next));
      }
    }
  }

  /// The expressions that could count what comes next.
  static std::vector<Count> counts_in(const Attempt& from, const Fit& start, size_t width, size_t height) {
    std::vector<Count> counts;
    for (size_t id = 0; id < from.layout.items.size(); ++id) {
      const Item& item = from.layout.items[id];
      const int parent = from.layout.nodes[item.line].parent;
      const auto& tokens = start.seen[id].tokens;
      if (!item.span.empty() || item.is_literal || (parent != kNone && parent != from.block)) continue;
      if (!std::all_of(tokens.begin(), tokens.end(), [](std::string_view token) { return token.size() < 7 && is_integer(token); })) continue;
      counts.push_back({item.name, 0});
      counts.push_back({item.name + " - 1", kOffsetCost});
      for (const std::string& other : {item.name + " + 1", "2 * " + item.name, "2^" + item.name}) counts.push_back({other, 2 * kOffsetCost});
    }
    for (const size_t constant : std::set{width, height}) {
      if (constant > 2 && (from.block == kNone || constant == width)) counts.push_back({std::to_string(constant), kConstantCost + static_cast<int>(std::min<size_t>(constant, 8))});
    }
    return counts;
  }

  void offer_lines(const Attempt& from, int parent, size_t width, const std::vector<Count>& counts, bool is_row) {
    const auto with_line = [&](size_t fields) {
      Attempt next = from;
      next.layout.add_line(parent);
      for (size_t i = 0; i < fields; ++i) next.layout.add_item({.base = fresh_name(next.layout, is_row ? "xyzuvwpq" : "nmkqcdef")});
      next.cost += kFieldCost * static_cast<int>(fields);
      return next;
    };
    const auto offer_array = [&](Attempt next, const Count& count) {
      next.layout.add_item({.base = fresh_name(next.layout, "abcdefgh"), .span = {count.expression}});
      next.cost += kArrayCost + count.cost;
      offer(std::move(next));
    };
    if (width <= kWidestLine) offer(with_line(width));
    for (const Count& count : counts) offer_array(with_line(0), count);
    Attempt counted = with_line(1);
    const Count own{counted.layout.items.back().name, kOffsetCost};
    offer_array(counted, own);
    if (is_row && width == 1) {
      counted.layout.add_line(parent);
      offer_array(counted, own);
    }
  }

  /// Lines whose first token tells how many follow.
  void offer_operations(Attempt next, int repeat, const Fit& start) {
    std::map<std::string, size_t> widths;
    for (size_t sample = 0; sample < samples_.size(); ++sample) {
      for (size_t at = start.ends[sample]; at < samples_[sample].size(); ++at) {
        const Strings& line = samples_[sample][at];
        ++steps_;
        if (line.size() > kWidestLine || widths.emplace(line[0], line.size()).first->second != line.size()) break;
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
    if (steps_ >= kSearchSteps) return;
    const Fit start = fit(attempt.layout, samples_, Reach::start);
    steps_ += start.steps + kStepsPerTry;
    // A field that no sample shows explains nothing.
    const bool is_shown = attempt.layout.items.empty() || !start.seen.back().tokens.empty();
    if (!start.fits || !is_shown) return;
    // A number whose digits happen to be as many as a count is more likely a number.
    const Seen& last = start.seen.back();
    if (last.glued && last.tokens.size() < 3 && has("^[1-9][0-9]*[2-9]", last.tokens[0])) attempt.cost += kOffsetCost;
    ++attempt.pieces;
    const int cost = attempt.cost;
    open_.emplace(cost, std::move(attempt));
  }

  const std::vector<Lines>& samples_;
  std::multimap<int, Attempt> open_;
  size_t steps_ = 0;
};

}  // namespace

std::optional<Layout> infer_layout(const std::vector<Lines>& samples) { return LayoutSearch(samples).run(); }

}  // namespace lockstep::draft
