#include "spec/expression.hpp"

#include <utility>

#include "spec/limits.hpp"

namespace lockstep::spec {
namespace {

constexpr const char* kOverflowFault = "the arithmetic overflows 128 bits";
constexpr Int kLeastInt = static_cast<Int>(Unsigned{1} << 127);

Int checked_power(Int base, Int exponent, const char*& fault) {
  if (exponent < 0) {
    fault = "an exponent is negative";
    return 0;
  }
  if (magnitude(base) <= 1) return exponent == 0 ? 1 : exponent % 2 == 0 ? base * base : base;
  Int power = 1;
  for (; exponent > 0; --exponent) {
    if (__builtin_mul_overflow(power, base, &power)) return kLeastInt;
  }
  return power;
}

Range corners(const Range& a, const Range& b, Int (*combine)(Int, Int)) {
  Range hull = kNoValues;
  for (const Int x : {a.low, a.high}) {
    for (const Int y : {b.low, b.high}) hull.cover({combine(x, y), combine(x, y)});
  }
  return hull;
}

Range add_ranges(const Range& a, const Range& b) {
  return {a.low <= -kInfinity || b.low <= -kInfinity ? -kInfinity : saturate(a.low + b.low),
          a.high >= kInfinity || b.high >= kInfinity ? kInfinity : saturate(a.high + b.high)};
}

Int saturating_power(Int base, Int exponent) {
  const char* fault = nullptr;
  const Int power = checked_power(base, std::max<Int>(exponent, 0), fault);
  return power == kLeastInt ? kInfinity : saturate(power);
}

Int saturating_divide(Int a, Int b) { return magnitude(a) >= kInfinity ? a : floor_divide(a, b); }

std::optional<int> joint_slope(std::optional<int> a, std::optional<int> b) {
  return a && b && *a * *b >= 0 ? std::optional(*a != 0 ? *a : *b) : std::nullopt;
}

}  // namespace

Int calculate(Op op, Int left, Int right, const char*& fault) {
  Int result = 0;
  bool overflow = false;
  switch (op) {
    case Op::add: overflow = __builtin_add_overflow(left, right, &result); break;
    case Op::subtract: overflow = __builtin_sub_overflow(left, right, &result); break;
    case Op::multiply: overflow = __builtin_mul_overflow(left, right, &result); break;
    case Op::power: result = checked_power(left, right, fault); break;
    case Op::divide:
    case Op::modulo:
      if (right == 0) {
        fault = "it divides by zero";
        return 0;
      }
      if (op == Op::divide) return floor_divide(left, right);
      result = left % right;
      return result != 0 && (result < 0) != (right < 0) ? result + right : result;
    case Op::absolute: return magnitude(left);
    case Op::minimum: return std::min(left, right);
    case Op::maximum: return std::max(left, right);
    case Op::gcd:
      while (right != 0) left = std::exchange(right, left % right);
      return magnitude(left);
    case Op::less: return left < right ? 1 : 0;
    case Op::equal: return left == right ? 1 : 0;
    case Op::unequal: return left != right ? 1 : 0;
    case Op::both: return left != 0 && right != 0 ? 1 : 0;
    case Op::either: return left != 0 || right != 0 ? 1 : 0;
    case Op::bit_xor:
    case Op::popcount:
      if (left < 0 || right < 0) {
        fault = "xor and popcount take no negative value";
        return 0;
      }
      if (op == Op::bit_xor) return left ^ right;
      return __builtin_popcountll(static_cast<uint64_t>(left)) +
             __builtin_popcountll(static_cast<uint64_t>(left >> 64));
    case Op::prime: return is_prime(left) ? 1 : 0;
    default: break;
  }
  // The least integer counts as an overflow, so that every result can be negated.
  if (!overflow && result != kLeastInt) return result;
  fault = kOverflowFault;
  return 0;
}

bool Linear::add(const Linear& other, Int factor) {
  const auto add_product = [&](Int& sum, Int value) {
    const Int product = saturating_multiply(value, factor);
    if (magnitude(product) >= kInfinity) return false;
    sum += product;
    return magnitude(sum) < kInfinity;
  };
  if (!add_product(constant, other.constant)) return false;
  for (const Part& part : other.parts) {
    auto place = std::find_if(parts.begin(), parts.end(),
                              [&](const Part& own) { return own.expression >= part.expression; });
    if (place == parts.end() || place->expression != part.expression)
      place = parts.insert(place, {part.expression, 0});
    if (!add_product(place->coefficient, part.coefficient)) return false;
    if (place->coefficient == 0) parts.erase(place);
  }
  return true;
}

Int Linear::take(int expression) {
  const auto place = std::find_if(parts.begin(), parts.end(),
                                  [&](const Part& part) { return part.expression == expression; });
  if (place == parts.end()) return 0;
  const Int coefficient = place->coefficient;
  parts.erase(place);
  return coefficient;
}

int Expressions::make(const Expression& expression) {
  const uint64_t key = static_cast<uint64_t>(expression.value) * 1000003 +
                       static_cast<uint64_t>(expression.left) * 8191 +
                       static_cast<uint64_t>(expression.right) * 131 + static_cast<uint64_t>(expression.op);
  std::vector<int>& bucket = buckets_[Random(key).below(buckets_.size())];
  for (const int id : bucket) {
    const Expression& other = nodes_[id];
    if (other.op == expression.op && other.left == expression.left && other.right == expression.right &&
        other.value == expression.value) {
      return id;
    }
  }
  bucket.push_back(static_cast<int>(nodes_.size()));
  nodes_.push_back(expression);
  return bucket.back();
}

int Expressions::from_linear(const Linear& form) {
  int sum = constant(form.constant);
  for (const Linear::Part& part : form.parts) {
    const Int size = magnitude(part.coefficient);
    sum = make(part.coefficient < 0 ? Op::subtract : Op::add, sum,
               size == 1 ? part.expression : make(Op::multiply, constant(size), part.expression));
  }
  return sum;
}

Linear Expressions::linear(int id) const {
  const Expression& node = nodes_[id];
  Linear form;
  if (node.op == Op::constant && magnitude(node.value) < kInfinity) return {node.value};
  if (node.op == Op::add || node.op == Op::subtract) {
    form = linear(node.left);
    if (form.add(linear(node.right), node.op == Op::add ? 1 : -1)) return form;
  } else if (node.op == Op::multiply) {
    const Linear left = linear(node.left);
    const Linear right = linear(node.right);
    if (left.parts.empty() ? form.add(right, left.constant)
                           : right.parts.empty() && form.add(left, right.constant))
      return form;
  }
  return {0, {{id, 1}}};
}

void Expressions::each_slot(int id, const std::function<void(int)>& visit) const {
  const Expression& node = nodes_[id];
  if (node.op == Op::slot || node.op == Op::text || node.op == Op::element || node.op == Op::member ||
      node.op == Op::round || node.op == Op::rounds)
    visit(static_cast<int>(node.value));
  if (node.left != kNone) each_slot(node.left, visit);
  if (node.right != kNone) each_slot(node.right, visit);
}

void Expressions::each_slot(const Linear& form, const std::function<void(int)>& visit) const {
  for (const Linear::Part& part : form.parts) each_slot(part.expression, visit);
}

bool Expressions::reads(int id, int slot) const {
  bool found = false;
  each_slot(id, [&](int other) { found |= other == slot; });
  return found;
}

bool Expressions::any(int id, const std::function<bool(const Expression&)>& test) const {
  return id != kNone && (test(nodes_[id]) || any(nodes_[id].left, test) || any(nodes_[id].right, test));
}

bool Expressions::is_affine(int id, int slot) const {
  const Expression& node = nodes_[id];
  switch (node.op) {
    case Op::slot: return true;
    case Op::element:
    case Op::round: return !reads(node.left, slot);
    case Op::add:
    case Op::subtract: return is_affine(node.left, slot) && is_affine(node.right, slot);
    case Op::multiply:
      return reads(node.left, slot) ? !reads(node.right, slot) && is_affine(node.left, slot)
                                    : is_affine(node.right, slot);
    default: return !reads(id, slot);
  }
}

std::optional<int> Expressions::slope(int id, int slot, const std::vector<Range>& slots) const {
  const Expression& node = nodes_[id];
  if (!reads(id, slot)) return 0;
  if (node.op == Op::slot) return 1;
  if (node.left == kNone || node.right == kNone) return {};
  const auto left = slope(node.left, slot, slots);
  const auto right = slope(node.right, slot, slots);
  if (!left || !right) return {};
  const Int least_left = interval(node.left, slots).low;
  const Int least_right = interval(node.right, slots).low;
  switch (node.op) {
    case Op::add:
    case Op::minimum:
    case Op::maximum: return joint_slope(left, right);
    case Op::subtract: return joint_slope(left, -*right);
    case Op::multiply: return least_left >= 0 && least_right >= 0 ? joint_slope(left, right) : std::nullopt;
    case Op::power: return least_left >= 0 && least_right > 0 ? joint_slope(left, right) : std::nullopt;
    case Op::divide: return least_left >= 0 && least_right > 0 ? joint_slope(left, -*right) : std::nullopt;
    default: return {};
  }
}

std::optional<int> Expressions::slope(const Linear& form, int slot, const std::vector<Range>& slots) const {
  std::optional<int> whole = 0;
  for (const Linear::Part& part : form.parts) {
    const auto own = slope(part.expression, slot, slots);
    whole = joint_slope(whole, own && part.coefficient < 0 ? -*own : own);
  }
  return whole;
}

Range Expressions::interval(int id, const std::vector<Range>& slots) const {
  const Expression& node = nodes_[id];
  const Range a = node.left == kNone ? Range{} : interval(node.left, slots);
  const Range b = node.right == kNone ? Range{} : interval(node.right, slots);
  const Int widest = std::max(magnitude(a.low), magnitude(a.high));
  switch (node.op) {
    case Op::constant: return {saturate(node.value), saturate(node.value)};
    // A string stands for its length here, which is all that `length` and `occurrences` ask of it.
    case Op::slot:
    case Op::text:
    case Op::round:
    case Op::inner:
    case Op::previous:
    case Op::element: return slots[static_cast<size_t>(node.value)];
    case Op::smallest:
    case Op::largest:
    case Op::length: return a;
    case Op::drop:
    case Op::take:
    case Op::occurrences: return {0, a.high};
    case Op::add: return add_ranges(a, b);
    case Op::subtract: return add_ranges(a, {-b.high, -b.low});
    case Op::multiply: return corners(a, b, saturating_multiply);
    case Op::divide:
      return b.low > 0 && !b.empty() ? corners(a, b, saturating_divide) : Range{-widest, widest};
    case Op::modulo:
      return {std::min<Int>(0, saturating_add(b.low, 1)), std::max<Int>(0, saturating_add(b.high, -1))};
    case Op::power: {
      const Int most = std::max<Int>(1, saturating_power(widest, b.high));
      return {a.low > 0 ? saturating_power(a.low, b.low) : a.low == 0 ? 0 : -most, most};
    }
    case Op::absolute: return {magnitude(a.simplest()), widest};
    case Op::minimum: return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::maximum: return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::gcd: return {0, std::max({widest, magnitude(b.low), magnitude(b.high)})};
    case Op::less:
    case Op::equal:
    case Op::unequal:
    case Op::both:
    case Op::prime:
    case Op::and_then:
    case Op::or_else:
    case Op::within:
    case Op::member:
    case Op::has_previous:
    case Op::ask:
    case Op::either: return {0, 1};
    case Op::only_if: return {std::min<Int>(b.low, 0), std::max<Int>(b.high, 0)};
    case Op::rounds: return {0, kMaxCaseItems};
    case Op::popcount: return {0, bit_length(widest)};
    case Op::total_xor:
    case Op::bit_xor:
      return {
          0,
          saturate((Int{1} << bit_length(std::max({a.high, node.right == kNone ? 0 : b.high, Int{0}}))) - 1)};
    case Op::compare_big:
    case Op::compare_text: return {-1, 1};
    case Op::extreme_letter:
    case Op::character: return {0, 255};
    case Op::least: return {a.low, kInfinity};
    case Op::total: return corners(a, {0, kMaxCaseItems}, saturating_multiply);
    case Op::so_far:
    case Op::literal: break;
  }
  return {};
}

Range Expressions::interval(const Linear& form, const std::vector<Range>& slots) const {
  Range sum{form.constant, form.constant};
  for (const Linear::Part& part : form.parts) {
    sum = add_ranges(sum, corners(interval(part.expression, slots), {part.coefficient, part.coefficient},
                                  saturating_multiply));
  }
  return sum;
}

}  // namespace lockstep::spec
