#include "generators/patterns.hpp"

namespace lockstep::generators {
namespace {

uint64_t vertex_count(const Draw& d) { return static_cast<uint64_t>(d.range.high) + 1; }
Edge random_edge(const Draw& d) { return {d.random.below(vertex_count(d)), d.random.below(vertex_count(d))}; }

/// A tree by its parent function. Further edges are random, short chords, or copies of its own.
template <uint64_t (*kParent)(const Draw&, uint64_t child, uint64_t size)>
Edge tree_edge(const Draw& d) {
  const uint64_t size = vertex_count(d);
  if (d.index + 1 < size) return {kParent(d, d.index + 1, size), d.index + 1};
  if (size < 2 || d.seed % 3 == 0) return random_edge(d);
  const uint64_t child = 1 + d.index % (size - 1);
  return {d.seed % 3 == 1 ? child - std::min(child, 2 + d.random.below(3)) : kParent(d, child, size), child};
}

uint64_t path(const Draw& /*d*/, uint64_t child, uint64_t /*size*/) { return child - 1; }
uint64_t star(const Draw& /*d*/, uint64_t /*child*/, uint64_t /*size*/) { return 0; }
uint64_t caterpillar(const Draw& /*d*/, uint64_t child, uint64_t /*size*/) { return (child - 1) / 2 * 2; }
uint64_t broom(const Draw& /*d*/, uint64_t child, uint64_t size) { return std::min(child - 1, size / 2); }
uint64_t binary(const Draw& /*d*/, uint64_t child, uint64_t /*size*/) { return (child - 1) / 2; }
uint64_t bushy(const Draw& d, uint64_t child, uint64_t /*size*/) { return d.random.below(child); }
uint64_t deep(const Draw& d, uint64_t child, uint64_t /*size*/) {
  return child - 1 - d.random.below(std::min<uint64_t>(child, 4));
}
uint64_t spider(const Draw& /*d*/, uint64_t child, uint64_t size) {
  return child - std::min(child, static_cast<uint64_t>(square_root(size)));
}

Edge dense(const Draw& d) {
  const auto larger = static_cast<uint64_t>((square_root(Int{8} * d.index + 1) + 1) / 2);
  if (larger >= vertex_count(d)) return random_edge(d);
  return {d.index - larger * (larger - 1) / 2, larger};
}

Edge grid(const Draw& d) {
  const uint64_t size = std::min(vertex_count(d), d.count / 2 + 2);
  const uint64_t columns =
      d.seed % 2 == 0 ? static_cast<uint64_t>(square_root(size)) + 1 : 2 + d.seed / 2 % 9;
  const uint64_t cell = d.index / 2;
  const uint64_t next = d.index % 2 == 0 && (cell + 1) % columns != 0 ? cell + 1 : cell + columns;
  return next < size ? Edge{cell, next} : random_edge(d);
}

/// Vertex 0 feeds the first layer, and each layer is joined wholly to the next.
Edge layers(const Draw& d) {
  const uint64_t breadth =
      d.seed % 3 == 0 ? static_cast<uint64_t>(square_root(square_root(d.count))) + 1 : 1 + d.seed % 3;
  if (d.index < breadth) return {0, std::min(d.index + 1, vertex_count(d) - 1)};
  const uint64_t step = d.index - breadth;
  const uint64_t first = 1 + step / (breadth * breadth) * breadth;
  const uint64_t to = first + breadth + step % breadth;
  return to < vertex_count(d) ? Edge{first + step / breadth % breadth, to} : random_edge(d);
}

Edge parallel(const Draw& d) {
  const uint64_t from = d.index / (2 + d.seed % 2);
  return from + 1 < vertex_count(d) ? Edge{from, from + 1} : random_edge(d);
}

Edge looped(const Draw& d) {
  const Edge edge = random_edge(d);
  return d.random.one_in(3) ? Edge{edge.first, edge.first} : edge;
}

/// A path, and then a spoke from its first vertex to each of the others.
Edge fan(const Draw& d) {
  const uint64_t size = std::min(vertex_count(d), d.count / 2 + 2);
  if (d.index + 1 < size) return {d.index, d.index + 1};
  return d.index + 3 < 2 * size ? Edge{0, d.index + 3 - size} : random_edge(d);
}

constexpr Shape kShapes[] = {
    {"no shape", 0, false, nullptr},
    {"path", 4, true, tree_edge<path>},
    {"binary tree", 3, true, tree_edge<binary>},
    {"star", 2, true, tree_edge<star>},
    {"random tree", 5, true, tree_edge<bushy>},
    {"caterpillar", 2, true, tree_edge<caterpillar>},
    {"broom", 2, true, tree_edge<broom>},
    {"deep random tree", 3, true, tree_edge<deep>},
    {"spider", 1, true, tree_edge<spider>},
    {"sparse random graph", 3, false, random_edge},
    {"dense graph", 2, false, dense},
    {"grid", 2, false, grid},
    {"layers", 2, false, layers},
    {"cycle", 1, false,
     [](const Draw& d) {
       return Edge{d.index % vertex_count(d), (d.index + 1) % vertex_count(d)};
     }},
    {"path of parallel edges", 2, false, parallel},
    {"random graph with loops", 1, false, looped},
    {"fan", 0, false, fan},
};

}  // namespace

std::span<const Shape> shapes() { return kShapes; }

}  // namespace lockstep::generators
