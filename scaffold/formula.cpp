#include "scaffold/formula.hpp"

#include "scaffold/source.hpp"

namespace lockstep::scaffold {
namespace {

using spec::Int;
using spec::Op;

/// How tightly a piece of code holds together.
enum class Grip { any, sum, product, sign, whole };

struct Code {
  std::string text;
  Grip grip = Grip::whole;

  std::string within(Grip needed) const { return grip < needed ? "(" + text + ")" : text; }
};

/// {0} and {1} are the operands, and {2} is C++'s integer type.
struct Form {
  std::string_view pattern;
  Grip grip = Grip::whole;
  Grip left = Grip::any;
  Grip right = Grip::any;
};

constexpr Form sum_form(std::string_view pattern) { return {pattern, Grip::sum, Grip::sum, Grip::product}; }
constexpr Form product_form(std::string_view pattern) {
  return {pattern, Grip::product, Grip::product, Grip::sign};
}

struct Spelling {
  Op op;
  Form python;
  Form cpp;
};

constexpr Spelling kSpellings[] = {
    {Op::add, sum_form("{0} + {1}"), sum_form("{0} + {1}")},
    {Op::subtract, sum_form("{0} - {1}"), sum_form("{0} - {1}")},
    {Op::multiply, product_form("{0} * {1}"), product_form("{0} * {1}")},
    {Op::divide, product_form("{0} // {1}"), {"floor_div<{2}>({0}, {1})"}},
    {Op::modulo, product_form("{0} % {1}"), {"floor_mod<{2}>({0}, {1})"}},
    {Op::power, {"{0} ** {1}", Grip::sign, Grip::whole, Grip::whole}, {"int_pow<{2}>({0}, {1})"}},
    {Op::absolute, {"abs({0})"}, {"abs({0})"}},
    {Op::minimum, {"min({0}, {1})"}, {"min<{2}>({0}, {1})"}},
    {Op::maximum, {"max({0}, {1})"}, {"max<{2}>({0}, {1})"}},
    {Op::gcd, {"math.gcd({0}, {1})"}, {"int_gcd<{2}>({0}, {1})"}},
    {Op::equal, {"({0} == {1})"}, {"({0} == {1})"}},
    {Op::bit_xor,
     {"({0} ^ {1})", Grip::whole, Grip::sign, Grip::sign},
     {"({0} ^ {1})", Grip::whole, Grip::sign, Grip::sign}},
    {Op::popcount, {"bin({0}).count(\"1\")"}, {"count_ones<{2}>({0})"}},
    {Op::character, {"ord({0}[{1}])"}, {"({2}){0}[{1}]", Grip::sign}},
    {Op::length, {"len({0})"}, {"({2}){0}.size()", Grip::sign}},
    {Op::occurrences, {"{0}.count({1})"}, {"occurrences({0}, {1})"}},
};

class FormulaWriter {
 public:
  FormulaWriter(const Plan& plan, const spec::Location& at, bool wide) : plan_(plan), at_(at), wide_(wide) {}

  bool leaves_64_bits = false;

  Code write(int id) {
    const spec::Expression& node = pool_[id];
    const auto number = static_cast<int>(node.value);
    switch (node.op) {
      case Op::constant: return constant(node.value);
      case Op::literal: return {string_literal(pool_.literals[number])};
      case Op::slot: return slot(number);
      case Op::text: return value(number, place(number));
      case Op::element: return value(number, list(number) + subscript(node.left));
      case Op::round: return value(number, column(number) + subscript(node.left));
      case Op::inner:
        return value(number, column(number) + subscript(pool_[node.left].left) + subscript(node.right));
      case Op::rounds: return apply(Op::length, {column(number)});
      case Op::occurrences:
        return apply(node.op, write(node.left), {string_literal(std::string(1, static_cast<char>(number)))});
      case Op::extreme_letter:
        return {fmt::format(fmt::runtime(python_ ? "ord({1}({0}))" : "{2}_letter({0})"),
                            write(node.left).text, number == 1 ? "max" : "min",
                            number == 1 ? "greatest" : "least")};
      default: break;
    }
    leaves_64_bits |= !fits(range(id));
    return spec::is_fold(node.op) ? fold(node) : operation(node);
  }

 private:
  static bool fits(const spec::Range& range) { return range.low >= -INT64_MAX && range.high <= INT64_MAX; }
  spec::Range range(int id) const { return pool_.interval(id, plan_.spec.slot_ranges); }
  std::string integer() const { return wide_ ? "__int128" : "long long"; }
  Code widened(const std::string& text) const {
    return wide_ ? Code{"(__int128)" + text, Grip::sign} : Code{text};
  }
  std::string subscript(int id) { return "[" + write(id).text + "]"; }

  [[noreturn]] void refuse(const std::string& what) const {
    throw spec::SpecError(at_, "a program cannot work this out while it reads: it needs " + what,
                          "Let it depend only on values that stand earlier in the file.");
  }

  const Variable& variable(int field) const {
    if (plan_.variables[field].name.empty()) refuse(plan_.spec.fields[field].name);
    return plan_.variables[field];
  }
  std::string column(int field) const { return plan_.place(variable(field), 1); }
  /// An array, or else a field's rounds.
  std::string list(int field) const {
    return variable(field).is_array ? plan_.place(variable(field)) : column(field);
  }
  std::string place(int field) const {
    const auto folded = positions_.find(field);
    return folded == positions_.end() ? plan_.place(variable(field))
                                      : list(field) + "[" + folded->second + "]";
  }

