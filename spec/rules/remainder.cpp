// x % m == r: only every m-th value is offered.
#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

class RemainderRule : public CopyableRule<RemainderRule> {
 public:
  RemainderRule(int field, int dividend, int modulus, int remainder, int guard)
      : field_(field), dividend_(dividend), modulus_(modulus), remainder_(remainder), guard_(guard) {}

  void narrow(Walk& walk, int /*site*/, Offer& offer) override {
    walk.fault = nullptr;
    if (guard_ != kNone && walk.evaluate(guard_) == 0) return;
    walk.slots[field_] = 0;
    const Int rest = saturate(walk.evaluate(dividend_));
    walk.slots[field_] = 1;
    const Int slope = saturate(walk.evaluate(dividend_)) - rest;
    const Int step = saturate(walk.evaluate(modulus_));
    const Int missing = saturate(walk.evaluate(remainder_)) - rest;
    if (walk.fault != nullptr || magnitude(slope) != 1 || step <= offer.step || step >= kInfinity) return;
    offer.step = step;
    offer.phase = floor_modulo(slope * missing, step);
  }

  Outline outline(const Spec& /*spec*/) const override { return {"nothing"}; }

 private:
  int field_;
  int dividend_;
  int modulus_;
  int remainder_;
  int guard_;
};

}  // namespace

void steer_by_remainder(Binder& binder, const Placement& placement, int test, int field, int guard) {
  const Expressions& pool = binder.spec.expressions;
  const Expression& node = pool[test];
  if (node.op != Op::equal) return;
  const bool first = pool[node.left].op == Op::modulo;
  const Expression& division = pool[first ? node.left : node.right];
  const int remainder = first ? node.right : node.left;
  if (division.op != Op::modulo || pool.reads(division.right, field) || pool.reads(remainder, field) ||
      !pool.is_affine(division.left, field))
    return;
  const int rule = binder.add_rule(RemainderRule(field, division.left, division.right, remainder, guard));
  binder.spec.fields[field].checks.hooks.push_back({rule, 0, placement.origin});
}

void imply_multiple(Binder& binder, int count, int step, int node, int origin) {
  Spec& spec = binder.spec;
  int last = kNone;
  for (const int expression : {count, step})
    spec.expressions.each_slot(expression, [&](int slot) { last = std::max(last, slot); });
  if (!spec.is_field(last) || spec.fields[last].is_array() || !leads_to(spec, spec.fields[last].node, node) ||
      spec.expressions.reads(step, last) || !spec.expressions.is_affine(count, last))
    return;
  const int rule = binder.add_rule(RemainderRule(last, count, step, spec.expressions.constant(0), kNone));
  spec.fields[last].checks.hooks.push_back({rule, 0, origin});
}

}  // namespace lockstep::spec
