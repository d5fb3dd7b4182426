// Bounds let a value be chosen inside its range, instead of being drawn until one fits.
#include <cmath>

#include "spec/compile/constructs.hpp"
#include "spec/limits.hpp"

namespace lockstep::spec {
namespace {

constexpr size_t kMaxImpliedBounds = 24;
constexpr int kSettlingRounds = 24;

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
      if (!add_bound(spec, last, form, (lower.last_slot == last ? lower : upper).origin, true))
        spec.ties.push_back(form);
    }
  }
}

Range allowed_by(const Spec& spec, const Bound& bound) {
  const Int rest = spec.expressions.interval(bound.rest, spec.slot_ranges).high;
  if (rest >= kInfinity) return {};
  const Int limit = floor_divide(rest, magnitude(bound.coefficient));
  return bound.is_lower() ? Range{-limit, kInfinity} : Range{-kInfinity, limit};
}

/// Bytes apart, only what runs to the end of a line or of the rounds can be empty, and only if a condition
/// says so.
bool may_be_empty(const Spec& spec, const Field& field) {
  if (spec.whole) return spec.whole->fields[field.id].may_be_empty;
  if (field.type == &kBytes) return true;
  return (field.is_count || (field.ends_line && !field.is_array())) &&
         std::any_of(field.bounds.begin(), field.bounds.end(),
                     [](const Bound& bound) { return bound.is_lower() && !bound.implied; });
}

void tighten_field(Spec& spec, const Field& field) {
  Range& range = spec.slot_ranges[field.id];
  if (field.is_string() || field.is_count) range.at_least(may_be_empty(spec, field) ? 0 : 1);
  if (spec.nodes[field.node].is_count) range.at_most(kMaxCaseItems);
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

/// For what elimination has left that is no bound, such as 10^18 - p * q >= 0.
void cap_by_room(Spec& spec, const Linear& room) {
  int last = kNone;
  spec.expressions.each_slot(room,
                             [&](int slot) { last = spec.is_field(slot) ? std::max(last, slot) : last; });
  for (const Linear::Part& part : room.parts) {
    Linear rest = room;
    const Int most =
        rest.take(part.expression) < 0 ? spec.expressions.interval(rest, spec.slot_ranges).high : kInfinity;
    if (most < kInfinity && !spec.fields[last].is_array())
      cap_fields(spec, part.expression, floor_divide(most, -part.coefficient), spec.fields[last].node);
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
    for (const Linear& room : spec.ties) cap_by_room(spec, room);
    for (const auto& rule : spec.rules) rule->imply(spec);
    const auto same = [](const Range& a, const Range& b) { return a.low == b.low && a.high == b.high; };
    if (std::equal(before.begin(), before.end(), spec.slot_ranges.begin(), same)) break;
  }
}

void check_bounded(const Spec& spec, const Field& field) {
  const Range& range = spec.slot_ranges[field.id];
  const std::string& name = field.name;
  if (field.type == &kBigInteger && (field.least.empty() || field.greatest.empty())) {
    throw SpecError(field.at, name + " has no " + (field.least.empty() ? "lower" : "upper") + " bound",
                    "Add a condition such as 1 <= " + name + " < 10^100.");
  }
  if (field.is_count && range.high >= kInfinity)
    throw SpecError(field.at, name + " has no upper bound", "Add a condition such as " + name + " <= 100.");
  if (field.is_string() && range.high >= kInfinity) {
    throw SpecError(
        field.at, "the string " + name + " has no longest length",
        field.is_array()
            ? name + "[" + field.length.text +
                  "] is that many words. For one word of that many letters, write  " + name + "  where |" +
                  name + "| == " + field.length.text
            : "Add a condition such as |" + name + "| <= 100, or for one letter |" + name + "| == 1.");
  }
  if (range.low <= -kInfinity || range.high >= kInfinity) {
    const std::string missing = range.low > -kInfinity   ? "upper bound"
                                : range.high < kInfinity ? "lower bound"
                                                         : "bounds";
    throw SpecError(field.at, name + " has no " + missing,
                    "Add a condition such as 1 <= " + name + " <= 100, or for a string " + name +
                        " in [a-z], |" + name + "| <= 100.");
  }
}

/// Finds the fields whose tightest bounds are constants that leave 64 bits.
void check_widths(const Spec& spec) {
  Widening widening;
  for (const Field& field : spec.fields) {
    const Range& range = spec.slot_ranges[field.id];
    for (const Bound& bound : field.bounds) {
      const Range own = allowed_by(spec, bound);
      const bool beyond = bound.is_lower() ? own.low == range.low && own.low < kLeastValue
                                           : own.high == range.high && own.high > kGreatestValue;
      if (!beyond || bound.implied || !bound.rest.parts.empty()) continue;
      if (field.type != &kInteger || field.is_count || field.digits > 0 || spec.whole) {
        throw SpecError(spec.origins[bound.origin],
                        (field.is_string() ? "the length of " : "") + field.name +
                            (field.decimals > 0 ? ", without its decimal point," : "") +
                            " can leave -2^63 .. 2^64-1",
                        "Only a plain integer may do that.");
      }
      widening.fields.push_back(field.id);
    }
  }
  if (!widening.fields.empty()) throw std::move(widening);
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
                                : name + " must be at least " + field.show(range.low) + " and at most " +
                                      field.show(range.high) + ".";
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
  }
  const std::optional<Linear> length = field.is_string() ? fixed_value(field) : std::nullopt;
  if (!length || length->parts.size() != 1 || length->parts[0].coefficient < 0) return;
  const Expression& driver = spec.expressions[length->parts[0].expression];
  const auto id = static_cast<int>(driver.value);
  if (driver.op == Op::slot && spec.is_field(id) && !spec.fields[id].is_string() &&
      !spec.fields[id].is_array())
    field.text_length = {spec.expressions.from_linear(*length), "", id, length->parts[0].coefficient};
}

