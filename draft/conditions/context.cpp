#include "draft/conditions/context.hpp"

#include <algorithm>

#include "draft/layout/format.hpp"

namespace lockstep::draft {
namespace {

bool is_variable(const std::string& index) { return has("^[a-z]'?$", index); }

}  // namespace

size_t Context::rank(int item) const {
  size_t count = layout.items[item].is_array();
  for (int repeat = layout.rows_of(item); repeat != kNone && !layout.nodes[repeat].is_tests;
       repeat = layout.repeat_of(repeat))
    ++count;
  return count;
}

std::vector<Target> Context::targets(const Symbol& symbol) const {
  // Closer matches first: the very name, then as many indices as the item has, then any namesake.
  std::vector<Target> by_closeness[3];
  for (int id = 0; id < static_cast<int>(layout.items.size()); ++id) {
    const Item& item = layout.items[id];
    if (item.is_literal || item.base != symbol.base) continue;
    if (!operations.empty() && !layout.nodes[item.line].label.empty() && !holds(operations, item.line))
      continue;
    Symbol rest = symbol;
    if (!item.suffix.empty()) {
      const auto found = std::find(rest.indices.begin(), rest.indices.end(), item.suffix);
      if (join(rest.indices, ",") == item.suffix) {
        rest.indices.clear();
      } else if (found != rest.indices.end()) {
        rest.indices.erase(found);
      } else {
        continue;
      }
    }
    const bool is_letter = item.is_text && rest.indices.size() > rank(id) &&
                           (item.is_glued || layout.repeat_of(item.line) == kNone ||
                            layout.rows_of(id) != kNone || line != kNone);
    by_closeness[!item.suffix.empty()                          ? 0
                 : rest.indices.size() == rank(id) + is_letter ? 1
                                                               : 2]
        .push_back({id, is_letter, rest});
  }
  for (auto& found : by_closeness) {
    if (line == kNone || found.size() < 2) continue;
    // In prose, a name means its latest line.
    auto latest = found.begin();
    for (auto other = found.begin(); other != found.end(); ++other) {
      if (line_of(other->item) <= line) latest = other;
    }
    if (layout.nodes[line_of(latest->item)].label.empty()) found = {*latest};
    std::erase_if(found, [&](const Target& other) {
      return found.size() > 1 && layout.nodes[line_of(other.item)].label.empty();
    });
  }
  for (auto& found : by_closeness) {
    if (found.size() == 1 && line_of(found[0].item) == line) return found;
  }
  for (auto& found : by_closeness) {
    if (!found.empty()) return found;
  }
  return {};
}

std::vector<Target> Context::targets_in(const std::string& list) const {
  std::string names = collapse(list);
  if (const Match defined = match(R"([A-Za-z]+=\((.*)\))", names)) names = defined[1];
  if (names.starts_with('(') && closing(names, 0) == names.size() - 1)
    names = names.substr(1, names.size() - 2);
  std::vector<Target> all;
  for (const std::string& formula : split_outside(names, ',')) {
    const Symbol symbol = symbol_of(formula);
    std::vector<Target> found = targets(symbol);
    // "x_i" also stands for the fields x_1, x_2 and so on.
    for (int id = 0; targets(symbol).empty() && id < static_cast<int>(layout.items.size()); ++id) {
      const Item& item = layout.items[id];
      if (item.is_literal || item.base != symbol.base ||
          !std::all_of(symbol.indices.begin(), symbol.indices.end(), is_variable))
        continue;
      found.push_back({id, item.is_text && symbol.indices.size() > rank(id) + 1, {symbol.base, {}}});
    }
    if (found.empty()) return {};
    for (const Target& target : found) {
      if (!std::all_of(target.symbol.indices.begin(), target.symbol.indices.end(), is_variable)) return {};
      all.push_back(target);
    }
  }
  return all;
}

std::string Context::collapse(std::string formula) const {
  formula = replace(
      R"(\\sum ?(?:_\{[a-z]=\d\}\^(?:\w+|\([^()]*\)) ?|_\{[a-z]\} ?)?(\|?[A-Za-z]+(?:_\{[^{}]*\})?\|?(?:\^2)?|\([^()]*\)))",
      formula, R"(sum(\1))");
  const auto runs = search_all(
      R"((\|?)([A-Za-z]+'?_\{(?:[^{}]|\{[^{}]*\})*\})\|?(?:[,+ ]\|?[A-Za-z]+'?_\{[^{}]*\}\|?)*([,+]?)\.\.\.[,+]?(?:\|?[A-Za-z]+'?_\{(?:[^{}]|\{[^{}]*\})*\}\|?[,+]?)+)",
      formula);
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    const auto cells = cells_of(replace(R"(\||\}\+|\.\+)", replace(R"(([}.|])\+)", (*run)[0], R"(\1,)"), ""));
    if (!cells || cells->empty() || (*cells)[0].last.empty()) continue;
    Strings names;
    for (const Cell& cell : *cells) {
      Symbol whole = cell.symbol;
      if (!cell.last.empty()) whole.indices.emplace_back(whole.indices.empty() ? "i" : "j");
      names.push_back(concat((*run)[1], whole.base, "_{", join(whole.indices, ","), "}", (*run)[1]));
      if (!cell.last.empty() && !is_quantifier(concat(cell.first, "<=z<=", cell.last), ""))
        names.back() = "...";
    }
    const std::string list = join(names, ",") + ((*run)[0].ends_with(',') ? "," : "");
    formula.replace(run->begin, run->end - run->begin, (*run)[3] == "+" ? concat("sum(", list, ")") : list);
  }
  return replace(
      R"(\(([A-Za-z]_\{1\}),([A-Za-z]_\{1\})\),(?:\([^()]*\),)*\.\.\.,\(([A-Za-z])_\{\w\},([A-Za-z])_\{\w\}\))",
      formula, R"((\3_{i},\4_{i}))");
}

