// What a construct needs in order to attach itself to a spec that is being compiled.
#pragma once

#include <map>
#include <set>
#include <tuple>

#include "spec/walk.hpp"

namespace lockstep::spec {

struct Value {
  enum class Type { number, character, text, big, single, real };

  int expression = kNone;
  int decimals = 0;
  Type type = Type::number;
};

struct Symbol {
  enum class Kind { field, constant, counter, round, collection, forest };

  Kind kind = Kind::field;
  int id = kNone;  ///< of the field, or of the state's rule
  int node = 0;    ///< the first node that can see it
  int block = 0;
  Value value;  ///< of a constant, a counter or a round's number
  Location at;
};

/// One condition, on one of the lines where it applies.
struct Placement {
  const Condition& condition;
  int written_on = 0;  ///< a line or a repeat; for a lone `where`, its block
  bool lone = false;
  int line = kNone;
  int origin = kNone;
};

/// Where an expression stands, and what it turned out to read.
struct Context {
  int node = 0;
  bool per_element = false;  ///< it names an array, so `index` counts elements
  bool reads_decimals = false;
  std::vector<int> arrays;
  bool in_fold = false;     ///< here a field of an earlier repeat stands for all its rounds
  std::vector<int> guards;  ///< the condition applies only where all of these hold
};

/// Thrown when fields turn out to be big integers. The spec is then compiled again, with that known.
struct Widening {
  std::vector<int> fields;
};

class Binder {
 public:
  explicit Binder(Spec& spec) : spec(spec) {}

  Spec& spec;
  bool narrowing = false;   ///< the conditions at hand come from a subtask or --where
  std::set<int> columns;    ///< the fields whose cells the walk keeps
  std::set<int> far_pairs;  ///< the origins that are Condition::implied

  void declare(const Term& name, const Symbol& symbol);
  const Symbol* find(const std::string& name, int node) const;
  /// The field of that name in the latest repeat of plain lines that has ended, or kNone.
  int find_column(const std::string& name, int node) const;
  /// An array, or a field whose rounds make one; else kNone.
  int find_sequence(const Term& name, int node) const;
  /// Has the walk keep a field's cells, unless it is an array, and returns it.
  int keep_rounds(int field);
  const Symbol& require(const Term& name, int node) const;
  bool is_declared(const std::string& name) const { return symbols_.count(name) > 0; }
  [[noreturn]] void unknown_name(const Term& name, int node) const;
  /// The operations with a label, inside a node or around it.
  std::vector<int> operations(const Term& label, int node) const;

  Context context(const std::vector<Term>& terms, int node) const;
  Value value(const Term& term, Context& context);
  Value number(const Term& term, Context& context);
  /// A whole number that reads no array as a whole.
  int integer(const Term& term, int node);
  /// Gives two values one type and one scale, so that they can be compared.
  void align(Value& left, Value& right, const Location& at);
  /// Two values as numbers that compare as they do.
  std::pair<int, int> comparable(Value left, Value right, const Location& at);
  Value big_constant(const std::string& digits);
  /// The digits of a whole constant of any size.
  std::optional<std::string> digits_of(const Value& value) const;
  int fold(Op op, int expression, const std::vector<int>& arrays);
  /// Folds constants, and reports their faults.
  int make(Op op, int left, int right, const Location& at);
  int field(const Term& term, int node) const;
  /// The last field that an expression reads, or kNone.
  int last_field(int expression) const;
  int add_slot();
  void go_together(const std::vector<int>& arrays, const Location& at);

  /// What an order, `distinct`, `sum` or `count` over these fields ranges over.
  Scope scope(const Placement& placement, const std::vector<int>& fields, bool string_suffices);
  /// How many values of a field a scope holds, if that is known when it starts; else kNone.
  int count_of(const Scope& scope, int field);
  template <class R>
  int add_rule(R rule) {
    rules_.push_back(std::make_shared<R>(std::move(rule)));
    spec.rules.push_back(rules_.back());
    return static_cast<int>(rules_.size()) - 1;
  }
  template <class R>
  R& rule(int index) {
    return static_cast<R&>(*rules_[index]);
  }
  /// The one rule that a condition has in a scope, made from `blank` on first use.
  template <class R>
  int scoped_rule(const Placement& placement, const Scope& scope, R blank) {
    return shared_rule(placement, scope, std::to_string(placement.origin), std::move(blank));
  }
  /// The same for all the conditions that give one name. A rule with no scope is never reset.
  template <class R>
  int shared_rule(const Placement& placement, const Scope& scope, const std::string& name, R blank) {
    const auto [place, added] = scoped_.try_emplace({name, scope.repeat, scope.field}, kNone);
    if (added) {
      blank.origin = placement.origin;
      place->second = add_rule(std::move(blank));
      if (scope.field != kNone) spec.fields[scope.field].scoped_rules.push_back(place->second);
      if (scope.repeat != kNone) spec.nodes[scope.repeat].scoped_rules.push_back(place->second);
    }
    return place->second;
  }
  /// The checks made when a field is read; or when the line opens, if the field is not on it.
  Checks& checks(int line, int field);
  /// Hooks a rule to the last of some fields, and lets it guide the first. A state's hooks on one
  /// line act in the order in which they are attached.
  void attach(const Placement& placement, int rule, int site, const std::vector<int>& fields);
  void note(const Placement& placement, const std::string& scope = {});
  std::string name_of(const Scope& scope) const;
  void prepare_rules();

 private:
  Value name(const Term& term, Context& context);
  Value element(const Term& term, Context& context);
  Value call(const Term& term, Context& context);
  Value arithmetic(const Term& term, Op op, Context& context);
  Value big_arithmetic(const Term& term, Op op, const Value& left, const Value& right);
  void align_reals(Value& left, Value& right, const Location& at);
  void align_big(Value& left, Value& right, const Location& at);
  Value typed(int expression, const Field& field, Context& context);
  Value previous(const Term& term, Context& context);
  Value length(const Term& term, Context& context);
  Value aggregate(const Term& term, const Context& context);

  std::multimap<std::string, Symbol> symbols_;
  std::vector<std::shared_ptr<Rule>> rules_;
  std::map<std::tuple<std::string, int, int>, int> scoped_;
};

/// Visits the names that a term reads. An array that is only indexed, or that a fold runs over, comes with
/// `whole` false.
void each_name(const Term& term, const std::function<void(const Term& name, bool whole)>& visit);
/// The same for a condition, its parts and its state.
void each_name(const Condition& condition, const std::function<void(const Term& name, bool whole)>& visit);

}  // namespace lockstep::spec
