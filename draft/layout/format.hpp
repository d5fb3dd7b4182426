// A line of a format block, such as "K A_1 ... A_K".
#pragma once

#include "draft/layout/layout.hpp"
#include "draft/statement/statement.hpp"

namespace lockstep::draft {

struct Cell {
  Symbol symbol;  ///< of an array, without the index that runs
  std::string literal;
  std::string first;  ///< of an array
  std::string last;
};

using Cells = std::vector<Cell>;

/// Folds "A_1 A_2 ... A_N" into one cell. Dots alone give no cells.
std::optional<Cells> cells_of(const std::string& formula);
/// The same of a line that has dollars or backticks in it.
std::optional<Cells> cells_of_line(const std::string& line);

/// The span from `first` to `last`, if their names are known under `parent`.
std::optional<Span> span_of(const Layout& layout, int parent, const std::string& first,
                            const std::string& last);

/// Adds the cells to the layout's last line. In a row, an index numbers the round and is no part of a name.
bool add_cells(Layout& layout, const Cells& cells, bool is_row);

/// Adds one of a repeat's operations, whose first cell is its tag.
bool add_operation(Layout& layout, int repeat, const Cells& cells);

/// The form of an operation with which a sentence starts, as in "1 l r: add ...", and the words after it.
std::optional<std::pair<Cells, std::string>> operation_in(const std::string& text);

}  // namespace lockstep::draft
