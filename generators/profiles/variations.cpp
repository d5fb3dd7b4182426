// Ideas that change one thing about a uniform case. Each applies wherever the spec has a field or a line of
// its role.
#include <functional>

#include "generators/profiles/parts.hpp"

namespace lockstep::generators {
namespace {

struct Variations {
  const spec::Spec& spec;
  const Roles& roles;
  const Profile& uniform;
  std::vector<Profile> all;

  Profile& add() { return all.emplace_back(uniform); }

  /// One profile, if the change applies to any field.
  template <class Applies>
  void of_fields(const Applies& applies, int choice, int FieldPattern::*part = &FieldPattern::habit) {
    if (std::ranges::none_of(spec.fields, applies)) return;
    Profile& profile = add();
    for (const spec::Field& field : spec.fields) {
      if (applies(field)) profile.fields[field.id].*part = choice;
    }
  }
  void of_kind(Role::Kind kind, int habit) {
    of_fields([&](const spec::Field& field) { return roles[field.id].kind == kind; }, habit);
  }
  void of_lines(bool (Roles::*applies)(const spec::Node&) const, int choice, int NodePattern::*part) {
    const auto fits = [&](const spec::Node& line) { return (roles.*applies)(line); };
    if (std::ranges::none_of(spec.nodes, fits)) return;
    Profile& profile = add();
    for (const spec::Node& line : spec.nodes) {
      if (fits(line)) profile.nodes[line.id].*part = choice;
    }
  }
  /// The first half of the rows is this operation, and the second all of them.
  Profile& led_by(const spec::Node& operation) {
    const std::vector<int>& operations = spec.nodes[operation.parent].operations;
    Profile& profile = add();
    profile.nodes[operation.parent].phases =
        piled_up(std::ranges::find(operations, operation.id) - operations.begin(), 1);
    return profile;
  }
  bool is_edge(const spec::Node& line) const {
    return line.is_line() && roles.edges[line.id] && !roles.has_range(line);
  }
};

void narrow_dimensions(Variations& v) { v.of_kind(Role::Kind::dimension, habit_named("lowest")); }

/// An operation on edges builds the deepest structure, and the rest then start from its far end.
void deepen_structure(Variations& v) {
  for (const spec::Node& operation : v.spec.nodes) {
    for (const Order labels : {Order::reversed, Order::natural}) {
      if (!v.is_edge(operation) || !operation.is_operation()) break;
      Profile& profile = v.led_by(operation);
      profile.nodes[operation.id] = {.shape = named(shapes(), "path"), .labels = labels};
      for (const spec::Field& field : v.spec.fields) {
        const auto& edge = v.roles.edges[field.node];
        if (v.spec.nodes[field.node].is_operation() && (!edge || edge->from == field.id) &&
            v.roles[field.id].kind == Role::Kind::position)
          profile.fields[field.id].habit = habit_named(labels == Order::reversed ? "highest" : "lowest");
      }
    }
  }
}

/// A graph with many routes between its vertices: ever better ones, or equal ones.
void multiply_routes(Variations& v) {
  for (const spec::Node& line : v.spec.nodes) {
    if (!v.is_edge(line) || holds_tree(v.spec, v.roles, line)) continue;
    const auto on_line = [&](const spec::Field& field) { return field.node == line.id; };
    v.of_fields(on_line, habit_named("growing with the edge's length"));
    v.all.back().nodes[line.id] = {.shape = named(shapes(), "fan"), .edges = Order::reversed};
    v.of_fields(on_line, habit_named("constant"));
    v.all.back().nodes[line.id] = {.shape = named(shapes(), "layers"), .seed = 1};
  }
}

/// An operation on ranges makes the most pieces, and the rest then sweep over them all.
void fragment_structure(Variations& v) {
  constexpr size_t kMostSoFar = 4;
  for (const spec::Node& operation : v.spec.nodes) {
    if (!operation.is_operation() || !v.roles.has_range(operation) || v.all.size() >= kMostSoFar) continue;
    Profile& profile = v.led_by(operation);
    for (NodePattern& pattern : profile.nodes) pattern.span = named(span_habits(), "nearly whole ranges");
    profile.nodes[operation.id].span = named(span_habits(), "points");
    for (int id = operation.first_field; id < operation.first_field + operation.field_count; ++id) {
      if (v.roles[id].kind == Role::Kind::position && v.roles[id].right_end == kNone)
        profile.fields[id].habit = habit_named("lowest");
    }
  }
}

void stretch_ranges(Variations& v) {
  for (const std::string_view name : {"nearly whole ranges", "short ranges", "nested ranges"})
    v.of_lines(&Roles::has_range, named(span_habits(), name), &NodePattern::span);
  v.of_kind(Role::Kind::position, habit_named("extremes"));
}

/// One size is far below the others.
void unbalance_sizes(Variations& v) {
  v.of_kind(Role::Kind::dimension, habit_named("square root of the top"));
  if (std::ranges::count(v.roles.fields, Role::Kind::size, &Role::kind) < 2) return;
  for (const std::string_view name : {"half of the top", "lowest"}) {
    for (const spec::Field& size : v.spec.fields) {
      if (v.roles[size.id].kind == Role::Kind::size && (name == "lowest" || size.is_string()))
        v.add().fields[size.id].habit = habit_named(name);
    }
  }
}

/// Each field of a tie takes all of it in turn.
void tilt_ties(Variations& v) {
  for (const spec::Field& field : v.spec.fields) {
    if (!v.roles[field.id].is_tied || !v.roles[field.id].is_axis()) continue;
    Profile& profile = v.add();
    for (const spec::Field& other : v.spec.fields)
      profile.fields[other.id].claim = other.id == field.id ? 1 : 0;
  }
}

void fill_graphs(Variations& v) {
  for (const spec::Node& line : v.spec.nodes) {
    if (v.is_edge(line) && !holds_tree(v.spec, v.roles, line)) make_dense(v.spec, v.roles, line, v.add());
  }
}

/// Many labels that each occur a few times, however wide a range the dimensions leave them.
void repeat_labels(Variations& v) {
  const auto is_label = [&](const spec::Field& field) {
    return field.is_array() && !field.is_distinct && !v.roles[field.id].is_axis();
  };
  if (std::ranges::none_of(v.spec.fields, is_label)) return;
  v.of_fields(is_label, habit_named("each value a few times"));
  for (const spec::Field& field : v.spec.fields) {
    const int axis = v.roles[field.id].axis;
    if (is_label(field) && axis != kNone && v.roles[axis].kind == Role::Kind::dimension)
      v.all.back().fields[axis].habit = habit_named("half of the top");
  }
}

/// One sequence has its weight at the start, and the others at the end; and the reverse.
void oppose_trends(Variations& v) {
  std::vector<int> sequences;
  for (const spec::Field& field : v.spec.fields) {
    if (field.is_array() && v.roles[field.id].kind == Role::Kind::value) sequences.push_back(field.id);
  }
  for (const bool falls : {true, false}) {
    if (sequences.size() < 2) return;
    Profile& profile = v.add();
    for (const int id : sequences)
      profile.fields[id] = {.habit = habit_named((id == sequences[0]) == falls ? "falling" : "rising"),
                            .seed = 1};
  }
}

/// Values that follow a tree, and pairs of which neither is better in both.
void follow_structure(Variations& v) {
  struct Idea {
    Basis basis;
    std::string_view habit;
    std::string_view shape;
  };
  constexpr Idea kIdeas[] = {{Basis::neighbour, "falling", {}},
                             {Basis::depth, "rising", "deep random tree"},
                             {Basis::leaf, "alternating ends", "caterpillar"},
                             {Basis::neighbour, "rising", {}},
                             {Basis::subtree, "uniform", "random tree"},
                             {Basis::depth, "uniform", "spider"}};
  for (const auto& [basis, habit, shape] : kIdeas) {
    std::optional<Profile> profile;
    for (const spec::Field& field : v.spec.fields) {
      const Role& role = v.roles[field.id];
      if (!has_basis(role, basis) || (basis == Basis::neighbour && role.kind != Role::Kind::value)) continue;
      if (!profile) profile = v.uniform;
      profile->fields[field.id] = {.habit = habit_named(habit), .seed = 1, .basis = basis};
      if (needs_tree(basis)) profile->nodes[role.tree].shape = named(shapes(), shape);
    }
    if (profile) v.all.push_back(std::move(*profile));
  }
}

/// Every node of a segment tree gets a value of its own; then the least change sweeps over them all.
void build_and_sweep(Variations& v) {
  for (const spec::Field& field : v.spec.fields) {
    const spec::Node& line = v.spec.nodes[field.node];
    if (!has_basis(v.roles[field.id], Basis::middle)) continue;
    Profile& profile = line.is_operation() ? v.led_by(line) : v.add();
    profile.nodes[line.id].span = named(span_habits(), "nested halves");
    profile.nodes[line.id].later_span = named(span_habits(), "whole ranges");
    for (int id = line.first_field; id < line.first_field + line.field_count; ++id) {
      if (v.roles[id].over == kNone) continue;
      profile.fields[id] = {.habit = habit_named(id == field.id ? "copied" : "simplest"),
                            .basis = id == field.id ? Basis::middle : Basis::position,
                            .later = habit_named("one above the simplest")};
    }
  }
}

void try_every_habit(Variations& v) {
  const auto count = [](auto table) { return static_cast<int>(table.size()); };
  for (const spec::Field& field : v.spec.fields) {
    for (const std::string_view name : {"lowest", "square root of the top"}) {
      if (v.roles[field.id].is_axis()) v.add().fields[field.id].habit = habit_named(name);
    }
  }
  for (int i = 0; i < count(text_habits()); ++i)
    v.of_fields(std::mem_fn(&spec::Field::is_string), i, &FieldPattern::text);
  for (const Role::Kind kind : {Role::Kind::value, Role::Kind::position}) {
    for (int i = 0; i < count(habits()); ++i) v.of_kind(kind, i);
  }
  for (int i = 1; i < count(shapes()); ++i) v.of_lines(&Roles::takes_shape, i, &NodePattern::shape);
  for (int i = 1; i < count(point_habits()); ++i) v.of_lines(&Roles::has_point, i, &NodePattern::figure);
  for (int i = 1; i < count(span_habits()); ++i) v.of_lines(&Roles::has_range, i, &NodePattern::span);
}

constexpr void (*kVariations[])(Variations&) = {narrow_dimensions,  deepen_structure, multiply_routes,
                                                fragment_structure, stretch_ranges,   unbalance_sizes,
                                                tilt_ties,          fill_graphs,      repeat_labels,
                                                oppose_trends,      follow_structure, build_and_sweep};

}  // namespace

std::vector<Profile> variations_of(const spec::Spec& spec, const Roles& roles, const Profile& uniform,
                                   bool every_habit) {
  Variations variations{spec, roles, uniform};
  for (const auto add : kVariations) add(variations);
  if (every_habit) try_every_habit(variations);
  return std::move(variations.all);
}

}  // namespace lockstep::generators
