// A spec as it was written, with lists and chains expanded. Names are not resolved yet.
#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "spec/error.hpp"
#include "spec/integer.hpp"

namespace lockstep::spec {

using CharacterSet = std::bitset<256>;

struct Term {
  enum class Kind { number, text, name, call, element, tuple, unordered };

  Kind kind = Kind::number;
  Location at;
  /// A name, a string, or what is called: a function, an operator, "neg" or "abs". Of a number that is
  /// too large for `value`: its digits.
  std::string word;
  std::vector<Term> operands;
  Int value = 0;  ///< times 10^decimals
  int decimals = 0;
  bool glued = false;  ///< of an item: no blank stands before it

  bool is_call(std::string_view function) const { return kind == Kind::call && word == function; }
  bool is_total() const { return is_call("sum") || is_call("count"); }
  bool is_tally() const { return is_call("multiplicity") || is_call("degree"); }
};

struct Condition {
  /// A comparison (<, <=, ==, !=), a keyword (distinct, add, +=, or, ...), or one of: "one of",
  /// "characters", "decimals", "digits", "is", "is finite", "total", "tally".
  std::string word;
  std::vector<Term> terms;
  Location at;  ///< the whole chain or phrase
  std::optional<Term> state;
  CharacterSet characters;
  std::string relation;  ///< of a total or a tally: how terms[0] compares with terms[1]
  bool implied = false;  ///< a pair of a chain's members that are not neighbours
  bool chained = false;
  std::vector<Condition> parts;  ///< of "and", "or" and "if"

  bool is_comparison() const { return word == "<" || word == "<=" || word == "==" || word == "!="; }
};

struct Statement {
  enum class Kind { line, repeat, where, constant, state };

  Kind kind = Kind::line;
  Location at;
  /// A line's label, the keyword that declares a state, or the name of an open repeat's count.
  std::string word;
  Term name;  ///< what is declared; for a repeat, its round's number
  bool hidden = false;
  /// Of an open repeat: the tokens of the line that ends it, or none for the end of the file.
  std::optional<std::vector<std::string>> until;
  std::optional<Term> value;
  std::vector<Term> items;
  std::vector<Condition> conditions;
  std::vector<Statement> block;
};

struct Subtask {
  std::string name;
  std::optional<double> points;
  std::vector<Condition> conditions;
  std::string text;  ///< the conditions as written
};

struct JudgeLimits {
  double seconds = 2;
  size_t memory_bytes = size_t{256} << 20;
  std::optional<double> tolerance;
  bool ignore_case = false;
};

struct Document {
  std::shared_ptr<const SourceText> source;
  std::vector<Statement> statements;
  std::vector<Subtask> subtasks;
  JudgeLimits limits;
};

}  // namespace lockstep::spec
