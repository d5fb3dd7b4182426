// polygon, convex, clockwise, counterclockwise and noncollinear. All of them on one pair of fields share a
// rule.
#include "spec/builder.hpp"
#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

class PointsRule : public CopyableRule<PointsRule> {
 public:
  PointsRule(const Scope& scope, int x, int y) : scope_(scope) { constructed = {x, y}; }

  // The origin of each condition, or kNone.
  int polygon = kNone;
  int convex = kNone;
  int directed = kNone;
  int noncollinear = kNone;
  int direction = 0;
  bool direction_is_fixed = false;  ///< a narrowing cannot change it

  void prepare(const Spec& spec) override {
    for (const int id : constructed) {
      const Field& field = spec.fields[id];
      if (!field.range.empty() && std::max(field.range.high, -field.range.low) > kGreatestCoordinate)
        throw SpecError(spec.origins[origin], field.name + " is too large for a coordinate",
                        "Keep it within 4*10^18, without its decimal point.");
    }
    const Range count =
        spec.expressions.interval(spec.nodes[scope_.repeat].count.expression, spec.slot_ranges);
    if (noncollinear != kNone && convex == kNone && count.high > kMaxNoncollinear) {
      throw SpecError(spec.origins[noncollinear],
                      "noncollinear takes at most " + std::to_string(kMaxNoncollinear) + " points",
                      "Checking them takes quadratic time. Lower the bound of their number.");
    }
  }

  void reset(Walk& /*walk*/) override {
    points_.clear();
    made_.clear();
  }

  bool apply(Walk& walk, int /*site*/) override {
    const Point point{static_cast<int64_t>(walk.slots[constructed[0]]),
                      static_cast<int64_t>(walk.slots[constructed[1]])};
    if (walk.mode == Walk::Mode::enumerate && is_dead_end(point)) return false;
    points_.push_back(point);
    walk.remember({});
    return true;
  }

  void undo(Walk& /*walk*/, const Change& /*change*/) override { points_.pop_back(); }
  bool finish(Walk& /*walk*/) override { return (!made_.empty() && points_ == made_) || is_valid(points_); }
  std::string explain(Walk& /*walk*/, int /*site*/) override { return flaw_; }

  void construct(Walk& walk, Chooser& chooser, Sketch& sketch, size_t least) override {
    const Field& x = walk.spec.fields[constructed[0]];
    const Box box{walk.steady_range(x, scope_), walk.steady_range(walk.spec.fields[constructed[1]], scope_)};
    const size_t count = sketch.size() / 2;
    if (box.x.empty() || box.y.empty() || count == 0) return;
    const bool fresh =
        std::count(sketch.begin(), sketch.end(), kBlank) == static_cast<ptrdiff_t>(sketch.size());
    Points points;
    if (fresh)
      points = chooser.figure(walk, walk.spec.nodes[x.node],
                              convex != kNone    ? Figure::convex
                              : polygon != kNone ? Figure::polygon
                                                 : Figure::points,
                              box, count);
    if (points.empty()) points = filled_in(sketch, box, walk.random);
    // Many rough points would cost quadratic time to check.
    constexpr size_t kMostChecked = 300;
    const bool afresh = fresh && noncollinear != kNone && convex == kNone && count > kMostChecked;
    if (afresh || !is_valid(points)) {
      points = convex != kNone ? made_convex(points, box, least, walk.random)
                               : made_simple(std::move(points), box, afresh, walk.random);
      if (points.size() > 2 && polygon != kNone && direction_of(points) == -wanted_direction())
        std::reverse(points.begin() + 1, points.end());
    }
    sketch.clear();
    for (const Point& point : points) sketch.insert(sketch.end(), {point.x, point.y});
    if (polygon == kNone || points.size() > 2) made_ = std::move(points);
  }

  size_t edits(const Spec& /*spec*/, const Case& /*input*/) const override { return std::size(kMaps) + 1; }

