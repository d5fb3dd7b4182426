#include "generators/ration.hpp"

namespace lockstep::generators {

Ration::Ration(const spec::Spec& spec) {
  for (const spec::Field& field : spec.fields) {
    if (!field.counts_repetitions || field.is_array()) continue;
    cells_.resize(spec.nodes.size(), spec::kNone);
    cells_[field.node] = field.cell;
  }
}

spec::Int Ration::repetitions(const spec::Case& input) const {
  spec::Int total = 0;
  if (cells_.empty()) return total;
  for (const spec::Row& row : input.rows) {
    if (cells_[row.node] != spec::kNone) total += input.cells[row.first_cell + cells_[row.node]];
  }
  return total;
}

bool Ration::admits(const spec::Case& input) {
  constexpr int kEarned = 40;
  credit_ += kEarned;
  const spec::Int cost = repetitions(input);
  if (cost <= kLight) return true;
  if (credit_ < kLight * kEarned) return false;
  credit_ -= cost;
  return true;
}

}  // namespace lockstep::generators
