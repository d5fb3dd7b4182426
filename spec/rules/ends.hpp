// The two ends of an edge. Each is a field, or an expression such as index + 2.
#pragma once

#include <array>

#include "spec/compile/binder.hpp"

namespace lockstep::spec {

struct Ends {
  std::array<int, 2> expressions{};
  std::array<int, 2> fields{kNone, kNone};  ///< where an end is just a field
  std::vector<int> read;                    ///< the fields of both
  int last = kNone;                         ///< of those
  int guard = kNone;                        ///< there is an edge only where this holds
  Scope scope;
  bool once_a_round = true;  ///< or once for each element of the scope

  /// Also tells the generators that the line is an edge, or that the field is a parent.
  static Ends bind(Binder& binder, const Placement& placement, const Term& pair);

  Int at(Walk& walk, int end) const {
    return fields[end] != kNone ? walk.slots[fields[end]] : walk.evaluate(expressions[end]);
  }
  bool is_there(Walk& walk) const { return guard == kNone || walk.evaluate(guard) != 0; }
  bool are_fields() const { return fields[0] != kNone && fields[1] != kNone; }
  /// The end that the last field moves.
  int moving(const Spec& spec) const { return spec.expressions.reads(expressions[1], last) ? 1 : 0; }
  /// The value of the last field that would put that end on a vertex, if the end goes step by step with it.
  Int value_for(Walk& walk, Int vertex) const {
    return vertex - at(walk, moving(walk.spec)) + walk.slots[last];
  }
  /// Every value that an end may take, in the whole problem, as the scope starts.
  Range vertices(Walk& walk) const;
  /// Wishes for an undirected edge, in an order that the line's bounds allow.
  void wish(Walk& walk, Int a, Int b) const;
  std::string show(Walk& walk) const;
};

}  // namespace lockstep::spec
