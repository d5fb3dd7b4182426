// The bounce, unfolded into a circle of 2 len points.
#pragma once

#include <algorithm>
#include <cstdint>

#include "engines/candy/event.hpp"
#include "engines/candy/input.hpp"

namespace lockstep::engines::candy {

// A cloud is the arc phase +- width, and a query the arc wall +- L.
struct Arc {
  std::int32_t centre, radius;
};

class Circle {
 public:
  explicit Circle(std::uint32_t len) : period_(2 * len) {}

  std::int32_t period() const { return period_; }

  // These take a point that may be up to one lap below, or above, the range 0 .. period - 1.
  std::int32_t wrap_up(std::int32_t point) const { return point + (period_ & -(point < 0)); }
  std::int32_t wrap_down(std::uint32_t point) const { return std::min(point, point - period_); }

  // The wall moves towards a cloud that heads left, and away from one that heads right.
  Arc arc(const Operation& op) const {
    const std::int32_t wall = op.time % static_cast<std::uint32_t>(period_);
    const std::int32_t is_cloud = -(op.kind == Kind::kInsert);
    return {wrap_down(wrap_up(wall - op.direction * op.l)), op.l + ((op.r - 2 * op.l) & is_cloud)};
  }

  // x grows as the arc's start falls, and y is its end, perhaps a lap on. Of two arcs that start in one lap,
  // the inner is less in both.
  Event event(Arc arc, std::int32_t weight, std::uint32_t id) const {
    const std::int32_t start = wrap_up(arc.centre - arc.radius);
    return {static_cast<std::uint16_t>(period_ - 1 - start),
            static_cast<std::uint16_t>(start + 2 * arc.radius), weight, id};
  }

 private:
  std::int32_t period_;
};

}  // namespace lockstep::engines::candy
