#pragma once

#include <cstdint>

namespace lockstep::engines::candy {

constexpr int kCoordinateBits = 12;

struct Event {
  std::uint16_t x, y;
  // A point has the weight 1 or -1. A query has the weight 0, and counts the weight of the earlier
  // points that are less in both x and y. Only a point that was added can be taken away.
  std::int32_t weight : 2;
  std::uint32_t id : 30;  // A query's index, or a number that no other live point has.
};

}  // namespace lockstep::engines::candy
