// The Follower's values that depend on more than their position: on a basis, or on which half they are in.
#include "generators/follower.hpp"

namespace lockstep::generators {
namespace {

bool in_second_half(const spec::Walk& walk, int repeat) {
  return repeat != kNone && 2 * walk.slots[walk.spec.nodes[repeat].index_slot] >= walk.rounds[repeat];
}

/// Each half is a whole pattern.
void keep_to_half(Draw& d) {
  d.count = (d.count + 1) / 2;
  d.index %= d.count;
}

}  // namespace

const Skeleton& Follower::skeleton(spec::Walk& walk, const spec::Node& line, uint64_t size) {
  LineState& state = lines_[line.id];
  const uint64_t row = lines_[spec_.fields[roles_.vertex_count(line)].node].rows;
  if (state.skeleton && state.skeleton->size() == size && state.skeleton_row == row) return *state.skeleton;
  const NodePattern& pattern = profile_->nodes[line.id];
  std::vector<uint32_t> labels;
  if (roles_.edges[line.id]) arrange(labels, size, pattern.labels, walk.random);
  state.skeleton_row = row;
  return state.skeleton.emplace(shapes()[pattern.shape], size, pattern.seed, std::move(labels), walk.random);
}

std::optional<Key> Follower::key(spec::Walk& walk, const spec::Field& field, const Draw& d) {
  const Role& role = roles_[field.id];
  const Basis basis = ways_[field.id].basis;
  if (needs_tree(basis)) {
    const LineState& state = lines_[role.tree];
    if (role.tree == field.node) {
      if (!state.skeleton || state.child >= state.skeleton->size()) return {};
      return state.skeleton->key(basis, state.child);
    }
    const spec::Node& line = spec_.nodes[role.tree];
    const Int size = walk.slots[roles_.vertex_count(line)];
    // With one value fewer than there are vertices, the root has none.
    if (size != d.count && size != d.count + 1) return {};
    const Skeleton& tree = skeleton(walk, line, static_cast<uint64_t>(size));
    return tree.key(basis, tree.rank_of(d.index + tree.size() - d.count));
  }
  const spec::Field& other = spec_.fields[basis == Basis::neighbour ? role.neighbour : role.over];
  Range range = within_reach(other, other.range);
  if (const int axis = roles_[other.id].axis; axis != kNone) range.high = range.clamp(walk.slots[axis]);
  if (other.is_array()) {
    const auto [elements, count] = walk.elements(other.id);
    return d.index < count ? std::optional(Key{elements[d.index], range}) : std::nullopt;
  }
  const Int left = walk.slots[other.id];
  if (basis == Basis::neighbour) return Key{left, range};
  const Int right = walk.slots[roles_[other.id].right_end];
  return basis == Basis::middle ? Key{spec::floor_divide(left + right, 2), range}
                                : Key{right - left, {0, range.high - range.low}};
}

Int Follower::structured(spec::Walk& walk, const spec::Field& field, Draw d) {
  const Way& way = ways_[field.id];
  const std::optional<Key> by = way.basis == Basis::position ? std::nullopt : key(walk, field, d);
  if (way.later != nullptr) {
    const bool is_late =
        field.is_array() ? 2 * d.index >= d.count : in_second_half(walk, spec_.nodes[field.node].repeat);
    keep_to_half(d);
    if (is_late) return way.later(d);
  }
  if (!by) return way.draw(d);
  // Habits multiply a position by a width.
  constexpr int kMostBits = 40;
  const int cut = std::max(bit_length(by->range.high - by->range.low) - kMostBits, 0);
  Random random = d.fixed(static_cast<uint64_t>(by->value));
  return way.draw(
      {random, d.range, static_cast<uint64_t>((by->range.clamp(by->value) - by->range.low) >> cut),
       static_cast<uint64_t>((by->range.high - by->range.low) >> cut) + 1, d.seed, d.stride, by->value});
}

void Follower::plan_span(spec::Walk& walk, const spec::Node& line) {
  const NodePattern& pattern = profile_->nodes[line.id];
  const bool has_halves = pattern.later_span != kNone;
  const auto both =
      span_habits()[has_halves && in_second_half(walk, line.repeat) ? pattern.later_span : pattern.span].both;
  if (both == nullptr || line.repeat == kNone) return;
  for (const spec::Field& left : std::span(spec_.fields).subspan(line.first_field, line.field_count)) {
    const int right = roles_[left.id].right_end;
    if (right == kNone || left.is_array() || roles_[right].is_axis()) continue;
    Range all = walk.steady_range(left, {line.repeat});
    all.cover(walk.steady_range(spec_.fields[right], {line.repeat}));
    Draw d = draw(walk, left, within_reach(left, all));
    if (has_halves) keep_to_half(d);
    const Range span = both(d);
    planned_[left.id] = span.low;
    planned_[right] = span.high;
  }
}

}  // namespace lockstep::generators
