#include "generators/chains.hpp"

namespace lockstep::generators {
namespace {

using spec::Int;
using spec::kNone;
using spec::Op;

/// The field that an expression is the previous value of, or kNone.
int previous_in(const spec::Spec& spec, int expression) {
  const spec::Expression& node = spec.expressions[expression];
  if (node.op == Op::previous) return static_cast<int>(node.value);
  if (node.op != Op::element) return kNone;
  const spec::Linear position = spec.expressions.linear(node.left);
  const bool is_last = position.constant == -1 && position.parts.size() == 1 &&
                       spec.expressions.reads(node.left, spec.element_index_slot);
  return is_last ? static_cast<int>(node.value) : kNone;
}

/// Whether a bound keeps one field at or beyond another, in a chain's direction.
bool is_beyond(const spec::Spec& spec, int far, int near, bool falling) {
  return far == near ||
         std::ranges::any_of(spec.fields[std::max(far, near)].moving_bounds, [&](const spec::Bound& bound) {
           return bound.plain_slot == std::min(far, near) && bound.is_lower() == ((far > near) != falling);
         });
}

/// `form` is at least zero in every row but the first.
void add_chain(const spec::Spec& spec, int field, spec::Linear form,
               std::vector<std::optional<Chain>>& chains) {
  const auto own = std::ranges::find_if(form.parts, [&](const spec::Linear::Part& part) {
    return spec.expressions[part.expression].op == Op::slot &&
           spec.expressions[part.expression].value == field;
  });
  if (own == form.parts.end() || spec::magnitude(own->coefficient) != 1) return;
  const Int sign = form.take(own->expression);
  const auto before = std::ranges::find_if(form.parts, [&](const spec::Linear::Part& part) {
    const int source = previous_in(spec, part.expression);
    return part.coefficient == -sign && source != kNone && is_beyond(spec, source, field, sign < 0);
  });
  if (before == form.parts.end()) return;
  Chain chain{sign < 0, previous_in(spec, before->expression)};
  form.take(before->expression);
  chain.gap = -spec.expressions.interval(form, spec.slot_ranges).high;
  // Under a <= previous(a) + 1, what is lost can be won back.
  if (chain.gap < 0) return;
  std::vector<int> links;
  for (int id = std::min(field, chain.source); id <= chain.source; ++id) {
    if (id == chain.source || is_beyond(spec, id, field, chain.falling)) links.push_back(id);
  }
  chain.leads = chain.source < field;
  chain.links = static_cast<int>(links.size());
  for (const int id : links) chains[id] = chain;
}

}  // namespace

std::vector<std::optional<Chain>> chains_of(const spec::Spec& spec) {
  const spec::Expressions& pool = spec.expressions;
  std::vector<std::optional<Chain>> chains(spec.fields.size());
  for (const spec::Field& field : spec.fields) {
    for (const spec::Filter& filter : field.checks.filters) {
      // The first sides only excuse the first row.
      int test = filter.expression;
      while (pool[test].op == Op::or_else && pool[pool[test].left].op == Op::equal) test = pool[test].right;
      const spec::Expression& node = pool[test];
      if (field.is_string() || (node.op != Op::less && node.op != Op::equal)) continue;
      for (const int sign : {1, -1}) {
        spec::Linear form{node.op == Op::less ? -1 : 0};
        if ((sign > 0 || node.op == Op::equal) && form.add(pool.linear(node.right), sign) &&
            form.add(pool.linear(node.left), -sign))
          add_chain(spec, field.id, form, chains);
      }
    }
  }
  return chains;
}

// Kept out of Follower::value, which every value of every case goes through.
[[gnu::noinline]] spec::Range leave_room(const spec::Walk& walk, const Chain& chain, const spec::Field& field,
                                         spec::Range range, bool shares) {
  const int repeat = walk.spec.nodes[field.node].repeat;
  // In previous(l) > r >= l, nothing else tells l that it must fall.
  if (const std::vector<Int>& earlier = walk.rounds_so_far(field.id);
      chain.leads && !field.is_array() && !earlier.empty()) {
    chain.falling ? range.at_most(range.clamp(earlier.back() - chain.gap))
                  : range.at_least(range.clamp(earlier.back() + chain.gap));
  }
  const Int later = walk.remaining(field.is_array() ? spec::Scope{kNone, field.id} : spec::Scope{repeat});
  const Int least_steps = spec::saturating_multiply(later, chain.gap + chain.links - 1);
  Int room = std::max<Int>(range.high - range.low - least_steps, 0);
  if (shares) room = std::min(room, spec::ceil_divide(2 * room, later * chain.links + 2));
  return chain.falling ? spec::Range{range.high - room, range.high}
                       : spec::Range{range.low, range.low + room};
}

}  // namespace lockstep::generators
