// A comparison becomes a bound on the last field that it reads if it is linear in that field, and a
// filter otherwise.
#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

class ComparisonBinder {
 public:
  ComparisonBinder(Binder& binder, const Placement& placement, const std::vector<int>& arrays)
      : binder_(binder),
        spec_(binder.spec),
        pool_(spec_.expressions),
        placement_(placement),
        arrays_(arrays) {}

  void add(int left, const std::string& word, int right) {
    const int difference = pool_.make(Op::subtract, right, left);
    check_counters_unchanged(binder_, placement_, difference);
    binder_.go_together(arrays_, placement_.condition.at);
    anchor_ = binder_.last_field(difference);
    on_line_ = anchor_ != kNone && spec_.fields[anchor_].node == placement_.line;
    after_arrays_ =
        !arrays_.empty() && !(on_line_ && anchor_ == *std::max_element(arrays_.begin(), arrays_.end()));
    if (on_line_ && spec_.fields[anchor_].is_array() &&
        std::count(arrays_.begin(), arrays_.end(), anchor_) == 0) {
      // It reads only chosen elements of the last array, so it waits until that is whole.
      anchor_ = kNone;
      closing_ = true;
    }
    note_modulus(difference);
    if (word == "!=") return filter(pool_.make(Op::unequal, left, right));
    Linear form = pool_.linear(difference);
    if (word == "<") form.constant -= 1;
    bool bounds = at_least_zero(form, 0);
    if (word == "==") bounds &= at_least_zero(pool_.linear(pool_.make(Op::subtract, left, right)), 0);
    if (bounds) return;
    if (word == "==") return filter(pool_.make(Op::equal, left, right));
    filter(pool_.make(Op::less, left, word == "<" ? right : pool_.make(Op::add, right, pool_.constant(1))));
  }

 private:
  /// Adds form >= 0 as bounds. Returns false if they do not say all of it.
  bool at_least_zero(Linear form, int splits) {
    constexpr int kMaxSplits = 4;
    if (anchor_ == kNone || !on_line_) return false;
    // x <= min(a, b) is two bounds, and so is |x| <= a.
    for (const Linear::Part part : form.parts) {
      const Expression node = pool_[part.expression];
      const bool convex =
          part.coefficient > 0 ? node.op == Op::minimum : node.op == Op::maximum || node.op == Op::absolute;
      if (!convex || splits == kMaxSplits) continue;
      form.take(part.expression);
      Linear first = form;
      const bool absolute = node.op == Op::absolute;
      if (!first.add(pool_.linear(node.left), part.coefficient) ||
          !form.add(pool_.linear(absolute ? node.left : node.right),
                    absolute ? -part.coefficient : part.coefficient)) {
        return false;
      }
      const bool both = at_least_zero(first, splits + 1);
      return at_least_zero(form, splits + 1) && both;
    }
    const int last = binder_.last_field(pool_.from_linear(form));
    if (last == kNone) return form.parts.empty() && form.constant >= 0;
    if (spec_.fields[last].node != placement_.line || (last != anchor_ && !arrays_.empty())) return false;
    if (after_arrays_) {
      // The field must suit every element, so the least of them decides.
      const int own = pool_.slot(last);
      const Int coefficient = form.take(own);
      const int rest = pool_.from_linear(form);
      if (coefficient == 0 || pool_.reads(rest, last)) return false;
      form = {0, {{binder_.fold(Op::least, rest, arrays_), 1}}};
      form.add({0, {{own, 1}}}, coefficient);
    }
    return add_bound(spec_, last, form, placement_.origin, false);
  }

  void filter(int test) {
    if (after_arrays_) test = binder_.fold(Op::least, test, arrays_);
    Checks& checks =
        closing_ ? spec_.nodes[placement_.line].closing : binder_.checks(placement_.line, anchor_);
    checks.filters.push_back({test, placement_.origin});
  }

  void note_modulus(int expression) {
    const Expression& node = pool_[expression];
    if (node.op == Op::modulo && anchor_ != kNone) spec_.fields[anchor_].modulus = node.right;
    if (node.left != kNone) note_modulus(node.left);
    if (node.right != kNone) note_modulus(node.right);
  }

  Binder& binder_;
  Spec& spec_;
  Expressions& pool_;
  const Placement& placement_;
  const std::vector<int>& arrays_;
  int anchor_ = kNone;
  bool on_line_ = false;
  bool after_arrays_ = false;  ///< it must hold for each element of arrays that are whole by then
  bool closing_ = false;
};

struct Side {
  const Term& term;
  const Value& value;
};

/// 1.0 and 200.000 are whole numbers, but whoever writes them does not mean the integers 1 and 200.
bool written_as_decimal(const Term& term) {
  if (term.is_call("neg")) return written_as_decimal(term.operands[0]);
  const std::string text = term.at.text();
  return term.kind == Term::Kind::number && text.find('.') != std::string::npos &&
         text.find_first_of("eE") == std::string::npos;
}

