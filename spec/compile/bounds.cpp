// Bounds let a value be chosen inside its range, instead of being drawn until one fits.
#include "spec/compile/constructs.hpp"
#include "spec/limits.hpp"

namespace lockstep::spec {
namespace {

constexpr size_t kMaxImpliedBounds = 24;
constexpr int kSettlingRounds = 24;

/// Whether reading one line makes it certain that a later one is read.
bool leads_to(const Spec& spec, int earlier, int later) {
  const Node& first = spec.nodes[earlier];
  const Node& second = spec.nodes[later];
  return earlier == later ||
         (!second.is_operation() && second.parent == (first.is_operation() ? first.id : first.parent));
}

/// Fourier-Motzkin elimination: a field's lower and upper bounds must leave it a value, and that bounds
/// the fields before it. From l < r and r <= n, l gets l <= n - 1.
void eliminate(Spec& spec, const Field& field) {
  for (const Bound& lower : field.bounds) {
    for (const Bound& upper : field.bounds) {
      Linear form;
      if (!lower.is_lower() || upper.is_lower() || !form.add(lower.rest, -upper.coefficient) ||
          !form.add(upper.rest, lower.coefficient))
        continue;
      int last = kNone;
      bool moves = false;
      spec.expressions.each_slot(form, [&](int slot) {
        spec.is_field(slot) ? void(last = std::max(last, slot)) : void(moves = true);
      });
      if (last == kNone) continue;
      const Field& earlier = spec.fields[last];
      const bool companion = std::count(field.companions.begin(), field.companions.end(), last) > 0;
      if (field.is_array() ? !companion || moves || field.companions.size() > 1 : earlier.is_array())
        continue;
      if (!leads_to(spec, earlier.node, field.node) || (moves && earlier.node != field.node) ||
          earlier.bounds.size() >= kMaxImpliedBounds)
        continue;
      add_bound(spec, last, form, (lower.last_slot == last ? lower : upper).origin, true);
    }
  }
}

Range allowed_by(const Spec& spec, const Bound& bound) {
  const Int rest = spec.expressions.interval(bound.rest, spec.slot_ranges).high;
  if (rest >= kInfinity) return {};
  const Int limit = floor_divide(rest, magnitude(bound.coefficient));
  return bound.is_lower() ? Range{-limit, kInfinity} : Range{-kInfinity, limit};
}

void tighten_field(Spec& spec, const Field& field) {
  Range& range = spec.slot_ranges[field.id];
  if (field.is_string()) range.at_least(1);
  Range listed = kNoValues;
  for (const std::string& word : field.words) listed.cover({word.size(), word.size()});
  for (const int choice : field.choices) listed.cover(spec.expressions.interval(choice, spec.slot_ranges));
  if (field.list_origin != kNone) range.intersect(listed);
  for (const Bound& bound : field.bounds) range.intersect(allowed_by(spec, bound));
  for (const Filter& filter : field.checks.filters) {
    const Expression& test = spec.expressions[filter.expression];
    if (test.op != Op::less || field.is_array()) continue;
    cap_fields(spec, test.left,
               saturating_add(spec.expressions.interval(test.right, spec.slot_ranges).high, -1), field.node);
  }
}

void settle_ranges(Spec& spec) {
  spec.slot_ranges[spec.element_index_slot] = {0, 0};
  for (int round = 0; round < kSettlingRounds; ++round) {
    const std::vector<Range> before = spec.slot_ranges;
    for (const Node& node : spec.nodes) {
      if (node.is_repeat()) {
        const Int count = spec.expressions.interval(node.count.expression, spec.slot_ranges).high;
        spec.slot_ranges[node.index_slot] = {0, std::clamp<Int>(count - 1, 0, kGreatestValue)};
      }
      for (int id = node.first_field; id < node.first_field + node.field_count; ++id) {
        const Field& field = spec.fields[id];
        if (field.is_array()) {
          const Int length = spec.expressions.interval(field.length.expression, spec.slot_ranges).high;
          spec.slot_ranges[spec.element_index_slot] = {0, std::clamp<Int>(length - 1, 0, kGreatestValue)};
        }
        tighten_field(spec, field);
        // Arrays share this slot, so outside its own array it may be anything.
        spec.slot_ranges[spec.element_index_slot] = {0, kGreatestValue};
      }
    }
    for (const auto& rule : spec.rules) rule->imply(spec);
    const auto same = [](const Range& a, const Range& b) { return a.low == b.low && a.high == b.high; };
    if (std::equal(before.begin(), before.end(), spec.slot_ranges.begin(), same)) break;
  }
}

void check_bounded(const Spec& spec, const Field& field) {
  const Range& range = spec.slot_ranges[field.id];
  const std::string& name = field.name;
  if (field.is_string() && range.high >= kInfinity) {
    throw SpecError(field.at, "the string " + name + " has no longest length",
                    "Add a condition such as |" + name + "| <= 100.");
  }
  if (range.low <= -kInfinity || range.high >= kInfinity) {
    const std::string missing = range.low > -kInfinity   ? "upper bound"
                                : range.high < kInfinity ? "lower bound"
                                                         : "bounds";
    throw SpecError(field.at, name + " has no " + missing,
                    "Add a condition such as 1 <= " + name + " <= 100, or for a string " + name +
                        " in [a-z], |" + name + "| <= 100.");
  }
  for (const Bound& bound : field.bounds) {
    const Range own = allowed_by(spec, bound);
    const bool beyond = bound.is_lower() ? own.low == range.low && own.low < kLeastValue
                                         : own.high == range.high && own.high > kGreatestValue;
    if (beyond && !bound.implied && bound.rest.parts.empty()) {
      throw SpecError(
          spec.origins[bound.origin],
          name + (field.decimals > 0 ? ", without its decimal point," : "") + " can leave -2^63 .. 2^64-1",
          ("Read a longer number as a string: " + name)
              .append(" in [0-9], |")
              .append(name)
              .append("| <= 30."));
    }
  }
}

void check_not_empty(const Spec& spec, const Field& field) {
  const Range& range = spec.slot_ranges[field.id];
  // A narrowing may rule out an operation or an array altogether.
  if (!range.empty() || (spec.whole && (spec.nodes[field.node].repeat != kNone || field.is_array()))) return;
  Location at = field.at;
  int latest = kNone;
  for (const Bound& bound : field.bounds) {
    const Range own = allowed_by(spec, bound);
    if (own.low == range.low || own.high == range.high) latest = std::max(latest, bound.origin);
  }
  if (latest != kNone) at = spec.origins[latest];
  const std::string name = field.is_string() ? "|" + field.name + "|" : field.name;
  const std::string found = magnitude(range.low) >= kInfinity
                                ? "Its lists of values have nothing in common."
                                : name + " must be at least " + to_string(range.low, field.decimals) +
                                      " and at most " + to_string(range.high, field.decimals) + ".";
  throw SpecError(at, "the bounds leave " + field.name + " no value", found + " Correct one of them.");
}

/// Keeps the bounds that can be tighter than the field's range, in their quickest form.
void find_moving_bounds(Spec& spec, Field& field) {
  for (Bound bound : field.bounds) {
    if (bound.rest.parts.empty()) continue;
    const Linear::Part& part = bound.rest.parts[0];
    const Expression& first = spec.expressions[part.expression];
    if (bound.rest.parts.size() == 1 && first.op == Op::slot && magnitude(bound.coefficient) == 1 &&
        part.coefficient == -bound.coefficient) {
      bound.plain_slot = static_cast<int>(first.value);
      bound.plain_offset = -bound.coefficient * bound.rest.constant;
    }
    field.moving_bounds.push_back(std::move(bound));
  }
  for (const Bound& lower : field.moving_bounds) {
    if (!lower.is_lower() || !spec.is_field(lower.plain_slot)) continue;
    if (spec.fields[lower.plain_slot].node == field.node)
      field.at_least = std::max(field.at_least, lower.plain_slot);
    for (const Bound& upper : field.moving_bounds) {
      if (!field.is_string() || upper.is_lower() || upper.plain_slot != lower.plain_slot ||
          upper.plain_offset != lower.plain_offset)
        continue;
      if (!spec.fields[lower.plain_slot].is_string() && !spec.fields[lower.plain_slot].is_array()) {
        field.text_length = {spec.expressions.from_linear(upper.rest), "", lower.plain_slot, 1};
      }
    }
  }
}

}  // namespace

bool add_bound(Spec& spec, int field, Linear form, int origin, bool implied) {
  Bound bound{form.take(spec.expressions.slot(field)), std::move(form), origin, implied};
  bool linear = bound.coefficient != 0;
  spec.expressions.each_slot(bound.rest, [&](int slot) {
    linear &= slot != field;
    bound.last_slot = std::max(bound.last_slot, slot);
  });
  if (!linear) return false;
  std::vector<Bound>& bounds = spec.fields[field].bounds;
  for (Bound& other : bounds) {
    if (other.coefficient != bound.coefficient || !(other.rest.parts == bound.rest.parts)) continue;
    if (bound.rest.constant < other.rest.constant && (!implied || other.implied)) {
      other = bound;
    } else if (bound.rest.constant < other.rest.constant || (other.implied && !implied)) {
      continue;  // Both stay: one to bound the value, one to name in a message.
    }
    return true;
  }
  bounds.push_back(std::move(bound));
  return true;
}

void cap_fields(Spec& spec, int expression, Int most, int line) {
  const Expression& node = spec.expressions[expression];
  if (most >= kInfinity) return;
  if (node.op == Op::slot && spec.is_field(static_cast<int>(node.value))) {
    const Field& field = spec.fields[static_cast<size_t>(node.value)];
    if (field.node == line) spec.slot_ranges[field.id].at_most(most);
  }
  if (node.op != Op::add && node.op != Op::multiply && node.op != Op::power) return;
  const Int left = spec.expressions.interval(node.left, spec.slot_ranges).low;
  const Int right = spec.expressions.interval(node.right, spec.slot_ranges).low;
  if (node.op == Op::add) {
    if (right > -kInfinity) cap_fields(spec, node.left, saturate(most - right), line);
    if (left > -kInfinity) cap_fields(spec, node.right, saturate(most - left), line);
  } else if (left >= 0 && right >= 0 && most >= 0) {
    if (right > 0) cap_fields(spec, node.left, node.op == Op::power ? most : most / right, line);
    if (left > 0 && node.op == Op::multiply) cap_fields(spec, node.right, most / left, line);
  }
}

void settle_bounds(Spec& spec) {
  for (auto field = spec.fields.rbegin(); field != spec.fields.rend(); ++field) eliminate(spec, *field);
  settle_ranges(spec);
  for (const Field& field : spec.fields) check_not_empty(spec, field);
  for (Field& field : spec.fields) {
    if (!spec.slot_ranges[field.id].empty()) check_bounded(spec, field);
    spec.slot_ranges[field.id].intersect({kLeastValue, kGreatestValue});
    field.range = spec.slot_ranges[field.id];
    find_moving_bounds(spec, field);
  }
}

}  // namespace lockstep::spec
