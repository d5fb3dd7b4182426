#include "generators/roles.hpp"

#include <span>
#include <utility>

#include "spec/geometry.hpp"

namespace lockstep::generators {
namespace {

using spec::Field;
using spec::Node;
using spec::Spec;

std::vector<int> fields_in(const Spec& spec, int expression) {
  std::vector<int> fields;
  if (expression == kNone) return fields;
  spec.expressions.each_slot(expression, [&](int slot) {
    if (spec.is_field(slot)) fields.push_back(slot);
  });
  return fields;
}

/// Marks the fields of nested extents as sizes that multiply.
void mark_sizes(const Spec& spec, const Node& node, std::vector<int> outer, std::vector<Role>& roles) {
  const auto multiply = [&](std::vector<int>& chain, const std::vector<int>& sizes) {
    for (const int size : sizes) {
      roles[size].kind = Role::Kind::size;
      for (const int other : chain) {
        std::vector<int>& factors = roles[std::max(size, other)].factors;
        if (other != size && std::ranges::count(factors, std::min(size, other)) == 0)
          factors.push_back(std::min(size, other));
      }
      chain.push_back(size);
    }
  };
  if (node.is_repeat()) multiply(outer, fields_in(spec, node.count.expression));
  for (int id = node.first_field; id < node.first_field + node.field_count; ++id) {
    const Field& field = spec.fields[id];
    std::vector<int> chain = outer;
    multiply(chain, fields_in(spec, field.length.expression));
    if (!field.is_string()) continue;
    multiply(chain, {field.text_length.driver == kNone ? id : field.text_length.driver});
    roles[id].kind = Role::Kind::size;
  }
  for (const int child : node.children) mark_sizes(spec, spec.nodes[child], outer, roles);
}

/// The field on an earlier line that an upper bound comes from, through counters and `index` too.
int axis_of(const Spec& spec, const Field& field, Role& role) {
  int axis = kNone;
  for (const spec::Bound& bound : field.moving_bounds) {
    if (bound.is_lower()) continue;
    spec.expressions.each_slot(bound.rest, [&](int slot) {
      // Under a + b <= 100, b is no position in a.
      if (spec.expressions.slope(bound.rest, slot, spec.slot_ranges) == -1 && spec.is_field(slot)) return;
      std::vector<int> sources{slot};
      if (!spec.is_field(slot)) {
        const bool element = slot == spec.element_index_slot;
        const int repeat = spec.nodes[field.node].repeat;
        role.is_parent |=
            element || (repeat != kNone && !field.is_array() && slot == spec.nodes[repeat].index_slot);
        sources = fields_in(spec, element ? field.length.expression : spec.slot_sources[slot]);
      }
      for (const int source : sources) {
        const Field& other = spec.fields[source];
        const bool header = other.node != field.node || spec.nodes[other.node].repeat == kNone ||
                            !spec.nodes[other.node].is_operation();
        if (axis == kNone && header && !other.is_array() &&
            other.moving_bounds.size() <= field.moving_bounds.size() + 1)
          axis = source;
      }
    });
  }
  return axis;
}

bool has_counter_below(const Spec& spec, const Field& field) {
  bool found = false;
  for (const spec::Bound& bound : field.moving_bounds) {
    spec.expressions.each_slot(bound.rest, [&](int slot) {
      found |= bound.is_lower() && !spec.is_field(slot) && slot != spec.element_index_slot &&
               std::ranges::count(spec.nodes, slot, &Node::index_slot) == 0;
    });
  }
  return found;
}

std::optional<spec::EdgeFields> likely_edge(const Spec& spec, const Node& line,
                                            const std::vector<Role>& roles) {
  if (line.edge || line.repeat == kNone) return line.edge;
  for (int id = line.first_field; id + 1 < line.first_field + line.field_count; ++id) {
    const auto is_vertex = [&](int field) {
      return roles[field].kind == Role::Kind::position && !spec.fields[field].is_array() &&
             spec.fields[field].taken_from == kNone && !roles[field].chain;
    };
    if (is_vertex(id) && is_vertex(id + 1) && roles[id].axis == roles[id + 1].axis)
      return spec::EdgeFields{id, id + 1};
  }
  return {};
}

std::optional<spec::EdgeFields> likely_point(const Spec& spec, const Node& line,
                                             const std::vector<Role>& roles) {
  if (line.point || line.repeat == kNone) return line.point;
  const auto is_coordinate = [&](const Field& field) {
    constexpr Int kNarrowest = 8;
    return roles[field.id].kind == Role::Kind::value && !field.is_array() && !field.is_string() &&
           !field.type->real && field.moving_bounds.empty() && field.choices.empty() &&
           !roles[field.id].chain && field.range.high - field.range.low >= kNarrowest &&
           std::max(field.range.high, -field.range.low) <= spec::kGreatestCoordinate;
  };
  for (int id = line.first_field; id + 1 < line.first_field + line.field_count; ++id) {
    const Field& x = spec.fields[id];
    const Field& y = spec.fields[id + 1];
    if (is_coordinate(x) && is_coordinate(y) && x.range.low == y.range.low && x.range.high == y.range.high)
      return spec::EdgeFields{id, id + 1};
  }
  return {};
}

/// The field that says how often this one occurs.
int count_of(const Spec& spec, const Field& field) {
  const int repeat = spec.nodes[field.node].repeat;
  return field.is_array() ? field.length.driver : repeat == kNone ? kNone : spec.nodes[repeat].count.driver;
}

/// Finds what a field's values may be a function of.
void mark_bases(const Spec& spec, const Field& field, Roles& roles) {
  Role& role = roles.fields[field.id];
  const Node& own = spec.nodes[field.node];
  const auto& edge = roles.edges[own.id];
  const bool is_end = own.edge && (edge->from == field.id || edge->to == field.id);
  if (role.is_axis() || role.is_parent || is_end || (!field.is_array() && own.repeat == kNone)) return;
  for (const Node& line : spec.nodes) {
    if (!roles.takes_shape(line) || line.is_operation() || roles.vertex_count(line) == kNone) continue;
    const auto& ends = roles.edges[line.id];
    if (line.id == own.id ? !field.is_array() && (!ends || field.id > ends->to)
                          : !own.is_operation() && count_of(spec, field) == roles.vertex_count(line))
      role.tree = line.id;
  }
  for (const Field& other : std::span(spec.fields).first(field.id)) {
    if (other.is_string() || roles[other.id].is_axis() || other.is_array() != field.is_array()) continue;
    const bool beside = field.is_array() ? other.length.text == field.length.text &&
                                               spec.nodes[other.node].parent == own.parent
                                         : other.node == field.node;
    if (!beside) continue;
    role.neighbour = other.id;
    if (const int right = roles[other.id].right_end; !field.is_array() && right != kNone && right < field.id)
      role.over = other.id;
  }
}

}  // namespace

Roles::Roles(const Spec& spec) : fields(spec.fields.size()) {
  mark_sizes(spec, spec.nodes[0], {}, fields);
  const std::vector<std::optional<Chain>> chains = chains_of(spec);
  for (const Field& field : spec.fields) {
    Role& role = fields[field.id];
    role.chain = chains[field.id];
    role.name = std::ranges::find(spec.fields, field.name, &Field::name)->id;
    role.is_distinct = field.is_array() && field.is_distinct;
    role.climbs =
        spec.nodes[field.node].repeat != kNone &&
        (has_counter_below(spec, field) || (field.at_least != kNone && fields[field.at_least].climbs));
    if (field.at_least != kNone && !field.is_string() && fields[field.at_least].kind != Role::Kind::size)
      fields[field.at_least].right_end = field.id;
    if (role.kind == Role::Kind::size) continue;
    role.axis = axis_of(spec, field, role);
    role.any_parent = field.is_parent && !role.is_parent;
    role.is_parent |= field.is_parent;
    if (role.axis != kNone && fields[role.axis].kind == Role::Kind::position)
      role.axis = fields[role.axis].axis;
    if (role.axis == kNone) continue;
    role.kind = Role::Kind::position;
    if (fields[role.axis].kind == Role::Kind::value) fields[role.axis].kind = Role::Kind::dimension;
  }
  for (const Field& field : spec.fields) {
    Role& role = fields[field.id];
    if (field.taken_from != kNone && role.kind == Role::Kind::value &&
        fields[field.taken_from].kind == Role::Kind::position) {
      role.kind = Role::Kind::position;
      role.axis = fields[field.taken_from].axis;
    }
    const auto sibling = std::ranges::find(fields, role.axis, &Role::axis) - fields.begin();
    const int kin = role.axis != kNone          ? static_cast<int>(sibling)
                    : field.at_least != kNone   ? field.at_least
                    : field.taken_from != kNone ? std::min(field.taken_from, role.name)
                                                : role.name;
    role.family =
        kin < field.id && !role.is_axis() && !fields[kin].is_axis() && spec.fields[kin].type == field.type
            ? fields[kin].family
            : field.id;
    if (role.axis != kNone)
      fields[role.axis].origin =
          sibling == field.id ? field.range.low : std::min(fields[role.axis].origin, field.range.low);
  }
  for (const Node& node : spec.nodes) {
    edges.push_back(node.is_line() ? likely_edge(spec, node, fields) : std::nullopt);
    points.push_back(node.is_line() ? likely_point(spec, node, fields) : std::nullopt);
  }
  for (const Field& field : spec.fields) mark_bases(spec, field, *this);
  std::vector<std::vector<Tie>> ties = ties_of(spec);
  for (const Field& field : spec.fields) {
    for (const Tie& tie : fields[field.id].ties = std::move(ties[field.id])) {
      for (const int rival : tie.rivals) fields[field.id].is_tied = fields[rival].is_tied = true;
    }
  }
}

bool Roles::takes_shape(const spec::Node& line) const {
  return line.is_line() && (edges[line.id] || (line.field_count > 0 && fields[line.first_field].is_parent));
}

bool Roles::has_range(const spec::Node& line) const {
  for (int id = line.first_field; line.is_line() && id < line.first_field + line.field_count; ++id) {
    if (fields[id].right_end != kNone) return true;
  }
  return false;
}

}  // namespace lockstep::generators
