// What each field is for, worked out from the spec's shape. Roles steer which values are tried. They
// never decide what is valid, so a wrong guess costs only time.
#pragma once

#include <vector>

#include "generators/chains.hpp"
#include "generators/ties.hpp"

namespace lockstep::generators {

using spec::Int;
using spec::kNone;

struct Role {
  enum class Kind {
    size,       ///< a count or a length
    dimension,  ///< bounds other lines' fields, but costs no input, like the K of 0 <= s < K
    position,   ///< bounded by a size or a dimension
    value,
  };

  Kind kind = Kind::value;
  int name = 0;            ///< the first field with the same name
  int family = 0;          ///< the first field whose values are of the same sort: by name, range end or bound
  int axis = kNone;        ///< the size or dimension that bounds it
  Int origin = 0;          ///< of an axis: its first position
  int right_end = kNone;   ///< of a range's left end
  int tree = kNone;        ///< the line of the tree whose vertices or edges it gives values to
  int over = kNone;        ///< the left end of a range earlier on its line
  int neighbour = kNone;   ///< the number before it on its line, or the array before it of the same length
  bool is_parent = false;  ///< bounded by `index`, like a vertex's parent; or declared one by a rule
  bool any_parent = false;  ///< it need not come before its child
  bool is_distinct = false;
  bool climbs = false;  ///< a counter bounds it from below, so a large value may leave no room for later rows
  std::optional<Chain> chain;
  std::vector<Tie> ties;
  bool is_tied = false;      ///< it has a tie, or is a rival in one
  std::vector<int> factors;  ///< earlier sizes by which this size is multiplied in the case's size

  bool is_axis() const { return kind == Kind::size || kind == Kind::dimension; }
};

struct Roles {
  explicit Roles(const spec::Spec& spec);

  std::vector<Role> fields;
  /// Per node: the line's edge, as a rule declares it or as two like positions suggest.
  std::vector<std::optional<spec::EdgeFields>> edges;
  /// The same for a point, which two like values suggest.
  std::vector<std::optional<spec::EdgeFields>> points;

  const Role& operator[](int field) const { return fields[field]; }
  /// Whether a line holds an edge or a parent.
  bool takes_shape(const spec::Node& line) const;
  bool has_point(const spec::Node& line) const { return points[line.id].has_value(); }
  bool has_range(const spec::Node& line) const;
  /// The field that counts the vertices of a line that takes a shape; or kNone.
  int vertex_count(const spec::Node& line) const {
    return fields[edges[line.id] ? edges[line.id]->from : line.first_field].axis;
  }
};

}  // namespace lockstep::generators