bool Context::is_quantifier(const std::string& formula, const std::string& text) const {
  if (match(R"([ijk]!=[ijkl]|i<j|\(i,j\)!=\([a-z]'?,[a-z]'?\))", formula)) return true;
  std::string rest = replace(R"(^([a-z])@\[(\d),(.*)\]$)", formula, R"(\2<=\1<=\3)");
  rest = replace(R"(^([a-z])[=@]\{?(\d),(?:\d,)*\.\.\.,?([^,{}]+)\}?$)", rest, R"(\2<=\1<=\3)");
  const bool is_shifted = has(R"(_\{[^{}]*[a-z][-+]1[,}])", text);
  do {
    const Match range =
        consume(R"((\d)(<=?)([a-z])(?:(?:,|<=?|!=)[a-z])?(<=?)((?:[^,<=>{}]|\{[^{}]*\})+)(?:,|$))", rest);
    if (!range) return rest == "i!=j";
    const std::string& variable = range[3];
    const bool is_index = text.find(concat("{", variable, "}")) != std::string::npos ||
                          text.find(concat("{", variable, ",")) != std::string::npos;
    if (!targets({variable, {}}).empty() && variable != "z" && !is_index) return false;
    const std::string first = plus(range[1], range[2] == "<");
    const std::string last = plus(range[5], -static_cast<long>(range[4] == "<"));
    const auto is_whole = [&](const Span& span) {
      const auto stem = [](const std::string& name) { return replace(R"(_\{.*\})", name, ""); };
      if (span.empty()) return false;
      if (span.last.empty() || (span.first == first && stem(span.last) == stem(last))) return true;
      return is_shifted && ((plus(span.first, 1) == first && span.last == last) ||
                            (span.first == first && plus(span.last, -1) == last));
    };
    const bool is_known = std::any_of(layout.nodes.begin(), layout.nodes.end(),
                                      [&](const Node& node) { return is_whole(node.span); }) ||
                          std::any_of(layout.items.begin(), layout.items.end(), [&](const Item& item) {
                            return is_whole(item.span) ||
                                   (item.is_text && first == "1" && has(R"(^\|?[A-Za-z]\|?$)", last)) ||
                                   (is_integer(last) && item.suffix == last);
                          });
    if (!is_known) return false;
  } while (!rest.empty());
  return true;
}

std::string Context::the_string() const {
  const auto meant = targets_in(subject);
  if (!meant.empty() && layout.items[meant[0].item].is_text) return subject;
  Strings names;
  for (const Item& item : layout.items) {
    if (item.is_text && !item.is_literal) names.push_back(item.base);
  }
  return names.size() == 1 ? names[0] : "";
}

std::string Context::the_array() const {
  const auto meant = targets_in(subject);
  if (meant.size() == 1 && rank(meant[0].item) > 0 && !layout.items[meant[0].item].is_text) return subject;
  Strings names;
  for (const Item& item : layout.items) {
    if (item.is_array() && !item.is_text) names.push_back(item.base);
  }
  return names.size() == 1 ? names[0] : "";
}

bool Context::is_typed(int item) const {
  return std::any_of(reading.conditions.begin(), reading.conditions.end(),
                     [&](const Condition& condition) { return condition.typed == item; });
}

bool Context::add(int node, const std::string& text, int typed) {
  reading.conditions.push_back({node, text, sentence, typed});
  return true;
}

bool Context::says(const char* pattern) const {
  return std::any_of(reading.conditions.begin(), reading.conditions.end(),
                     [&](const Condition& condition) { return has(pattern, condition.text); });
}

}  // namespace lockstep::draft
