#include "spec/walk.hpp"

#include <tuple>

namespace lockstep::spec {

Walk::Walk(const Spec& spec, Mode mode)
    : spec(spec),
      mode(mode),
      slots(spec.slot_ranges.size()),
      texts(spec.fields.size()),
      rounds(spec.nodes.size()),
      wish(spec.fields.size(), kBlank),
      wished_text(spec.fields.size()),
      arrays_(spec.fields.size()),
      array_versions_(spec.fields.size()),
      epochs_(spec.rules.size()) {
  for (const auto& prototype : spec.rules) rules_.push_back(prototype->clone());
}

Int Walk::out_of_range() {
  fault = "it asks for an element or a character that is not there";
  return 0;
}

std::string_view Walk::text(Int cell) const {
  return cell < 0 ? std::string_view(spec.expressions.literals[static_cast<size_t>(-cell - 1)])
                  : data->text(cell);
}

std::string Walk::show(int field) const {
  const Field& shown = spec.fields[field];
  return shown.is_string() ? quoted_token(text(texts[field])) : to_string(slots[field], shown.decimals);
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
    case Op::total: return fold(expression);
    default: break;
  }
  const Int left = evaluate(node.left);
  const Int right = node.right == kNone ? 0 : evaluate(node.right);
  switch (node.op) {
    case Op::element: {
      const Span span = Span::of(arrays_[index]);
      return left >= 0 && left < span.length ? data->elements[span.offset + static_cast<size_t>(left)]
                                             : out_of_range();
    }
    case Op::character:
      return right >= 0 && right < text(left).size()
                 ? static_cast<unsigned char>(text(left)[static_cast<size_t>(right)])
                 : out_of_range();
    case Op::length: return text(left).size();
    case Op::compare_text: return std::clamp(text(left).compare(text(right)), -1, 1);
    case Op::occurrences: return std::count(text(left).begin(), text(left).end(), static_cast<char>(index));
    default: return calculate(node.op, left, right, fault);
  }
}

/// What a fold's result depends on, apart from the arrays that it runs over. False if that is a string.
bool Walk::add_dependencies(int expression, const std::vector<int>& bound, std::vector<Int>& key) const {
  if (expression == kNone) return true;
  const Expression& node = spec.expressions[expression];
  const auto slot = static_cast<int>(node.value);
  const bool is_free = slot != spec.element_index_slot && std::count(bound.begin(), bound.end(), slot) == 0;
  if (node.op == Op::slot && is_free) key.push_back(slots[slot]);
  if (node.op == Op::element) key.push_back(array_versions_[slot]);
  if (node.op == Op::least || node.op == Op::total) {
    for (const int field : spec.expressions.array_lists[slot]) key.push_back(array_versions_[field]);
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
  if (keyed && known.key == fold_key_) return known.result;
  std::vector<Int> key = fold_key_;

  // The arrays' slots belong to the element at hand, which the fold's own elements must not replace.
  const Int outer_index = slots[spec.element_index_slot];
  std::vector<std::pair<Int, Int>> outer;
  outer.reserve(fields.size());
  for (const int field : fields) outer.emplace_back(slots[field], texts[field]);
  Int result = node.op == Op::least ? Int{1} << 100 : 0;
  for (size_t i = 0; i < Span::of(arrays_[fields[0]]).length; ++i) {
    slots[spec.element_index_slot] = i;
    load_elements(fields, i);
    result = calculate(node.op == Op::least ? Op::minimum : Op::add, result, evaluate(node.left), fault);
  }
  slots[spec.element_index_slot] = outer_index;
  for (size_t i = 0; i < fields.size(); ++i) std::tie(slots[fields[i]], texts[fields[i]]) = outer[i];
  if (fault == nullptr) known = {std::move(key), result};
  return result;
}

Int Walk::evaluate(const Linear& form) {
  Int sum = form.constant;
  for (const Linear::Part& part : form.parts) {
    const Int value = evaluate(part.expression);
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
    const Span span = Span::of(arrays_[field]);
    if (index >= span.length) continue;
    const Int value = data->elements[span.offset + index];
    const bool is_string = spec.fields[field].is_string();
    slots[field] = is_string ? Int{Span::of(value).length} : value;
    if (is_string) texts[field] = value;
  }
}

void Walk::tighten_slowly(Range& range, const Bound& bound) {
  if (range.empty()) return;
  fault = nullptr;
  const Int rest = evaluate(bound.rest);
  if (fault != nullptr) {
    range = kNoValues;
  } else if (bound.is_lower()) {
    range.at_least(saturate(-(bound.coefficient == 1 ? rest : floor_divide(rest, bound.coefficient))));
  } else {
    range.at_most(saturate(bound.coefficient == -1 ? rest : floor_divide(rest, -bound.coefficient)));
  }
}

Range Walk::steady_range(const Field& field, const Scope& scope) {
  const int first_inside = scope.repeat == kNone ? scope.field : spec.nodes[scope.repeat].first_field;
  Range range = field.range;
  for (const Bound& bound : field.moving_bounds) {
    if (bound.last_slot < first_inside) tighten(range, bound);
  }
  if (!field.choices.empty()) {
    Range listed = kNoValues;
    for (const int choice : field.choices) listed.cover(spec.expressions.interval(choice, spec.slot_ranges));
    range.intersect(listed);
  }
  return range;
}

Range Walk::whole_range(int field, const Scope& scope) {
  if (!spec.whole) return steady_range(spec.fields[field], scope);
  if (!whole_) whole_ = std::make_unique<Walk>(*spec.whole, Mode::read);
  whole_->data = data;
  whole_->slots = slots;
  whole_->texts = texts;
  whole_->arrays_ = arrays_;
  whole_->array_versions_ = array_versions_;
  return whole_->whole_range(field, scope);
}

bool Walk::is_listed(const Field& field, Int value) {
  return field.choices.empty() || std::any_of(field.choices.begin(), field.choices.end(),
                                              [&](int choice) { return evaluate(choice) == value; });
}

bool Walk::pass_slowly(const Checks& checks) {
  fault = nullptr;
  for (const Filter& filter : checks.filters) {
    if (evaluate(filter.expression) == 0 || fault != nullptr) {
      failure = {filter.origin};
      return false;
    }
  }
  const size_t start = mark();
  for (const Hook& hook : checks.hooks) {
    applying_ = hook.rule;
    if (!rules_[hook.rule]->apply(*this, hook.site) || fault != nullptr) {
      failure = {hook.origin, hook.rule, hook.site};
      roll_back(start);
      return false;
    }
  }
  return true;
}

void Walk::enter(const std::vector<int>& rules) {
  for (const int index : rules) {
    ++epochs_[index];
    rules_[index]->reset(*this);
  }
}

bool Walk::leave(const std::vector<int>& rules) {
  for (const int index : rules) {
    fault = nullptr;
    if (!rules_[index]->finish(*this)) {
      failure = {rules_[index]->origin, index, kNone};
      return false;
    }
  }
  return true;
}

Int Walk::remaining(const Scope& scope) const {
  if (scope.repeat != kNone) return rounds[scope.repeat] - 1 - slots[spec.nodes[scope.repeat].index_slot];
  return spec.fields[scope.field].is_array() ? array_length - 1 - slots[spec.element_index_slot] : 0;
}

void Walk::roll_back(size_t mark) {
  for (; journal_.size() > mark; journal_.pop_back()) {
    const Entry& entry = journal_.back();
    if (entry.epoch == epochs_[entry.rule]) rules_[entry.rule]->undo(*this, entry.change);
  }
}

}  // namespace lockstep::spec
