// A compiled spec: a tree of nodes, their fields, and the conditions placed on each field.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "spec/expression.hpp"
#include "spec/field_type.hpp"
#include "spec/syntax/tree.hpp"

namespace lockstep::spec {

class Recollection;
class Rule;

/// coefficient * field + rest >= 0, where `rest` is known before the field is read.
struct Bound {
  Int coefficient = 1;
  Linear rest;
  int origin = kNone;    ///< in Spec::origins
  bool implied = false;  ///< follows from other conditions
  int last_slot = kNone;
  /// Set for the usual bound, which is slots[plain_slot] + plain_offset.
  int plain_slot = kNone;
  Int plain_offset = 0;

  bool is_lower() const { return coefficient > 0; }
};

/// A condition that is no bound: its expression must not be zero.
struct Filter {
  int expression = kNone;
  int origin = kNone;
};

/// A point at which the walk consults a rule.
struct Hook {
  int rule = kNone;
  int site = 0;
  int origin = kNone;
};

struct Checks {
  std::vector<Filter> filters;
  std::vector<Hook> hooks;

  bool empty() const { return filters.empty() && hooks.empty(); }
};

/// How many rounds, elements or characters something has.
struct Extent {
  int expression = kNone;
  std::string text;
  /// The field that recounting changes, if the extent is step * driver + something earlier.
  int driver = kNone;
  Int step = 0;
};

struct Field {
  std::string name;
  Location at;
  int id = 0;
  int node = 0;
  int cell = 0;  ///< its place among its row's cells
  const FieldType* type = &kInteger;
  int decimals = 0;
  int digits = 0;  ///< that it is padded to
  Extent length;   ///< of an array
  bool hidden = false;
  /// It is the `rounds` or the `len` of an open extent. No file holds it, and the reader counts it. To
  /// everything else, an open extent is one whose count is this field.
  bool is_count = false;
  bool ends_line = false;      ///< an array or a string that takes the rest of its line
  bool may_be_empty = false;   ///< of such a string, or of a count, in the whole problem
  Int most_drawn = kInfinity;  ///< where the spec sets no upper bound
  std::string least;           ///< of a big integer, like `greatest`
  std::string greatest;

  CharacterSet characters;
  std::string alphabet;            ///< the same, in order
  std::string counted;             ///< characters whose number is bounded
  std::vector<std::string> words;  ///< if it is a string from a list
  std::vector<int> choices;        ///< expressions, if it is a number from a list
  int list_origin = kNone;
  Extent text_length;  ///< if a string's length is fixed by earlier fields

  /// Every valid value lies here. For a string, this and the bounds are about its length.
  Range range;
  std::vector<Bound> bounds;
  std::vector<Bound> moving_bounds;  ///< those that `range` does not settle
  Checks checks;                     ///< made once the value is known
  std::vector<Hook> guides;          ///< rules that may suggest a value
  std::vector<int> companions;       ///< earlier arrays that go element by element with this one
  std::vector<int> scoped_rules;     ///< rules that range over this field alone
  int modulus = kNone;               ///< an expression that its filters divide by

  int at_least = kNone;      ///< a field on its line that bounds it from below
  int taken_from = kNone;    ///< a field that puts its values into the state that this one draws on
  std::vector<int> sources;  ///< all such fields
  bool is_parent = false;    ///< a rule reads it as the far end of an edge from its own position
  bool is_distinct = false;
  /// If its order does not change the output: the first of the arrays that are shuffled together with it.
  int shuffled_with = kNone;
  bool counts_repetitions = false;  ///< it costs time, though no input
  bool is_patterned = false;        ///< a few of its letters may make no valid string

  bool is_array() const { return length.expression != kNone; }
  bool is_string() const { return type->holds_text; }
  /// A value of its range, for people.
  std::string show(Int number) const {
    return type->real ? type->real->text(number) : to_string(number, decimals);
  }
  /// What the range and the bounds are about, given a cell or an element.
  Int measure(Int cell) const { return is_string() ? Int{static_cast<size_t>(cell)} : cell; }
};

struct Item {
  int field = kNone;
  std::string literal;
  std::optional<Int> number;  ///< of a bare literal
  bool glued = false;         ///< no blank stands before it
  /// Where it ends if the next item is glued to it: after `width` characters, `spared` before the end of the
  /// token, or else at the first that is not among `characters`.
  bool joins = false;
  size_t width = 0;
  size_t spared = 0;
  CharacterSet characters;
};

/// Two fields that a rule reads as the ends of an edge, or as a point.
struct EdgeFields {
  int from = kNone;
  int to = kNone;
};

struct Node {
  enum class Kind { root, line, repeat, state };

