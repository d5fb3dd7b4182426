#include "generators/profile.hpp"

namespace lockstep::generators {
namespace {

using spec::kInfinity;

constexpr Int kMostRows = 20'000'000;
constexpr Scale kScales[kSizeCount] = {
    {"tiny", 5, 5, 6, 16},
    {"small", 19, 19, 200, 120},
    {"values", 11, 11, kInfinity, 48},
    {"wide", 7, kInfinity, kInfinity, 24},
    {"medium", 300, 600, kInfinity, 2000},
    {"large", 5000, 10'000, kInfinity, 30'000},
    {"max", kMostRows, kInfinity, kInfinity, kMostRows},
};

int usual_habit(const Role& role) { return named(habits(), role.is_axis() ? "highest" : "uniform"); }

template <class Entry>
std::string then(std::span<const Entry> table, int later) {
  return later == kNone ? "" : ", then " + std::string(table[later].name);
}

std::string describe_phases(const spec::Spec& spec, const spec::Node& repeat,
                            const std::vector<Phase>& phases) {
  std::string text;
  for (const Phase& phase : phases) {
    std::string mix;
    for (size_t i = 0; i < repeat.operations.size(); ++i) {
      const int weight = phase.weights[i % Phase::kWeights];
      if (weight == 0) continue;
      mix += (mix.empty() ? "" : " + ") + (weight > 1 ? std::to_string(weight) + " " : "") +
             spec.nodes[repeat.operations[i]].label;
    }
    text += (text.empty() ? "" : ", then ") + mix + (phase.in_turn ? " in turn" : "");
  }
  return text;
}

}  // namespace

const Scale& scale_of(Size size) { return kScales[static_cast<size_t>(size)]; }

std::optional<Size> parse_size(std::string_view name) {
  const int index = named(std::span<const Scale>(kScales), name);
  return index < static_cast<int>(kSizeCount) ? std::optional(static_cast<Size>(index)) : std::nullopt;
}

Int reach_of(const Role& role, const Scale& scale) {
  switch (role.kind) {
    case Role::Kind::size: return scale.rows;
    case Role::Kind::dimension: return scale.dimensions;
    case Role::Kind::position: return kInfinity;
    default: return scale.values;
  }
}

Profile uniform_profile(const spec::Spec& spec, const Roles& roles, const Scale& scale) {
  Profile profile{{}, std::vector<NodePattern>(spec.nodes.size()), scale.items};
  for (const Role& role : roles.fields)
    profile.fields.push_back({.habit = usual_habit(role), .reach = reach_of(role, scale)});
  for (const spec::Node& node : spec.nodes) {
    NodePattern& pattern = profile.nodes[node.id];
    if (node.operations.size() > 1) pattern.phases.emplace_back().weights.fill(1);
    if (!node.edge || node.is_operation()) continue;
    pattern.shape = named(shapes(), "random tree");
    pattern.labels = pattern.edges = pattern.ends = NodePattern::Order::shuffled;
  }
  return profile;
}

std::string describe(const spec::Spec& spec, const Roles& roles, const Profile& profile) {
  std::string text;
  const auto say = [&](const std::string& part) { text += (text.empty() ? "" : "; ") + part; };
  for (const spec::Node& node : spec.nodes) {
    const NodePattern& pattern = profile.nodes[node.id];
    if (node.operations.size() > 1) say(describe_phases(spec, node, pattern.phases));
    const std::string prefix = node.is_operation() ? node.label + "'s " : "";
    const auto& edge = roles.edges[node.id];
    const auto& point = roles.points[node.id];
    if (pattern.figure != 0 && point) say(prefix + std::string(point_habits()[pattern.figure].name));
    for (int id = node.first_field; id < node.first_field + node.field_count; ++id) {
      const spec::Field& field = spec.fields[id];
      const FieldPattern& own = profile.fields[id];
      if (pattern.figure != 0 && point && (point->from == id || point->to == id)) continue;
      const SpanHabit& span = span_habits()[pattern.span];
      if (pattern.shape != 0 && ((edge && (edge->from == id || edge->to == id)) || roles[id].is_parent)) {
        const Shape& shape = shapes()[pattern.shape];
        if (!edge || edge->from == id)
          say(prefix + (shape.describe != nullptr ? shape.describe(pattern.seed) : std::string(shape.name)) +
              (pattern.labels == NodePattern::Order::shuffled && edge ? ", labels shuffled" : ""));
        continue;
      }
      if (roles[id].right_end != kNone && (pattern.span != 0 || pattern.later_span != kNone))
        say(prefix + std::string(span.name) + then(span_habits(), pattern.later_span));
      if ((roles[id].right_end != kNone && (span.left != nullptr || span.both != nullptr)) ||
          (field.at_least != kNone && (span.right != nullptr || span.both != nullptr) &&
           !roles[id].is_axis()))
        continue;
      if (field.is_string() && field.words.empty())
        say(prefix + field.name + " " + std::string(text_habits()[own.text].name));
      const bool is_keyed = has_basis(roles[id], own.basis);
      if (own.habit == usual_habit(roles[id]) && !is_keyed && own.later == kNone) continue;
      say(prefix + (field.is_string() ? "|" + field.name + "|" : field.name) + " " +
          std::string(habits()[own.habit].name) +
          (own.stride > 0 && habits()[own.habit].name == "multiples" ? " of " + spec::to_string(own.stride)
                                                                     : "") +
          (is_keyed ? " " + describe(own.basis, spec, roles[id]) : "") + then(habits(), own.later));
    }
  }
  return text.empty() ? "uniform values at the largest sizes" : text;
}

}  // namespace lockstep::generators
