#include <cmath>
#include <complex>
#include <numbers>

#include "generators/patterns.hpp"

namespace lockstep::generators {
namespace {

using spec::Figure;
using spec::Point;

constexpr double kFullTurn = 2 * std::numbers::pi;

Int extent_of(const Range& range) { return range.high - range.low; }
double part_of(const PointDraw& d) { return static_cast<double>(d.index) / static_cast<double>(d.count); }
double any_part(Random& random) {
  return static_cast<double>(random.next() >> 11) / static_cast<double>(uint64_t{1} << 53);
}

/// Both parts are from 0 to 1.
Point in_box(const PointDraw& d, double across, double up) {
  const auto along = [](const Range& range, double part) {
    return range.low + std::llround(part * static_cast<double>(extent_of(range)));
  };
  return d.box.clamp(along(d.box.x, across), along(d.box.y, up));
}

Point polar(const PointDraw& d, double radius, double turns) {
  return in_box(d, (1 + radius * std::cos(kFullTurn * turns)) / 2,
                (1 + radius * std::sin(kFullTurn * turns)) / 2);
}

Point moved(const PointDraw& d, const Point& point, Int reach) {
  const Int x = point.x + d.random.within({-reach, reach});
  return d.box.clamp(x, point.y + d.random.within({-reach, reach}));
}

/// Exactly, by whole steps: a short step, or the longest that leaves room for all the points.
Point on_line(const PointDraw& d) {
  Random fixed = d.fixed(0);
  const auto step = [&](const Range& range) {
    const Int longest = std::max<Int>(extent_of(range) / d.count, 1);
    return d.seed % 2 == 0 ? fixed.within({0, std::min<Int>(longest, 3)})
                           : longest - fixed.within({0, longest / 2});
  };
  const Int dx = step(d.box.x);
  const Int dy = std::max<Int>(step(d.box.y), dx == 0 ? 1 : 0);
  const Int place = d.seed % 3 == 0 ? d.index : d.random.below(d.count);
  return d.box.clamp(d.box.x.high - dx * place,
                     fixed.one_in(2) ? d.box.y.high - dy * place : d.box.y.low + dy * place);
}

Point parabola_point(const PointDraw& d) {
  const Int half = d.count / 2 + 1;
  const Int place = d.index - half + 1;
  const Int across = std::max<Int>(extent_of(d.box.x) / (2 * half), 1);
  const Int up = std::max<Int>(extent_of(d.box.y) / (half * half), 1);
  const bool stretched = d.seed % 2 == 0;
  return d.box.clamp(d.box.x.low + (place + half) * (stretched ? across : 1),
                     d.box.y.low + place * place * (stretched ? up : 1));
}

Point on_small_grid(const PointDraw& d) {
  const Int side = d.seed % 2 == 0 ? square_root(d.count) + 1 : 2 + d.seed / 2 % 3;
  const auto along = [&](const Range& range) {
    return range.low + d.random.within({0, side}) * std::max<Int>(extent_of(range) / side, 1);
  };
  const Int x = along(d.box.x);
  return d.box.clamp(x, along(d.box.y));
}

Point in_clusters(const PointDraw& d) {
  Random fixed = d.fixed(0);
  Random own = d.fixed(1 + d.index % (fixed.one_in(8) ? 2 : 3 + fixed.below(4)));
  // Round the rim, each of them is a corner of the hull.
  const double radius = 1 - any_part(own) / 4;
  const Point centre = fixed.one_in(3) ? d.box.any(own) : polar(d, radius, any_part(own));
  return moved(d, centre, Int{2} << fixed.below(bit_length(extent_of(d.box.x)) * 3 / 4 + 1));
}

using Place = std::complex<double>;

/// A polygon of a few corners at roughly even angles, within the unit circle. Points are dealt round them.
struct Outline {
  const PointDraw& d;
  uint64_t corners = d.fixed(0).one_in(4) ? 3 + d.fixed(1).below(5) : 4 + d.fixed(1).below(2);
  double detail = std::ldexp(1.0, -5 - static_cast<int>(d.fixed(2).below(8)));  ///< the size of a flourish

