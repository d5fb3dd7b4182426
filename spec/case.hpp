#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "spec/integer.hpp"

namespace lockstep::spec {

/// In a draft, a value that repair is to choose.
constexpr Int kBlank = -kInfinity - 1;

/// A stretch of Case::elements or Case::characters, packed into one cell.
struct Span {
  size_t offset = 0;
  size_t length = 0;

  static Span of(Int cell) { return {static_cast<size_t>(cell >> 64), static_cast<size_t>(cell)}; }
  Int cell() const { return Int{offset} << 64 | length; }
};

/// One line of input. A row whose node is a repeat prints nothing: it marks the start of a round of
/// a block that does not begin with a line of its own.
struct Row {
  uint32_t node = 0;
  uint32_t first_cell = 0;

  bool operator==(const Row& other) const { return node == other.node && first_cell == other.first_cell; }
};

/// One input, as structured values. Each row has a cell per field of its line: an integer, a decimal
/// times its power of ten, or the Span of an array or a string.
///
/// A draft is a Case after rough edits. It may hold cells that no row uses, and break any condition;
/// Builder::repair makes it valid and compact again.
struct Case {
  std::vector<Row> rows;
  std::vector<Int> cells;
  std::vector<Int> elements;
  std::string characters;
  bool blind = false;  ///< it comes from a file, so its hidden values are not known

  std::string_view text(Int cell) const {
    const Span span = Span::of(cell);
    return {characters.data() + span.offset, span.length};
  }
  Int add_text(std::string_view text) {
    const Span span{characters.size(), text.size()};
    characters.append(text);
    return span.cell();
  }
  size_t items() const { return rows.size() + cells.size() + elements.size(); }
  void clear() {
    rows.clear();
    cells.clear();
    elements.clear();
    characters.clear();
    blind = false;
  }
  bool operator==(const Case& other) const {
    return rows == other.rows && cells == other.cells && elements == other.elements &&
           characters == other.characters && blind == other.blind;
  }
};

}  // namespace lockstep::spec
