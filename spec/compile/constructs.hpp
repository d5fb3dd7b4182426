// Each construct's entry points. compile.cpp holds the table that maps keywords to them.
#pragma once

#include "spec/compile/binder.hpp"

namespace lockstep::spec {

void bind_characters(Binder& binder, const Placement& placement);
void bind_decimals(Binder& binder, const Placement& placement);
void bind_digits(Binder& binder, const Placement& placement);
void bind_kind(Binder& binder, const Placement& placement);
void bind_words(Binder& binder, const Placement& placement);
void bind_choices(Binder& binder, const Placement& placement);
void bind_comparison(Binder& binder, const Placement& placement);
void bind_order(Binder& binder, const Placement& placement);
void bind_distinct(Binder& binder, const Placement& placement);
void bind_total(Binder& binder, const Placement& placement);
void bind_operation_count(Binder& binder, const Placement& placement);
void bind_spanning(Binder& binder, const Placement& placement);
void bind_dag(Binder& binder, const Placement& placement);
void bind_undirected(Binder& binder, const Placement& placement);
void bind_tally(Binder& binder, const Placement& placement);
void bind_permutation(Binder& binder, const Placement& placement);
void bind_prime(Binder& binder, const Placement& placement);
void bind_balanced(Binder& binder, const Placement& placement);
void bind_pattern(Binder& binder, const Placement& placement);
void bind_symmetric(Binder& binder, const Placement& placement);
void bind_points(Binder& binder, const Placement& placement);
void bind_logic(Binder& binder, const Placement& placement);
void bind_copy(Binder& binder, const Placement& placement);
void bind_among(Binder& binder, const Placement& placement);
void bind_member(Binder& binder, const Placement& placement);
void bind_forest(Binder& binder, const Placement& placement);
void bind_counter_change(Binder& binder, const Placement& placement);
void bind_before(Binder& binder, const Placement& placement);

/// Gives the subject of `in`, `slice` or `shuffled` the type of its source.
void inherit_type(Binder& binder, const Placement& placement);
void type_by_pattern(Binder& binder, const Placement& placement);

Symbol declare_collection(Binder& binder, const Statement& statement);
Symbol declare_forest(Binder& binder, const Statement& statement);
Symbol declare_counter(Binder& binder, const Statement& statement);
/// Once fields have their types.
void start_counter(Binder& binder, const Statement& statement, int node);

/// Adds `left WORD right` for two aligned numbers, where WORD is <, <=, == or !=.
void add_comparison(Binder& binder, const Placement& placement, int left, const std::string& word, int right,
                    const std::vector<int>& arrays);
/// Adds a test that is no bound, and whatever helps the builder to meet it. If it `limits`, it may bound
/// fields.
void add_test(Binder& binder, const Placement& placement, int test, const Context& context, bool limits);
/// A comparison, or a list of values, as an expression.
int comparison_test(Binder& binder, const Condition& condition, Context& context);
/// A test that passes wherever one of the context's guards does not.
int guarded(Expressions& pool, int test, const Context& context);
void gather_terms(const Condition& condition, std::vector<Term>& terms);
/// Any condition that may be part of `or` and `if`.
int logic_test(Binder& binder, const Placement& placement, const Condition& condition, Context& context);
int choices_test(Binder& binder, const Condition& condition, Context& context);
int member_test(Binder& binder, const Placement& placement, Context& context);
int among_test(Binder& binder, const Condition& condition, Context& context);
/// sum or count over whole arrays, or over one string.
Value folded_total(Binder& binder, const Term& call, int node);

// Each of these helps the builder to meet a filter, if it is of the form that it knows. None decides
// validity.
void steer_by_region(Binder& binder, const Placement& placement, int test, int field,
                     const std::vector<int>& arrays, bool limits);
void steer_by_remainder(Binder& binder, const Placement& placement, int test, int field, int guard);
void steer_text(Binder& binder, const Placement& placement, int test, int field);
/// For a test that waits until an array is whole.
void steer_whole_array(Binder& binder, const Placement& placement, int test, int array);
/// The same for `form >= 0`, if the array's min and max can only make that worse as it grows.
void steer_extremes(Binder& binder, const Placement& placement, const Linear& form, int array);

void make_big(Field& field);
/// Returns false unless it compares a big integer with a constant or another one.
bool bind_big_comparison(Binder& binder, const Placement& placement);
[[noreturn]] void refuse_big(const Location& at);
/// Has the walk keep a field's cells from round to round.
void keep_column(Binder& binder, int field);

/// Whether reading one line makes it certain that a later node is read.
bool leads_to(const Spec& spec, int earlier, int later);
/// Bounds the last field of `form >= 0`, which must hold wherever that node is read.
void imply_bound(Spec& spec, const Linear& form, int node, int origin);
/// The same for a count that must be a multiple of something.
void imply_multiple(Binder& binder, int count, int step, int node, int origin);
/// What earlier fields make a field, or a string's length, equal to.
std::optional<Linear> fixed_value(const Field& field);
/// The written bound on one side that stays put throughout a scope, as an expression; or kNone.
int steady_bound(Binder& binder, int field, const Scope& scope, bool lower);
/// Adds `form >= 0` as a bound on a field that it is linear in. Returns false if it is not.
bool add_bound(Spec& spec, int field, Linear form, int origin, bool implied);
/// Narrows the fields of a line, given that an expression over them is at most `most`.
void cap_fields(Spec& spec, int expression, Int most, int line);
/// Refuses a condition that reads a counter after the line has changed it.
void check_counters_unchanged(Binder& binder, const Placement& placement, int expression);

/// A condition with the place where it was written.
struct Written {
  const Condition* condition = nullptr;
  int node = 0;
  bool lone = false;
};

/// Whether it speaks of the output. These are bound last, and no other step sees them.
bool is_claim(const Condition& condition);
void bind_claims(Binder& binder, const std::vector<Written>& claims);

/// The statements' nodes, with what is left to do on them.
struct Layout {
  std::vector<const Statement*> statements;  ///< per node; null where the spec has no line for it
  std::vector<Written> conditions;           ///< in written order
};

/// Makes the nodes and fields, and declares every name.
Layout lay_out(Binder& binder);
/// Once every condition that gives a type has been bound.
void settle_types(Spec& spec);
void bind_extents(Binder& binder, const Layout& layout);
/// Derives implied bounds and each field's range, and refuses a field that has none or no values.
void settle_bounds(Spec& spec);
/// Decides where glued items end, and checks the fields and repeats that run to the end of something.
void settle_layout(Spec& spec);
/// Each origin, with each field or state that its condition names.
using Mentions = std::vector<std::pair<int, Symbol>>;
/// The spec less what needs hidden values, with the bounds that follow from that.
void make_visible(Spec& spec, const Mentions& mentions);
/// What is valid, but may not mean what its author thought.
void add_warnings(Binder& binder, const Layout& layout);

}  // namespace lockstep::spec
