#include "spec/geometry.hpp"

#include <cstring>
#include <set>

namespace lockstep::spec {
namespace {

struct Segment {
  Point first;  ///< the lesser end
  Point second;
  uint32_t side = 0;
};

bool meet(const Segment& a, const Segment& b) {
  const int first = turn(a.first, a.second, b.first);
  const int second = turn(a.first, a.second, b.second);
  if (first == 0 && second == 0) return !(a.second < b.first) && !(b.second < a.first);
  return first * second <= 0 && turn(b.first, b.second, a.first) * turn(b.first, b.second, a.second) <= 0;
}

/// From below to above, where the sweep crosses both.
struct Below {
  bool operator()(const Segment& a, const Segment& b) const {
    const bool a_earlier = a.first < b.first;
    const Segment& base = a_earlier ? a : b;
    const Segment& later = a_earlier ? b : a;
    int side = turn(base.first, base.second, later.first);
    if (side == 0) side = turn(base.first, base.second, later.second);
    return side == (a_earlier ? 1 : -1);
  }
};

}  // namespace

/// Shamos and Hoey's sweep: the first two sides that meet are neighbours along the sweep line before they do.
std::optional<std::pair<size_t, size_t>> crossing_sides(const Points& corners) {
  const auto count = static_cast<uint32_t>(corners.size());
  const auto after = [&](uint32_t i) { return i + 1 == count ? 0 : i + 1; };
  const auto before = [&](uint32_t i) { return i == 0 ? count - 1 : i - 1; };
  std::vector<std::pair<Point, uint32_t>> order(count);
  for (uint32_t i = 0; i < count; ++i) {
    const Point& back = corners[before(i)];
    const Point& on = corners[after(i)];
    if (turn(back, corners[i], on) == 0 && (back < corners[i]) == (on < corners[i])) return {{before(i), i}};
    order[i] = {corners[i], i};
  }
  std::stable_sort(order.begin(), order.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  for (uint32_t i = 1; i < count; ++i) {
    if (order[i].first == order[i - 1].first) return {{order[i - 1].second, order[i].second}};
  }
  using Sweep = std::set<Segment, Below>;
  Sweep sweep;
  std::vector<Sweep::iterator> places(count);
  std::optional<std::pair<size_t, size_t>> found;
  const auto test = [&](Sweep::iterator upper) {
    if (upper == sweep.begin() || upper == sweep.end()) return;
    const Segment& lower = *std::prev(upper);
    if (after(lower.side) != upper->side && after(upper->side) != lower.side && meet(lower, *upper))
      found = {lower.side, upper->side};
  };
  for (const auto& [corner, i] : order) {
    const std::pair<uint32_t, Point> sides[] = {{before(i), corners[before(i)]}, {i, corners[after(i)]}};
    auto hint = sweep.end();
    for (const auto& [side, end] : sides) {
      if (end < corner) test(hint = sweep.erase(places[side]));
    }
    for (const auto& [side, end] : sides) {
      if (end < corner || found) continue;
      hint = places[side] = sweep.insert(hint, {corner, end, side});
      if (hint->side != side) return {{hint->side, side}};
      test(hint);
      test(std::next(hint));
    }
    if (found) break;
  }
  return found;
}

int direction_of(const Points& corners) {
  const size_t least = std::min_element(corners.begin(), corners.end()) - corners.begin();
  return turn(corners[(least + corners.size() - 1) % corners.size()], corners[least],
              corners[(least + 1) % corners.size()]);
}

bool is_convex(const Points& corners) {
  if (corners.size() < 3) return false;
  Point a = corners[corners.size() - 2];
  Point b = corners.back();
  const int way = turn(a, b, corners[0]);
  int reversals = 0;
  for (const Point& c : corners) {
    if (turn(a, b, c) != way) return false;
    reversals += (a < b) != (b < c) ? 1 : 0;
    a = std::exchange(b, c);
  }
  // A star turns one way too, but goes round more than once.
  return way != 0 && reversals == 2;
}

std::optional<std::pair<size_t, size_t>> LineFinder::find(const Points& points, const Point& further) {
  size_t size = 4;
  while (size < 2 * points.size()) size *= 2;
  if (slots_.size() < size) slots_.resize(size);
  ++search_;
  for (size_t i = 0; i < points.size() && points.size() > 1; ++i) {
    const Point& point = points[i];
    if (point == further) return {{i, i == 0 ? 1 : 0}};
    // Equal slopes round alike, since a long double holds any difference exactly.
    const long double slope = point.x == further.x ? 1e30L
                                                   : static_cast<long double>(point.y - further.y) /
                                                         static_cast<long double>(point.x - further.x);
    const double parts[] = {static_cast<double>(slope) + 0.0,
                            static_cast<double>(slope - static_cast<double>(slope)) + 0.0};
    uint64_t bits[2];
    std::memcpy(bits, parts, sizeof bits);
    for (size_t place = Random(bits[0] + 3 * bits[1]).next();; ++place) {
      Slot& slot = slots_[place & (size - 1)];
      if (slot.search != search_) {
        slot = {search_, i};
        break;
      }
      if (turn(further, points[slot.point], point) == 0) return {{slot.point, i}};
    }
  }
  return {};
}

}  // namespace lockstep::spec