/// Such as 1/2, which is 0.
bool is_rounded_fraction(const Term& term) {
  if (term.is_call("neg")) return is_rounded_fraction(term.operands[0]);
  if (!term.is_call("/")) return false;
  const Term& above = term.operands[0].is_call("neg") ? term.operands[0].operands[0] : term.operands[0];
  const Term& below = term.operands[1];
  return above.kind == Term::Kind::number && below.kind == Term::Kind::number &&
         above.decimals + below.decimals == 0 && below.value != 0 && above.value % below.value != 0;
}

/// Refuses a constant whose spelling shows that its author took the other side for another type.
void refuse_misread_bound(const Binder& binder, const Side& bound, const Side& bounded,
                          const Context& context, const Location& at) {
  const int field = binder.last_field(bounded.value.expression);
  if (field == kNone || binder.spec.expressions[bound.value.expression].op != Op::constant) return;
  if (!context.reads_decimals && (bound.value.decimals > 0 || written_as_decimal(bound.term))) {
    throw SpecError(
        at, "a decimal bound on the integer " + bounded.term.at.text(),
        "If it is a real number, add: " + binder.spec.fields[field].name + " with 6 decimals" +
            (bound.value.decimals > 0 ? "" : ". If not, write the bound without a point, as in 200_000."));
  }
  if (bounded.value.decimals > 0 && is_rounded_fraction(bound.term)) {
    throw SpecError(bound.term.at, "/ rounds down, so this is not the fraction that it looks like",
                    "Write it with a point, as in 0.5.");
  }
}

/// The two sides as numbers. Strings compare through their order.
std::pair<int, int> comparable(Binder& binder, const Term& left, const Term& right, Context& context,
                               const Location& at) {
  Value a = binder.value(left, context);
  Value b = binder.value(right, context);
  refuse_misread_bound(binder, {left, a}, {right, b}, context, at);
  refuse_misread_bound(binder, {right, b}, {left, a}, context, at);
  binder.align(a, b, at);
  if (a.type != Value::Type::text) return {a.expression, b.expression};
  return {binder.spec.expressions.make(Op::compare_text, a.expression, b.expression),
          binder.spec.expressions.constant(0)};
}

/// A test of two tuples: by dictionary order, or as sets.
int tuple_test(Binder& binder, const Condition& condition, Context& context) {
  const Term& left = condition.terms[0];
  const Term& right = condition.terms[1];
  const bool unordered = left.kind == Term::Kind::unordered;
  if (left.kind != right.kind || left.operands.size() != right.operands.size() ||
      (unordered && (left.operands.size() != 2 || condition.word[0] == '<'))) {
    throw SpecError(
        condition.at, "these cannot be compared",
        "Compare (a, b) with (c, d), or {a, b} with {c, d} by == or !=. For a list, write x in {1, 2}.");
  }
  Expressions& pool = binder.spec.expressions;
  const size_t size = left.operands.size();
  const auto test = [&](bool crossed) {
    int result = pool.constant(condition.word == "<" ? 0 : 1);
    for (size_t i = size; i-- > 0;) {
      const auto [a, b] = comparable(binder, left.operands[i], right.operands[crossed ? size - 1 - i : i],
                                     context, condition.at);
      result = pool.make(Op::both, pool.make(Op::equal, a, b), result);
      if (condition.word[0] == '<') result = pool.make(Op::either, pool.make(Op::less, a, b), result);
    }
    return result;
  };
  const int holds = unordered ? pool.make(Op::either, test(false), test(true)) : test(false);
  return condition.word == "!=" ? pool.make(Op::equal, holds, pool.constant(0)) : holds;
}

}  // namespace

void add_comparison(Binder& binder, const Placement& placement, int left, const std::string& word, int right,
                    const std::vector<int>& arrays) {
  ComparisonBinder(binder, placement, arrays).add(left, word, right);
}

void bind_comparison(Binder& binder, const Placement& placement) {
  const Condition& condition = placement.condition;
  Context context = binder.context(condition.terms, placement.line);
  const Term::Kind kind = condition.terms[0].kind;
  if (kind == Term::Kind::tuple || kind == Term::Kind::unordered) {
    const int test = tuple_test(binder, condition, context);
    add_comparison(binder, placement, test, "!=", binder.spec.expressions.constant(0), context.arrays);
  } else {
    // In 0.5 <= x <= n, with x a decimal, the pair 0.5 <= n is no slip.
    context.reads_decimals = condition.implied;
    const auto [left, right] =
        comparable(binder, condition.terms[0], condition.terms[1], context, condition.at);
    add_comparison(binder, placement, left, condition.word, right, context.arrays);
  }
  binder.note(placement, context.arrays.empty() ? "" : "for each element");
}

}  // namespace lockstep::spec
