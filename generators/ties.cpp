#include "generators/ties.hpp"

#include <set>
#include <utility>

namespace lockstep::generators {
namespace {

using spec::Int;

bool follows(const spec::Bound& bound, int field) { return bound.is_lower() && bound.plain_slot == field; }

void add_ties(const spec::Spec& spec, const spec::Linear& room, std::vector<std::vector<Tie>>& ties) {
  constexpr size_t kMostTies = 4;
  const spec::Expressions& pool = spec.expressions;
  std::set<int> slots;
  pool.each_slot(room, [&](int slot) { slots.insert(slot); });
  if (slots.empty() || !spec.is_field(*slots.rbegin())) return;
  const auto level = [&](int id) {
    return std::pair(spec.nodes[spec.fields[id].node].repeat, spec.fields[id].is_array());
  };
  const int last = *slots.rbegin();
  Tie tie{&room};
  tie.is_exact = std::ranges::any_of(spec.ties, [&](spec::Linear other) {
    return other.add(room, 1) && other.parts.empty() && other.constant == 0;
  });
  // From the last field back, so that what is known of the later ones is at hand.
  for (auto id = slots.rbegin(); id != slots.rend() && level(*id) == level(last); ++id) {
    const auto slope = pool.slope(room, *id, spec.slot_ranges);
    if (!slope) return;
    if (*slope > 0) tie.givers.push_back(*id);
    if (*slope >= 0) continue;
    tie.is_affine = true;
    tie.is_product = false;
    for (const spec::Linear::Part& part : room.parts) {
      tie.is_affine &= pool.is_affine(part.expression, *id);
      tie.is_product |= pool.reads(part.expression, *id) && std::ranges::any_of(tie.rivals, [&](int rival) {
                          return pool.reads(part.expression, rival);
                        });
    }
    tie.is_ordered = std::ranges::any_of(tie.rivals, [&](int rival) {
      return std::ranges::any_of(spec.fields[rival].moving_bounds,
                                 [&](const spec::Bound& bound) { return follows(bound, *id); });
    });
    tie.is_affine &= !tie.is_ordered;
    const bool is_bound = std::ranges::all_of(room.parts, [&](const spec::Linear::Part& part) {
      return pool[part.expression].op == spec::Op::slot || !pool.reads(part.expression, *id);
    });
    if ((!tie.rivals.empty() || !is_bound) && ties[*id].size() < kMostTies) ties[*id].push_back(tie);
    tie.rivals.push_back(*id);
  }
}

}  // namespace

std::vector<std::vector<Tie>> ties_of(const spec::Spec& spec) {
  std::vector<std::vector<Tie>> ties(spec.fields.size());
  for (const spec::Linear& room : spec.ties) add_ties(spec, room, ties);
  return ties;
}

Int least_after(const spec::Walk& walk, int field, int rival) {
  Int least = walk.spec.fields[rival].range.low;
  for (const spec::Bound& bound : walk.spec.fields[rival].moving_bounds) {
    if (follows(bound, field)) least = std::max(least, walk.slots[field] + bound.plain_offset);
  }
  return least;
}

Int ceiling(spec::Walk& walk, const Tie& tie, int field, const spec::Range& range,
            const std::function<Int(int)>& rival) {
  for (const int id : tie.rivals) walk.slots[id] = rival(id);
  for (const int id : tie.givers) walk.slots[id] = walk.spec.fields[id].range.high;
  const auto room_at = [&](Int value) {
    walk.slots[field] = value;
    for (size_t i = 0; tie.is_ordered && i < tie.rivals.size(); ++i)
      walk.slots[tie.rivals[i]] = rival(tie.rivals[i]);
    walk.fault = nullptr;
    const Int room = spec::saturate(walk.evaluate(*tie.room));
    return std::exchange(walk.fault, nullptr) == nullptr ? room : -1;
  };
  if (room_at(range.high) >= 0) return range.high;
  const Int most = room_at(range.low);
  if (most < 0) return range.low;
  if (const Int next = room_at(range.low + 1); tie.is_affine && next < most)
    return next < 0 ? range.low : range.clamp(range.low + most / (most - next));
  Int good = range.low;
  for (Int bad = range.high; bad - good > 1;) {
    const Int middle = good + (bad - good) / 2;
    (room_at(middle) >= 0 ? good : bad) = middle;
  }
  return good;
}

}  // namespace lockstep::generators
