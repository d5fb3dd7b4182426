// The state of one pass over a case: the values in sight, and what the rules remember. The reader and
// the builder both judge validity here, and nowhere else.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "spec/case.hpp"
#include "spec/rule.hpp"

namespace lockstep::spec {

/// Which condition stopped a value, a row or a scope.
struct Failure {
  int origin = kNone;
  int rule = kNone;
  int site = kNone;
};

/// What a rule ranges over: the rows of a repeat, or else one field (an array or a string).
struct Scope {
  int repeat = kNone;
  int field = kNone;

  bool operator==(const Scope& other) const { return repeat == other.repeat && field == other.field; }
};

/// A field's cells so far, in the rounds of its innermost repeat.
struct Column {
  std::vector<Int> cells;
  Int last_round = -1;
  bool open = false;  ///< the repeat has not ended
};

class Walk {
 public:
  enum class Mode { read, build, enumerate };

  Walk(const Spec& spec, Mode mode);

  const Spec& spec;
  const Mode mode;
  const Case* data = nullptr;  ///< the case so far
  std::vector<Int> slots;
  std::vector<Int> texts;   ///< per field: the Span of the present string
  std::vector<Int> rounds;  ///< per node: a repeat's count
  Int array_length = 0;     ///< of the array being read
  int filling = kNone;      ///< that array, whose present element is in its slot only
  const char* fault = nullptr;
  Failure failure;

  /// While reading: a rule may put off its test until its scope ends, if that is quicker.
  bool hurried = false;

  // Only while building.
  Random random;
  std::vector<Int> wish;  ///< per field: a value that a rule asks for, or kBlank
  Pieces pieces;
  std::vector<std::string> wished_text;
  bool fresh = false;     ///< the row is being made up, not taken from a draft
  bool invented = false;  ///< the same, of the string that is being shaped
  bool patient = false;   ///< another operation can be tried, so a rule may refuse this one for variety
  /// Where a generator's large graph puts each vertex in a topological order; empty if it is the label.
  std::vector<uint32_t> vertex_ranks;

  /// The Span of an array's elements so far.
  Int array(int field) const { return arrays_[field]; }
  Int set_array(int field, Int cell) {
    ++array_versions_[field];
    return arrays_[field] = cell;
  }

  Column& column(int field) {
    ++array_versions_[field];
    return (*columns_)[field];
  }
  const std::vector<Int>& rounds_so_far(int field) const { return (*columns_)[field].cells; }
  /// An array's elements, or else the field's column.
  std::pair<const Int*, size_t> elements(int field) const;
  /// The same in order, each once.
  const std::vector<Int>& members(int field);
  /// The field's present value, as a cell.
  Int cell(int field) const { return spec.fields[field].is_string() ? texts[field] : slots[field]; }
  /// Orders two cells of a field.
  int compare(int field, Int a, Int b) const {
    const FieldType& type = *spec.fields[field].type;
    return type.holds_text ? type.compare(text(a), text(b)) : int{a > b} - int{a < b};
  }

  Int evaluate(int expression);
  Int evaluate(const Linear& form);
  std::string_view text(Int cell) const;
  /// A field's present value, for messages.
  std::string show(int field) const;

  /// What a field's bounds allow now. Empty, with `fault` set, if one cannot be evaluated.
  Range range(const Field& field) {
    Range range = field.range;
    for (const Bound& bound : field.moving_bounds) tighten(range, bound);
    return range;
  }
  /// The same, from only those bounds that stay put throughout a scope.
  Range steady_range(const Field& field, const Scope& scope);
  /// The same in the whole problem, whatever a subtask or --where adds.
  Range whole_range(int field, const Scope& scope);
  void tighten(Range& range, const Bound& bound) {
    if (bound.plain_slot == kNone) return tighten_slowly(range, bound);
    const Int limit = slots[bound.plain_slot] + bound.plain_offset;
    bound.is_lower() ? range.at_least(limit) : range.at_most(limit);
  }
  bool is_listed(const Field& field, Int value);

  /// Makes the checks, or sets `failure` and changes nothing.
  bool pass(const Checks& checks) { return checks.empty() || pass_slowly(checks); }
  void enter(const std::vector<int>& rules);
  bool leave(const std::vector<int>& rules);
  /// Moves to an element of an array, and brings its companions' elements into sight.
  void at_element(const Field& field, size_t index) {
    slots[spec.element_index_slot] = index;
    if (!field.companions.empty()) load_elements(field.companions, index);
  }
  /// How many rounds, or elements, a scope has.
  Int length(const Scope& scope) const { return scope.repeat == kNone ? array_length : rounds[scope.repeat]; }
  /// How many more rounds, or elements, a scope has after the present one.
  Int remaining(const Scope& scope) const;

  Rule& rule(int index) { return *rules_[index]; }
  void remember(const Change& change) {
    if (mode == Mode::build) journal_.push_back({change, applying_, epochs_[applying_]});
  }
  size_t mark() const { return journal_.size(); }
  void roll_back(size_t mark);
  /// Makes the changes since a mark final.
  void forget(size_t mark) { journal_.resize(mark); }

 private:
  struct Entry {
    Change change;
    int rule = kNone;
    unsigned epoch = 0;
  };

  /// A fold's last result, and what it was worked out from.
  struct Folded {
    std::vector<Int> key;
    Int result = 0;
    size_t count = 0;  ///< of the elements, which may since have grown
  };

  void tighten_slowly(Range& range, const Bound& bound);
  bool pass_slowly(const Checks& checks);
  void load_elements(const std::vector<int>& fields, size_t index);
  Int operand(int expression);
  Int look_up(const Expression& node, Int left, Int right);
  Int fold(int expression);
  bool add_dependencies(int expression, const std::vector<int>& bound, std::vector<Int>& key) const;
  Int out_of_range();

  std::vector<Int> arrays_;
  std::vector<uint64_t> array_versions_;
  std::shared_ptr<std::vector<Column>> columns_;
  std::map<int, std::pair<uint64_t, std::vector<Int>>> members_;  ///< by field: a version, and its members
  std::map<int, Folded> folded_;                                  ///< by expression
  std::vector<Int> fold_key_;
  std::vector<std::unique_ptr<Rule>> rules_;
  std::vector<unsigned> epochs_;  ///< a reset makes a rule's journal entries void
  std::vector<Entry> journal_;
  int applying_ = kNone;
  std::unique_ptr<Walk> whole_;
};

}  // namespace lockstep::spec
