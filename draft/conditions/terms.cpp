#include "draft/conditions/terms.hpp"

#include "draft/layout/expression.hpp"

namespace lockstep::draft {
namespace {

std::vector<Symbol> indexed_symbols(const std::string& formula) {
  std::vector<Symbol> symbols;
  for (const Match& found : search_all(R"([A-Za-z]+'?_\{[^{}]*\})", formula))
    symbols.push_back(symbol_of(found[0]));
  return symbols;
}

class TermWriter {
 public:
  TermWriter(const Context& context, int line, const std::string& whole)
      : context_(context), layout_(context.layout), line_(line), whole_(whole) {}

  std::optional<Term> write(const std::string& formula) {
    formula_ = formula;
    const auto text = translate(formula, [&](const Symbol& symbol) { return name(symbol); });
    if (!text) return std::nullopt;
    term_.text = replace(R"(^\((index|@) \+ 1\) - 1$)", *text, R"(\1)");
    return term_;
  }

 private:
  std::optional<std::string> name(const Symbol& symbol) {
    const std::vector<Target> all = context_.targets(symbol);
    if (all.empty()) return symbol.indices.empty() ? counter(symbol.base) : std::nullopt;
    for (auto target = all.rbegin(); target != all.rend(); ++target) {
      const bool is_column =
          all.size() == 1 && !target->symbol.indices.empty() && context_.line_of(target->item) < line_;
      if (layout_.is_visible(target->item, line_) || is_column) return field(*target);
    }
    return std::nullopt;
  }

  /// The span along which an item's last index runs.
  const Span* span_of(int item) const {
    if (layout_.items[item].is_array()) return &layout_.items[item].span;
    const int rows = layout_.repeat_of(context_.line_of(item));
    return rows == kNone ? nullptr : &layout_.nodes[rows].span;
  }

  /// The value of an index, such as the i of "p_i<i".
  std::optional<std::string> counter(const std::string& variable) const {
    for (const Symbol& symbol : indexed_symbols(whole_)) {
      for (const Target& target : context_.targets(symbol)) {
        const Strings& indices = target.symbol.indices;
        if (context_.line_of(target.item) != line_ || !holds(indices, variable) || target.is_letter) continue;
        const bool is_last = indices.back() == variable;
        const int rows = layout_.rows_of(target.item);
        const Span* span = is_last         ? span_of(target.item)
                           : rows == kNone ? nullptr
                                           : &layout_.nodes[rows].span;
        if (!span || !match(R"(\d{1,9})", span->first)) return std::nullopt;
        const std::string text = plus(is_last ? "index" : "@", std::stol(span->first));
        return span->first == "0" ? text : concat("(", text, ")");
      }
    }
    return std::nullopt;
  }

  std::optional<std::string> field(const Target& target) {
    const Item& item = layout_.items[target.item];
    const Strings& indices = target.symbol.indices;
    if (target.is_letter || (item.is_text && formula_.find('|') == std::string::npos && !has("!=", whole_)))
      return std::nullopt;
    term_.items.push_back(target.item);
    term_.is_new |= item.line == line_;
    if (indices.empty())
      return layout_.is_visible(target.item, line_) ? std::optional(item.name) : std::nullopt;
    const Span* span = span_of(target.item);
    if (item.line < line_ && has("_", indices[0])) return looked_up(target);
    for (size_t i = 0; i + 1 < indices.size(); ++i) {
      if (!has("^[a-z]$", indices[i])) return std::nullopt;
    }
    if (indices.size() == 2 && indices[0] == indices[1]) return std::nullopt;
    const std::string& index = indices.back();
    if (!span) return has("^[ij]$", index) ? std::optional(item.name) : std::nullopt;
    const bool is_variable = has("^[a-z]$", index) && index != span->last &&
                             (has("[ijkq]", index) || context_.targets({index, {}}).empty());
    if (is_variable) term_.variables.push_back(join(indices, ","));
    if (item.line != line_ && (item.is_array() || !layout_.is_visible(target.item, line_))) {
      return earlier_element(item, *span, index, is_variable);
    }
    if (is_variable) return item.name;
    if (has("^[a-z]-1$", index) && index != span->last) return concat("previous(", item.name, ")");
    const std::string position = index == span->first  ? "0"
                                 : index == span->last ? spaced(plus(span->count, -1))
                                                       : "";
    if (position.empty() || indices.size() > 1 || (!term_.position.empty() && term_.position != position))
      return std::nullopt;
    term_.position = position;
    return item.name;
  }

  /// An element that other fields pick, as in "F_{A_i,B_i}".
  std::optional<std::string> looked_up(const Target& target) {
    std::string text = context_.name(target.item);
    if (target.symbol.indices.size() != context_.rank(target.item) || span_of(target.item)->first != "1")
      return std::nullopt;
    for (const std::string& index : target.symbol.indices) {
      const auto position = term_at(context_, line_, index, whole_);
      if (!position) return std::nullopt;
      term_.is_new |= position->is_new;
      text += concat("[", spaced(plus(position->text, -1)), "]");
    }
    return text;
  }

  /// Of an array or a repeat that is over before this line.
  std::optional<std::string> earlier_element(const Item& item, const Span& span, const std::string& index,
                                             bool is_variable) const {
    if (!is_variable) {
      if (index == span.first) return item.name + "[0]";
      return index == span.last ? std::optional(concat(item.name, "[", spaced(plus(span.count, -1)), "]"))
                                : std::nullopt;
    }
    const Span* own = span_of(layout_.nodes[line_].items.back());
    if (!own || own->count != span.count) return std::nullopt;
    const bool goes_along = item.is_array() && layout_.items[layout_.nodes[line_].items.back()].is_array();
    if (item.is_array() && layout_.repeat_of(item.line) != kNone &&
        layout_.rows_of(layout_.nodes[item.line].items[0]) != kNone &&
        layout_.repeat_of(item.line) != layout_.repeat_of(line_))
      return std::nullopt;
    return goes_along ? item.name : item.name + "[index]";
  }

  const Context& context_;
  const Layout& layout_;
  int line_;
  const std::string& whole_;
  std::string formula_;
  Term term_;
};

}  // namespace

std::optional<Term> term_at(const Context& context, int line, const std::string& formula,
                            const std::string& whole) {
  return TermWriter(context, line, whole).write(formula);
}

std::vector<int> lines_in(const Context& context) {
  if (!context.operations.empty()) return context.operations;
  std::vector<int> lines;
  for (int node = 0; node < static_cast<int>(context.layout.nodes.size()); ++node) {
    if (!context.layout.nodes[node].items.empty()) lines.push_back(node);
  }
  return lines;
}

Strings instances_of(const Context& context, const std::string& formula) {
  for (const Symbol& symbol : indexed_symbols(formula)) {
    if (symbol.indices.empty() || !has("^[a-z]$", symbol.indices.back()) || !context.targets(symbol).empty())
      continue;
    Strings copies;
    for (const Item& item : context.layout.items) {
      if (item.base != symbol.base || item.suffix.empty()) continue;
      const std::string& variable = symbol.indices.back();
      std::string copy = replace_text(formula, concat("_{", variable, "}"), concat("_{", item.suffix, "}"));
      copy = replace_text(copy, concat(",", variable, "}"), concat(",", item.suffix, "}"));
      if (!holds(copies, copy)) copies.push_back(copy);
    }
    if (!copies.empty()) return copies;
  }
  return {formula};
}

}  // namespace lockstep::draft
