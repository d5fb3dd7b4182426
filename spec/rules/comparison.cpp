// A comparison becomes a bound on the last field that it reads if it is linear in that field, and a
// filter otherwise.
#include <utility>

#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

int relation(Expressions& pool, int left, const std::string& word, int right) {
  if (word == "<=") return pool.make(Op::less, left, pool.make(Op::add, right, pool.constant(1)));
  return pool.make(word == "<" ? Op::less : word == "==" ? Op::equal : Op::unequal, left, right);
}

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
    locate(difference);
    if (word == "!=") return filter(relation(pool_, left, word, right), false);
    Linear form = pool_.linear(difference);
    if (word == "<") form.constant -= 1;
    bool bounds = at_least_zero(form, 0);
    if (word == "==") bounds &= at_least_zero(pool_.linear(pool_.make(Op::subtract, left, right)), 0);
    if (!bounds) filter(relation(pool_, left, word, right), false);
  }

  void add_test(int test, bool limits) {
    locate(test);
    filter(test, limits);
  }

 private:
  /// Finds when an expression can be worked out.
  void locate(int expression) {
    check_counters_unchanged(binder_, placement_, expression);
    binder_.go_together(arrays_, placement_.condition.at);
    anchor_ = binder_.last_field(expression);
    on_line_ = anchor_ != kNone && spec_.fields[anchor_].node == placement_.line;
    after_arrays_ =
        !arrays_.empty() && !(on_line_ && anchor_ == *std::max_element(arrays_.begin(), arrays_.end()));
    const auto runs_over_anchor = [&](const Expression& node) {
      if (node.op == Op::member) return node.value == anchor_;
      if (!is_fold(node.op)) return false;
      const std::vector<int>& fields = pool_.array_lists[static_cast<size_t>(node.value)];
      return std::count(fields.begin(), fields.end(), anchor_) > 0;
    };
    if (on_line_ && spec_.fields[anchor_].is_array() &&
        (std::count(arrays_.begin(), arrays_.end(), anchor_) == 0 ||
         pool_.any(expression, runs_over_anchor))) {
      // It reads chosen elements of the last array, or all at once, so it waits until that is whole.
      awaited_ = std::exchange(anchor_, kNone);
      after_arrays_ = !arrays_.empty();
    }
    note_modulus(expression);
  }

  /// Adds form >= 0 as bounds. Returns false if they do not say all of it.
  bool at_least_zero(Linear form, int splits) {
    constexpr int kMaxSplits = 4;
    if (awaited_ != kNone && !after_arrays_) steer_extremes(binder_, placement_, form, awaited_);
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

  void filter(int test, bool limits) {
    Checks& checks =
        awaited_ != kNone ? spec_.nodes[placement_.line].closing : binder_.checks(placement_.line, anchor_);
    checks.filters.push_back(
        {after_arrays_ ? binder_.fold(Op::least, test, arrays_) : test, placement_.origin});
    if (awaited_ != kNone && !after_arrays_) steer_whole_array(binder_, placement_, test, awaited_);
    if (on_line_ && anchor_ != kNone && !after_arrays_) {
      steer_by_remainder(binder_, placement_, test, anchor_, kNone);
      steer_text(binder_, placement_, test, anchor_);
      if (pool_[test].op != Op::unequal) steer_by_region(binder_, placement_, test, anchor_, arrays_, limits);
    }
    if (!limits) return;
    std::set<int> earlier;
    pool_.each_slot(test, [&](int slot) {
      // An array may be empty, and then the condition says nothing of a single field beside it.
      const bool bound = arrays_.empty() || std::count(arrays_.begin(), arrays_.end(), slot) > 0;
      if (spec_.is_field(slot) && slot != anchor_ && slot != awaited_ && bound &&
          leads_to(spec_, spec_.fields[slot].node, placement_.line))
        earlier.insert(slot);
    });
    for (const int field : earlier) steer_by_region(binder_, placement_, test, field, arrays_, true);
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
  int awaited_ = kNone;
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
  // Such a constant is too large to be a bound, and is as good as any other beyond 64 bits.
  for (auto [own, other] : {std::pair{&a, &b}, std::pair{&b, &a}}) {
    const Expressions& pool = binder.spec.expressions;
    const Expression& node = pool[other->expression];
    const bool is_field = pool[node.op == Op::absolute ? node.left : other->expression].op == Op::slot;
    const auto digits = binder.digits_of(*own);
    if (is_field && digits && digits->size() > 34) *own = binder.big_constant(*digits);
  }
  return binder.comparable(a, b, at);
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

bool is_tuple(const Term& term) {
  return term.kind == Term::Kind::tuple || term.kind == Term::Kind::unordered;
}

}  // namespace

void add_comparison(Binder& binder, const Placement& placement, int left, const std::string& word, int right,
                    const std::vector<int>& arrays) {
  ComparisonBinder(binder, placement, arrays).add(left, word, right);
}

void add_test(Binder& binder, const Placement& placement, int test, const Context& context, bool limits) {
  ComparisonBinder(binder, placement, context.arrays)
      .add_test(guarded(binder.spec.expressions, test, context), limits);
}

int guarded(Expressions& pool, int test, const Context& context) {
  for (const int guard : std::set(context.guards.begin(), context.guards.end()))
    test = pool.make(Op::or_else, pool.make(Op::equal, guard, pool.constant(0)), test);
  return test;
}

int comparison_test(Binder& binder, const Condition& condition, Context& context) {
  if (is_tuple(condition.terms[0])) return tuple_test(binder, condition, context);
  context.reads_decimals = condition.implied;
  const auto [left, right] =
      comparable(binder, condition.terms[0], condition.terms[1], context, condition.at);
  return relation(binder.spec.expressions, left, condition.word, right);
}

void bind_comparison(Binder& binder, const Placement& placement) {
  const Condition& condition = placement.condition;
  if (bind_big_comparison(binder, placement)) return;
  Context context = binder.context(condition.terms, placement.line);
  if (is_tuple(condition.terms[0])) {
    const int test = tuple_test(binder, condition, context);
    add_test(binder, placement,
             binder.spec.expressions.make(Op::unequal, test, binder.spec.expressions.constant(0)), context,
             false);
  } else {
    // In 0.5 <= x <= n, with x a decimal, the pair 0.5 <= n is no slip.
    context.reads_decimals = condition.implied;
    const auto [left, right] =
        comparable(binder, condition.terms[0], condition.terms[1], context, condition.at);
    context.guards.empty()
        ? add_comparison(binder, placement, left, condition.word, right, context.arrays)
        : add_test(binder, placement, relation(binder.spec.expressions, left, condition.word, right), context,
                   false);
  }
  binder.note(placement, context.arrays.empty() ? "" : "for each element");
}

}  // namespace lockstep::spec
