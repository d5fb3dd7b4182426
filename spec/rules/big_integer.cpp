// A big integer is a string of digits. Its comparisons are filters, and this rule steers it between them.
#include "spec/big.hpp"
#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

class BigRule : public CopyableRule<BigRule> {
 public:
  struct Limit {
    bool lower = false;
    bool strict = false;
    int text = kNone;     ///< an expression
    int other = kNone;    ///< the field, if it is one
    bool mutual = false;  ///< that field is bounded by this one in turn
  };

  explicit BigRule(int field) : field_(field) {}

  std::vector<Limit> limits;

  void imply(Spec& spec) const override {
    Field& field = spec.fields[field_];
    for (const Limit& limit : limits) {
      if (limit.other == kNone) {
        tighten(field, limit.lower,
                spec.expressions.literals[static_cast<size_t>(spec.expressions[limit.text].value)], false);
        continue;
      }
      Field& other = spec.fields[limit.other];
      tighten(field, limit.lower, limit.lower ? other.least : other.greatest, limit.strict);
      if (limit.mutual)
        tighten(other, !limit.lower, limit.lower ? field.greatest : field.least, limit.strict);
    }
    if (!field.least.empty() && !field.greatest.empty())
      spec.slot_ranges[field_].intersect(lengths(field.least, field.greatest));
    if (!field.least.empty()) field.alphabet = field.least[0] == '-' ? "0123456789-" : "0123456789";
  }

  /// The reader has made its token canonical, but the enumerator tries any characters.
  bool apply(Walk& walk, int /*site*/) override {
    const std::string_view text = walk.text(walk.texts[field_]);
    const Field& field = walk.spec.fields[field_];
    return (walk.mode == Walk::Mode::read || big::canonical(text) == text) &&
           big::compare(field.least, text) <= 0 && big::compare(text, field.greatest) <= 0;
  }

  std::string explain(Walk& /*walk*/, int /*site*/) override { return "it leaves a later field no value"; }

  void narrow(Walk& walk, int /*site*/, Offer& offer) override {
    low_ = walk.spec.fields[field_].least;
    high_ = walk.spec.fields[field_].greatest;
    for (const Limit& limit : limits) {
      if (limit.other != kNone)
        tighten(limit.lower ? low_ : high_, limit.lower, walk.text(walk.evaluate(limit.text)), limit.strict);
    }
    offer.range.intersect(lengths(low_, high_));
  }

  void shape(Walk& walk, int /*site*/, char* text, size_t length) override {
    std::replace(text + 1, text + length, '-', '0');
    const bool may_be_negative = low_[0] == '-' && length > 1 && length <= low_.size();
    const bool may_be_positive = high_[0] != '-' && length <= high_.size();
    if (!may_be_positive && may_be_negative) text[0] = '-';
    if (!may_be_negative && text[0] == '-') text[0] = '1';
    const size_t first = text[0] == '-' ? 1 : 0;
    if (length > 1 && text[first] == '0') text[first] = '1';
    for (const bool lower : {true, false}) {
      const std::string& limit = lower ? low_ : high_;
      const auto is_beyond = [&] { return big::compare({text, length}, limit) == (lower ? -1 : 1); };
      if (limit.size() != length || !is_beyond()) continue;
      // A new value first tries to share only the limit's start.
      if (walk.invented) limit.copy(text, 1 + walk.random.below(length));
      if (is_beyond()) limit.copy(text, length);
    }
  }

 private:
  static void tighten(std::string& own, bool lower, std::string_view limit, bool strict) {
    if (limit.empty()) return;
    std::string value = strict ? big::sum(limit, lower ? "1" : "-1") : std::string(limit);
    if (own.empty() || big::compare(value, own) == (lower ? 1 : -1)) own = std::move(value);
  }
  static void tighten(Field& field, bool lower, std::string_view limit, bool strict) {
    tighten(lower ? field.least : field.greatest, lower, limit, strict);
  }

