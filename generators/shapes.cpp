#include <cmath>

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

uint64_t binomial(const Draw& /*d*/, uint64_t child, uint64_t /*size*/) { return child & (child - 1); }
/// These three take their parameter from the stride.
uint64_t even_tree(const Draw& d, uint64_t child, uint64_t /*size*/) {
  return (child - 1) / static_cast<uint64_t>(d.stride);
}
uint64_t comb(const Draw& d, uint64_t child, uint64_t /*size*/) {
  const auto tooth = static_cast<uint64_t>(d.stride);
  return child % tooth == 0 ? child - tooth : child - 1;
}
uint64_t narrow(const Draw& d, uint64_t child, uint64_t /*size*/) {
  return child - 1 - d.random.below(std::min(child, static_cast<uint64_t>(d.stride)));
}

/// A tree of one kind, each vertex of which is a whole block of another kind.
class Composition {
 public:
  explicit Composition(uint64_t genome) : genome_(genome) {}

  Edge edge(const Draw& d) const {
    const uint64_t size = vertex_count(d);
    const uint64_t block = std::max<uint64_t>(
        static_cast<uint64_t>(std::pow(static_cast<double>(size), (gene(kBlock) % 16 + 0.5) / 16.5)), 2);
    if (d.index + 1 >= size) return further_edge(d, size, block);
    const uint64_t child = d.index + 1;
    if (child % block != 0) return {child / block * block + parent(d, kInner, child % block, block), child};
    const uint64_t places[] = {0, block - 1, d.random.below(block)};
    return {parent(d, kOuter, child / block, size / block + 1) * block + places[gene(kJoint) % 3], child};
  }

  std::string describe() const {
    return std::string(part(kOuter).name) + " of " + std::string(part(kInner).name) + "s of size n^" +
           std::to_string((gene(kBlock) % 16 + 0.5) / 16.5).substr(0, 4);
  }

 private:
  /// A kind is followed by its parameter.
  enum Gene { kOuter = 0, kInner = 2, kBlock = 4, kJoint, kFurther };
  struct Part {
    std::string_view name;
    uint64_t (*parent)(const Draw&, uint64_t child, uint64_t size);
  };
  static constexpr Part kParts[] = {{"path", path},           {"star", star},
                                    {"even tree", even_tree}, {"comb", comb},
                                    {"narrow tree", narrow},  {"random tree", bushy},
                                    {"broom", broom},         {"binomial tree", binomial},
                                    {"spider", spider},       {"caterpillar", caterpillar}};

  unsigned gene(int which) const { return genome_ >> (8 * which) & 0xff; }
  const Part& part(Gene which) const { return kParts[gene(which) % std::size(kParts)]; }

  uint64_t parent(Draw d, Gene which, uint64_t child, uint64_t size) const {
    constexpr Int kParameters[] = {2, 2, 3, 4, 6, 12, 40, 300};
    d.stride = kParameters[gene(which + 1) % std::size(kParameters)];
    return part(which).parent(d, child, size);
  }

  /// Closes each block into a ring, fills the blocks, joins each to the next, or goes anywhere.
  Edge further_edge(const Draw& d, uint64_t size, uint64_t block) const {
    const uint64_t turn = d.index + 1 - size;
    const uint64_t first = turn % ((size + block - 1) / block) * block;
    const auto inside = [&](uint64_t start) { return std::min(start + d.random.below(block), size - 1); };
    switch (gene(kFurther) % 4) {
      case 0:
        if (turn * block < size) return {first, std::min(first + block, size) - 1};
        [[fallthrough]];
      case 1: return {inside(first), inside(first)};
      case 2: return {inside(first), inside(first + block)};
      default: return random_edge(d);
    }
  }

  uint64_t genome_;
};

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
    {"composition", 0, true, [](const Draw& d) { return Composition(d.seed).edge(d); },
     [](uint64_t seed) { return Composition(seed).describe(); }},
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
