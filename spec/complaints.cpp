#include "spec/complaints.hpp"

namespace lockstep::spec {
namespace {

std::string with_value(const Walk& walk, const Field& field, std::string_view token) {
  const Int slot = walk.slots[field.id];
  return label_of(walk, field) + " = " +
         (field.is_string()              ? walk.show(field.id) + " (" + to_string(slot) + " characters)"
          : magnitude(slot) >= kInfinity ? quoted_token(token)
                                         : walk.show(field.id));
}

/// Whether a bound comes from a count of rows or elements, rather than from a condition.
bool comes_from_count(const Spec& spec, int origin) {
  const std::string text = spec.origins[origin].text();
  return std::any_of(spec.nodes.begin(), spec.nodes.end(),
                     [&](const Node& node) { return node.count.text == text; }) ||
         std::any_of(spec.fields.begin(), spec.fields.end(),
                     [&](const Field& field) { return field.length.text == text; });
}

}  // namespace

std::string label_of(const Walk& walk, const Field& field) {
  return field.is_array() ? field.name + "[" + to_string(walk.slots[walk.spec.element_index_slot]) + "]"
                          : field.name;
}

std::string broken_condition(Walk& walk, const std::string& subject, const Failure& failure) {
  std::string why = walk.fault != nullptr ? walk.fault : "";
  if (why.empty() && failure.rule != kNone) why = walk.rule(failure.rule).explain(walk, failure.site);
  return subject + " " + walk.spec.origins[failure.origin].text() + (why.empty() ? "" : ": " + why);
}

std::string broken_by_value(Walk& walk, const Field& field, std::string_view token, const Failure& failure) {
  return broken_condition(walk, with_value(walk, field, token) + " breaks", failure);
}

std::string out_of_bounds(Walk& walk, const Field& field, std::string_view token) {
  const Spec& spec = walk.spec;
  const std::string subject = with_value(walk, field, token);
  for (const bool implied : {false, true}) {
    for (const Bound& bound : field.bounds) {
      Range range;
      walk.fault = nullptr;
      walk.tighten(range, bound);
      if (bound.implied != implied || range.contains(walk.slots[field.id])) continue;
      if (walk.fault == nullptr && comes_from_count(spec, bound.origin))
        return subject + " makes the count " + spec.origins[bound.origin].text() + " negative";
      if (walk.fault != nullptr || bound.rest.parts.empty())
        return broken_by_value(walk, field, token, {bound.origin});
      return subject + " breaks " + spec.origins[bound.origin].text() + ": here it must be at " +
             (bound.is_lower() ? "least " + field.show(range.low) : "most " + field.show(range.high));
    }
  }
  if (field.list_origin != kNone && !(field.words.empty() && walk.is_listed(field, walk.slots[field.id])))
    return broken_by_value(walk, field, token, {field.list_origin});
  for (const Filter& filter : field.checks.filters) {
    if (walk.evaluate(filter.expression) == 0) return broken_by_value(walk, field, token, {filter.origin});
  }
  if (field.ends_line || field.is_count) {
    if (walk.slots[field.id] == 0 && !field.is_array())
      return subject + ", which needs a condition that allows 0";
  }
  // What is left is a range that a rule implies: a sum's cap, or the values that a set can hold.
  const std::vector<Hook>& hooks = field.checks.hooks.empty() ? field.guides : field.checks.hooks;
  return subject + (hooks.empty() ? "" : " breaks " + spec.origins[hooks[0].origin].text()) +
         (field.is_string() ? ": its length must lie in " : ": it must lie in ") +
         field.show(field.range.low) + " .. " + field.show(field.range.high);
}

}  // namespace lockstep::spec
