// Each construct's entry points. compile.cpp holds the table that maps keywords to them.
#pragma once

#include "spec/compile/binder.hpp"

namespace lockstep::spec {

void bind_characters(Binder& binder, const Placement& placement);
void bind_decimals(Binder& binder, const Placement& placement);
void bind_words(Binder& binder, const Placement& placement);
void bind_choices(Binder& binder, const Placement& placement);
void bind_comparison(Binder& binder, const Placement& placement);
void bind_order(Binder& binder, const Placement& placement);
void bind_distinct(Binder& binder, const Placement& placement);
void bind_total(Binder& binder, const Placement& placement);
void bind_operation_count(Binder& binder, const Placement& placement);
void bind_spanning(Binder& binder, const Placement& placement);
void bind_dag(Binder& binder, const Placement& placement);
void bind_member(Binder& binder, const Placement& placement);
void bind_forest(Binder& binder, const Placement& placement);
void bind_counter_change(Binder& binder, const Placement& placement);
void bind_before(Binder& binder, const Placement& placement);

Symbol declare_collection(Binder& binder, const Statement& statement);
Symbol declare_forest(Binder& binder, const Statement& statement);
Symbol declare_counter(Binder& binder, const Statement& statement);
/// Once fields have their types.
void start_counter(Binder& binder, const Statement& statement, int node);

/// Adds `left WORD right` for two aligned numbers, where WORD is <, <=, == or !=.
void add_comparison(Binder& binder, const Placement& placement, int left, const std::string& word, int right,
                    const std::vector<int>& arrays);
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

/// The statements' nodes, with what is left to do on them.
struct Layout {
  std::vector<const Statement*> statements;  ///< per node
  std::vector<Written> conditions;           ///< in written order
};

/// Makes the nodes and fields, and declares every name.
Layout lay_out(Binder& binder);
void bind_extents(Binder& binder, const Layout& layout);
/// Derives implied bounds and each field's range, and refuses a field that has none or no values.
void settle_bounds(Spec& spec);

}  // namespace lockstep::spec
