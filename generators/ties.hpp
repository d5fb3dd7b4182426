// Fields that draw on one budget, as n and m do under n * m <= 10^6. Whichever is read first could take it
// all.
#pragma once

#include "spec/walk.hpp"

namespace lockstep::generators {

struct Tie {
  const spec::Linear* room = nullptr;  ///< it falls as the field grows, and may not go below zero
  std::vector<int> rivals;             ///< later fields that draw on it too
  std::vector<int> givers;             ///< later fields that add to it
  bool is_affine = true;               ///< in the field
  bool is_product = false;
  bool is_ordered = false;  ///< a rival must keep up with the field, as q does under p < q
  bool is_exact = false;    ///< the last rival must take all that is left
};

/// Per field. They point into the spec.
std::vector<std::vector<Tie>> ties_of(const spec::Spec& spec);

/// The least value that a rival can have once a field has its present one.
spec::Int least_after(const spec::Walk& walk, int field, int rival);

/// The largest value of a range that leaves room for the rivals, if each of those is `rival(id)`; else the
/// least. In an ordered tie, `rival` may read the field's slot.
spec::Int ceiling(spec::Walk& walk, const Tie& tie, int field, const spec::Range& range,
                  const std::function<spec::Int(int)>& rival);

}  // namespace lockstep::generators
