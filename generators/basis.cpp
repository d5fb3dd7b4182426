#include "generators/basis.hpp"

#include <tuple>

namespace lockstep::generators {

bool has_basis(const Role& role, Basis basis) {
  if (needs_tree(basis)) return role.tree != kNone;
  return basis == Basis::neighbour ? role.neighbour != kNone : basis != Basis::position && role.over != kNone;
}

std::vector<Basis> bases_of(const Role& role) {
  std::vector<Basis> all;
  for (int i = 0; i <= static_cast<int>(Basis::neighbour); ++i) {
    if (has_basis(role, static_cast<Basis>(i))) all.push_back(static_cast<Basis>(i));
  }
  return all;
}

std::string describe(Basis basis, const spec::Spec& spec, const Role& role) {
  constexpr const char* kNames[] = {"position", "depth",        "leaf or not",        "spine or not",
                                    "subtree",  "subtree size", "its range's middle", "its range's length"};
  return "by " +
         (basis == Basis::neighbour ? spec.fields[role.neighbour].name : kNames[static_cast<int>(basis)]);
}

Skeleton::Skeleton(const Shape& shape, uint64_t size, uint64_t seed, std::vector<uint32_t> labels,
                   Random& random)
    : vertices_(size), labels_(std::move(labels)), ranks_(labels_.size()) {
  for (uint32_t rank = 0; rank < labels_.size(); ++rank) ranks_[labels_[rank]] = rank;
  uint32_t deepest = 0;
  for (uint32_t rank = 1; rank < size; ++rank) {
    Vertex& vertex = vertices_[rank];
    vertex.parent =
        static_cast<uint32_t>(shape.edge({random, {0, size - 1}, rank - 1, size - 1, seed}).first);
    vertex.depth = vertices_[vertex.parent].depth + 1;
    if (vertex.depth > height_) std::tie(height_, deepest) = std::pair(vertex.depth, rank);
  }
  for (; !vertices_[deepest].on_spine; deepest = vertices_[deepest].parent)
    vertices_[deepest].on_spine = true;
  for (uint64_t rank = size; rank-- > 1;) vertices_[vertices_[rank].parent].size += vertices_[rank].size;
  const uint64_t largest = std::max<uint64_t>(size >> (1 + seed % 6), 1);
  for (Vertex& vertex : std::span(vertices_).subspan(1)) {
    const Vertex& above = vertices_[vertex.parent];
    vertex.subtree = vertex.size <= largest && above.size > largest ? ++subtrees_ : above.subtree;
  }
}

Key Skeleton::key(Basis basis, uint64_t rank) const {
  const Vertex& vertex = vertices_[rank];
  switch (basis) {
    case Basis::depth: return {vertex.depth, {0, height_}};
    case Basis::leaf: return {vertex.size == 1 ? 1 : 0, {0, 1}};
    case Basis::spine: return {vertex.on_spine ? 1 : 0, {0, 1}};
    case Basis::subtree: return {vertex.subtree, {0, subtrees_}};
    default: return {vertex.size, {1, size()}};
  }
}

}  // namespace lockstep::generators
