// prime p.
#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

class PrimeRule : public CopyableRule<PrimeRule> {
 public:
  explicit PrimeRule(int field) : field_(field) {}

  void imply(Spec& spec) const override {
    Range& range = spec.slot_ranges[field_];
    while (range.high <= kGreatestValue && !range.empty() && !is_prime(range.high)) --range.high;
    while (range.low >= 2 && range.high <= kGreatestValue && !range.empty() && !is_prime(range.low))
      ++range.low;
  }

  bool apply(Walk& walk, int /*site*/) override {
    return walk.slots[field_] == found_ || is_prime(walk.slots[field_]);
  }
  Guidance guide(Walk& /*walk*/, int /*site*/, const Range& /*range*/, bool /*blamed*/) override {
    mended_ = false;
    return Guidance::none;
  }
  std::string explain(Walk& /*walk*/, int /*site*/) override { return "it is not a prime"; }

  /// The prime below, which keeps to an upper bound that only a later line shows. If that one has just been
  /// refused, as a repeat perhaps, the one above.
  Mend mend(Walk& /*walk*/, int /*site*/, const Range& range, Int& value) override {
    const auto next = [&](Int step) {
      Int candidate = value + step;
      while (range.contains(candidate) && !is_prime(candidate)) candidate += step;
      return candidate;
    };
    Int prime = next(-1);
    if (!range.contains(prime) || (prime == found_ && mended_)) prime = next(1);
    if (!range.contains(prime)) return Mend::hopeless;
    value = found_ = prime;
    mended_ = true;
    return Mend::moved;
  }

 private:
  int field_;
  Int found_ = 2;
  bool mended_ = false;  ///< the value at hand has been
};

}  // namespace

void bind_prime(Binder& binder, const Placement& placement) {
  Spec& spec = binder.spec;
  const Term& term = placement.condition.terms[0];
  Context context = binder.context({term}, placement.line);
  const Value value = binder.value(term, context);
  if (value.type != Value::Type::number || value.decimals > 0)
    throw SpecError(term.at, "prime is for integers of 64 bits");
  const int field = binder.last_field(value.expression);
  if (field != kNone && value.expression == spec.expressions.slot(field) &&
      spec.fields[field].node == placement.line) {
    add_comparison(binder, placement, spec.expressions.constant(2), "<=", value.expression, context.arrays);
    binder.attach(placement, binder.add_rule(PrimeRule(field)), 0, {field});
  } else {
    add_test(binder, placement, spec.expressions.make(Op::prime, value.expression), context, false);
  }
  binder.note(placement);
}

}  // namespace lockstep::spec