void find_ties(Spec& spec, const Field& field) {
  Expressions& pool = spec.expressions;
  for (const Bound& bound : field.moving_bounds) {
    Linear form = bound.rest;
    if (!bound.implied && form.add({0, {{pool.slot(field.id), 1}}}, bound.coefficient))
      spec.ties.push_back(form);
  }
  for (const Filter& filter : field.checks.filters) {
    const Expression test = pool[filter.expression];
    if (test.op != Op::less && test.op != Op::equal) continue;
    spec.ties.push_back(pool.linear(pool.make(Op::subtract, test.right, test.left)));
    spec.ties.back().constant -= test.op == Op::less ? 1 : 0;
    if (test.op == Op::equal)
      spec.ties.push_back(pool.linear(pool.make(Op::subtract, test.left, test.right)));
  }
}

}  // namespace

bool leads_to(const Spec& spec, int earlier, int later) {
  const Node& first = spec.nodes[earlier];
  const Node& second = spec.nodes[later];
  return earlier == later ||
         (!second.is_operation() && second.parent == (first.is_operation() ? first.id : first.parent));
}

void imply_bound(Spec& spec, const Linear& form, int node, int origin) {
  int last = kNone;
  spec.expressions.each_slot(form, [&](int slot) { last = std::max(last, slot); });
  if (spec.is_field(last) && !spec.fields[last].is_array() && leads_to(spec, spec.fields[last].node, node))
    add_bound(spec, last, form, origin, true);
}

std::optional<Linear> fixed_value(const Field& field) {
  for (const Bound& upper : field.bounds) {
    for (const Bound& lower : field.bounds) {
      Linear gap = upper.rest;
      if (upper.coefficient == -1 && lower.coefficient == 1 && !upper.rest.parts.empty() &&
          gap.add(lower.rest, 1) && gap.parts.empty() && gap.constant == 0)
        return upper.rest;
    }
  }
  return {};
}

int steady_bound(Binder& binder, int field, const Scope& scope, bool lower) {
  Spec& spec = binder.spec;
  const int first_inside = scope.repeat == kNone ? scope.field : spec.nodes[scope.repeat].first_field;
  int tightest = kNone;
  // In 1 <= k <= a, the far pair says nothing new of a.
  for (const bool far : {false, true}) {
    if (tightest != kNone) break;
    for (const Bound& bound : spec.fields[field].bounds) {
      bool steady = bound.coefficient == (lower ? 1 : -1) && !bound.implied &&
                    bound.last_slot < first_inside && (binder.far_pairs.count(bound.origin) > 0) == far;
      for (const int companion : spec.fields[field].companions) steady &= bound.last_slot != companion;
      Linear limit;
      if (!steady || !limit.add(bound.rest, -bound.coefficient)) continue;
      const int own = limit.parts.empty() ? spec.expressions.constant(limit.constant)
                                          : spec.expressions.from_linear(limit);
      tightest = tightest == kNone
                     ? own
                     : binder.make(lower ? Op::maximum : Op::minimum, tightest, own, spec.fields[field].at);
    }
  }
  return tightest;
}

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
    if (node.op == Op::power ? right >= 2 : node.left == node.right) {
      const double root =
          std::pow(static_cast<double>(most), node.op == Op::power ? 1 / static_cast<double>(right) : 0.5);
      // A little over, since the root is not exact.
      cap_fields(spec, node.left, static_cast<Int>(root * (1 + 1e-12)), line);
    }
    if (right > 0) cap_fields(spec, node.left, node.op == Op::power ? most : most / right, line);
    if (left > 0 && node.op == Op::multiply) cap_fields(spec, node.right, most / left, line);
  }
}

void settle_bounds(Spec& spec) {
  for (auto field = spec.fields.rbegin(); field != spec.fields.rend(); ++field) eliminate(spec, *field);
  settle_ranges(spec);
  check_widths(spec);
  for (const Field& field : spec.fields) check_not_empty(spec, field);
  for (Field& field : spec.fields) {
    if (!spec.slot_ranges[field.id].empty()) check_bounded(spec, field);
    spec.slot_ranges[field.id].intersect({kLeastValue, kGreatestValue});
    field.range = spec.slot_ranges[field.id];
    if (spec.nodes[field.node].is_count && field.range.high == kMaxCaseItems)
      field.most_drawn = kMostDrawnRounds;
    field.may_be_empty = may_be_empty(spec, field) && (spec.whole || field.range.low == 0);
    find_moving_bounds(spec, field);
    find_ties(spec, field);
  }
}

}  // namespace lockstep::spec
