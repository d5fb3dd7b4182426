#include "draft/layout/format.hpp"

namespace lockstep::draft {
namespace {

constexpr size_t kMostCells = 100;

/// The one position at which two symbols' indices differ, or kNone.
int running_index(const Symbol& from, const Symbol& to) {
  if (from.base.empty() || from.base != to.base || from.indices.size() != to.indices.size()) return kNone;
  int position = kNone;
  for (size_t i = 0; i < from.indices.size(); ++i) {
    if (from.indices[i] == to.indices[i]) continue;
    if (position != kNone) return kNone;
    position = static_cast<int>(i);
  }
  return position;
}

Cell fold(const Cell& from, const Cell& to) {
  const int position = running_index(from.symbol, to.symbol);
  Cell array{from.symbol, "", from.symbol.indices[position], to.symbol.indices[position]};
  array.symbol.indices.erase(array.symbol.indices.begin() + position);
  return array;
}

std::optional<Cells> loose_cells(std::string rest) {
  Cells cells;
  while (consume("[ ,]*", rest), !rest.empty()) {
    if (const Match name = consume(R"([A-Za-z]+\d?'?)", rest)) {
      const size_t close = rest.starts_with("_{") ? closing(rest, 1) : std::string::npos;
      const size_t length = close == std::string::npos ? 0 : close + 1;
      cells.push_back({symbol_of(name[0] + rest.substr(0, length))});
      rest.erase(0, length);
    } else if (const Match literal = consume(R"(\.\.\.|\d+|[-+?!*:])", rest)) {
      cells.push_back({{}, literal[0] == ":" ? "..." : literal[0]});
    } else {
      return std::nullopt;
    }
    if (cells.size() > kMostCells) return std::nullopt;
  }
  return cells;
}

}  // namespace

std::optional<Cells> cells_of(const std::string& formula) {
  const auto loose = loose_cells(formula);
  if (!loose) return std::nullopt;
  const Cells& all = *loose;
  const auto is_dots = [&](size_t at) { return all[at].literal == "..."; };
  Cells cells;
  for (size_t at = 0; at < all.size();) {
    if (is_dots(at)) {
      if (!cells.empty()) return std::nullopt;
      ++at;
      continue;
    }
    // The longest run of one name, with any dots in it.
    size_t last = at;
    bool has_dots = false;
    for (size_t next = at + 1; next < all.size(); ++next) {
      if (is_dots(next)) continue;
      if (running_index(all[at].symbol, all[next].symbol) == kNone) break;
      has_dots |= next > last + 1;
      last = next;
    }
    constexpr size_t kLongestSpelledOut = 4;
    const bool is_table =
        !all[at].symbol.indices.empty() && all[at].symbol.indices.size() > 1 && last > at + 1;
    if (has_dots || is_table || last - at >= kLongestSpelledOut ||
        (last > at + 1 && formula.find_first_of(" ,") == std::string::npos)) {
      cells.push_back(fold(all[at], all[last]));
      at = last + 1;
    } else {
      cells.push_back(all[at++]);
    }
  }
  return cells;
}

std::optional<Cells> cells_of_line(const std::string& line) {
  const bool has_formulas = line.find('$') != std::string::npos;
  Cells cells;
  std::string rest = replace(R"(\${2,}|\\[()])", line, "$");
  // Beside formulas, a bare word is a literal.
  if (const Match tag = has_formulas ? consume(R"(\s*`?([A-Za-z]+|[-+?!*])`?\s)", rest) : Match())
    cells.push_back({{}, tag[1]});
  if (const Match tag = match(R"(\s*([A-Z]{3,})\s*)", rest)) return Cells{{{}, tag[1]}};
  const auto others = cells_of(normal_formula(replace("[$`]", replace_text(rest, "$$", ""), " ")));
  if (!others) return std::nullopt;
  cells.insert(cells.end(), others->begin(), others->end());
  return cells;
}

std::optional<Span> span_of(const Layout& layout, int parent, const std::string& first,
                            const std::string& last) {
  const bool is_constant = match(R"(\d{1,9})", first).operator bool();
  const auto count = layout.count_of(
      is_constant ? plus(last, 1 - std::stol(first)) : concat(last, "-(", first, ")+1"), parent);
  if (!count) return std::nullopt;
  return Span{*count, first, last};
}

bool add_cells(Layout& layout, const Cells& cells, bool is_row) {
  const int parent = layout.nodes.back().parent;
  for (const Cell& cell : cells) {
    if (!cell.literal.empty()) {
      layout.add_literal(cell.literal);
      continue;
    }
    Strings indices = cell.symbol.indices;
    size_t namesakes = 0;
    for (const Cell& other : cells) namesakes += other.symbol.base == cell.symbol.base;
    if (is_row && !indices.empty() && (namesakes == 1 || indices.size() > 1)) indices.erase(indices.begin());
    Item item{.base = cell.symbol.base, .suffix = join(indices, ",")};
    if (!cell.last.empty()) {
      const auto span = span_of(layout, parent, cell.first, cell.last);
      if (!span) return false;
      item.span = *span;
    }
    if (item.base.empty()) return false;
    layout.add_item(std::move(item));
  }
  return true;
}

bool add_operation(Layout& layout, int repeat, const Cells& cells) {
  if (cells.empty() || cells[0].literal.empty()) return false;
  const std::string& tag = cells[0].literal;
  const size_t number = layout.children(repeat).size() + 1;
  const int line = layout.add_line(repeat);
  layout.nodes[line].label =
      is_letter(tag[0]) ? lower(tag) : "type" + (is_digit(tag[0]) ? tag : std::to_string(number));
  Cells fields = cells;
  for (Cell& cell : fields) {
    if (cell.symbol.indices.size() == 1 && has("^[ijq]$", cell.symbol.indices[0]))
      cell.symbol.indices.clear();
  }
  return add_cells(layout, fields, false);
}

std::optional<std::pair<Cells, std::string>> operation_in(const std::string& text) {
  const Match found = match(
      R"re((?:(?:type|query) ?<N>[:.]? (?:-- )?)?"?((?:(?:<F>|<C>|[-+?!]|\d) ?)+)"?(?: ?(?::|--|,|\.) ?(.*)| (\(.*)|))re",
      text);
  if (!found) return std::nullopt;
  std::string form = found[1];
  if (const Match word = match("`([A-Za-z]+)` ?", form))
    return std::pair{Cells{{{}, word[1]}}, found[2] + found[3]};
  if (const Match code = match("`([A-Za-z]+) ([^`]*)` ?", form))
    form = concat("`", code[1], "` $", code[2], "$");
  const auto cells = cells_of_line(replace(R"(\$ ?\$)", form, " ") + " ");
  if (!cells || cells->empty() || (*cells)[0].literal.empty()) return std::nullopt;
  return std::pair{*cells, found[2] + found[3]};
}

}  // namespace lockstep::draft
