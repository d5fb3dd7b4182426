// The lines and repeats of an input, before any condition is placed on them.
#pragma once

#include <optional>

#include "draft/statement/formula.hpp"

namespace lockstep::draft {

constexpr int kNone = -1;

/// How many elements or rounds there are, and how the statement numbers them.
struct Span {
  /// An expression of the spec, in which `@` is the number of the innermost round, from 0.
  std::string count;
  std::string first = "1";
  std::string last;  ///< as the statement writes it

  bool empty() const { return count.empty(); }
};

struct Item {
  std::string name;    ///< in the spec; for a literal, its text
  std::string base;    ///< in the statement
  std::string suffix;  ///< an index that is part of the name, as the 1 of x_1
  Span span;           ///< of an array
  bool is_literal = false;
  bool is_text = false;
  bool is_glued = false;  ///< the statement's array of letters, which is the spec's string
  int line = kNone;

  bool is_array() const { return !span.empty() && !is_glued; }
};

struct Node {
  int parent = kNone;
  Span span;  ///< of a repeat
  std::vector<int> items;
  std::string label;  ///< of an operation
  bool is_tests = false;

  bool is_repeat() const { return !span.empty(); }
};

/// Nodes and items are in reading order.
struct Layout {
  std::vector<Node> nodes;
  std::vector<Item> items;

  int add_line(int parent);
  int add_repeat(int parent, Span span);
  /// Adds to the last line, under a name that hides no other.
  int add_item(Item item);
  int add_literal(const std::string& text);

  std::vector<int> children(int node) const;
  /// The innermost repeat around a node, or kNone.
  int repeat_of(int node) const;
  /// The same around an item, unless that is the repeat of the tests.
  int rows_of(int item) const;
  int tests() const;
  bool is_inside(int node, int ancestor) const;
  bool is_visible(int item, int node) const;
  /// A count as an expression of the spec, over the fields that a new line under `parent` would see.
  std::optional<std::string> count_of(const std::string& formula, int parent) const;
};

/// An expression with blanks around its operators.
std::string spaced(const std::string& expression);

}  // namespace lockstep::draft
