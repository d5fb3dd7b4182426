// What has been understood of a statement: a layout, the conditions on it, and what is left over.
#pragma once

#include <set>

#include "draft/layout/fit.hpp"
#include "draft/statement/statement.hpp"

namespace lockstep::draft {

struct Condition {
  int node = kNone;
  std::string text;
  int sentence = kNone;  ///< that says it; kNone if the layout does, or if it is a guess
  int typed = kNone;     ///< the item whose letters, words or decimals it gives
  bool is_guess = false;
};

/// Words that may restrict the input, and what they are about.
struct Clause {
  enum class Kind {
    claim,       ///< it must be understood
    attributes,  ///< it describes `subject`, and may end in a remark
    remark,      ///< it matters only if it sounds like a restriction
  };

  Kind kind = Kind::claim;
  std::string text;
  int sentence = kNone;
  int line = kNone;        ///< the last that had been described
  std::string subject;     ///< a formula
  bool is_scoped = false;  ///< it is about the operation on `line` alone
};

struct Reading {
  Layout layout;
  std::vector<Clause> clauses;
  std::vector<Condition> conditions;
  std::set<int> unread;      ///< sentences
  Strings doubts;            ///< guesses that are no condition
  bool is_inferred = false;  ///< from the samples alone
};

/// From the blocks that show the format, as AtCoder has them.
std::optional<Reading> read_format_blocks(const Statement& statement);
/// From sentences such as "The first line contains ...", as Codeforces has them.
std::optional<Reading> read_prose(const Statement& statement);

/// Turns the clauses, the constraints and the guarantees elsewhere into conditions, or leaves them unread.
void read_conditions(const Statement& statement, Reading& reading);

}  // namespace lockstep::draft