  static Range lengths(const std::string& low, const std::string& high) {
    if (big::compare(low, high) > 0) return {2, 1};
    const bool across = low[0] == '-' && high[0] != '-';
    return {across ? 1 : std::min(low.size(), high.size()), std::max(low.size(), high.size())};
  }

  int field_;
  std::string low_;
  std::string high_;
};

/// The rule comes before any other check of its field, which may then take the text for a number.
BigRule& big_rule(Binder& binder, const Placement& placement, int field) {
  const size_t before = binder.spec.rules.size();
  const int rule = binder.shared_rule(placement, {}, "big " + std::to_string(field), BigRule(field));
  std::vector<Hook>& hooks = binder.spec.fields[field].checks.hooks;
  if (binder.spec.rules.size() > before) hooks.insert(hooks.begin(), {rule, 0, placement.origin});
  return binder.rule<BigRule>(rule);
}

void bind_sides(Binder& binder, const Placement& placement, Value left, Value right, const Context& context) {
  Spec& spec = binder.spec;
  Expressions& pool = spec.expressions;
  const std::string& word = placement.condition.word;
  binder.align(left, right, placement.condition.at);
  const auto [order, zero] = binder.comparable(left, right, placement.condition.at);
  add_comparison(binder, placement, order, word, zero, context.arrays);
  const auto field_of = [&](const Value& side) {
    return pool[side.expression].op == Op::text ? static_cast<int>(pool[side.expression].value) : kNone;
  };
  const bool lower = field_of(right) > field_of(left);
  const int field = field_of(lower ? right : left);
  const Value& other = lower ? left : right;
  const int earlier = field_of(other);
  if (word == "!=" || field == kNone || field == earlier || spec.fields[field].node != placement.line) return;
  if (earlier != kNone && spec.fields[earlier].is_array() && !spec.fields[field].is_array()) return;
  BigRule::Limit limit{lower, word == "<", other.expression, earlier};
  if (earlier == kNone) {
    const auto digits = binder.digits_of(other);
    if (!digits) return;
    limit.text =
        binder.big_constant(limit.strict ? big::sum(*digits, lower ? "1" : "-1") : *digits).expression;
  } else {
    big_rule(binder, placement, earlier);
    limit.mutual = leads_to(spec, spec.fields[earlier].node, placement.line) &&
                   spec.fields[earlier].is_array() == spec.fields[field].is_array();
  }
  BigRule& rule = big_rule(binder, placement, field);
  rule.limits.push_back(limit);
  limit.lower = !lower;
  if (word == "==") rule.limits.push_back(limit);
}

}  // namespace

void make_big(Field& field) {
  field.type = &kBigInteger;
  field.alphabet = "0123456789-";
  for (const unsigned char c : field.alphabet) field.characters.set(c);
}

bool bind_big_comparison(Binder& binder, const Placement& placement) {
  const Condition& condition = placement.condition;
  const auto is_big = [&](const Term& term) {
    const Symbol* symbol = term.kind == Term::Kind::name ? binder.find(term.word, placement.line) : nullptr;
    return symbol != nullptr && symbol->kind == Symbol::Kind::field &&
           binder.spec.fields[symbol->id].type == &kBigInteger;
  };
  const std::vector<Term>& terms = condition.terms;
  const bool absolute = terms[0].is_call("abs") && is_big(terms[0].operands[0]) && condition.word[0] == '<';
  if (!absolute && !is_big(terms[0]) && !is_big(terms[1])) return false;
  Context context = binder.context(terms, placement.line);
  const Value left = binder.value(absolute ? terms[0].operands[0] : terms[0], context);
  const Value right = binder.value(terms[1], context);
  if (!context.guards.empty()) return false;
  bind_sides(binder, placement, left, right, context);
  if (absolute) {
    const auto digits = binder.digits_of(right);
    if (!digits) refuse_big(condition.at);
    bind_sides(binder, placement, binder.big_constant(big::negated(*digits)), left, context);
  }
  binder.note(placement, context.arrays.empty() ? "" : "for each element");
  return true;
}

}  // namespace lockstep::spec
