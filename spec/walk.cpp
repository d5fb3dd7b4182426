#include "spec/walk.hpp"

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
      columns_(std::make_shared<std::vector<Column>>(spec.fields.size())),
      epochs_(spec.rules.size()) {
  for (const auto& prototype : spec.rules) rules_.push_back(prototype->clone());
}

std::string_view Walk::text(Int cell) const {
  return cell < 0 ? std::string_view(spec.expressions.literals[static_cast<size_t>(-cell - 1)])
                  : data->text(cell);
}

std::string Walk::show(int field) const {
  const Field& shown = spec.fields[field];
  return shown.is_string() ? quoted_token(text(texts[field])) : shown.show(slots[field]);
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
  whole_->columns_ = columns_;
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
