// sum(...) and count(...), compared with a bound. A count is a sum of zeros and ones.
#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

struct Addend {
  int line = kNone;
  int term = kNone;     ///< the expression that is added
  int field = kNone;    ///< the last one that it reads
  Int coefficient = 0;  ///< of that field, if the term is linear in it
  Linear rest;
  int counted = kNone;  ///< the value that count(field, value) looks for
  char character = 0;   ///< or the character
};

class TotalRule : public CopyableRule<TotalRule> {
 public:
  TotalRule(const Scope& scope, std::string relation, int bound, int decimals)
      : scope_(scope), relation_(std::move(relation)), bound_(bound), decimals_(decimals) {}

  int add_site(Addend addend) {
    addends_.push_back(std::move(addend));
    return static_cast<int>(addends_.size()) - 1;
  }

  void imply(Spec& spec) const override {
    const auto least = [&](const Addend& addend) {
      return spec.expressions.interval(addend.term, spec.slot_ranges).low;
    };
    if (std::any_of(addends_.begin(), addends_.end(),
                    [&](const Addend& addend) { return least(addend) < 0; }))
      return;
    const Int most = allowed(spec.expressions.interval(bound_, spec.slot_ranges).high).high;
    for (const Addend& addend : addends_) {
      // Beside an array, which may be empty, a single field is not bound to be added at all.
      const bool array = addend.field != kNone && spec.fields[addend.field].is_array();
      if (!array || spec.expressions[addend.term].op == Op::slot)
        cap_fields(spec, addend.term, most, addend.line);
    }
  }

  void prepare(const Spec& spec) override {
    for (const Addend& addend : addends_) {
      terms_.cover(spec.expressions.interval(addend.term, spec.slot_ranges));
      const bool array = addend.field != kNone && spec.fields[addend.field].is_array();
      regular_ &= scope_.repeat == kNone || (!array && spec.nodes[addend.line].repeat == scope_.repeat);
    }
  }

  void reset(Walk& walk) override {
    total_ = 0;
    walk.fault = nullptr;
    limit_ = saturate(walk.evaluate(bound_));
    wanted_ = walk.fault == nullptr ? allowed(limit_) : kNoValues;
    if (!regular_ || walk.mode == Walk::Mode::read) {
      later_ = {terms_.low < 0 ? -kInfinity : 0, terms_.high > 0 ? kInfinity : 0};
      return;
    }
    later_ = kNoValues;
    for (const Addend& addend : addends_) later_.cover(steady_term(walk, addend));
  }

  bool apply(Walk& walk, int site) override {
    const Int term = walk.evaluate(addends_[site].term);
    if (!room(walk).contains(term)) return false;
    walk.remember({total_});
    total_ = calculate(Op::add, total_, term, walk.fault);
    return true;
  }

  void undo(Walk& /*walk*/, const Change& change) override { total_ = change.first; }
  bool finish(Walk& /*walk*/) override {
    return wanted_.contains(total_) && (relation_ != "!=" || total_ != limit_);
  }

  std::string explain(Walk& walk, int site) override {
    const Int total = saturating_add(total_, site == kNone ? 0 : walk.evaluate(addends_[site].term));
    return (site == kNone ? "the total is " : "the total has reached ") + to_string(total, decimals_);
  }

  void narrow(Walk& walk, int site, Offer& offer) override {
    const Addend& addend = addends_[site];
    if (addend.coefficient == 0) return;
    const Range terms = room(walk);
    const Int rest = walk.evaluate(addend.rest);
    const Int step = magnitude(addend.coefficient);
    Range values{ceil_divide(terms.low - rest, step), floor_divide(terms.high - rest, step)};
    if (addend.coefficient < 0) values = {-values.high, -values.low};
    offer.range.intersect(values);
    if (offer.range.empty() || addend.coefficient < 0 || terms.high >= kInfinity / 2) return;
    Int sharers = walk.remaining(scope_) + 1;
    if (!regular_ && walk.spec.fields[addend.field].is_array())
      sharers *= walk.remaining({kNone, addend.field}) + 1;
    offer.share =
        std::min(ceil_divide(values.high - offer.range.low, sharers), offer.range.high - offer.range.low);
  }

