// Exact tests on points of the integer grid, and ways to make points that pass them.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "spec/integer.hpp"

namespace lockstep::spec {

/// Within this, a difference of coordinates fits 64 bits.
constexpr Int kGreatestCoordinate = 4'000'000'000'000'000'000;

struct Point {
  int64_t x = 0;
  int64_t y = 0;

  bool operator==(const Point& other) const { return x == other.x && y == other.y; }
  bool operator!=(const Point& other) const { return !(*this == other); }
  bool operator<(const Point& other) const { return x != other.x ? x < other.x : y < other.y; }
};
using Points = std::vector<Point>;

struct Box {
  Range x;
  Range y;

  Point clamp(Int a, Int b) const {
    return {static_cast<int64_t>(x.clamp(a)), static_cast<int64_t>(y.clamp(b))};
  }
  Point any(Random& random) const {
    return {static_cast<int64_t>(random.within(x)), static_cast<int64_t>(random.within(y))};
  }
};

enum class Figure { points, polygon, convex };

/// 1 if the way from a over b to c turns left, -1 if it turns right, and 0 if they lie on a line.
inline int turn(const Point& a, const Point& b, const Point& c) {
  const Int left = Int{b.x - a.x} * (c.y - a.y);
  const Int right = Int{b.y - a.y} * (c.x - a.x);
  return int{left > right} - int{left < right};
}

/// Two sides that meet where they may not, each by its first corner. There are at least three corners.
std::optional<std::pair<size_t, size_t>> crossing_sides(const Points& corners);
/// Of a simple polygon: 1 if it runs counter-clockwise, else -1.
int direction_of(const Points& corners);
/// Whether they are the corners of a strictly convex polygon, in either direction.
bool is_convex(const Points& corners);

/// Finds two of some points that lie on a line with one more, in time linear in their number.
class LineFinder {
 public:
  std::optional<std::pair<size_t, size_t>> find(const Points& points, const Point& further);

 private:
  struct Slot {
    uint64_t search = 0;
    size_t point = 0;
  };

  std::vector<Slot> slots_;
  uint64_t search_ = 0;
};

// polygons.cpp

/// Counter-clockwise, from the least.
Points convex_hull(Points points);
/// Reorders distinct points, not all on a line, into a simple polygon. A short one changes little.
void untangle(Points& corners);
/// Each gives fewer than `count` points only if it finds no room for more.
Points distinct_points(Points rough, const Box& box, Random& random);
Points convex_polygon(size_t count, const Box& box, Random& random);
Points noncollinear_points(const Points& rough, const Box& box, Random& random);
/// The same with no rough points to keep to, in linear time. It returns `known` if it finds no more than
/// those.
Points spread_points(size_t count, const Box& box, Random& random, Points known);

}  // namespace lockstep::spec
