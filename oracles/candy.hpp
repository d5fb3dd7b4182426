// Candy rain, naively: a query flies every live cloud from its birth to the present.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace lockstep::oracles {

class Candy {
 public:
  explicit Candy(std::int64_t len) : len_(len) {}

  void insert(std::int64_t time, std::int64_t colour, std::int64_t l, std::int64_t r,
              std::int64_t direction) {
    clouds_[colour] = {time, l, r - l, direction};
  }

  // How many live clouds share a point with [l, r].
  std::int64_t query(std::int64_t time, std::int64_t l, std::int64_t r) const {
    std::int64_t count = 0;
    for (const auto& [colour, cloud] : clouds_) {
      const std::int64_t left = left_end(cloud, time);
      if (left <= r && left + cloud.width >= l) ++count;
    }
    return count;
  }

  void remove(std::int64_t /*time*/, std::int64_t colour) { clouds_.erase(colour); }

 private:
  struct Cloud {
    std::int64_t born, left, width, direction;
  };

  std::int64_t left_end(Cloud cloud, std::int64_t time) const {
    std::int64_t steps = (time - cloud.born) % (2 * len_);  // A round trip changes nothing.
    while (steps > 0) {
      const std::int64_t to_wall = cloud.direction > 0 ? len_ - cloud.left : cloud.left;
      const std::int64_t flown = std::min(steps, to_wall);
      cloud.left += cloud.direction * flown;
      cloud.direction = -cloud.direction;
      steps -= flown;
    }
    return cloud.left;
  }

  std::int64_t len_;
  std::map<std::int64_t, Cloud> clouds_;
};

}  // namespace lockstep::oracles
