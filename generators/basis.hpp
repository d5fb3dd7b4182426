// What a field's values are a function of. A habit goes by position, unless a basis gives it another key: so
// "rising" becomes "rising with the depth", and "uniform" becomes one random value for each subtree.
#pragma once

#include "generators/patterns.hpp"
#include "generators/roles.hpp"

namespace lockstep::generators {

enum class Basis { position, depth, leaf, spine, subtree, subtree_size, middle, length, neighbour };

inline bool needs_tree(Basis basis) { return basis >= Basis::depth && basis <= Basis::subtree_size; }
/// Those that the field has something for, other than its position.
std::vector<Basis> bases_of(const Role& role);
bool has_basis(const Role& role, Basis basis);
/// Such as "by depth".
std::string describe(Basis basis, const spec::Spec& spec, const Role& role);

struct Key {
  Int value = 0;
  Range range;
};

/// A whole tree, made before its edges are written, since its vertices' values often come first. A vertex is
/// known by its rank, which is above its parent's.
class Skeleton {
 public:
  /// `labels` is empty, or gives each rank's label.
  Skeleton(const Shape& shape, uint64_t size, uint64_t seed, std::vector<uint32_t> labels, Random& random);

  uint64_t size() const { return vertices_.size(); }
  uint64_t parent(uint64_t rank) const { return vertices_[rank].parent; }
  const std::vector<uint32_t>& labels() const { return labels_; }
  uint64_t rank_of(uint64_t label) const { return ranks_.empty() ? label : ranks_[label]; }
  Key key(Basis basis, uint64_t rank) const;

 private:
  struct Vertex {
    uint32_t parent = 0;
    uint32_t depth = 0;
    uint32_t size = 1;
    uint32_t subtree = 0;  ///< 0 for the trunk that the subtrees hang from
    bool on_spine = false;
  };

  std::vector<Vertex> vertices_;
  std::vector<uint32_t> labels_;
  std::vector<uint32_t> ranks_;
  uint32_t height_ = 0;
  uint32_t subtrees_ = 0;
};

}  // namespace lockstep::generators
