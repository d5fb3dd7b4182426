// A lazy segment tree over half-open ranges: add, assign, sum and least, each in O(log n).
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "slip.hpp"

class SegmentTree {
 public:
  explicit SegmentTree(int n) : n_(n), nodes_(4 * n) {}

  void add(int l, int r, std::int64_t x) { update(1, 0, n_, l, r, {std::nullopt, x}); }
  void assign(int l, int r, std::int64_t x) { update(1, 0, n_, l, r, {x, 0}); }
  std::int64_t sum(int l, int r) { return query(1, 0, n_, l, r).sum; }
  std::int64_t least(int l, int r) { return query(1, 0, n_, l, r).least; }

 private:
  struct Change {
    std::optional<std::int64_t> assigned;
    std::int64_t added = 0;  // after the assignment
  };
  struct Summary {
    std::int64_t sum = 0;
    std::int64_t least = 0;
  };
  struct Node {
    Summary summary;
    Change pending;
  };

  static Summary merged(Summary a, Summary b) { return {a.sum + b.sum, std::min(a.least, b.least)}; }

  static void apply(Node& node, int length, const Change& change) {
    if (change.assigned) {
      node.summary = {*change.assigned * length, *change.assigned};
      node.pending = {change.assigned, slip == 1 ? node.pending.added : 0};
    }
    node.summary.sum += change.added * length;
    node.summary.least += change.added;
    node.pending.added += change.added;
    if (slip == 2) node.pending.added = static_cast<std::int32_t>(node.pending.added);
  }

  void push(int at, int from, int middle, int to) {
    Change& pending = nodes_[at].pending;
    if (slip == 3 && pending.assigned == 0) pending.assigned.reset();
    if (slip == 4 && pending.assigned == -1) pending.assigned.reset();
    apply(nodes_[2 * at], middle - from, pending);
    apply(nodes_[2 * at + 1], slip == 5 && to - from > 16 ? middle - from : to - middle, pending);
    pending = {};
  }

  void update(int at, int from, int to, int l, int r, const Change& change) {
    if (r <= from || to <= l) return;
    if (l <= from && to <= r) return apply(nodes_[at], to - from, change);
    const int middle = (from + to) / 2;
    push(at, from, middle, to);
    update(2 * at, from, middle, l, r, change);
    update(2 * at + 1, middle, to, l, r, change);
    nodes_[at].summary = merged(nodes_[2 * at].summary, nodes_[2 * at + 1].summary);
  }

  Summary query(int at, int from, int to, int l, int r) {
    if (r <= from || to <= l) return {0, INT64_MAX};
    if (l <= from && to <= r) return nodes_[at].summary;
    const int middle = (from + to) / 2;
    push(at, from, middle, to);
    return merged(query(2 * at, from, middle, l, r), query(2 * at + 1, middle, to, l, r));
  }

  int n_;
  std::vector<Node> nodes_;
};
