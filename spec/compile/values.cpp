// Terms become typed expressions. A decimal is an integer with a scale.
#include "spec/compile/binder.hpp"
#include "spec/limits.hpp"

namespace lockstep::spec {

Context Binder::context(const std::vector<Term>& terms, int node) const {
  Context context{node};
  for (const Term& term : terms) {
    each_name(term, [&](const Term& name, bool whole) {
      const Symbol* symbol = find(name.word, node);
      context.per_element |= whole && symbol != nullptr && symbol->kind == Symbol::Kind::field &&
                             spec.fields[symbol->id].is_array();
    });
  }
  return context;
}

int Binder::make(Op op, int left, int right, const Location& at) {
  Expressions& pool = spec.expressions;
  if (pool[left].op != Op::constant || (right != kNone && pool[right].op != Op::constant))
    return pool.make(op, left, right);
  const char* fault = nullptr;
  const Int result = calculate(op, pool[left].value, right == kNone ? 0 : pool[right].value, fault);
  if (fault != nullptr)
    throw SpecError(at, std::string("this cannot be computed: ") + fault,
                    "Expressions are exact integers of 128 bits.");
  return pool.constant(result);
}

int Binder::fold(Op op, int expression, const std::vector<int>& arrays) {
  spec.expressions.array_lists.push_back(arrays);
  return spec.expressions.make({op, expression, kNone, Int{spec.expressions.array_lists.size() - 1}});
}

Value Binder::value(const Term& term, Context& context) {
  Expressions& pool = spec.expressions;
  switch (term.kind) {
    case Term::Kind::number: return {pool.constant(term.value), term.decimals};
    case Term::Kind::text:
      pool.literals.push_back(term.word);
      return {pool.make({Op::literal, kNone, kNone, Int{pool.literals.size() - 1}}), 0, Value::Type::text};
    case Term::Kind::name: return name(term, context);
    case Term::Kind::element: return element(term, context);
    case Term::Kind::call: return call(term, context);
    default:
      throw SpecError(term.at, "a tuple cannot stand here",
                      "Compare it with another tuple of the same size and kind.");
  }
}

Value Binder::number(const Term& term, Context& context) {
  const Value result = value(term, context);
  if (result.type != Value::Type::number) {
    throw SpecError(term.at, term.at.text() + " is text, not a number",
                    "For a string's length, write |" + term.at.text() + "|.");
  }
  return result;
}

int Binder::integer(const Term& term, int node) {
  Context context{node};
  const Value result = number(term, context);
  if (result.decimals > 0) throw SpecError(term.at, "expected a whole number", "Decimals cannot stand here.");
  if (!context.arrays.empty()) {
    throw SpecError(term.at, "an array cannot stand here",
                    "Name one element, as in " + spec.fields[context.arrays[0]].name + "[index].");
  }
  return result.expression;
}

void Binder::align(Value& left, Value& right, const Location& at) {
  Expressions& pool = spec.expressions;
  for (auto [own, other] : {std::pair{&left, &right}, std::pair{&right, &left}}) {
    const Expression node = pool[own->expression];
    if (other->type == Value::Type::character && node.op == Op::literal) {
      const std::string& literal = pool.literals[static_cast<size_t>(node.value)];
      if (literal.size() == 1)
        *own = {pool.constant(static_cast<unsigned char>(literal[0])), 0, Value::Type::character};
    }
    if (own->decimals < other->decimals) {
      own->expression = make(Op::multiply, own->expression,
                             pool.constant(power_of_ten(other->decimals - own->decimals)), at);
      own->decimals = other->decimals;
    }
  }
  if (left.type != right.type) {
    throw SpecError(at, "this compares things of different types",
                    "A field is a string once it has characters, as in s in [a-z]. Its length is |s|, and "
                    "s[0] is one character.");
  }
}

Value Binder::name(const Term& term, Context& context) {
  Expressions& pool = spec.expressions;
  if (term.word == "index") {
    if (context.per_element) return {pool.slot(spec.element_index_slot)};
    const int repeat = spec.nodes[context.node].repeat;
    if (repeat == kNone)
      throw SpecError(term.at, "index has no meaning here", "Use it with an array, or inside a repeat.");
    return {pool.slot(spec.nodes[repeat].index_slot)};
  }
  const Symbol& symbol = require(term, context.node);
  if (symbol.kind == Symbol::Kind::constant || symbol.kind == Symbol::Kind::counter) {
    if (symbol.value.expression == kNone)
      throw SpecError(term.at, term.word + " has no value yet", "Define it earlier.");
    return symbol.value;
  }
  if (symbol.kind != Symbol::Kind::field) {
    throw SpecError(term.at, term.word + " is not a number", "To bound its size, keep a counter beside it.");
  }
  const Field& field = spec.fields[symbol.id];
  context.reads_decimals |= field.type == Field::Type::decimal;
  if (field.is_array() && std::count(context.arrays.begin(), context.arrays.end(), field.id) == 0)
    context.arrays.push_back(field.id);
  if (field.is_string()) return {pool.make({Op::text, kNone, kNone, field.id}), 0, Value::Type::text};
  return {pool.slot(field.id), field.decimals};
}

Value Binder::element(const Term& term, Context& context) {
  const Term& base = term.operands[0];
  const Value position = number(term.operands[1], context);
  if (position.decimals > 0) throw SpecError(term.operands[1].at, "a position is a whole number");
  if (base.kind == Term::Kind::name && spec.fields[field(base, context.node)].is_array()) {
    const Field& array = spec.fields[field(base, context.node)];
    context.reads_decimals |= array.type == Field::Type::decimal;
    return {spec.expressions.make({Op::element, position.expression, kNone, array.id}), array.decimals,
            array.is_string() ? Value::Type::text : Value::Type::number};
  }
  const Value text = value(base, context);
  if (text.type != Value::Type::text)
    throw SpecError(base.at, base.at.text() + " is neither an array nor a string", "Remove the brackets.");
  return {spec.expressions.make(Op::character, text.expression, position.expression), 0,
          Value::Type::character};
}

Value Binder::call(const Term& term, Context& context) {
  static constexpr std::pair<std::string_view, Op> kOperators[] = {
      {"+", Op::add},   {"-", Op::subtract},  {"*", Op::multiply},  {"/", Op::divide}, {"%", Op::modulo},
      {"^", Op::power}, {"min", Op::minimum}, {"max", Op::maximum}, {"gcd", Op::gcd}};
  Expressions& pool = spec.expressions;
  if (term.word == "neg" && term.operands.size() == 1) {
    const Value operand = number(term.operands[0], context);
    return {make(Op::subtract, pool.constant(0), operand.expression, term.at), operand.decimals};
  }
  if (term.word == "abs" && term.operands.size() == 1) {
    const Value operand = value(term.operands[0], context);
    const Expression node = pool[operand.expression];
    if (node.op == Op::text) return {pool.slot(static_cast<int>(node.value))};
    if (operand.type == Value::Type::text) return {pool.make(Op::length, operand.expression)};
    return {make(Op::absolute, operand.expression, kNone, term.at), operand.decimals};
  }
  if (term.is_total()) {
    throw SpecError(term.at, term.word + " stands only alone on one side of a comparison",
                    "Move the rest to the other side, or inside it.");
  }
  for (const auto& [word, op] : kOperators) {
    if (term.word != word) continue;
    if (term.operands.size() < 2)
      throw SpecError(term.at, term.word + " takes two or more values",
                      "A condition on an array holds for each element already.");
    return arithmetic(term, op, context);
  }
  throw SpecError(term.at, "unknown function " + quoted_token(term.word),
                  is_declared(term.word)
                      ? "To multiply, write " + term.word + "*(...)."
                      : "There are min, max, gcd, sum and count; |x| is a length or an absolute value.");
}

Value Binder::arithmetic(const Term& term, Op op, Context& context) {
  Expressions& pool = spec.expressions;
  Value left = number(term.operands[0], context);
  for (size_t i = 1; i < term.operands.size(); ++i) {
    Value right = number(term.operands[i], context);
    const Expression base = pool[left.expression];
    const Expression exponent = pool[right.expression];
    const bool fixed_power = op == Op::power && exponent.op == Op::constant && right.decimals == 0 &&
                             magnitude(exponent.value) <= kMaxDecimals;
    if (fixed_power && base.op == Op::constant && base.value == 10 && left.decimals == 0 &&
        exponent.value < 0) {
      return {pool.constant(1), static_cast<int>(-exponent.value)};
    }
    if (op == Op::multiply) {
      left.decimals += right.decimals;
    } else if (fixed_power && exponent.value >= 0) {
      left.decimals *= static_cast<int>(exponent.value);
    } else if (op != Op::divide && op != Op::power && op != Op::gcd) {
      align(left, right, term.at);
    } else if (left.decimals + right.decimals > 0) {
      throw SpecError(term.at, term.word + " works on whole numbers only",
                      "Multiply the other side instead.");
    }
    if (left.decimals > 2 * kMaxDecimals) throw SpecError(term.at, "this product has too many decimals");
    left.expression = make(op, left.expression, right.expression, term.at);
  }
  while (left.decimals > 0 && pool[left.expression].op == Op::constant &&
         pool[left.expression].value % 10 == 0) {
    left = {pool.constant(pool[left.expression].value / 10), left.decimals - 1};
  }
  return left;
}

}  // namespace lockstep::spec
