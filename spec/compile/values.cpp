// Terms become typed expressions. A decimal is an integer with a scale.
#include "spec/compile/constructs.hpp"
#include "spec/limits.hpp"

namespace lockstep::spec {
namespace {

[[noreturn]] void refuse_real(const Location& at) {
  throw SpecError(at, "a float or a double is only compared with constants and with others of its type",
                  "For arithmetic, give the field fixed decimals: x with 6 decimals.");
}

}  // namespace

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
    case Term::Kind::number:
      return term.word.empty() ? Value{pool.constant(term.value), term.decimals} : big_constant(term.word);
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
  if (result.type == Value::Type::big) refuse_big(term.at);
  if (result.type >= Value::Type::single) refuse_real(term.at);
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
  if (!context.guards.empty())
    throw SpecError(term.at, "previous cannot stand here",
                    "The first round has none. Keep a counter instead.");
  if (!context.arrays.empty()) {
    throw SpecError(term.at, "an array cannot stand here",
                    "Name one element, as in " + spec.fields[context.arrays[0]].name + "[index].");
  }
  return result.expression;
}

/// Both become ranks. A constant may stand in quotes, as "1e-300" and "-inf" must.
void Binder::align_reals(Value& left, Value& right, const Location& at) {
  Expressions& pool = spec.expressions;
  const Value::Type type = std::max(left.type, right.type);
  const RealFormat format{type == Value::Type::single};
  for (Value* side : {&left, &right}) {
    const Expression node = pool[side->expression];
    if (side->type != type) {
      const std::optional<Int> rank =
          node.op == Op::literal    ? format.scan(pool.literals[static_cast<size_t>(node.value)])
          : node.op == Op::constant ? format.scan(to_string(node.value, side->decimals))
                                    : std::nullopt;
      if (!rank || !format.without_nan().contains(*rank)) refuse_real(at);
      side->expression = pool.constant(*rank);
    } else if (node.op == Op::slot) {
      spec.slot_ranges[static_cast<size_t>(node.value)].intersect(format.without_nan());
    }
    *side = {side->expression};
  }
}

