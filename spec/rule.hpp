// A rule is a construct that remembers earlier values: an order, a sum, a set. Its one file says how
// it is bound to fields, checked, and satisfied. Reading, repair (and through it generation, mutation
// and shrinking) and enumeration all go through this interface.
#pragma once

#include <memory>
#include <string>

#include "spec/spec.hpp"

namespace lockstep::spec {

class Walk;

/// The values that a field may take now.
struct Offer {
  Range range;
  /// If later values draw on the same room: this value's fair part of it, counted from the low end
  /// (or from the high end, if `falling`). Otherwise negative.
  Int share = -1;
  bool falling = false;
};

/// What one Rule::apply changed.
struct Change {
  Int first = 0;
  Int second = 0;
  int site = 0;
};

/// A site is one place where a rule applies, such as an operation that adds to a set. A Spec holds
/// each rule's prototype, and a Walk works on a copy.
class Rule {
 public:
  enum class Mend { moved, unknown, hopeless };
  enum class Guidance { none, sweeping, impossible };

  virtual ~Rule() = default;
  virtual std::unique_ptr<Rule> clone() const = 0;

  /// Tightens the ranges of slots by what the rule implies. Called until they settle.
  virtual void imply(Spec& /*spec*/) const {}
  /// Called once, when the ranges are final.
  virtual void prepare(const Spec& /*spec*/) {}

  virtual void reset(Walk& walk) = 0;
  /// Tests the present values and, if they pass, records them (with Walk::remember).
  virtual bool apply(Walk& walk, int site) = 0;
  virtual void undo(Walk& walk, const Change& change) = 0;
  /// At the end of the rule's scope.
  virtual bool finish(Walk& /*walk*/) { return true; }
  /// Why `apply` failed at a site, or, for kNone, why `finish` did.
  virtual std::string explain(Walk& walk, int site) = 0;

  /// Drops values that no valid case can have here. It must keep all others.
  virtual void narrow(Walk& /*walk*/, int /*site*/, Offer& /*offer*/) {}
  /// Before a site's first field is chosen: may wish for values (Walk::wish). `blamed` means that
  /// this rule stopped the last attempt at the row; `sweeping` that another attempt would try
  /// something new.
  virtual Guidance guide(Walk& /*walk*/, int /*site*/, const Range& /*range*/, bool /*blamed*/) {
    return Guidance::none;
  }
  /// Moves a rejected value to one that the rule accepts.
  virtual Mend mend(Walk& /*walk*/, int /*site*/, const Range& /*range*/, Int& /*value*/) {
    return Mend::unknown;
  }
  /// Edits a string in place, so that the rule accepts it.
  virtual void shape(Walk& /*walk*/, int /*site*/, char* /*text*/, size_t /*length*/) {}

  int origin = kNone;  ///< the condition to name when `finish` fails
};

/// Gives a rule its `clone`.
template <class Derived>
class CopyableRule : public Rule {
 public:
  std::unique_ptr<Rule> clone() const final {
    return std::make_unique<Derived>(static_cast<const Derived&>(*this));
  }
};

}  // namespace lockstep::spec
