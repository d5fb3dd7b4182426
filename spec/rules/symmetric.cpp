// symmetric a: a repeat's rows, of numbers or of letters, form a square that equals its mirror image.
#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

class SymmetricRule : public CopyableRule<SymmetricRule> {
 public:
  explicit SymmetricRule(const Field& field) : field_(field.id), is_array_(field.is_array()) {}

  bool apply(Walk& walk, int /*site*/) override {
    const std::vector<Int>& rows = walk.rounds_so_far(field_);
    if (is_array_) return due(walk).value_or(walk.slots[field_]) == walk.slots[field_];
    const std::string_view text = walk.text(walk.texts[field_]);
    for (place_ = 0; place_ < rows.size() && text[place_] == walk.text(rows[place_])[rows.size()];) ++place_;
    return place_ == rows.size();
  }

  std::string explain(Walk& walk, int /*site*/) override {
    return is_array_
               ? "its mirror image is " + to_string(due(walk).value_or(0), walk.spec.fields[field_].decimals)
               : "position " + std::to_string(place_) + " differs from its mirror image";
  }

  void narrow(Walk& walk, int /*site*/, Offer& offer) override {
    if (const auto value = is_array_ ? due(walk) : std::nullopt) offer.range.intersect({*value, *value});
  }

  void shape(Walk& walk, int /*site*/, char* text, size_t /*length*/) override {
    const std::vector<Int>& rows = walk.rounds_so_far(field_);
    for (size_t i = 0; i < rows.size(); ++i) text[i] = walk.text(rows[i])[rows.size()];
  }

 private:
  std::optional<Int> due(Walk& walk) const {
    const auto index = static_cast<size_t>(walk.slots[walk.spec.element_index_slot]);
    const std::vector<Int>& rows = walk.rounds_so_far(field_);
    // While building, an earlier row may have ended short, to be recounted in the next pass.
    if (index >= rows.size() || rows.size() >= Span::of(rows[index]).length) return {};
    return walk.data->elements[Span::of(rows[index]).offset + rows.size()];
  }

  int field_;
  bool is_array_;
  size_t place_ = 0;
};

}  // namespace

void bind_symmetric(Binder& binder, const Placement& placement) {
  Spec& spec = binder.spec;
  Field& field = spec.fields[binder.field(placement.condition.terms[0], placement.line)];
  const Node& line = spec.nodes[field.node];
  const bool in_repeat =
      line.parent == line.repeat && !line.is_operation() && field.is_array() != field.is_string();
  const auto form = [&](int expression) {
    return spec.expressions.from_linear(spec.expressions.linear(expression));
  };
  if (!in_repeat || field.type == &kBigInteger ||
      (field.is_array() && form(field.length.expression) != form(spec.nodes[line.repeat].count.expression))) {
    throw SpecError(placement.condition.at, field.name + " is not the rows of a square",
                    "Under repeat n, read a[n], or a string of n letters.");
  }
  if (field.is_string())
    add_comparison(binder, placement, spec.expressions.slot(field.id),
                   "==", spec.nodes[line.repeat].count.expression, {});
  keep_column(binder, field.id);
  field.checks.hooks.push_back({binder.add_rule(SymmetricRule(field)), 0, placement.origin});
  binder.note(placement);
}

}  // namespace lockstep::spec
