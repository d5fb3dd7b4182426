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
  /// A name, a string, or what is called: a function, an operator, "neg" or "abs".
  std::string word;
  std::vector<Term> operands;
  Int value = 0;  ///< times 10^decimals
  int decimals = 0;

  bool is_call(std::string_view function) const { return kind == Kind::call && word == function; }
  bool is_total() const { return is_call("sum") || is_call("count"); }
};

struct Condition {
  /// A comparison (<, <=, ==, !=), a keyword (distinct, add, +=, ...), or one of: "one of",
  /// "characters", "decimals", "total".
  std::string word;
  std::vector<Term> terms;
  Location at;  ///< the whole chain or phrase
  std::optional<Term> state;
  CharacterSet characters;
  std::string relation;  ///< of a total: how terms[0], the sum or count, compares with terms[1]
  bool implied = false;  ///< a pair of a chain's members that are not neighbours
  bool chained = false;

  bool is_comparison() const { return word == "<" || word == "<=" || word == "==" || word == "!="; }
};

struct Statement {
  enum class Kind { line, repeat, where, constant, state };

  Kind kind = Kind::line;
  Location at;
  std::string word;  ///< a line's label, or the keyword that declares a state
  Term name;         ///< what is declared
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
};

struct Document {
  std::shared_ptr<const SourceText> source;
  std::vector<Statement> statements;
  std::vector<Subtask> subtasks;
  JudgeLimits limits;
};

}  // namespace lockstep::spec
