// Two sides with one interface: each operation is one generic lambda.
#pragma once

#include <lockstep/pair.hpp>
#include <numeric>

#include "segment_tree.hpp"

class NaiveArray {
 public:
  explicit NaiveArray(int n) : values_(n) {}

  void add(int l, int r, std::int64_t x) {
    for (int i = l; i < r; ++i) values_[i] += x;
  }
  void assign(int l, int r, std::int64_t x) { std::fill_n(&values_[l], r - l, x); }
  std::int64_t sum(int l, int r) const { return std::accumulate(at(l), at(r), std::int64_t{0}); }
  std::int64_t least(int l, int r) const { return *std::min_element(at(l), at(r)); }

 private:
  const std::int64_t* at(int i) const { return values_.data() + i; }

  std::vector<std::int64_t> values_;
};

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
