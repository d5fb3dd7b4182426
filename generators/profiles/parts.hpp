// What the styles share.
#pragma once

#include "generators/profiles/styles.hpp"

namespace lockstep::generators {

using Order = NodePattern::Order;

inline int habit_named(std::string_view name) { return named(habits(), name); }

inline Phase even_phase() {
  Phase phase;
  phase.weights.fill(1);
  return phase;
}

/// One operation piles up state, for `length` parts of the rows; then all of them look at it for one part.
inline std::vector<Phase> piled_up(size_t operation, uint32_t length) {
  Phase pile{length};
  pile.weights[operation % Phase::kWeights] = 1;
  return {pile, even_phase()};
}

/// A count of tests competes with the sizes inside them: one huge test, many middling ones, or the most
/// possible.
inline bool counts_tests(const spec::Spec& spec, const Roles& roles, const spec::Field& field) {
  return std::ranges::any_of(spec.fields, [&](const spec::Field& inner) {
    return !inner.is_string() && spec.nodes[inner.node].repeat != kNone &&
           std::ranges::count(roles[inner.id].factors, field.id) > 0;
  });
}

/// How sure it is that a line's rows form a graph.
enum class Graph { none, possible, likely, certain };

inline Graph graph_of(const Roles& roles, const spec::Node& line) {
  if (!roles.takes_shape(line)) return Graph::none;
  if (line.edge || roles[line.first_field].is_parent) return Graph::certain;
  return line.is_operation() || roles[roles.edges[line.id]->from].right_end != kNone ? Graph::possible
                                                                                     : Graph::likely;
}

/// Whether the line's edges are too few for anything but a tree.
inline bool holds_tree(const spec::Spec& spec, const Roles& roles, const spec::Node& line) {
  if (!roles.edges[line.id] || line.is_operation()) return true;
  const int driver = line.repeat == kNone ? kNone : spec.nodes[line.repeat].count.driver;
  return driver != kNone && driver == roles[roles.edges[line.id]->from].axis;
}

/// Each field of a tie may get next to nothing, nearly all, or anything between.
inline void draw_claims(const ProfileRequest& request, Profile& out) {
  constexpr uint32_t kClaims[] = {0, 0, 1, 3, 8, 8, 8, 20, 64};
  for (const spec::Field& field : request.spec.fields) {
    const Role& role = request.roles[field.id];
    if (role.is_tied)
      out.fields[field.id].claim =
          request.random.pick(kClaims) + (role.is_axis() ? 0 : request.random.below(4));
  }
}

/// Keeps a graph's vertices so few that its edges join nearly every pair.
inline void make_dense(const spec::Spec& spec, const Roles& roles, const spec::Node& line, Profile& profile) {
  if (holds_tree(spec, roles, line) || line.repeat == kNone) return;
  const int vertices = roles[roles.edges[line.id]->from].axis;
  const int edges = spec.nodes[line.repeat].count.driver;
  if (vertices == kNone || edges == kNone) return;
  const Int most = std::min(spec.fields[edges].range.high, profile.fields[edges].reach);
  profile.fields[vertices].reach =
      std::max<Int>(square_root(2 * most) + 2 - spec.fields[vertices].range.simplest(), 0);
  profile.fields[vertices].habit = profile.fields[edges].habit = habit_named("highest");
}

/// Without structure.
void draw_habits(const ProfileRequest& request, Profile& out);
void draw_swarm(const ProfileRequest& request, Profile& out);

}  // namespace lockstep::generators