void Binder::align(Value& left, Value& right, const Location& at) {
  Expressions& pool = spec.expressions;
  if (std::max(left.type, right.type) >= Value::Type::single) return align_reals(left, right, at);
  if (left.type == Value::Type::big || right.type == Value::Type::big) align_big(left, right, at);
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

std::pair<int, int> Binder::comparable(Value left, Value right, const Location& at) {
  align(left, right, at);
  if (left.type != Value::Type::text && left.type != Value::Type::big)
    return {left.expression, right.expression};
  return {spec.expressions.make(left.type == Value::Type::big ? Op::compare_big : Op::compare_text,
                                left.expression, right.expression),
          spec.expressions.constant(0)};
}

Value Binder::typed(int expression, const Field& field, Context& context) {
  context.reads_decimals |= field.type == &kDecimal || field.type->real;
  return {expression, field.decimals,
          field.type == &kBigInteger ? Value::Type::big
          : field.is_string()        ? Value::Type::text
          : field.type == &kFloat    ? Value::Type::single
          : field.type == &kDouble   ? Value::Type::real
                                     : Value::Type::number};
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
  const auto of_field = [&](const Field& field, bool many) {
    if (many && std::count(context.arrays.begin(), context.arrays.end(), field.id) == 0)
      context.arrays.push_back(field.id);
    return typed(pool.make({field.is_string() ? Op::text : Op::slot, kNone, kNone, field.id}), field,
                 context);
  };
  if (const int sequence = context.in_fold ? find_sequence(term, context.node) : kNone; sequence != kNone)
    return of_field(spec.fields[keep_rounds(sequence)], true);
  const Symbol& symbol = require(term, context.node);
  if (symbol.kind == Symbol::Kind::constant || symbol.kind == Symbol::Kind::counter ||
      symbol.kind == Symbol::Kind::round) {
    if (symbol.value.expression == kNone)
      throw SpecError(term.at, term.word + " has no value yet", "Define it earlier.");
    return symbol.value;
  }
  if (symbol.kind != Symbol::Kind::field) {
    throw SpecError(term.at, term.word + " is not a number", "To bound its size, keep a counter beside it.");
  }
  return of_field(spec.fields[symbol.id], spec.fields[symbol.id].is_array());
}

Value Binder::element(const Term& term, Context& context) {
  Expressions& pool = spec.expressions;
  const auto position_in = [&](const Term& indexed) {
    const Value position = number(indexed.operands[1], context);
    if (position.decimals > 0) throw SpecError(indexed.operands[1].at, "a position is a whole number");
    return position.expression;
  };
  const auto column_named = [&](const Term& name) {
    return name.kind == Term::Kind::name && find(name.word, context.node) == nullptr
               ? find_column(name.word, context.node)
               : kNone;
  };
  const auto round = [&](int field, int position) {
    keep_column(*this, field);
    return pool.make({Op::round, position, kNone, field});
  };
  const Term& base = term.operands[0];
  const int position = position_in(term);
  if (const int table = base.kind == Term::Kind::element ? column_named(base.operands[0]) : kNone;
      table != kNone && spec.fields[table].is_array())
    return typed(pool.make({Op::inner, round(table, position_in(base)), position, table}), spec.fields[table],
                 context);
  if (const int column = column_named(base); column != kNone) {
    if (spec.fields[column].is_array())
      throw SpecError(term.at, "this is a whole row of " + base.word,
                      "Name one element, as in " + term.at.text() + "[0].");
    return typed(round(column, position), spec.fields[column], context);
  }
  if (base.kind == Term::Kind::name) {
    const Field& named = spec.fields[field(base, context.node)];
    if (named.is_array()) return typed(pool.make({Op::element, position, kNone, named.id}), named, context);
    const Node& line = spec.nodes[named.node];
    if (!named.is_string() && spec.nodes[line.parent].is_repeat() && !line.is_operation())
      return typed(round(named.id, position), named, context);
  }
  const Value text = value(base, context);
  if (text.type != Value::Type::text && text.type != Value::Type::big)
    throw SpecError(base.at, base.at.text() + " is neither an array nor a string", "Remove the brackets.");
  return {pool.make(Op::character, text.expression, position), 0, Value::Type::character};
}

int Binder::keep_rounds(int field) {
  if (!spec.fields[field].is_array()) keep_column(*this, field);
  return field;
}

Value Binder::previous(const Term& term, Context& context) {
  Expressions& pool = spec.expressions;
  const Field& named = spec.fields[field(term.operands[0], context.node)];
  if (context.in_fold)
    throw SpecError(term.at, "previous cannot stand here",
                    "Write the condition for each element, or keep a counter.");
  if (named.is_array()) {
    name(term.operands[0], context);
    const int index = pool.slot(spec.element_index_slot);
    context.guards.push_back(pool.make(Op::less, pool.constant(0), index));
    return typed(pool.make({Op::element, pool.make(Op::subtract, index, pool.constant(1)), kNone, named.id}),
                 named, context);
  }
  const int repeat = spec.nodes[named.node].repeat;
  if (repeat == kNone)
    throw SpecError(term.at, named.name + " is read only once, so it has no previous value",
                    "It needs an array, or a field inside a repeat.");
  const int index = pool.slot(spec.nodes[repeat].index_slot);
  context.guards.push_back(pool.make({Op::has_previous, index, kNone, keep_rounds(named.id)}));
  return typed(pool.make({Op::previous, index, kNone, named.id}), named, context);
}

Value Binder::length(const Term& term, Context& context) {
  Expressions& pool = spec.expressions;
  if (const int id = find_sequence(term.operands[0], context.node); id != kNone) {
    const Field& sequence = spec.fields[id];
    bool moves = false;
    if (sequence.is_array())
      pool.each_slot(sequence.length.expression, [&](int slot) { moves |= !spec.is_field(slot); });
    if (moves) return {fold(Op::total, pool.make(Op::equal, pool.slot(id), pool.slot(id)), {id})};
    return {sequence.is_array() ? sequence.length.expression
                                : pool.make({Op::rounds, kNone, kNone, keep_rounds(id)})};
  }
  const Value operand = value(term.operands[0], context);
  if (operand.type != Value::Type::text && operand.type != Value::Type::big)
    throw SpecError(term.at, "len takes an array or a string",
                    "A field is a string once it has characters, as in s in [a-z].");
  const Expression node = pool[operand.expression];
  return {node.op == Op::text ? pool.slot(static_cast<int>(node.value))
                              : pool.make(Op::length, operand.expression)};
}

Value Binder::aggregate(const Term& term, const Context& context) {
  Context inner{context.node, true};
  inner.in_fold = true;
  Value result = value(term.operands[0], inner);
  if (result.type == Value::Type::text && inner.arrays.empty() && term.word != "xor")
    return {spec.expressions.make({Op::extreme_letter, result.expression, kNone, term.word == "max" ? 1 : 0}),
            0, Value::Type::character};
  if (result.type != Value::Type::number) number(term.operands[0], inner);
  if (inner.arrays.empty()) {
    throw SpecError(term.at, term.word + " takes an array, or two or more values",
                    "A repeat's field is an array once the repeat has ended.");
  }
  go_together(inner.arrays, term.at);
  result.expression = fold(term.word == "min"   ? Op::smallest
                           : term.word == "max" ? Op::largest
                                                : Op::total_xor,
                           result.expression, inner.arrays);
  return result;
}

Value Binder::call(const Term& term, Context& context) {
  static constexpr std::pair<std::string_view, Op> kOperators[] = {
      {"+", Op::add},   {"-", Op::subtract},  {"*", Op::multiply},  {"/", Op::divide}, {"%", Op::modulo},
      {"^", Op::power}, {"min", Op::minimum}, {"max", Op::maximum}, {"gcd", Op::gcd},  {"xor", Op::bit_xor}};
  Expressions& pool = spec.expressions;
  if (term.word == "neg" && term.operands.size() == 1) {
    const Value operand = value(term.operands[0], context);
    if (operand.type == Value::Type::big)
      return big_arithmetic(term, Op::subtract, {pool.constant(0)}, operand);
    if (operand.type != Value::Type::number) number(term.operands[0], context);
    return {make(Op::subtract, pool.constant(0), operand.expression, term.at), operand.decimals};
  }
  if (term.word == "abs" && term.operands.size() == 1) {
    const Value operand = value(term.operands[0], context);
    const Expression node = pool[operand.expression];
    if (operand.type == Value::Type::big) refuse_big(term.at);
    if (operand.type >= Value::Type::single) refuse_real(term.at);
    if (node.op == Op::text) return {pool.slot(static_cast<int>(node.value))};
    if (operand.type == Value::Type::text) return {pool.make(Op::length, operand.expression)};
    return {make(Op::absolute, operand.expression, kNone, term.at), operand.decimals};
  }
  const bool single = term.operands.size() == 1;
  if (term.word == "previous" && single) return previous(term, context);
  if (term.word == "len" && single) return length(term, context);
  if (term.word == "popcount" && single) {
    const Value operand = number(term.operands[0], context);
    if (operand.decimals > 0) throw SpecError(term.at, "popcount works on whole numbers only");
    return {make(Op::popcount, operand.expression, kNone, term.at)};
  }
  if (term.is_total() || (single && (term.word == "min" || term.word == "max" || term.word == "xor"))) {
    const Value result = term.is_total() ? folded_total(*this, term, context.node) : aggregate(term, context);
    context.reads_decimals |= result.decimals > 0;
    return result;
  }
  if (term.is_tally() || term.word == "slice" || term.word == "shuffled") {
    throw SpecError(term.at, term.word + " stands only alone on one side of a comparison",
                    term.is_tally() ? "It cannot be part of or and if either."
                                    : "Write b == shuffled(a), or x == slice(a, from, k).");
  }
  for (const auto& [word, op] : kOperators) {
    if (term.word != word) continue;
    if (term.operands.size() < 2) throw SpecError(term.at, term.word + " takes two or more values");
    return arithmetic(term, op, context);
  }
  throw SpecError(term.at, "unknown function " + quoted_token(term.word),
                  is_declared(term.word) ? "To multiply, write " + term.word + "*(...)."
                                         : "There are min, max, gcd, xor, popcount, len, previous, sum and "
                                           "count. For anything else, give a --validator.");
}

Value Binder::arithmetic(const Term& term, Op op, Context& context) {
  Expressions& pool = spec.expressions;
  if (op == Op::subtract && term.operands[1].kind == Term::Kind::text) {
    // A letter less a literal one is their distance.
    Value letter = value(term.operands[0], context);
    Value first = value(term.operands[1], context);
    align(letter, first, term.at);
    if (letter.type == Value::Type::character) return {pool.make(op, letter.expression, first.expression)};
  }
  const auto operand = [&](const Term& part) {
    const Value result = value(part, context);
    return result.type == Value::Type::big || result.type == Value::Type::number ? result
                                                                                 : number(part, context);
  };
  Value left = operand(term.operands[0]);
  for (size_t i = 1; i < term.operands.size(); ++i) {
    Value right = operand(term.operands[i]);
    const char* fault = nullptr;
    const bool constants = digits_of(left) && digits_of(right);
    if (constants && (op == Op::add || op == Op::subtract || op == Op::multiply ||
                      (op == Op::power && pool[right.expression].value >= 0)))
      calculate(op, pool[left.expression].value, pool[right.expression].value, fault);
    if (fault != nullptr || left.type == Value::Type::big || right.type == Value::Type::big) {
      left = big_arithmetic(term, op, left, right);
      continue;
    }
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
    } else if (op != Op::divide && op != Op::power && op != Op::gcd && op != Op::bit_xor) {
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
