#pragma once

#include "generators/shrink/shrinker.hpp"

namespace lockstep::generators {

/// One value of a size or a dimension, such as a test's n, with all that it governs: the arrays,
/// strings and rounds that it sizes, and the positions that point into them.
class Axis {
 public:
  /// Number `index` among a case's axes; check exists().
  Axis(const Shrinker& s, size_t index);

  bool exists() const { return field_ != kNone; }
  bool is_dimension() const { return s_->roles[field_].kind == Role::Kind::dimension; }
  /// Whether dropping a position is more than dropping a round.
  bool has_contents() const;
  Int size() const { return size_; }
  Int origin() const { return origin_; }
  const Spot& spot() const { return spot_; }
  const std::vector<Spot>& positions() const { return positions_; }

  /// Deletes positions, counted from 0, and renumbers whatever refers to later ones. A row that refers
  /// to a deleted position is dropped, or else moves to a neighbour: along an edge, if there is one.
  void erase(Case& draft, Int first, Int count, bool drop_rows) const;
  /// Exchanges two positions' labels, and their elements.
  void exchange(Case& draft, Int a, Int b) const;

 private:
  void contract(Case& draft, const spec::Range& gone, std::vector<Int>& moved,
                std::vector<bool>& dropped) const;
  void renumber(Case& draft, const spec::Range& gone, const std::vector<Int>& moved, bool drop_rows,
                std::vector<bool>& dropped) const;
  void cut_contents(Case& draft, Int first, Int count, std::vector<bool>& dropped) const;

  const Shrinker* s_;
  int field_ = kNone;
  Spot spot_;
  Int size_ = 0;
  Int origin_ = 0;
  std::vector<Spot> positions_;
  std::vector<Spot> arrays_;
  std::vector<Spot> strings_;
  std::vector<Run> runs_;
};

}  // namespace lockstep::generators
