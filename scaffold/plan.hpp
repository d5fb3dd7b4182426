// Where a program keeps what it reads. A field of a repeat is a list over the rounds, as x[r] is in a spec. A
// repeat of operations is a list of records. A repeat of whole tests keeps only the test at hand.
#pragma once

#include <span>

#include "scaffold/counts.hpp"
#include "scaffold/names.hpp"

namespace lockstep::scaffold {

using spec::Field;
using spec::Item;
using spec::kNone;
using spec::Node;

enum class Type { integer, unsigned_integer, wide_integer, real, precise_real, text, record };

struct Variable {
  std::string name;
  Type type = Type::integer;
  bool is_array = false;
  int node = kNone;          ///< the line that reads it, or the repeat whose records it lists
  int owner = kNone;         ///< the repeat of operations whose record holds it
  std::vector<int> repeats;  ///< inside the owner, outermost first; it is a list over each

  size_t dimensions() const { return repeats.size() + (is_array ? 1 : 0); }
};

struct Loop {
  std::string index;
  bool index_is_named = false;  ///< by the spec, or by a count
  std::string count;            ///< a name to hold it, if it takes working out
  // Of a repeat of operations.
  int list = kNone;  ///< in Plan::variables
  std::string record;
  std::string record_type;
};

/// What may stand before the text that is looked at, and is passed over.
enum class Gap { nothing, empty_lines, blanks };

/// Items with no blank between them, or one item.
using Group = std::span<const Item>;

class Plan {
 public:
  Plan(const spec::Spec& spec, Language language);

  const spec::Spec& spec;
  const Language language;
  const Counts counts;
  std::vector<Variable> variables;  ///< one per field, and then the lists of records; nameless if never read
  std::map<int, Loop> loops;        ///< by node
  std::map<int, std::string> slot_names;  ///< of counters and rounds' numbers
  int tests = kNone;                      ///< the repeat whose rounds are separate tests
  std::vector<std::string> renamings;     ///< "len is len_"
  /// The program's own variables.
  std::string kind, tag, token, element, position, total;

  /// The variable in the present round of its repeats, but for the last `open` of them.
  std::string place(const Variable& variable, size_t open = 0) const;
  /// The variables that are lists over a repeat, each with how many of its repeats that leaves open.
  std::vector<std::pair<const Variable*, size_t>> lists_over(const Node& repeat) const;
  /// The children for which there is something to do.
  std::vector<const Node*> block(const Node& parent) const;
  const Field* field_of(const Item& item) const {
    return item.field == kNone ? nullptr : &spec.fields[item.field];
  }

  /// Whether each line's end must be read, because a later field may start with blanks or be empty.
  bool follows_lines() const;
  /// Whether the input can be read as bare tokens, with no look ahead.
  bool needs_only_tokens() const;
  /// Whether a repeat's operations can be told apart only by looking ahead, and not by a first token.
  bool peeks(const Node& repeat) const;
  /// Whether that first token is always a 64-bit integer.
  bool has_numbered_operations(const Node& repeat) const;
  Gap gap_before_round(const Node& repeat) const;
  /// For a field that takes the rest of its line.
  Gap gap_before(const Field& field) const;
  /// Of such a field: the arrays before it, if its line has nothing else. They may all be empty.
  std::vector<std::string> arrays_before(const Field& field) const;

 private:
  void add_variables();
  void name_fields(Names& names);
  void name_loops(Names& names);
  const std::string& note_spelling(Names& names, const std::string& name, int rank);
};

std::vector<Group> groups_of(const Node& line);
/// The line that ends a `repeat until`; empty for the end of the file.
std::string sentinel_of(const Node& repeat);
/// The number of digits of a big integer, or 0.
size_t big_digits(const Field& field);

}  // namespace lockstep::scaffold