  Kind kind = Kind::root;
  Location at;
  int id = 0;    ///< in reading order
  int last = 0;  ///< the last node inside this one
  int parent = kNone;
  int repeat = kNone;  ///< the innermost one around this node
  std::vector<int> children;
  int first_field = 0;  ///< of a repeat: the first one inside it
  int field_count = 0;

  // A line.
  std::string label;
  std::vector<Item> items;
  Checks opening;
  Checks closing;
  std::optional<EdgeFields> edge;
  std::optional<EdgeFields> point;
  bool hidden = false;    ///< it is not printed
  bool is_count = false;  ///< it only holds the `rounds` of the next node

  // A repeat.
  Extent count;
  int index_slot = kNone;
  std::vector<int> operations;
  size_t tag_position = 0;
  int head = kNone;  ///< the node whose row starts a round, if there are no operations; its own if none does
  std::optional<std::vector<std::string>> until;  ///< as in Statement
  bool may_be_blank = false;                      ///< an empty line is a round of it
  int constructor = kNone;                        ///< the rule that makes its rows as a whole

  // What the spec says of the output.
  bool independent = false;
  bool unordered = false;

  /// Rules that start afresh here: those over a repeat's rows, or the state that this node declares.
  std::vector<int> scoped_rules;
  /// Each condition placed here, with its scope, for people.
  std::vector<std::string> notes;

  bool is_line() const { return kind == Kind::line; }
  bool is_printed() const { return is_line() && !hidden; }
  bool is_repeat() const { return kind == Kind::repeat; }
  bool is_operation() const { return !label.empty(); }
  bool contains(int node) const { return id <= node && node <= last; }
};

/// Copies and narrowed specs number their nodes and fields alike, so they can share cases.
struct Spec {
  std::shared_ptr<const Document> document;
  std::vector<Condition> narrowing;
  std::shared_ptr<const Spec> whole;  ///< of a narrowed spec: the problem without the narrowing

  std::vector<Node> nodes;
  std::vector<Field> fields;
  Expressions expressions;
  std::vector<std::shared_ptr<const Rule>> rules;
  std::vector<Location> origins;  ///< conditions as written
  std::vector<Range> slot_ranges;
  /// Per slot past the fields: the expression that a counter starts at, or that an `index` stays below.
  std::vector<int> slot_sources;
  int element_index_slot = kNone;
  /// Forms that may not fall below zero, and that several fields draw on.
  std::vector<Linear> ties;
  std::vector<std::string> warnings;

  // Only if there are hidden lines.
  std::shared_ptr<const Spec> visible;  ///< what a file can be held to
  std::string unchecked;                ///< the conditions that this leaves out
  std::shared_ptr<Recollection> recollection;
  bool vouched = false;  ///< a validator sees every case, so a file may be edited

  /// Throws SpecError. `name` is the file's, for messages.
  static Spec parse(std::string text, std::string name = "spec");
  /// The same problem with further conditions. `name` says where they came from.
  Spec narrowed(const std::string& conditions, const std::string& name = "--where") const;
  /// Throws std::invalid_argument, naming the subtasks that there are.
  Spec subtask(const std::string& name) const;

  const std::string& text() const { return document->source->text; }
  const JudgeLimits& limits() const { return document->limits; }
  const std::vector<Subtask>& subtasks() const { return document->subtasks; }
  bool is_field(int slot) const { return slot >= 0 && slot < static_cast<int>(fields.size()); }
  /// Whether a node is a single line of numbers, with bounds and no other condition.
  bool is_plain(const Node& node) const {
    const auto first = fields.begin() + node.first_field;
    return node.is_printed() && node.children.empty() && node.opening.empty() && node.closing.empty() &&
           std::all_of(first, first + node.field_count, [](const Field& field) {
             return !field.is_array() && !field.is_string() && field.checks.empty() && field.guides.empty() &&
                    field.choices.empty();
           });
  }
  /// Whether a row of this node starts a round of the repeat.
  bool starts_round(const Node& repeat, int node) const {
    return repeat.operations.empty() ? node == repeat.head
                                     : nodes[node].parent == repeat.id && nodes[node].is_line();
  }
};

/// Every field's type and bounds, and every condition's scope, as understood.
std::string describe(const Spec& spec);
/// A string field's characters, as a spec would write them.
std::string class_text(const Field& field);

}  // namespace lockstep::spec