  /// In a spec's expressions a big integer is text, and a decimal has no point.
  Code value(int id, const std::string& place) {
    const Field& field = plan_.spec.fields[id];
    if (field.is_string()) return {variable(id).type == Type::text ? place : "str(" + place + ")"};
    leaves_64_bits |= !fits(field.range);
    if (field.decimals == 0) return widened(place);
    return {fmt::format("{}({} * {})", python_ ? "round" : "std::llround", place,
                        spec::to_string(spec::power_of_ten(field.decimals)))};
  }

  Code slot(int id) {
    if (id == plan_.spec.element_index_slot) return widened(positions_.at(id));
    if (!plan_.spec.is_field(id)) {
      leaves_64_bits |= !fits(plan_.spec.slot_ranges[id]);
      return widened(plan_.slot_names.at(id));
    }
    const Field& field = plan_.spec.fields[id];
    // The field after an open array's count is that array.
    if (field.is_count && !plan_.spec.nodes[field.node].is_count) return apply(Op::length, {list(id + 1)});
    return field.is_string() ? apply(Op::length, value(id, place(id))) : value(id, place(id));
  }

  Code constant(Int number) {
    if (python_ || fits({number, number}))
      return {spec::to_string(number), number < 0 ? Grip::sign : Grip::whole};
    leaves_64_bits = true;
    const Int unit = spec::power_of_ten(18);
    return apply(Op::add, apply(Op::multiply, constant(number / unit), widened(spec::to_string(unit))),
                 constant(number % unit));
  }

  Code apply(const Form& form, const Code& left, const Code& right) const {
    return {
        fmt::format(fmt::runtime(form.pattern), left.within(form.left), right.within(form.right), integer()),
        form.grip};
  }
  Code apply(Op op, const Code& left, const Code& right = {}) const {
    const Spelling* spelling = std::ranges::find(kSpellings, op, &Spelling::op);
    if (spelling == std::end(kSpellings)) refuse("an operation that scaffolds lack");
    return apply(python_ ? spelling->python : spelling->cpp, left, right);
  }

  Code operation(const spec::Expression& node) {
    // count(a, x) tests whether the order of two strings is 0.
    if (const spec::Expression& order = pool_[node.left];
        node.op == Op::equal && order.op == Op::compare_text)
      return apply(Op::equal, write(order.left), write(order.right));
    const Code left = write(node.left);
    const Code right = node.right == kNone ? Code{} : write(node.right);
    if (node.op == Op::subtract && left.text == "0") return {"-" + right.within(Grip::whole), Grip::sign};
    // C++ rounds towards zero, which is down only if nothing is negative.
    if (!python_ && (node.op == Op::divide || node.op == Op::modulo) && range(node.left).low >= 0 &&
        range(node.right).low >= 0)
      return apply(product_form(node.op == Op::divide ? "{0} / {1}" : "{0} % {1}"), left, right);
    return apply(node.op, left, right);
  }

  Code fold(const spec::Expression& node) {
    const std::vector<int>& fields = pool_.array_lists[static_cast<size_t>(node.value)];
    const std::string position = plan_.position + std::string(depth_++, '_');
    const auto outer = positions_;
    positions_[plan_.spec.element_index_slot] = position;
    for (const int field : fields) positions_[field] = position;
    const Code term = write(node.left);
    const bool is_plain = term.text == place(fields[0]);
    positions_ = outer;
    --depth_;

    // Of no values, the least and the greatest lie beyond every value.
    const Op step = spec::step_of(node.op);
    const std::string all = list(fields[0]);
    if (!python_) {
      const std::string start =
          step == Op::minimum || step == Op::maximum
              ? fmt::format("numeric_limits<{}>::{}()", integer(), step == Op::minimum ? "max" : "min")
              : "0";
      return {fmt::format("fold<{0}>({1}.size(), {2}, [&]({0} {3}, long long {4}) {{ return {5}; }})",
                          integer(), all, start, plan_.total, position,
                          apply(step, {plan_.total}, term).text)};
    }
    const std::string terms =
        is_plain ? all : fmt::format("[{} for {} in range(len({}))]", term.text, position, all);
    return {fmt::format(fmt::runtime(step == Op::add       ? "sum({})"
                                     : step == Op::minimum ? "min({}, default=2**100)"
                                     : step == Op::maximum ? "max({}, default=-2**100)"
                                                           : "functools.reduce(operator.xor, {}, 0)"),
                        terms)};
  }

  const Plan& plan_;
  const spec::Location& at_;
  const bool wide_;
  const bool python_ = plan_.language == Language::python;
  const spec::Expressions& pool_ = plan_.counts.expressions;
  std::map<int, std::string> positions_;  ///< of the slots that a fold runs over
  size_t depth_ = 0;
};

}  // namespace

std::string formula(const Plan& plan, int expression, const spec::Location& at) {
  FormulaWriter narrow(plan, at, false);
  const Code code = narrow.write(expression);
  if (plan.language == Language::python || !narrow.leaves_64_bits) return code.text;
  return FormulaWriter(plan, at, true).write(expression).text;
}

}  // namespace lockstep::scaffold
