#include "draft/layout/layout.hpp"

#include <algorithm>
#include <stdexcept>

#include "draft/layout/expression.hpp"

namespace lockstep::draft {
namespace {

constexpr size_t kMostParts = 200;
constexpr std::string_view kKeywords[] = {"repeat",  "where",   "const",     "set", "multiset", "forest",
                                          "counter", "subtask", "tolerance", "in",  "index",    "hidden"};

void require_room(size_t parts) {
  if (parts >= kMostParts) throw std::runtime_error("a drafted layout has at most 200 lines and 200 fields");
}

}  // namespace

int Layout::add_line(int parent) {
  require_room(nodes.size());
  nodes.push_back({.parent = parent});
  return static_cast<int>(nodes.size()) - 1;
}

int Layout::add_repeat(int parent, Span span) {
  const int node = add_line(parent);
  nodes[node].span = std::move(span);
  return node;
}

int Layout::add_item(Item item) {
  require_room(items.size());
  item.line = static_cast<int>(nodes.size()) - 1;
  if (!item.is_literal) {
    const bool is_word = item.suffix.size() > 1 && !is_integer(item.suffix);
    std::string stem = concat(replace_text(item.base, "'", "p"), is_word ? "_" : "", item.suffix);
    std::erase_if(stem, [](char c) { return !is_letter(c) && !is_digit(c) && c != '_'; });
    const auto is_taken = [&] {
      for (int other = 0; other < static_cast<int>(items.size()); ++other) {
        if (items[other].name == item.name && is_visible(other, item.line)) return true;
      }
      return holds(kKeywords, item.name);
    };
    item.name = stem;
    for (int number = 2; is_taken(); ++number) item.name = concat(stem, "_", std::to_string(number));
  }
  items.push_back(std::move(item));
  nodes.back().items.push_back(static_cast<int>(items.size()) - 1);
  return nodes.back().items.back();
}

int Layout::add_literal(const std::string& text) { return add_item({.name = text, .is_literal = true}); }

std::vector<int> Layout::children(int node) const {
  std::vector<int> found;
  for (int child = node + 1; child < static_cast<int>(nodes.size()); ++child) {
    if (nodes[child].parent == node) found.push_back(child);
  }
  return found;
}

int Layout::repeat_of(int node) const {
  do {
    node = nodes[node].parent;
  } while (node != kNone && !nodes[node].is_repeat());
  return node;
}

int Layout::rows_of(int item) const {
  const int repeat = repeat_of(items[item].line);
  return repeat != kNone && nodes[repeat].is_tests ? kNone : repeat;
}

int Layout::tests() const {
  const auto found = std::find_if(nodes.begin(), nodes.end(), [](const Node& node) { return node.is_tests; });
  return found == nodes.end() ? kNone : static_cast<int>(found - nodes.begin());
}

bool Layout::is_inside(int node, int ancestor) const {
  while (node != kNone && node != ancestor) node = nodes[node].parent;
  return node == ancestor;
}

bool Layout::is_visible(int item, int node) const {
  const int line = items[item].line;
  return line <= node && is_inside(node, nodes[line].label.empty() ? nodes[line].parent : line);
}

std::optional<std::string> Layout::count_of(const std::string& formula, int parent) const {
  return translate(formula, [&](const Symbol& symbol) -> std::optional<std::string> {
    for (auto item = items.rbegin(); item != items.rend(); ++item) {
      const Node& line = nodes[item->line];
      const bool is_seen =
          &line == &nodes.back() || is_inside(parent, line.label.empty() ? line.parent : item->line);
      if (item->base != symbol.base || !item->span.empty() || !is_seen) continue;
      if (item->suffix.empty() || item->suffix == join(symbol.indices, ",")) return item->name;
    }
    return std::nullopt;
  });
}

std::string spaced(const std::string& expression) {
  std::string text = replace(R"(([\w)|@]) ?([-+*/%]) ?)", expression, R"(\1 \2 )");
  return replace(", ?", replace(R"(\b([\d.]+) \* (10\^))", text, R"(\1*\2)"), ", ");
}

}  // namespace lockstep::draft