  Place corner(uint64_t index) const {
    Random own = d.fixed(3 + index % corners);
    const double turns =
        (static_cast<double>(index % corners) + any_part(own)) / static_cast<double>(corners);
    return std::polar((1 - detail) * (1 - any_part(own) / 4), kFullTurn * turns);
  }
  Point point(const Place& place) const { return in_box(d, (1 + place.real()) / 2, (1 + place.imag()) / 2); }
};

/// Each corner is a tiny half circle that faces outwards, so the hull has runs of short sides between long
/// ones.
Point on_rounded_corner(const PointDraw& d) {
  const Outline outline{d};
  const Place corner = outline.corner(d.index);
  return outline.point(
      corner + std::polar(outline.detail, std::arg(corner) + kFullTurn * (any_part(d.random) - 0.5) / 2));
}

/// The corners, and then points that crowd towards one end of each side, barely outside it. So most corners
/// of the hull are nearly straight.
Point on_bulging_side(const PointDraw& d) {
  const Outline outline{d};
  const Place corner = outline.corner(d.index);
  if (d.index < outline.corners) return outline.point(corner);
  const double distance = std::exp2(-12 * any_part(d.random));
  const double along = d.seed % 2 == 0 ? distance : 1 - distance;
  return outline.point(corner + (outline.corner(d.index + 1) - corner) *
                                    Place(along, -along * (1 - along) * outline.detail));
}

/// Pairs that nearly coincide, all over the box or round its rim.
Point twin(const PointDraw& d) {
  Random pair = d.fixed(d.index / 2);
  return moved(d, d.seed % 2 == 0 ? d.box.any(pair) : polar(d, 1, any_part(pair)), 1 + d.seed / 2 % 3);
}

Point star(const PointDraw& d) {
  Random fixed = d.fixed(0);
  const double inner = d.seed % 2 == 0 ? 0.05 + 0.9 * any_part(fixed) : 0.1 + 0.9 * any_part(d.random);
  return polar(d, d.index % 2 == 0 && d.seed % 4 != 1 ? 1 : inner, part_of(d));
}

/// Pointed or square teeth, and then two corners for the back.
Point comb(const PointDraw& d) {
  if (d.index + 2 >= d.count) return in_box(d, d.index + 1 == d.count ? 0 : 1, 0);
  const bool square = d.seed % 2 == 0;
  const auto column = static_cast<double>(square ? (d.index + 1) / 2 : d.index);
  const uint64_t columns = std::max<uint64_t>(square ? (d.count - 2) / 2 : d.count - 3, 1);
  const Point top = in_box(d, column / static_cast<double>(columns), 1);
  return (square ? d.index / 2 : d.index) % 2 == 0 ? top : d.box.clamp(top.x, d.box.y.low + 1);
}

/// Outwards along one wall, and back along the other.
Point spiral(const PointDraw& d) {
  const double windings = std::max(0.5, std::sqrt(static_cast<double>(d.count)) / 6);
  const bool outwards = 2 * d.index < d.count;
  const double along =
      2 * static_cast<double>(outwards ? d.index : d.count - 1 - d.index) / static_cast<double>(d.count);
  return polar(d, (along * windings + (outwards ? 1 : 0.5)) / (windings + 1), along * windings);
}

/// A sliver along the diagonal.
Point thin(const PointDraw& d) {
  const bool outwards = 2 * d.index < d.count;
  const Int steps = d.count / 2 + 1;
  const Int place = outwards ? d.index : d.count - 1 - d.index;
  const Int rise = outwards ? d.random.below(2) : 2 + d.random.below(2);
  return d.box.clamp(d.box.x.low + place * std::max<Int>(extent_of(d.box.x) / steps, 1),
                     d.box.y.low + place * ((extent_of(d.box.y) - 3) / steps) + rise);
}

constexpr PointHabit kPointHabits[] = {
    {"no figure", 0, Figure::points, [](const PointDraw& d) { return d.box.any(d.random); }},
    {"random points", 2, Figure::points, [](const PointDraw& d) { return d.box.any(d.random); }},
    {"points on a line", 2, Figure::points, on_line},
    {"points nearly on a line", 3, Figure::points,
     [](const PointDraw& d) { return moved(d, on_line(d), 1); }},
    {"points on a small grid", 2, Figure::points, on_small_grid},
    {"clusters", 5, Figure::points, in_clusters},
    {"a polygon with rounded corners", 4, Figure::points, on_rounded_corner},
    {"a polygon with bulging sides", 5, Figure::points, on_bulging_side},
    {"pairs of nearly coincident points", 3, Figure::points, twin},
    {"a circle", 2, Figure::convex, [](const PointDraw& d) { return polar(d, 1, part_of(d)); }},
    {"a circle, unevenly", 2, Figure::convex,
     [](const PointDraw& d) {
       return polar(d, 1, part_of(d) + any_part(d.random) / static_cast<double>(d.count));
     }},
    {"a parabola", 2, Figure::convex, parabola_point},
    {"a star", 3, Figure::polygon, star},
    {"a comb", 2, Figure::polygon, comb},
    {"a spiral", 2, Figure::polygon, spiral},
    {"a sliver", 2, Figure::polygon, thin},
};

}  // namespace

std::span<const PointHabit> point_habits() { return kPointHabits; }

int any_point_habit(Random& random, bool for_polygon) {
  const int first = weighted(point_habits(), random);
  return for_polygon == (kPointHabits[first].kind == Figure::points) ? weighted(point_habits(), random)
                                                                     : first;
}

}  // namespace lockstep::generators
