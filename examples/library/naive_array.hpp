#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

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
