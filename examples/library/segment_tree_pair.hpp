// Two sides with one interface: each operation is one generic lambda.
#pragma once

#include <lockstep/pair.hpp>

#include "naive_array.hpp"
#include "segment_tree.hpp"

inline auto segment_tree_pair() {
  return lockstep::Pair<SegmentTree, NaiveArray>(R"(
    n q  where 1 <= n <= 32, 1 <= q <= 100
    repeat q  where 0 <= l < r <= n, |x| <= 10^9
      add:    0 l r x
      assign: 1 l r x
      sum:    2 l r
      least:  3 l r
  )")
      .construct("n")
      .on("add", [](auto& array, int l, int r, std::int64_t x) { array.add(l, r, x); })
      .on("assign", [](auto& array, int l, int r, std::int64_t x) { array.assign(l, r, x); })
      .on("sum", [](auto& array, int l, int r) { return array.sum(l, r); })
      .on("least", [](auto& array, int l, int r) { return array.least(l, r); });
}
