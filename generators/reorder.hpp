#pragma once

#include "spec/case.hpp"
#include "spec/spec.hpp"

namespace lockstep::generators {

/// Makes a further case of a case's own operations, far more cheaply than the generator can, where the
/// spec ends in a repeat whose rounds are valid in any order. It keeps a reference to the spec.
class Reorderer {
 public:
  explicit Reorderer(const spec::Spec& spec);

  /// Shuffles those rounds. Their cells stay where they are, until a repair puts them in the rows' order.
  /// Returns false, and changes nothing, if order matters to the spec or the rounds are few.
  bool reorder(spec::Case& input, spec::Random& random) const;

 private:
  const spec::Node* repeat_ = nullptr;
};

}  // namespace lockstep::generators