  /// Maps that keep lines, and a move of the first point to the origin.
  void edit(const Spec& spec, Case& draft, size_t which) const override {
    const Field& x = spec.fields[constructed[0]];
    const Field& y = spec.fields[constructed[1]];
    std::optional<std::pair<Int, Int>> first;
    for (const Row& row : draft.rows) {
      if (static_cast<int>(row.node) != x.node) continue;
      Int& a = draft.cells[row.first_cell + x.cell];
      Int& b = draft.cells[row.first_cell + y.cell];
      if (!first) first = {a, b};
      if (which == std::size(kMaps)) {
        std::tie(a, b) =
            std::pair(a - first->first + x.range.simplest(), b - first->second + y.range.simplest());
      } else {
        const int* map = kMaps[which];
        std::tie(a, b) = std::pair((map[0] * a + map[1] * b) / map[4], (map[2] * a + map[3] * b) / map[4]);
      }
    }
  }

 private:
  /// A matrix, and what to divide by: two shrinkings, four shears and two turns.
  static constexpr int kMaps[][5] = {{1, 0, 0, 1, 16}, {1, 0, 0, 1, 2}, {1, -1, 0, 1, 1}, {1, 1, 0, 1, 1},
                                     {1, 0, -1, 1, 1}, {1, 0, 1, 1, 1}, {0, -1, 1, 0, 1}, {-1, 0, 0, -1, 1}};

  int wanted_direction() const { return direction != 0 ? direction : convex != kNone ? 1 : 0; }

  /// Spares the enumerator most of the starts that no valid object has.
  bool is_dead_end(const Point& point) {
    if (convex != kNone && points_.size() > 1)
      return turn(points_[points_.size() - 2], points_.back(), point) != wanted_direction() ||
             std::count(points_.begin(), points_.end(), point) > 0;
    if (noncollinear != kNone && finder_.find(points_, point)) return true;
    return polygon != kNone && std::count(points_.begin(), points_.end(), point) > 0;
  }

  bool refuse(int condition, std::string flaw) {
    origin = condition;
    flaw_ = std::move(flaw);
    return false;
  }

  bool is_valid(const Points& points) {
    const auto show = [&](size_t i) { return "round " + std::to_string(i + 1); };
    if (polygon != kNone && points.size() < 3) return refuse(polygon, "a polygon has at least three corners");
    if (convex != kNone && !is_convex(points))
      return refuse(convex, "the corners do not go once round, each turning the same way");
    if (const auto sides = polygon != kNone && convex == kNone ? crossing_sides(points) : std::nullopt)
      return refuse(polygon, "the sides that start in " + show(std::min(sides->first, sides->second)) +
                                 " and in " + show(std::max(sides->first, sides->second)) + " meet");
    if (polygon != kNone && direction_of(points) == -wanted_direction())
      return refuse(directed != kNone ? directed : convex, wanted_direction() > 0
                                                               ? "the corners run clockwise"
                                                               : "the corners run counter-clockwise");
    Points earlier;
    for (size_t i = 0; noncollinear != kNone && convex == kNone && i < points.size();
         earlier.push_back(points[i++])) {
      if (const auto pair = finder_.find(earlier, points[i]))
        return refuse(noncollinear, "the points of " + show(pair->first) + ", " + show(pair->second) +
                                        " and " + show(i) + " lie on a line");
    }
    return true;
  }

  /// A missing coordinate goes near that of the point before.
  static Points filled_in(const Sketch& sketch, const Box& box, Random& random) {
    Points points;
    Point last = box.clamp(0, 0);
    for (size_t i = 0; i < sketch.size(); i += 2) {
      const auto own = [&](Int value, Int near) {
        return value != kBlank ? value : near + random.within({-2, 2});
      };
      const Int x = own(sketch[i], last.x);
      points.push_back(last = box.clamp(x, own(sketch[i + 1], last.y)));
    }
    return points;
  }

  static Points made_convex(const Points& rough, const Box& box, size_t least, Random& random) {
    Points corners = convex_hull(rough);
    // A new one stays where the rough points are, if there is room for it.
    Box near{kNoValues, kNoValues};
    for (const Point& point : rough) {
      near.x.cover({point.x, point.x});
      near.y.cover({point.y, point.y});
    }
    const auto widen = [](Range& range, const Range& room) {
      const Int more = range.high - range.low + 1;
      range = {room.clamp(range.low - more), room.clamp(range.high + more)};
    };
    const auto fills = [](const Range& range, const Range& room) {
      return range.low == room.low && range.high == room.high;
    };
    for (const size_t wanted = std::max<size_t>(least, 3); corners.size() < wanted;
         widen(near.x, box.x), widen(near.y, box.y)) {
      const bool last = fills(near.x, box.x) && fills(near.y, box.y);
      const Int area = (near.x.high - near.x.low) * (near.y.high - near.y.low);
      if (last || area >= Int{wanted} * wanted * wanted / 64)
        corners = convex_polygon(std::min(wanted, rough.size()), near, random);
      if (last) break;
    }
    const auto start = std::find(corners.begin(), corners.end(), rough[0]);
    if (!corners.empty())
      std::rotate(corners.begin(),
                  start != corners.end() ? start : corners.begin() + random.below(corners.size()),
                  corners.end());
    return corners;
  }