  Mend mend(Walk& walk, int site, const Range& range, Int& value) override {
    const Addend& addend = addends_[site];
    if (addend.counted == kNone || room(walk).low <= 0) return Mend::unknown;
    value = walk.evaluate(addend.counted);
    return range.contains(value) ? Mend::moved : Mend::hopeless;
  }

  void shape(Walk& walk, int site, char* text, size_t length) override {
    const char character = addends_[site].character;
    if (character == 0) return;
    const Field& field = walk.spec.fields[addends_[site].field];
    const Range allowed = room(walk);
    Int count = std::count(text, text + length, character);
    Int target = allowed.clamp(count);
    if (walk.fresh && regular_) {
      // Spread what is wanted over the rows, so that it does not all land in the first or the last.
      const Int rows = walk.remaining(scope_) + 1;
      const Int spread = walk.random.within({0, rows - 1});
      const auto part = [&](Int whole) {
        return floor_divide(std::clamp<Int>(whole - total_, 0, kGreatestValue) + spread, rows);
      };
      target = allowed.clamp(Range{part(wanted_.low), part(wanted_.high)}.clamp(count));
    }
    std::string others;
    for (const char c : field.alphabet) {
      if (field.counted.find(c) == std::string::npos) others += c;
    }
    const bool spare = !others.empty();
    if (!spare)
      std::remove_copy(field.alphabet.begin(), field.alphabet.end(), std::back_inserter(others), character);
    if (others.empty() || field.alphabet.find(character) == std::string::npos) return;
    const size_t start = walk.random.below(length);
    for (size_t i = 0; i < 2 * length && count != target; ++i) {
      char& c = text[(start + i) % length];
      if (count > target && c == character) {
        c = walk.random.pick(others);
        --count;
      } else if (count < target && c != character && (i >= length || others.find(c) != std::string::npos)) {
        c = character;
        ++count;
      }
    }
  }

  Outline outline(const Spec& /*spec*/) const override {
    Outline made{"total", {}, bound_};
    for (const Addend& addend : addends_) made.sites.push_back({{}, addend.term, 0, relation_});
    return made;
  }

 private:
  Range allowed(Int limit) const {
    const Int gap = relation_.size() == 1 ? 1 : 0;
    if (relation_[0] == '<') return {-kInfinity, saturating_add(limit, -gap)};
    if (relation_[0] == '>') return {saturating_add(limit, gap), kInfinity};
    return relation_ == "==" ? Range{limit, limit} : Range{};
  }

  /// The terms that leave the total able to end where it must.
  Range room(const Walk& walk) const {
    const Int rounds = regular_ && walk.mode != Walk::Mode::read ? walk.remaining(scope_) : 1;
    const auto end = [&](Int wanted, Int later) {
      const Int rest = saturating_multiply(later, rounds);
      return magnitude(wanted) >= kInfinity ? wanted
             : magnitude(rest) >= kInfinity ? -rest
                                            : saturate(wanted - saturate(total_) - rest);
    };
    return {end(wanted_.low, later_.high), end(wanted_.high, later_.low)};
  }

  Range steady_term(Walk& walk, const Addend& addend) const {
    const Spec& spec = walk.spec;
    if (addend.character != 0) return {0, walk.steady_range(spec.fields[addend.field], scope_).high};
    if (addend.coefficient <= 0 || !addend.rest.parts.empty())
      return spec.expressions.interval(addend.term, spec.slot_ranges);
    const Range values = walk.steady_range(spec.fields[addend.field], scope_);
    const auto term = [&](Int value) {
      return saturating_add(saturating_multiply(value, addend.coefficient), addend.rest.constant);
    };
    return {term(values.low), term(values.high)};
  }

  Scope scope_;
  std::string relation_;
  int bound_;
  int decimals_;
  std::vector<Addend> addends_;
  bool regular_ = true;  ///< each round or element adds exactly one term
  Range terms_ = kNoValues;
  Range later_;  ///< what one later round adds
  Range wanted_;
  Int limit_ = 0;
  Int total_ = 0;
};

/// Gives an operation that adds a constant a site, at which the rule can refuse it.
void add_constant_site(Binder& binder, const Placement& placement, int rule, int operation, Int amount) {
  const int site =
      binder.rule<TotalRule>(rule).add_site({operation, binder.spec.expressions.constant(amount)});
  binder.spec.nodes[operation].opening.hooks.push_back({rule, site, placement.origin});
}

