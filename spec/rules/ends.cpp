#include "spec/rules/ends.hpp"

#include "spec/compile/constructs.hpp"

namespace lockstep::spec {

Ends Ends::bind(Binder& binder, const Placement& placement, const Term& pair) {
  Spec& spec = binder.spec;
  const Condition& condition = placement.condition;
  const auto refuse = [&] {
    throw SpecError(pair.at, "an edge is two integers",
                    "Write " + (pair.is_tally() ? pair.word : condition.word + " ") + "(u, v).");
  };
  if (pair.operands.size() != 2 || (pair.kind == Term::Kind::call && !pair.is_tally()) ||
      pair.kind == Term::Kind::element)
    refuse();
  Ends ends;
  std::vector<Term> terms = pair.operands;
  for (const Condition& part : condition.parts) gather_terms(part, terms);
  Context context = binder.context(terms, placement.line);
  for (const Condition& part : condition.parts) ends.guard = logic_test(binder, placement, part, context);
  if (ends.guard != kNone && binder.last_field(ends.guard) != kNone)
    ends.read.push_back(binder.last_field(ends.guard));
  for (const int end : {0, 1}) {
    const Value value = binder.value(pair.operands[end], context);
    if (value.type != Value::Type::number || value.decimals > 0 || !context.guards.empty()) refuse();
    ends.expressions[end] = value.expression;
    const int field = binder.last_field(value.expression);
    if (field != kNone && value.expression == spec.expressions.slot(field)) ends.fields[end] = field;
    if (field != kNone) ends.read.push_back(field);
  }
  if (ends.read.empty() || ends.expressions[0] == ends.expressions[1]) refuse();
  for (const int array : context.arrays) ends.read.push_back(array);
  ends.last = *std::max_element(ends.read.begin(), ends.read.end());
  Field& last = spec.fields[ends.last];
  if (last.is_array() && context.arrays.empty()) refuse();
  const Node& home = spec.nodes[placement.written_on];
  if (context.arrays.empty() && !placement.lone && !(home.is_repeat() && home.contains(placement.line))) {
    throw SpecError(condition.at, "this describes all the rows of a repeat, or an array",
                    "Write it on the repeat that reads the edges:  repeat m  where " + condition.at.text());
  }
  ends.scope = binder.scope(placement, ends.read, false);
  Node& line = spec.nodes[last.node];
  ends.once_a_round = ends.scope.repeat == kNone || (line.repeat == ends.scope.repeat && !last.is_array());
  if (ends.are_fields() && context.arrays.empty() &&
      spec.fields[std::min(ends.fields[0], ends.fields[1])].node == line.id)
    line.edge = {ends.fields[0], ends.fields[1]};
  const int moving = ends.moving(spec);
  last.is_parent |= ends.once_a_round && ends.fields[moving] != kNone &&
                    binder.last_field(ends.expressions[1 - moving]) == kNone;
  return ends;
}

Range Ends::vertices(Walk& walk) const {
  constexpr int kMostMarks = 4;
  Range all = kNoValues;
  if (are_fields() && guard == kNone) {
    for (const int field : fields)
      all.cover(walk.whole_range(field, scope.repeat == kNone ? Scope{kNone, field} : scope));
    return all;
  }
  const Spec& spec = walk.spec;
  const Spec& whole = spec.whole ? *spec.whole : spec;
  const int first_inside = scope.repeat == kNone ? scope.field : spec.nodes[scope.repeat].first_field;
  std::vector<Range> ranges = whole.slot_ranges;
  for (int id = 0; id < first_inside; ++id) {
    if (!spec.fields[id].is_array()) ranges[id] = {walk.slots[id], walk.slots[id]};
  }
  for (int outer = spec.nodes[spec.fields[last].node].repeat; outer != kNone;
       outer = spec.nodes[outer].repeat) {
    const int slot = spec.nodes[outer].index_slot;
    if (scope.repeat == kNone || outer < scope.repeat) ranges[slot] = {walk.slots[slot], walk.slots[slot]};
  }
  const Int length = walk.length(scope);
  ranges[scope.repeat == kNone ? spec.element_index_slot : spec.nodes[scope.repeat].index_slot] = {
      0, std::max<Int>(length - 1, 0)};
  if (scope.repeat != kNone && spec.fields[last].is_array())
    ranges[spec.element_index_slot] = {
        0, whole.expressions.interval(whole.fields[last].length.expression, ranges).high - 1};
  for (int id = first_inside; id <= last; ++id) {
    for (const Bound& bound : whole.fields[id].moving_bounds) {
      const Int limit =
          floor_divide(whole.expressions.interval(bound.rest, ranges).high, magnitude(bound.coefficient));
      bound.is_lower() ? ranges[id].at_least(-limit) : ranges[id].at_most(limit);
    }
  }
  // Under `if p != 0`, a 0 is no vertex; nor is any other value at an end of the range that makes no edge.
  for (const int end : {0, 1}) {
    if (fields[end] != last || guard == kNone) continue;
    bool alone = true;
    spec.expressions.each_slot(guard, [&](int slot) { alone &= slot == last || slot < first_inside; });
    Range& range = ranges[last];
    const auto makes_none = [&](Int value) {
      return walk.slots[last] = value, alone && !range.empty() && !is_there(walk);
    };
    for (int steps = 0; steps < kMostMarks && makes_none(range.low); ++steps) ++range.low;
    for (int steps = 0; steps < kMostMarks && makes_none(range.high); ++steps) --range.high;
  }
  for (const int end : {0, 1}) {
    const Range own = spec.expressions.interval(expressions[end], ranges);
    if (!own.empty() && (length > 0 || spec.expressions.reads(expressions[end], last))) all.cover(own);
  }
  return all;
}

void Ends::wish(Walk& walk, Int a, Int b) const {
  const int first = std::min(fields[0], fields[1]);
  if (!are_fields() || last != std::max(fields[0], fields[1]) || walk.spec.fields[last].is_array()) return;
  const bool rising = walk.spec.fields[last].at_least == first;
  if (rising ? a > b : walk.random.one_in(2)) std::swap(a, b);
  walk.wish[first] = a;
  walk.wish[last] = b;
}

std::string Ends::show(Walk& walk) const {
  return "(" + to_string(at(walk, 0)) + ", " + to_string(at(walk, 1)) + ")";
}

}  // namespace lockstep::spec