  Points made_simple(Points points, const Box& box, bool afresh, Random& random) const {
    points = afresh                  ? spread_points(points.size(), box, random, {})
             : noncollinear != kNone ? noncollinear_points(points, box, random)
                                     : distinct_points(std::move(points), box, random);
    if (polygon == kNone || points.size() < 3) return points;
    const auto is_off_line = [&](const Point& point) { return turn(points[0], points[1], point) != 0; };
    if (std::none_of(points.begin(), points.end(), is_off_line)) {
      const Point last = points.back();
      for (const Point& step : {Point{0, 1}, Point{0, -1}, Point{1, 0}, Point{-1, 0}}) {
        if (!is_off_line(points.back()))
          points.back() = box.clamp(Int{last.x} + step.x, Int{last.y} + step.y);
      }
      if (!is_off_line(points.back())) return {};
    }
    untangle(points);
    return points;
  }

  Scope scope_;
  Points points_;
  Points made_;  ///< by `construct`, and so known to be valid
  LineFinder finder_;
  std::string flaw_;
};

}  // namespace

void bind_points(Binder& binder, const Placement& placement) {
  Spec& spec = binder.spec;
  const Condition& condition = placement.condition;
  const std::string& word = condition.word;
  const Term& pair = condition.terms[0];
  const bool is_pair = pair.kind == Term::Kind::tuple && pair.operands.size() == 2;
  const int x = is_pair ? binder.field(pair.operands[0], placement.line) : kNone;
  const int y = is_pair ? binder.field(pair.operands[1], placement.line) : kNone;
  Node& line = spec.nodes[placement.line];
  const auto is_coordinate = [&](int id) {
    return spec.fields[id].node == line.id && !spec.fields[id].is_string() && !spec.fields[id].is_array();
  };
  if (x == y || !is_coordinate(x) || !is_coordinate(y))
    throw SpecError(pair.at, "a point is two numbers of one line",
                    "Read each on a line of its own, under  repeat n  where " + word + " (x, y)");
  if (line.parent != line.repeat || line.is_operation())
    throw SpecError(condition.at, word + " describes all the rows of a repeat",
                    "Read the points in a repeat of their own, with no operations.");
  const Scope scope{line.repeat};
  Node& repeat = spec.nodes[line.repeat];
  const size_t rules_before = spec.rules.size();
  const int index = binder.shared_rule(
      placement, scope, "points " + std::to_string(x) + " " + std::to_string(y), PointsRule(scope, x, y));
  if (spec.rules.size() > rules_before)
    spec.fields[std::max(x, y)].checks.hooks.push_back({index, 0, placement.origin});
  if (repeat.constructor == kNone) {
    repeat.constructor = index;
    line.point = {x, y};
  }
  auto& rule = binder.rule<PointsRule>(index);
  if (word == "noncollinear") {
    rule.noncollinear = placement.origin;
  } else {
    rule.polygon = placement.origin;
    Linear corners = spec.expressions.linear(repeat.count.expression);
    corners.constant -= 3;
    imply_bound(spec, corners, repeat.id, placement.origin);
  }
  if (word == "convex") rule.convex = placement.origin;
  rule.direction_is_fixed |= word == "convex" && !binder.narrowing;
  if (word == "clockwise" || word == "counterclockwise") {
    const int direction = word == "clockwise" ? -1 : 1;
    if (rule.direction == 0 && binder.narrowing && rule.direction_is_fixed) rule.direction = 1;
    if (rule.direction == -direction)
      throw SpecError(condition.at, "the polygon cannot run both ways", "Keep one direction.");
    rule.direction = direction;
    rule.directed = placement.origin;
  }
  binder.note(placement, binder.name_of(scope));
}

}  // namespace lockstep::spec
