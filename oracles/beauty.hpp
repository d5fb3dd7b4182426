// Row beauty, naively. Neighbouring rows that no operation has told apart are stored once, as a band,
// so the cost does not depend on n.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace lockstep::oracles {

class Beauty {
 public:
  Beauty(std::int64_t n, std::int64_t m) : columns_(m), bands_{{1, n, 0, {}}} {}

  void black(std::int64_t l, std::int64_t r, std::int64_t x) { paint(l, r, x, true); }
  void white(std::int64_t l, std::int64_t r, std::int64_t x) { paint(l, r, x, false); }

  // Adds v to the weight of each row in l..r whose beauty is the least in l..r.
  void add(std::int64_t l, std::int64_t r, std::uint64_t v) {
    const std::vector<Band*> range = rows(l, r);
    std::int64_t least = columns_;
    for (const Band* band : range) least = std::min(least, beauty(*band));
    for (Band* band : range) {
      if (beauty(*band) == least) band->weight += v;
    }
  }

  // The total weight of rows l..r, modulo 2^64.
  std::uint64_t sum(std::int64_t l, std::int64_t r) {
    std::uint64_t total = 0;
    for (const Band* band : rows(l, r)) total += band->weight * (band->last - band->first + 1);
    return total;
  }

 private:
  struct Band {
    std::int64_t first, last;
    std::uint64_t weight;     // Of each row.
    std::vector<bool> black;  // From column 1; the cells past its end are white.
  };

  static std::int64_t beauty(const Band& band) {
    return std::find(band.black.begin(), band.black.end(), false) - band.black.begin();
  }

  void paint(std::int64_t l, std::int64_t r, std::size_t x, bool black) {
    for (Band* band : rows(l, r)) {
      if (band->black.size() < x) band->black.resize(x);
      band->black[x - 1] = black;
    }
  }

  // The bands that make up rows l..r exactly.
  std::vector<Band*> rows(std::int64_t l, std::int64_t r) {
    cut_before(l);
    cut_before(r + 1);
    std::vector<Band*> range;
    for (Band& band : bands_) {
      if (l <= band.first && band.last <= r) range.push_back(&band);
    }
    return range;
  }

  void cut_before(std::int64_t row) {
    const auto upper = std::find_if(bands_.begin(), bands_.end(),
                                    [row](const Band& band) { return band.first < row && row <= band.last; });
    if (upper == bands_.end()) return;
    Band lower = *upper;
    upper->last = row - 1;
    lower.first = row;
    bands_.push_back(std::move(lower));
  }

  std::int64_t columns_;
  std::vector<Band> bands_;  // In no order.
};

}  // namespace lockstep::oracles
