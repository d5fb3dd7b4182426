// Big integers among a spec's values. A big constant is a literal that holds its digits.
#include "spec/big.hpp"
#include "spec/compile/constructs.hpp"
#include "spec/scanner.hpp"

namespace lockstep::spec {

void refuse_big(const Location& at) {
  throw SpecError(
      at, "this computes with a big integer, or with a constant beyond 128 bits",
      "A field that can leave -2^63 .. 2^64-1 is compared only with constants and with other such fields.");
}

Value Binder::big_constant(const std::string& digits) {
  std::vector<std::string>& literals = spec.expressions.literals;
  size_t held = digits.size();
  for (const std::string& literal : literals) held += literal.size();
  if (held > size_t{32} * kMaxBigDigits)
    throw SpecError(spec.nodes[0].at, "the spec's constants have too many digits together",
                    "Name a long one once, with const.");
  const auto known = std::find(literals.begin(), literals.end(), digits) - literals.begin();
  if (known == static_cast<ptrdiff_t>(literals.size())) literals.push_back(digits);
  return {spec.expressions.make({Op::literal, kNone, kNone, known}), 0, Value::Type::big};
}

std::optional<std::string> Binder::digits_of(const Value& value) const {
  const Expression& node = spec.expressions[value.expression];
  if (value.type == Value::Type::big && node.op == Op::literal)
    return spec.expressions.literals[static_cast<size_t>(node.value)];
  if (value.type == Value::Type::number && node.op == Op::constant && value.decimals == 0)
    return to_string(node.value);
  return {};
}

Value Binder::big_arithmetic(const Term& term, Op op, const Value& left, const Value& right) {
  const auto a = digits_of(left);
  const auto b = digits_of(right);
  if (!a || !b) refuse_big(term.at);
  std::optional<std::string> result;
  if (op == Op::add || op == Op::subtract) {
    result = big::sum(*a, op == Op::add ? *b : big::negated(*b));
  } else if (op == Op::multiply) {
    result = big::product(*a, *b);
  } else if (op != Op::power || (*b)[0] == '-') {
    refuse_big(term.at);
  } else if (b->size() <= 9) {
    result = big::power(*a, std::stoull(*b));
  }
  if (!result || result->size() > kMaxBigDigits + 2) {
    throw SpecError(
        term.at, "this constant is too large",
        "A power of ten may have " + std::to_string(kMaxBigDigits) + " digits, and any other about 100000.");
  }
  return big_constant(*result);
}

void Binder::align_big(Value& left, Value& right, const Location& at) {
  constexpr Int kBeyond = Int{1} << 100;
  Value& wide = left.type == Value::Type::big ? left : right;
  Value& other = left.type == Value::Type::big ? right : left;
  if (other.type != Value::Type::number) return;
  if (const auto digits = digits_of(other)) return void(other = big_constant(*digits));
  const Expressions& pool = spec.expressions;
  const Expression node =
      pool[pool[other.expression].op == Op::absolute ? pool[other.expression].left : other.expression];
  if (node.op != Op::slot || !spec.is_field(static_cast<int>(node.value))) refuse_big(at);
  const Field& field = spec.fields[static_cast<size_t>(node.value)];
  if (const auto digits = digits_of(wide)) {
    // Whether this bound is the field's tightest is seen later.
    const bool modest = digits->size() < 30;
    wide = {spec.expressions.constant(modest                ? scan_number(*digits, 0)->value
                                      : (*digits)[0] == '-' ? -kBeyond
                                                            : kBeyond)};
    return;
  }
  if (field.type != &kInteger || field.is_count) refuse_big(at);
  throw Widening{{field.id}};
}

}  // namespace lockstep::spec
