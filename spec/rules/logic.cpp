// or, and, if ... then. The whole is one filter; region.cpp finds the values that pass it.
#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

int class_test(Binder& binder, const Condition& condition, Context& context) {
  Expressions& pool = binder.spec.expressions;
  const Value subject = binder.value(condition.terms[0], context);
  if (subject.type == Value::Type::number) {
    throw SpecError(condition.at, "a class inside or and if does not make a field a string",
                    "Give all its characters in a condition of its own, as in " +
                        condition.terms[0].at.text() + " in [a-z?].");
  }
  if (subject.type != Value::Type::character) {
    pool.classes.push_back(condition.characters);
    return pool.make({Op::within, subject.expression, kNone, Int{pool.classes.size() - 1}});
  }
  int any = pool.constant(0);
  for (size_t c = 0; c < condition.characters.size(); ++c) {
    if (condition.characters[c])
      any = pool.make(Op::or_else, pool.make(Op::equal, subject.expression, pool.constant(c)), any);
  }
  return any;
}

}  // namespace

void gather_terms(const Condition& condition, std::vector<Term>& terms) {
  terms.insert(terms.end(), condition.terms.begin(), condition.terms.end());
  for (const Condition& part : condition.parts) gather_terms(part, terms);
}

int logic_test(Binder& binder, const Placement& placement, const Condition& condition, Context& context) {
  Expressions& pool = binder.spec.expressions;
  const auto negated = [&](int test) { return pool.make(Op::equal, test, pool.constant(0)); };
  const std::string& word = condition.word;
  if (word == "and" || word == "or" || word == "if") {
    int whole = logic_test(binder, placement, condition.parts[0], context);
    if (word == "if") whole = negated(whole);
    for (size_t i = 1; i < condition.parts.size(); ++i)
      whole = pool.make(word == "and" ? Op::and_then : Op::or_else, whole,
                        logic_test(binder, placement, condition.parts[i], context));
    return whole;
  }
  if (condition.is_comparison()) return comparison_test(binder, condition, context);
  if (word == "one of") return choices_test(binder, condition, context);
  if (word == "characters") return class_test(binder, condition, context);
  if (word == "prime") return pool.make(Op::prime, binder.number(condition.terms[0], context).expression);
  if (word != "in" && word != "not in") {
    throw SpecError(
        condition.at, "this cannot be part of or and if",
        "Each side is a comparison, an in or a prime. For anything else, use operations, or a --validator.");
  }
  const int member =
      binder.find_sequence(condition.state.value(), placement.line) != kNone
          ? among_test(binder, condition, context)
          : member_test(binder,
                        {condition, placement.written_on, placement.lone, placement.line, placement.origin},
                        context);
  return word == "in" ? member : negated(member);
}

void bind_logic(Binder& binder, const Placement& placement) {
  std::vector<Term> terms;
  gather_terms(placement.condition, terms);
  Context context = binder.context(terms, placement.line);
  const int test = logic_test(binder, placement, placement.condition, context);
  add_test(binder, placement, test, context, true);
  binder.note(placement, context.arrays.empty() ? "" : "for each element");
}

}  // namespace lockstep::spec
