// What a program must keep track of, besides the fields, in order to know how much to read.
#pragma once

#include <map>
#include <set>

#include "spec/spec.hpp"

namespace lockstep::scaffold {

class Counts {
 public:
  struct Step {
    int counter = spec::kNone;  ///< its slot
    bool subtracts = false;
    int amount = spec::kNone;
  };

  explicit Counts(const spec::Spec& spec);

  spec::Expressions expressions;                   ///< the spec's, and the steps' amounts
  std::vector<const spec::Statement*> statements;  ///< per node; null where the spec has no line for it
  /// These hold only the counters that some count depends on.
  std::map<int, int> counters;     ///< the slot that a node declares
  std::multimap<int, Step> steps;  ///< by the line at whose end they are taken
  std::set<int> slots_read;        ///< by any count, directly or through a counter
  std::set<int> columns_read;      ///< the fields of which a count names a round

  /// Whether a program has anything to do for this node. For most hidden lines it has not.
  bool matters(const spec::Node& node) const;

 private:
  void need(int expression);

  const spec::Spec& spec_;
};

}  // namespace lockstep::scaffold