Value counted_term(Binder& binder, const Term& call, Context& context, Addend& addend) {
  Expressions& pool = binder.spec.expressions;
  Value subject = binder.value(call.operands[0], context);
  const Term& sought = call.operands[1];
  const int field = binder.last_field(subject.expression);
  if (pool[subject.expression].op == Op::text && binder.spec.fields[field].words.empty() &&
      sought.kind == Term::Kind::text && sought.word.size() == 1) {
    addend.character = sought.word[0];
    binder.spec.fields[field].counted += sought.word;
    return {
        pool.make({Op::occurrences, subject.expression, kNone, static_cast<unsigned char>(sought.word[0])})};
  }
  Value value = binder.value(sought, context);
  binder.align(subject, value, call.at);
  if (subject.type == Value::Type::text)
    return {pool.make(Op::equal, pool.make(Op::compare_text, subject.expression, value.expression),
                      pool.constant(0))};
  if (pool[subject.expression].op == Op::slot && binder.last_field(value.expression) < field)
    addend.counted = value.expression;
  return {pool.make(Op::equal, subject.expression, value.expression)};
}

Value total_term(Binder& binder, const Term& call, Context& context, Addend& addend) {
  if (call.operands.size() != (call.word == "sum" ? 1 : 2)) {
    throw SpecError(call.at, "wrong number of arguments",
                    "Write sum(a + b), count(label) or count(field, value).");
  }
  return call.word == "sum" ? binder.number(call.operands[0], context)
                            : counted_term(binder, call, context, addend);
}

void bind_late_total(Binder& binder, const Placement& placement) {
  const Condition& condition = placement.condition;
  Context context = binder.context({condition.terms[1]}, placement.line);
  Value total = folded_total(binder, condition.terms[0], placement.line);
  Value bound = binder.number(condition.terms[1], context);
  if (!context.guards.empty())
    throw SpecError(condition.terms[1].at, "previous cannot bound a total", "Keep a counter instead.");
  binder.align(total, bound, condition.at);
  std::string relation = condition.relation;
  if (relation[0] == '>') {
    relation[0] = '<';
    std::swap(total, bound);
  }
  add_comparison(binder, placement, total.expression, relation, bound.expression, context.arrays);
  binder.note(placement, "over the whole array");
}

/// The last field that a term names; kNone if it names an earlier repeat's.
int last_named(const Binder& binder, const Term& term, int line) {
  int last = kNone;
  each_name(term, [&](const Term& name, bool) {
    const Symbol* symbol = binder.find(name.word, line);
    if (symbol != nullptr && symbol->kind == Symbol::Kind::field) last = std::max(last, symbol->id);
  });
  return last;
}

}  // namespace

Value folded_total(Binder& binder, const Term& call, int node) {
  Context context = binder.context(call.operands, node);
  context.in_fold = true;
  Addend addend;
  Value term = total_term(binder, call, context, addend);
  if (context.arrays.empty() && addend.character != 0) return term;
  if (context.arrays.empty()) {
    throw SpecError(call.at,
                    "a total over rows stands alone on one side of a comparison, and its bound must be known "
                    "before the repeat",
                    "Compare it with earlier fields only, or use a counter.");
  }
  binder.go_together(context.arrays, call.at);
  term.expression = binder.fold(Op::total, term.expression, context.arrays);
  return term;
}

