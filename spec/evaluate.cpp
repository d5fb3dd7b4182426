// How a walk works out an expression.
#include <tuple>

#include "spec/big.hpp"
#include "spec/limits.hpp"
#include "spec/walk.hpp"

namespace lockstep::spec {

Int Walk::out_of_range() {
  fault = "it asks for an element or a character that is not there";
  return 0;
}

/// Most operands are leaves, which are not worth a call.
inline Int Walk::operand(int expression) {
  const Expression& node = spec.expressions[expression];
  return node.op == Op::constant ? node.value
         : node.op == Op::slot   ? slots[static_cast<size_t>(node.value)]
                                 : evaluate(expression);
}

Int Walk::evaluate(int expression) {
  const Expression& node = spec.expressions[expression];
  const auto index = static_cast<size_t>(node.value);
  switch (node.op) {
    case Op::constant: return node.value;
    case Op::slot: return slots[index];
    case Op::text: return texts[index];
    case Op::literal: return -node.value - 1;
    case Op::least:
    case Op::total:
    case Op::smallest:
    case Op::largest:
    case Op::total_xor: return fold(expression);
    case Op::so_far: return fold(static_cast<int>(index));
    case Op::and_then: return Int{evaluate(node.left) != 0 && evaluate(node.right) != 0};
    case Op::or_else: return Int{evaluate(node.left) != 0 || evaluate(node.right) != 0};
    case Op::only_if: return evaluate(node.left) != 0 ? evaluate(node.right) : 0;
    case Op::rounds: return (*columns_)[index].cells.size();
    default: break;
  }
  const Int left = operand(node.left);
  const Int right = node.right == kNone ? 0 : operand(node.right);
  if (node.op < Op::text) return calculate(node.op, left, right, fault);
  // After a fault, `left` may be no string.
  return fault == nullptr ? look_up(node, left, right) : 0;
}

Int Walk::look_up(const Expression& node, Int left, Int right) {
  const auto index = static_cast<int>(node.value);
  const auto element = [&](Int array, Int position) {
    const Span span = Span::of(array);
    return position >= 0 && position < span.length
               ? data->elements[span.offset + static_cast<size_t>(position)]
               : out_of_range();
  };
  switch (node.op) {
    case Op::element:
      return filling == index && left == Span::of(arrays_[index]).length ? cell(index)
                                                                         : element(arrays_[index], left);
    case Op::inner: return element(left, right);
    case Op::round: {
      const Column& column = (*columns_)[index];
      if (left >= 0 && left < column.cells.size()) return column.cells[static_cast<size_t>(left)];
      const Int present = slots[spec.nodes[spec.nodes[spec.fields[index].node].repeat].index_slot];
      return column.open && left == present ? cell(index) : out_of_range();
    }
    case Op::previous:
    case Op::has_previous: {
      const Column& column = (*columns_)[index];
      const size_t earlier = column.cells.size() - (column.last_round == left ? 1 : 0);
      if (node.op == Op::has_previous) return Int{earlier > 0};
      return earlier > 0 ? column.cells[earlier - 1] : out_of_range();
    }
    case Op::member: {
      const std::vector<Int>& all = members(index);
      return Int{std::binary_search(all.begin(), all.end(), left,
                                    [&](Int a, Int b) { return compare(index, a, b) < 0; })};
    }
    case Op::ask: return Int{rules_[index]->holds(*this, static_cast<int>(right))};
    case Op::within: {
      const std::string_view letters = text(left);
      return Int{std::all_of(letters.begin(), letters.end(),
                             [&](unsigned char c) { return spec.expressions.classes[index][c]; })};
    }
    case Op::drop:
    case Op::take: {
      const Span span = Span::of(left);
      if (right < 0 || right > span.length) return out_of_range();
      const auto count = static_cast<size_t>(right);
      return (node.op == Op::take ? Span{span.offset, count} : Span{span.offset + count, span.length - count})
          .cell();
    }
    case Op::extreme_letter: {
      const std::string_view letters = text(left);
      if (letters.empty()) return index == 1 ? 0 : 255;
      return index == 1 ? *std::max_element(letters.begin(), letters.end())
                        : *std::min_element(letters.begin(), letters.end());
    }
    case Op::compare_big: return big::compare(text(left), text(right));
    case Op::character:
      return right >= 0 && right < text(left).size()
                 ? static_cast<unsigned char>(text(left)[static_cast<size_t>(right)])
                 : out_of_range();
    case Op::length: return text(left).size();
    case Op::compare_text: return std::clamp(text(left).compare(text(right)), -1, 1);
    default: return std::count(text(left).begin(), text(left).end(), static_cast<char>(index));
  }
}

std::pair<const Int*, size_t> Walk::elements(int field) const {
  if (!spec.fields[field].is_array())
    return {(*columns_)[field].cells.data(), (*columns_)[field].cells.size()};
  const Span span = Span::of(arrays_[field]);
  return {data->elements.data() + span.offset, span.length};
}

const std::vector<Int>& Walk::members(int field) {
  auto& [version, sorted] = members_[field];
  if (version == array_versions_[field]) return sorted;
  version = array_versions_[field];
  const auto [first, count] = elements(field);
  sorted.assign(first, first + count);
  std::sort(sorted.begin(), sorted.end(), [&](Int a, Int b) { return compare(field, a, b) < 0; });
  sorted.erase(
      std::unique(sorted.begin(), sorted.end(), [&](Int a, Int b) { return compare(field, a, b) == 0; }),
      sorted.end());
  return sorted;
}

/// What a fold's result depends on, apart from the arrays that it runs over. False if that is a string, or
/// something that is still changing.
bool Walk::add_dependencies(int expression, const std::vector<int>& bound, std::vector<Int>& key) const {
  if (expression == kNone) return true;
  const Expression& node = spec.expressions[expression];
  const auto slot = static_cast<int>(node.value);
  const bool is_free = slot != spec.element_index_slot && std::count(bound.begin(), bound.end(), slot) == 0;
  if (node.op == Op::slot && is_free) key.push_back(slots[slot]);
  if (node.op == Op::element || (node.op >= Op::member && node.op < Op::ask))
    key.push_back(array_versions_[slot]);
  if (node.op == Op::ask ||
      ((node.op == Op::element || node.op == Op::round) && (filling == slot || (*columns_)[slot].open)))
    return false;
  if (is_fold(node.op)) {
    // While an array is filled, its version and its length grow together.
    for (const int field : spec.expressions.array_lists[slot])
      key.push_back(filling == field ? Int{Span::of(arrays_[field]).length} - array_versions_[field] - 1
                                     : array_versions_[field]);
  }
  return !(node.op == Op::text && is_free) && add_dependencies(node.left, bound, key) &&
         add_dependencies(node.right, bound, key);
}

Int Walk::fold(int expression) {
  const Expression& node = spec.expressions[expression];
  const std::vector<int>& fields = spec.expressions.array_lists[static_cast<size_t>(node.value)];
  fold_key_.clear();
  const bool keyed = add_dependencies(expression, fields, fold_key_);
  Folded& known = folded_[expression];
  size_t count = kMaxCaseItems;
  for (const int field : fields) count = std::min(count, elements(field).second);
  const bool goes_on = keyed && known.key == fold_key_ && known.count <= count;
  if (goes_on && known.count == count) return known.result;
  std::vector<Int> key = fold_key_;

  // The arrays' slots belong to the element at hand, which the fold's own elements must not replace.
  const Int outer_index = slots[spec.element_index_slot];
  std::vector<std::pair<Int, Int>> outer;
  outer.reserve(fields.size());
  for (const int field : fields) outer.emplace_back(slots[field], texts[field]);
  const Op step = step_of(node.op);
  Int result = step == Op::minimum ? Int{1} << 100 : step == Op::maximum ? -(Int{1} << 100) : 0;
  if (goes_on) result = known.result;
  for (size_t i = goes_on ? known.count : 0; i < count; ++i) {
    slots[spec.element_index_slot] = i;
    load_elements(fields, i);
    result = calculate(step, result, evaluate(node.left), fault);
  }
  slots[spec.element_index_slot] = outer_index;
  for (size_t i = 0; i < fields.size(); ++i) std::tie(slots[fields[i]], texts[fields[i]]) = outer[i];
  if (fault == nullptr) known = {std::move(key), result, count};
  return result;
}

Int Walk::evaluate(const Linear& form) {
  Int sum = form.constant;
  for (const Linear::Part& part : form.parts) {
    const Int value = operand(part.expression);
    if (magnitude(part.coefficient) == 1) {
      sum = calculate(part.coefficient > 0 ? Op::add : Op::subtract, sum, value, fault);
    } else {
      sum = calculate(Op::add, sum, calculate(Op::multiply, value, part.coefficient, fault), fault);
    }
  }
  return sum;
}

void Walk::load_elements(const std::vector<int>& fields, size_t index) {
  for (const int field : fields) {
    const auto [first, count] = elements(field);
    if (index >= count) continue;
    slots[field] = spec.fields[field].measure(first[index]);
    if (spec.fields[field].is_string()) texts[field] = first[index];
  }
}

}  // namespace lockstep::spec
