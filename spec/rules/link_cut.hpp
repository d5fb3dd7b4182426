// A link-cut forest for connectivity: O(log n) amortised per operation. It is tested through the
// `forest` construct, against a naive model.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

namespace lockstep::spec {

class LinkCutForest {
 public:
  /// Starts from a rooted forest, given as each vertex's parent or -1.
  void reset(const std::vector<int>& parents) {
    nodes_.assign(parents.size(), {});
    for (size_t vertex = 0; vertex < parents.size(); ++vertex) nodes_[vertex].parent = parents[vertex];
  }
  void grow(size_t size) { nodes_.resize(size); }

  bool joined(int a, int b) {
    expose(a);
    expose(b);
    return a == b || nodes_[a].parent >= 0;
  }

  void link(int a, int b) {
    expose(a);
    nodes_[a].flipped ^= true;
    nodes_[a].parent = b;
  }

  /// The edge must be there.
  void cut(int a, int b) {
    expose(a);
    splay(b);
    if (nodes_[b].parent != a) {
      // b lies above a, and they are neighbours, so now a hangs from b.
      expose(b);
      splay(a);
      std::swap(a, b);
    }
    nodes_[b].parent = -1;
  }

 private:
  struct Vertex {
    int child[2] = {-1, -1};
    int parent = -1;
    bool flipped = false;
  };

  bool is_splay_root(int v) const {
    const int parent = nodes_[v].parent;
    return parent < 0 || (nodes_[parent].child[0] != v && nodes_[parent].child[1] != v);
  }

  void push(int v) {
    if (!std::exchange(nodes_[v].flipped, false)) return;
    std::swap(nodes_[v].child[0], nodes_[v].child[1]);
    for (const int child : nodes_[v].child) {
      if (child >= 0) nodes_[child].flipped ^= true;
    }
  }

  int side(int v) const { return nodes_[nodes_[v].parent].child[1] == v ? 1 : 0; }

  void rotate(int v) {
    const int parent = nodes_[v].parent;
    const int own = side(v);
    const int moved = nodes_[v].child[1 - own];
    if (!is_splay_root(parent)) nodes_[nodes_[parent].parent].child[side(parent)] = v;
    nodes_[v].parent = std::exchange(nodes_[parent].parent, v);
    nodes_[v].child[1 - own] = parent;
    nodes_[parent].child[own] = moved;
    if (moved >= 0) nodes_[moved].parent = parent;
  }

  void splay(int v) {
    for (push(v); !is_splay_root(v); rotate(v)) {
      const int parent = nodes_[v].parent;
      const bool twice = !is_splay_root(parent);
      if (twice) push(nodes_[parent].parent);
      push(parent);
      push(v);
      if (twice) rotate(side(v) == side(parent) ? parent : v);
    }
  }

  void expose(int v) {
    for (int below = -1, above = v; above >= 0; below = std::exchange(above, nodes_[above].parent)) {
      splay(above);
      nodes_[above].child[1] = below;
    }
    splay(v);
  }

  std::vector<Vertex> nodes_;
};

}  // namespace lockstep::spec