void bind_total(Binder& binder, const Placement& placement) {
  Condition condition = placement.condition;
  Spec& spec = binder.spec;
  // Of two totals, the earlier is a bound like any other.
  const bool two = condition.terms[1].is_total();
  if (two && last_named(binder, condition.terms[0], placement.line) <
                 last_named(binder, condition.terms[1], placement.line)) {
    std::swap(condition.terms[0], condition.terms[1]);
    if (condition.relation[0] == '<') condition.relation[0] = '>';
  }
  const int last = last_named(binder, condition.terms[0], placement.line);
  bool late = two && last != kNone && !spec.fields[last].is_array() &&
              last_named(binder, condition.terms[1], placement.line) != kNone &&
              (spec.nodes[spec.fields[last].node].repeat == kNone || spec.fields[last].is_string());
  each_name(condition.terms[0], [&](const Term& name, bool) {
    late |= name.word != "index" && binder.find(name.word, placement.line) == nullptr;
  });
  if (late) return bind_late_total(binder, placement);
  Context context = binder.context(condition.terms[0].operands, placement.line);
  Addend addend{placement.line};
  Value term = total_term(binder, condition.terms[0], context, addend);
  addend.field = binder.last_field(term.expression);
  if (addend.field == kNone)
    throw SpecError(condition.terms[0].at, "this total names no field", "To count rows, write count(label).");
  if (spec.fields[addend.field].node != placement.line) return bind_late_total(binder, placement);
  check_counters_unchanged(binder, placement, term.expression);
  std::vector<int> fields = context.arrays;
  fields.push_back(addend.field);
  if (two && !context.arrays.empty() && !spec.fields[addend.field].is_array())
    return bind_late_total(binder, placement);
  const bool own_line = two && !context.arrays.empty();
  const Scope scope = binder.scope({condition, placement.written_on, placement.lone || own_line}, fields,
                                   addend.character != 0);
  // The first has no previous value, and adds nothing.
  for (const int guard : context.guards)
    term.expression = spec.expressions.make(Op::only_if, guard, term.expression);

  Context outer{scope.repeat == kNone ? placement.line : scope.repeat};
  bool known = true;
  each_name(condition.terms[1], [&](const Term& name, bool) {
    known &= name.word == "index" || binder.find(name.word, outer.node) != nullptr ||
             binder.find_column(name.word, outer.node) != kNone;
  });
  Value bound = known ? binder.number(condition.terms[1], outer) : Value{};
  if (!outer.guards.empty())
    throw SpecError(condition.terms[1].at, "previous cannot bound a total", "Keep a counter instead.");
  if (!known || !outer.arrays.empty() ||
      (scope.repeat == kNone && binder.last_field(bound.expression) >= scope.field)) {
    if (scope.repeat == kNone) return bind_late_total(binder, placement);
    throw SpecError(condition.at, "the bound of a total over rows must be known before the repeat",
                    "Compare it with earlier fields only, or use a counter.");
  }
  binder.align(term, bound, condition.at);
  addend.term = term.expression;
  addend.rest = spec.expressions.linear(addend.term);
  addend.coefficient = addend.rest.take(spec.expressions.slot(addend.field));
  if (spec.expressions.reads(spec.expressions.from_linear(addend.rest), addend.field)) addend.coefficient = 0;

  const size_t rules_before = spec.rules.size();
  const int rule = binder.scoped_rule(placement, scope,
                                      TotalRule(scope, condition.relation, bound.expression, term.decimals));
  if (spec.rules.size() > rules_before && scope.repeat != kNone &&
      !spec.nodes[scope.repeat].operations.empty()) {
    // Some operations may add nothing. This site is never reached; it only says so.
    binder.rule<TotalRule>(rule).add_site(
        {spec.nodes[scope.repeat].operations[0], spec.expressions.constant(0)});
  }
  const int field = addend.field;
  spec.fields[field].checks.hooks.push_back(
      {rule, binder.rule<TotalRule>(rule).add_site(std::move(addend)), placement.origin});
  binder.note(placement, binder.name_of(scope));
}

void bind_operation_count(Binder& binder, const Placement& placement) {
  const Condition& condition = placement.condition;
  Spec& spec = binder.spec;
  const std::vector<int> counted = binder.operations(condition.terms[0].operands[0], placement.written_on);
  const Node& home = spec.nodes[placement.written_on];
  for (const int operation : counted) {
    const int parent = spec.nodes[operation].parent;
    const Scope scope{home.is_repeat() && !placement.lone && home.contains(operation) ? home.id : parent};
    const int bound = binder.integer(condition.terms[1], scope.repeat);
    const int rule = binder.scoped_rule(placement, scope, TotalRule(scope, condition.relation, bound, 0));
    for (const int other : spec.nodes[parent].operations)
      add_constant_site(binder, placement, rule, other, other == operation ? 1 : 0);
    binder.note({condition, placement.written_on, placement.lone, operation}, binder.name_of(scope));
  }
}

}  // namespace lockstep::spec
