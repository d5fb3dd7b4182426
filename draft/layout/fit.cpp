#include "draft/layout/fit.hpp"

#include <algorithm>

namespace lockstep::draft {
namespace {

class Walker {
 public:
  Walker(const Layout& layout, Reach reach, Fit& fit) : layout_(layout), reach_(reach), fit_(fit) {
    for (int node = kNone; node < static_cast<int>(layout.nodes.size()); ++node)
      children_.push_back(layout.children(node));
  }

  bool walk(const Lines& lines) {
    lines_ = &lines;
    at_ = 0;
    values_.clear();
    if (!block(kNone)) return false;
    fit_.ends.push_back(at_);
    fit_.values.push_back(values_);
    return reach_ == Reach::start || at_ == lines.size();
  }

 private:
  bool block(int parent) {
    const auto& nodes = children_[parent + 1];
    return std::all_of(nodes.begin(), nodes.end(),
                       [&](int node) { return layout_.nodes[node].is_repeat() ? repeat(node) : line(node); });
  }

  bool repeat(int node) {
    auto count = evaluate(layout_.nodes[node].span.count, values_);
    if (!count || *count < 0 || *count > static_cast<long>(lines_->size()) + 1) return false;
    if (reach_ == Reach::start && layout_.nodes[node].is_tests) count = std::min(*count, 1L);
    const auto& inner = children_[node + 1];
    const bool has_operations = !inner.empty() && !layout_.nodes[inner[0]].label.empty();
    const long outer = values_["@"];
    for (long round = 0; round < *count; ++round) {
      values_["@"] = round;
      if (++fit_.steps > kMostSteps || !(has_operations ? operation(inner) : block(node))) return false;
    }
    values_["@"] = outer;
    return true;
  }

  bool operation(const std::vector<int>& choices) {
    if (at_ == lines_->size()) return false;
    for (const int choice : choices) {
      const auto& items = layout_.nodes[choice].items;
      if (!items.empty() && layout_.items[items[0]].name == (*lines_)[at_][0])
        return line(choice) && block(choice);
    }
    return false;
  }

  bool line(int node) {
    static const Strings no_tokens;
    const Strings& tokens = at_ < lines_->size() ? (*lines_)[at_] : no_tokens;
    const auto& items = layout_.nodes[node].items;
    size_t used = 0;
    for (const int id : items) {
      const Item& item = layout_.items[id];
      Seen& seen = fit_.seen[id];
      const auto length = item.span.empty() ? 1 : evaluate(item.span.count, values_);
      if (!length || *length < 0) return false;
      auto count = static_cast<size_t>(*length);
      if (count > 1 && id == items.back() && used + 1 == tokens.size() && tokens[used].size() == count) {
        seen.glued = true;
        count = 1;
      }
      seen.spaced |= count > 1;
      if (count > tokens.size() - used || (seen.glued && seen.spaced)) return false;
      if (item.is_literal && tokens[used] != item.name) return false;
      if (item.span.empty() && !item.is_literal) remember(item.name, tokens[used]);
      seen.tokens.insert(seen.tokens.end(), tokens.begin() + used, tokens.begin() + used + count);
      used += count;
    }
    fit_.steps += used;
    at_ += used > 0;
    return used == 0 || used == tokens.size();
  }

  void remember(const std::string& name, const std::string& token) {
    constexpr size_t kLongestCount = 9;
    if (token.size() <= kLongestCount && is_integer(token)) {
      values_[name] = std::stol(token);
    } else {
      values_.erase(name);
    }
  }

  /// Rounds that read nothing could otherwise nest without end.
  static constexpr size_t kMostSteps = 4 * kMostSampleBytes;

  const Layout& layout_;
  Reach reach_;
  Fit& fit_;
  std::vector<std::vector<int>> children_;
  const Lines* lines_ = nullptr;
  size_t at_ = 0;
  Values values_;
};

bool is_number(std::string_view token) {
  const size_t point = token.find('.');
  if (point != std::string_view::npos)
    return is_integer(token.substr(0, point)) && is_integer(token.substr(point + 1));
  return is_integer(token) && (token.size() == 1 || token[0] != '0');
}

}  // namespace

std::vector<Lines> lines_of(const std::vector<Sample>& samples) {
  std::vector<Lines> all;
  for (const Sample& sample : samples) {
    Lines& lines = all.emplace_back();
    const size_t mark = sample.input.starts_with("\xef\xbb\xbf") ? 3 : 0;
    for (const std::string& line : split(std::string_view(sample.input).substr(mark), '\n')) {
      Strings tokens = words_of(line);
      if (!tokens.empty()) lines.push_back(std::move(tokens));
    }
  }
  return all;
}

Fit fit(const Layout& layout, const std::vector<Lines>& samples, Reach reach) {
  Fit result;
  result.seen.resize(layout.items.size());
  Walker walker(layout, reach, result);
  result.fits =
      std::all_of(samples.begin(), samples.end(), [&](const Lines& lines) { return walker.walk(lines); });
  return result;
}

void learn_types(Layout& layout, const Fit& fit) {
  for (size_t id = 0; id < layout.items.size(); ++id) {
    Item& item = layout.items[id];
    const Seen& seen = fit.seen[id];
    item.is_glued = seen.glued || (item.is_glued && !seen.spaced);
    item.is_text |= item.is_glued || !std::all_of(seen.tokens.begin(), seen.tokens.end(), is_number);
  }
}

}  // namespace lockstep::draft
