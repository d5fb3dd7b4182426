// x in a and x not in a, for an array or for the rounds of an earlier repeat.
#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

class AmongRule : public CopyableRule<AmongRule> {
 public:
  AmongRule(int field, int source, int test, bool inside)
      : field_(field), source_(source), test_(test), inside_(inside) {}

  void imply(Spec& spec) const override {
    if (!inside_) return;
    spec.slot_ranges[field_].intersect(spec.slot_ranges[source_]);
    spec.fields[field_].taken_from = source_;
  }

  bool apply(Walk& walk, int /*site*/) override { return (walk.evaluate(test_) != 0) == inside_; }

  std::string explain(Walk& walk, int /*site*/) override {
    return (inside_ ? "it is not in " : "it is in ") + walk.spec.fields[source_].name;
  }

  Guidance guide(Walk& walk, int /*site*/, const Range& /*range*/, bool blamed) override {
    if (!inside_) return Guidance::none;
    const auto [first, count] = walk.elements(source_);
    if (count == 0) return Guidance::impossible;
    if (!walk.fresh && !blamed) return Guidance::none;
    walk.wish[field_] = first[walk.random.below(count)];
    if (walk.spec.fields[field_].is_string()) walk.wished_text[field_] = walk.text(walk.wish[field_]);
    return Guidance::none;
  }

  Mend mend(Walk& walk, int /*site*/, const Range& range, Int& value) override {
    const std::vector<Int>& members = walk.members(source_);
    const auto at = std::lower_bound(members.begin(), members.end(), value);
    Int below = at == members.begin() ? -kInfinity : at[-1];
    Int above = at == members.end() ? kInfinity : *at;
    if (!inside_) {
      // Along a run of neighbours, a value less its position stays the same.
      const auto offset = [&](const Int& member) { return member - (&member - members.data()); };
      const Int own = offset(*at);
      below = *std::partition_point(members.begin(), at, [&](const Int& member) {
        return offset(member) < own;
      }) - 1;
      above = std::partition_point(at, members.end(),
                                   [&](const Int& member) { return offset(member) == own; })[-1] +
              1;
    }
    value = range.contains(below) ? below : above;
    return range.contains(value) ? Mend::moved : Mend::hopeless;
  }

 private:
  int field_;
  int source_;
  int test_;
  bool inside_;
};

}  // namespace

int among_test(Binder& binder, const Condition& condition, Context& context) {
  const Term& name = condition.state.value();
  const Field& source = binder.spec.fields[binder.keep_rounds(binder.find_sequence(name, context.node))];
  Context inner{context.node, true};
  inner.in_fold = true;
  Value element = binder.value(name, inner);
  Value subject = binder.value(condition.terms[0], context);
  binder.align(subject, element, condition.at);
  if (element.decimals != source.decimals)
    throw SpecError(condition.at, "this value has more decimals than " + source.name);
  return binder.spec.expressions.make({Op::member, subject.expression, kNone, source.id});
}

void bind_among(Binder& binder, const Placement& placement) {
  const Condition& condition = placement.condition;
  Spec& spec = binder.spec;
  const Term& name = condition.state.value();
  const int source = binder.find_sequence(name, placement.line);
  if (source == kNone) return bind_member(binder, placement);
  const bool inside = condition.word == "in";
  Context context = binder.context(condition.terms, placement.line);
  const int test = among_test(binder, condition, context);
  const Expression subject = spec.expressions[spec.expressions[test].left];
  const auto field = static_cast<int>(subject.value);
  if (binder.last_field(spec.expressions[test].left) < source && context.arrays.empty() &&
      spec.fields[source].node == placement.line) {
    // The value comes first, so the array must follow it.
    Condition turned{inside ? "total" : "!=", {name, condition.terms[0]}, condition.at};
    if (inside)
      turned.terms = {{Term::Kind::call, condition.at, "count", turned.terms},
                      {Term::Kind::number, condition.at}};
    if (inside) turned.relation = ">";
    turned.implied = true;
    (inside ? bind_total : bind_comparison)(
        binder, {turned, placement.line, false, placement.line, placement.origin});
  } else if ((subject.op == Op::slot || subject.op == Op::text) && spec.is_field(field) && field > source &&
             spec.fields[field].node == placement.line) {
    binder.attach(placement, binder.add_rule(AmongRule(field, source, test, inside)), 0, {field});
  } else {
    add_test(binder, placement,
             inside ? test : spec.expressions.make(Op::equal, test, spec.expressions.constant(0)), context,
             false);
  }
  binder.note(placement);
}

}  // namespace lockstep::spec
