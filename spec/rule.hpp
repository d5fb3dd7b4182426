// A rule is a construct that remembers earlier values: an order, a sum, a set. Its one file says how
// it is bound to fields, checked, and satisfied. Reading, repair (and through it generation, mutation
// and shrinking) and enumeration all go through this interface.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <utility>

#include "spec/case.hpp"
#include "spec/spec.hpp"

namespace lockstep::spec {

class Chooser;
class Walk;

/// A few ranges, in order and with a gap between any two.
struct Pieces {
  std::array<Range, 8> ranges;
  size_t count = 0;

  /// It must not start before the last one. If there is no room, the last gap is filled.
  void add(const Range& range) {
    if (range.empty()) return;
    if (count == ranges.size() || (count > 0 && range.low <= ranges[count - 1].high + 1))
      return ranges[count - 1].cover(range);
    ranges[count++] = range;
  }
  /// Replaces each range by a part of it.
  template <class Cut>
  void cut(const Cut& part_of) {
    for (size_t i = 0, old = std::exchange(count, 0); i < old; ++i) add(part_of(ranges[i]));
  }
};

/// The values that a field may take now.
struct Offer {
  Range range;
  /// If later values draw on the same room: this value's fair part of it, counted from the low end
  /// (or from the high end, if `falling`). Otherwise negative.
  Int share = -1;
  bool falling = false;
  /// Only the values phase + k * step can be valid.
  Int step = 1;
  Int phase = 0;
  /// If the range has holes: what is left of it. It points to Walk::pieces.
  Pieces* pieces = nullptr;
};

/// The values of a whole object, row by row: one for each of Rule::constructed. kBlank where there is none.
using Sketch = std::vector<Int>;

/// What one Rule::apply changed.
struct Change {
  Int first = 0;
  Int second = 0;
  int site = 0;
};

/// What a rule checks, for a program that is written to check it without the rule.
struct Outline {
  struct Site {
    std::vector<int> fields;
    int expression = kNone;
    int change = 0;  ///< to a collection
    std::string word;
  };

  std::string kind;  ///< empty if only the rule itself can check it; "nothing" if it only steers
  std::vector<Site> sites;
  int expression = kNone;
  int first_inside = 0;  ///< the first field of its scope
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

  virtual void reset(Walk& /*walk*/) {}
  /// Tests the present values and, if they pass, records them (with Walk::remember). A rule that only steers
  /// towards a filter has nothing to test.
  virtual bool apply(Walk& /*walk*/, int /*site*/) { return true; }
  virtual void undo(Walk& /*walk*/, const Change& /*change*/) {}
  /// Whether `apply` would pass, for a condition that stands inside another.
  virtual bool holds(Walk& /*walk*/, int /*site*/) { return true; }
  /// Whether expressions read what it records, as they do a counter.
  virtual bool is_read() const { return false; }
  virtual int slot_written() const { return kNone; }
  /// At the end of the rule's scope.
  virtual bool finish(Walk& /*walk*/) { return true; }
  /// Why `apply` failed at a site, or, for kNone, why `finish` did.
  virtual std::string explain(Walk& /*walk*/, int /*site*/) { return {}; }

  virtual Outline outline(const Spec& /*spec*/) const { return {}; }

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
  /// Moves a string's length to the nearest one that it can have.
  virtual void fit_length(const Range& /*range*/, Int& /*length*/) const {}
  /// Edits a string in place, so that the rule accepts it.
  virtual void shape(Walk& /*walk*/, int /*site*/, char* /*text*/, size_t /*length*/) {}

  /// For a Node::constructor: turns a draft's rows, or blanks, into a valid object, whose values the builder
  /// then places. It may leave fewer rows, but fewer than `least` only if no more can be had.
  virtual void construct(Walk& /*walk*/, Chooser& /*chooser*/, Sketch& /*sketch*/, size_t /*least*/) {}
  /// Rough edits that suit the object. The mutator tries any of them, and the shrinker each.
  virtual size_t edits(const Spec& /*spec*/, const Case& /*input*/) const { return 0; }
  virtual void edit(const Spec& /*spec*/, Case& /*draft*/, size_t /*which*/) const {}

  std::vector<int> constructed;  ///< the fields, all on one line, that `construct` gives values
  int origin = kNone;            ///< the condition to name when `finish` fails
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
