// Compiled expressions. They read slots: a slot per field (its value, or a string's length), then
// one per counter and per `index`.
#pragma once

#include <bitset>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "spec/integer.hpp"

namespace lockstep::spec {

constexpr int kNone = -1;

enum class Op {
  constant,  // value
  slot,      // slots[value]
  add,
  subtract,
  multiply,
  divide,
  modulo,
  power,
  absolute,
  minimum,
  maximum,
  gcd,
  less,
  equal,
  unequal,
  both,
  either,
  bit_xor,
  popcount,
  prime,
  and_then,  // these three do not look at `right` if `left` decides
  or_else,
  only_if,       // `right` if `left` holds, and else 0
  text,          // the string in field `value`
  literal,       // the string Expressions::literals[value]
  element,       // element `left` of the array in field `value`
  character,     // character `right` of the string `left`
  length,        // of the string `left`
  compare_text,  // -1, 0 or 1
  occurrences,   // of the character `value` in the string `left`
  least,         // the least `left` over the elements of Expressions::array_lists[value]
  total,         // the sum of the same
  smallest,      // like `least`, for min(a), which lies within a's bounds
  largest,
  total_xor,
  so_far,          // the fold `value` over the elements that its array has so far; `left` is their position
  extreme_letter,  // the greatest of the string `left` if `value` is 1, and else the least
  compare_big,
  within,    // whether the string `left` keeps to Expressions::classes[value]
  drop,      // the string `left` without its first `right` characters
  take,      // the first `right` characters of the string `left`
  member,    // whether `left` is among the elements, or the rounds, of field `value`
  round,     // the cell of field `value` in round `left`
  rounds,    // how many of those there are
  inner,     // element `right` of the array `left`, which is a cell of field `value`
  previous,  // the cell of field `value` in its row before round `left`
  has_previous,
  ask,  // Rule::holds of rule `value`, at site `right`; `left` names what it reads
};

inline bool is_fold(Op op) { return op >= Op::least && op <= Op::total_xor; }
/// How a fold takes in one more element.
inline Op step_of(Op fold) {
  return fold == Op::total       ? Op::add
         : fold == Op::total_xor ? Op::bit_xor
         : fold == Op::largest   ? Op::maximum
                                 : Op::minimum;
}

struct Expression {
  Op op = Op::constant;
  int left = kNone;
  int right = kNone;
  Int value = 0;
};

/// constant + the sum of coefficient * expression.
struct Linear {
  struct Part {
    int expression = kNone;
    Int coefficient = 0;
    bool operator==(const Part& other) const {
      return expression == other.expression && coefficient == other.coefficient;
    }
  };

  Int constant = 0;
  std::vector<Part> parts;  ///< by rising expression, none zero

  /// Adds factor * other. Returns false on overflow.
  bool add(const Linear& other, Int factor);
  /// Removes an expression's part, and returns its coefficient.
  Int take(int expression);
};

/// Applies an arithmetic or logical operator. On failure, names the fault and returns 0.
Int calculate(Op op, Int left, Int right, const char*& fault);

/// A pool in which equal expressions have equal numbers.
class Expressions {
 public:
  std::vector<std::string> literals;
  std::vector<std::vector<int>> array_lists;
  std::vector<std::bitset<256>> classes;

  const Expression& operator[](int id) const { return nodes_[id]; }
  int make(const Expression& expression);
  int make(Op op, int left, int right = kNone) { return make({op, left, right}); }
  int constant(Int value) { return make({Op::constant, kNone, kNone, value}); }
  int slot(int index) { return make({Op::slot, kNone, kNone, index}); }
  int from_linear(const Linear& form);

  /// An expression that would overflow as a linear form stays one opaque part.
  Linear linear(int id) const;
  /// Visits every slot that an expression reads, and every field whose string or elements it reads.
  void each_slot(int id, const std::function<void(int)>& visit) const;
  void each_slot(const Linear& form, const std::function<void(int)>& visit) const;
  bool reads(int id, int slot) const;
  /// Whether the expression, or a part of it, passes a test.
  bool any(int id, const std::function<bool(const Expression&)>& test) const;
  /// Whether it is a * slot + b, where a and b do not read the slot. An element that is the slot's own
  /// counts.
  bool is_affine(int id, int slot) const;
  /// 1 if the expression never falls as the slot grows, -1 if it never rises, 0 if it stays; else nothing.
  std::optional<int> slope(int id, int slot, const std::vector<Range>& slots) const;
  std::optional<int> slope(const Linear& form, int slot, const std::vector<Range>& slots) const;
  /// Bounds on an expression's value, given bounds on the slots.
  Range interval(int id, const std::vector<Range>& slots) const;
  Range interval(const Linear& form, const std::vector<Range>& slots) const;

 private:
  std::vector<Expression> nodes_;
  std::vector<std::vector<int>> buckets_{4096};
};

}  // namespace lockstep::spec
