// Makes distinct points, simple and convex polygons, and points of which no three lie on a line.
#include <map>
#include <numeric>
#include <set>

#include "spec/geometry.hpp"

namespace lockstep::spec {
namespace {

Int width_of(const Range& range) { return range.high - range.low; }

template <class Items>
void shuffle_items(Items& items, Random& random) {
  for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[random.below(i)]);
}

/// A point near another, the further the more attempts have failed.
Point nearby(const Point& point, int attempt, const Box& box, Random& random) {
  const Int reach = Int{1} << std::min(attempt / 2, 62);
  return Box{{box.x.clamp(point.x - reach), box.x.clamp(point.x + reach)},
             {box.y.clamp(point.y - reach), box.y.clamp(point.y + reach)}}
      .any(random);
}

/// Up to `count` vectors, each in a direction of its own, that are as short as can be. Laid end to end, they
/// stay within a width and a height. They all point upwards or to the right, and come in the order of their
/// angles.
Points shortest_vectors(size_t count, Int width, Int height) {
  const auto length = [&](const Point& v) {
    return static_cast<double>(magnitude(v.x)) / static_cast<double>(width) +
           static_cast<double>(v.y) / static_cast<double>(height);
  };
  // The Stern-Brocot tree gives each direction once, in order.
  std::vector<std::pair<double, Point>> found;
  for (double longest = std::max(length({1, 0}), length({0, 1})); found.size() < count && longest < 3;
       longest *= 1.2) {
    found = {{length({1, 0}), {1, 0}}};
    Point left{1, 0};
    for (Points rights{{0, 1}}; !rights.empty() && found.size() < 4 * count;) {
      const Point middle{left.x + rights.back().x, left.y + rights.back().y};
      if (length(middle) <= longest && rights.size() < count) {
        rights.push_back(middle);
        continue;
      }
      left = rights.back();
      rights.pop_back();
      found.emplace_back(length(left), left);
    }
    for (size_t i = found.size(); i-- > 0;) {
      const auto [own, v] = found[i];
      if (v.x > 0 && v.y > 0) found.push_back({own, {-v.x, v.y}});
    }
  }
  std::vector<uint32_t> order(found.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](uint32_t a, uint32_t b) { return found[a].first < found[b].first; });
  std::vector<bool> taken(found.size());
  for (const uint32_t i : order) {
    const Point& v = found[i].second;
    if (count == 0 || magnitude(v.x) > width || v.y > height) continue;
    width -= magnitude(v.x);
    height -= v.y;
    taken[i] = true;
    --count;
  }
  Points vectors;
  for (size_t i = 0; i < found.size(); ++i) {
    if (taken[i]) vectors.push_back(found[i].second);
  }
  return vectors;
}

Int prime_at_most(Int limit) {
  while (limit > 1 && !is_prime(limit)) --limit;
  return limit;
}

/// A line meets a parabola modulo a prime in two points at most (Erdos).
Points on_parabola(size_t count, Int prime, Random& random) {
  const Int a = random.within({1, prime - 1});
  const Int b = random.within({0, prime - 1});
  const Int step = random.within({1, prime - 1});
  Points points;
  for (Int x = b; points.size() < count && points.size() < prime; x = (x + step) % prime)
    points.push_back({static_cast<int64_t>(x), static_cast<int64_t>((x * x % prime * a + b) % prime)});
  return points;
}

/// Four copies of a hyperbola modulo a prime have three points on a line only along diagonals (Hall, Jackson,
/// Sudbery and Wild).
Points on_hyperbola(int64_t prime) {
  std::vector<int64_t> inverse(prime, 1);
  for (int64_t x = 2; x < prime; ++x) inverse[x] = (prime - prime / x) * inverse[prime % x] % prime;
  const int64_t half = (prime - 1) / 2;
  Points all;
  for (int64_t x = 0; x < 2 * prime; ++x) {
    const int64_t residue = (x - half + prime) % prime;
    if (residue != 0) all.insert(all.end(), {{x, inverse[residue]}, {x, inverse[residue] + prime}});
  }
  // Those in the middle lie on two crowded diagonals at once, so they come last.
  const auto depth = [&](const Point& p) {
    return std::max(magnitude(2 * p.x - 2 * prime + 1), magnitude(2 * p.y - 2 * prime));
  };
  std::stable_sort(all.begin(), all.end(),
                   [&](const Point& a, const Point& b) { return depth(a) > depth(b); });
  std::map<int64_t, int> rising;
  std::map<int64_t, int> falling;
  Points points;
  for (const Point& p : all) {
    if (rising[p.x - p.y] == 2 || falling[p.x + p.y] == 2) continue;
    ++rising[p.x - p.y];
    ++falling[p.x + p.y];
    points.push_back(p);
  }
  return points;
}

}  // namespace

Points convex_hull(Points points) {
  std::stable_sort(points.begin(), points.end());
  points.erase(std::unique(points.begin(), points.end()), points.end());
  if (points.size() < 3) return points;
  Points hull;
  for (int half = 0; half < 2; ++half) {
    const size_t start = hull.size();
    for (const Point& point : points) {
      while (hull.size() > start + 1 && turn(hull[hull.size() - 2], hull.back(), point) <= 0) hull.pop_back();
      hull.push_back(point);
    }
    hull.pop_back();
    std::reverse(points.begin(), points.end());
  }
  return hull;
}

