#include "generators/reach.hpp"

namespace lockstep::generators {

void Reach::add(spec::Builder& builder, const spec::Case& input) {
  for (const spec::Row& row : input.rows) ++rows[row.node];
  builder.observer = [&](const spec::Field& field, const spec::Range& range, spec::Int value) {
    bounds[field.id] |=
        (value == range.low ? kLow : 0) | (value >= std::min(range.high, field.most_drawn) ? kHigh : 0);
  };
  spec::Case copy = input;
  builder.repair(copy, spec::Sizes::from_header);
  builder.observer = nullptr;
}

void Reach::add(const Reach& other) {
  for (size_t node = 0; node < rows.size(); ++node) rows[node] += other.rows[node];
  for (size_t field = 0; field < bounds.size(); ++field) bounds[field] |= other.bounds[field];
}

std::vector<std::string> Reach::missing_operations(const spec::Spec& spec) const {
  std::vector<std::string> labels;
  for (const spec::Node& node : spec.nodes) {
    if (node.is_operation() && rows[node.id] == 0) labels.push_back(node.label);
  }
  return labels;
}

std::vector<std::string> Reach::missing_bounds(const spec::Spec& spec) const {
  std::vector<std::string> missing;
  for (const spec::Field& field : spec.fields) {
    const spec::Node& line = spec.nodes[field.node];
    if (rows[line.id] == 0 || field.hidden) continue;
    const std::string name = (line.is_operation() ? line.label + "'s " : "") +
                             (field.is_string() ? "|" + field.name + "|" : field.name);
    if ((bounds[field.id] & kLow) == 0) missing.push_back("the lower bound of " + name);
    if ((bounds[field.id] & kHigh) == 0) missing.push_back("the upper bound of " + name);
  }
  return missing;
}

}  // namespace lockstep::generators
