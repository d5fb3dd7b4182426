#include "generators/reorder.hpp"

namespace lockstep::generators {
namespace {

constexpr ptrdiff_t kFewestReordered = 8;

/// A plain line, none of whose bounds reads a counter or an `index`.
bool stands_alone(const spec::Spec& spec, const spec::Node& line) {
  bool alone = spec.is_plain(line);
  for (int id = line.first_field; alone && id < line.first_field + line.field_count; ++id) {
    for (const spec::Bound& bound : spec.fields[id].bounds)
      spec.expressions.each_slot(bound.rest, [&](int slot) { alone &= spec.is_field(slot); });
  }
  return alone;
}

}  // namespace

Reorderer::Reorderer(const spec::Spec& spec) {
  if (spec.nodes[0].children.empty()) return;
  const spec::Node& last = spec.nodes[spec.nodes[0].children.back()];
  if (last.is_repeat() && last.scoped_rules.empty() && !last.until &&
      last.children.size() == std::max<size_t>(last.operations.size(), 1) &&
      std::ranges::all_of(last.children, [&](int id) { return stands_alone(spec, spec.nodes[id]); }))
    repeat_ = &last;
}

bool Reorderer::reorder(spec::Case& input, spec::Random& random) const {
  if (repeat_ == nullptr) return false;
  const auto first = std::ranges::find_if(
      input.rows, [&](const spec::Row& row) { return repeat_->contains(static_cast<int>(row.node)); });
  const ptrdiff_t rounds = input.rows.end() - first;
  if (rounds < kFewestReordered) return false;
  for (ptrdiff_t left = rounds; left > 1; --left)
    std::swap(first[left - 1], first[static_cast<ptrdiff_t>(random.below(left))]);
  return true;
}

}  // namespace lockstep::generators