void untangle(Points& corners) {
  constexpr size_t kLongestUncrossed = 64;
  for (size_t turns = 0; corners.size() <= kLongestUncrossed && turns < 4 * corners.size(); ++turns) {
    const auto crossing = crossing_sides(corners);
    if (!crossing) return;
    const auto [first, second] = std::minmax(crossing->first, crossing->second);
    if (second - first < 2 || second - first + 1 == corners.size()) break;
    std::reverse(corners.begin() + first + 1, corners.begin() + second + 1);
  }
  // Out along one side of the line between the least and the greatest, and back along the other.
  std::sort(corners.begin(), corners.end());
  const Point least = corners.front();
  const Point greatest = corners.back();
  const int back = std::any_of(corners.begin(), corners.end(),
                               [&](const Point& p) { return turn(least, greatest, p) > 0; })
                       ? 1
                       : -1;
  std::reverse(std::stable_partition(corners.begin(), corners.end(),
                                     [&](const Point& p) { return turn(least, greatest, p) != back; }),
               corners.end());
}

Points distinct_points(Points rough, const Box& box, Random& random) {
  constexpr int kAttempts = 40;
  Points sorted = rough;
  std::sort(sorted.begin(), sorted.end());
  if (std::adjacent_find(sorted.begin(), sorted.end()) == sorted.end()) return rough;
  std::set<Point> used;
  Points points;
  Point sweep = box.clamp(-kInfinity, -kInfinity);
  int first_attempt = 0;
  for (Point point : rough) {
    const Point wanted = point;
    int attempt = first_attempt;
    for (; attempt < first_attempt + kAttempts && used.count(point) > 0; ++attempt)
      point = nearby(wanted, attempt, box, random);
    if (attempt > first_attempt) first_attempt = std::max(attempt - 3, 0);
    for (; used.count(point) > 0; sweep = sweep.y < box.y.high
                                              ? Point{sweep.x, sweep.y + 1}
                                              : Point{sweep.x + 1, static_cast<int64_t>(box.y.low)}) {
      if (sweep.x > box.x.high) return points;
      point = sweep;
    }
    used.insert(point);
    points.push_back(point);
  }
  return points;
}

/// Each vector is a side twice, once in each direction.
Points convex_polygon(size_t count, const Box& box, Random& random) {
  if (width_of(box.x) <= 0 || width_of(box.y) <= 0) return {};
  const size_t wanted = (count + 1) / 2;
  Points vectors = shortest_vectors(wanted + (count < 1000 ? random.below(2 * count) : 0), width_of(box.x),
                                    width_of(box.y));
  if (vectors.size() < wanted) vectors = shortest_vectors(wanted, width_of(box.x), width_of(box.y));
  // Stretched as far as it will go, or less. What room is left goes to the sides along the axes, or to the
  // margins.
  const bool fills = !random.one_in(4);
  Int slack[2] = {};
  for (const bool across : {true, false}) {
    int64_t Point::*axis = across ? &Point::x : &Point::y;
    const Int room = width_of(across ? box.x : box.y);
    Int own = 0;
    for (const Point& v : vectors) own += magnitude(v.*axis);
    const Int factor =
        fills ? room / std::max<Int>(own, 1) : random.within({1, room / std::max<Int>(own, 1)});
    Int& spare = slack[across ? 0 : 1] = room - factor * own;
    for (Point& v : vectors) {
      v.*axis *= static_cast<int64_t>(factor);
      if (fills && (across ? v.y : v.x) == 0) v.*axis += static_cast<int64_t>(std::exchange(spare, 0));
    }
  }
  Points corners;
  Point at;
  for (const int sign : {1, -1}) {
    for (const Point& v : vectors) corners.push_back(at = {at.x + sign * v.x, at.y + sign * v.y});
  }
  const Int left =
      box.x.low + random.within({0, slack[0]}) - std::min_element(corners.begin(), corners.end())->x;
  const Int bottom = box.y.low + random.within({0, slack[1]});
  for (Point& corner : corners) corner = box.clamp(left + corner.x, bottom + corner.y);
  Points kept;
  for (size_t i = 0; i < corners.size(); ++i) {
    if (random.below(corners.size() - i) + kept.size() < count) kept.push_back(corners[i]);
  }
  return kept;
}

Points noncollinear_points(const Points& rough, const Box& box, Random& random) {
  constexpr size_t kMostMoved = 200;
  constexpr int kAttempts = 140;
  Points points;
  LineFinder finder;
  size_t moved = 0;
  for (const Point& wanted : rough) {
    Point point = wanted;
    int attempt = 0;
    for (; attempt < kAttempts && finder.find(points, point); ++attempt)
      point = nearby(wanted, attempt, box, random);
    if (attempt < kAttempts) points.push_back(point);
    if (attempt > 0 && ++moved > kMostMoved) break;
  }
  return points.size() == rough.size() ? points : spread_points(rough.size(), box, random, std::move(points));
}

Points spread_points(size_t count, const Box& box, Random& random, Points known) {
  const Int side = std::min(width_of(box.x), width_of(box.y)) + 1;
  const Int prime = prime_at_most(side);
  const Int half = prime >= count ? 0 : prime_at_most(side / 2);
  Points points = prime < 2 ? Points{} : on_parabola(count, prime, random);
  if (Points more = half > 2 ? on_hyperbola(static_cast<int64_t>(half)) : Points{};
      more.size() > points.size())
    points = std::move(more);
  if (points.size() <= known.size()) return known;
  shuffle_items(points, random);
  points.resize(std::min(points.size(), count));
  for (Point& point : points) point = box.clamp(box.x.low + point.x, box.y.low + point.y);
  return points;
}

}  // namespace lockstep::spec
