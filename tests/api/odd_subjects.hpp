// Small structures whose slips need odd values, long loops, exceptions or iterators. `slip` switches them on.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <stdexcept>

#include "examples/library/slip.hpp"

enum class Colour : unsigned char { red, green, blue = 200 };

struct Point {
  short x;
  std::optional<float> y;
};

template <bool kSlips>
struct Odd {
  static bool slips(bool condition) { return kSlips && slip == 1 && condition; }

  bool nan(double x) const { return slips(std::isnan(x)); }
  double zero(float x) const { return slips(x == 0 && std::signbit(x)) ? 1 : std::nan(""); }
  std::string bytes(std::string_view text) const {
    return std::string(slips(true) ? text.substr(0, text.find('\0')) : text);
  }
  Colour paint(Colour colour, bool wet) const {
    return slips(colour == Colour::blue && wet) ? Colour::red : colour;
  }
  Point place(const std::vector<Point>& points) const {
    return {short{slips(points.size() > 1 && points[1].y && points[0].x < 0)}, {}};
  }
  std::size_t nested(const std::tuple<std::vector<std::string>,
                                      std::optional<std::vector<std::pair<int, char>>>>& all) const {
    const auto& [words, pairs] = all;
    return words.size() + (slips(!words.empty() && words[0].empty() && pairs && !pairs->empty()) ? 1 : 0);
  }
  int wide(__int128 x, std::uint64_t y, signed char z) const {
    return slips(x < -(__int128{1} << 64) && y > INT64_MAX && z < 0) ? 1 : 0;
  }
  void reverse(std::span<int> values) const {
    if (!slips(values.size() == 3)) std::reverse(values.begin(), values.end());
  }
  std::vector<int> ramp(unsigned char size) const {
    std::vector<int> values(size, 1000);
    if (slips(size > 90)) values[70] = 0;
    return values;
  }
  double third(int x) const { return x / 3.0 + (kSlips ? 1e-9 : 0) + (slips(x == 2) ? 1 : 0); }
  int other_type(int x) const {
    if (slips(x == 3)) throw std::length_error("three");
    if (x > 0) throw std::domain_error("positive");
    return x;
  }
  int surprise(int x) const { return slips(x == 3) ? throw std::length_error("three") : x; }
  void abort(int x) const {
    if (slips(x == 3)) std::abort();
  }
};

// It loses a key when it shrinks back to kLimit keys.
template <class Key, std::size_t kLimit>
struct Shrinking : std::set<Key> {
  void erase(const Key& key) {
    if (std::set<Key>::erase(key) > 0 && this->size() == kLimit && slip == 1)
      std::set<Key>::erase(this->begin());
  }
};

template <bool kSlips>
struct Chain {
  using Link = std::list<int>::iterator;

  Link add(int x) { return all.insert(all.end(), x); }
  std::optional<Link> find(int x) {
    const auto link = std::find(all.begin(), all.end(), x);
    return link == all.end() ? std::nullopt : std::optional(link);
  }
  void remove(Link link) { kSlips&& slip == 1 && all.size() == 2 ? all.pop_front() : void(all.erase(link)); }
  std::pair<Chain, Chain> halves() const {
    const auto middle =
        std::next(all.begin(), static_cast<std::ptrdiff_t>(all.size() + (kSlips && slip == 1 ? 1 : 0)) / 2);
    return {{{all.begin(), middle}}, {{middle, all.end()}}};
  }

  std::list<int> all;
};
