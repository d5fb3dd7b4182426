// Against a standard container: a precondition, an index, an exception, and copies, moves and swaps.
#pragma once

#include <deque>
#include <lockstep/pair.hpp>

#include "ring.hpp"

inline auto ring_pair() {
  return lockstep::Pair<Ring, std::deque<int>>()
      .on("push_back", [](auto& queue, int value) { queue.push_back(value); })
      .on(
          "pop_front", [](auto& queue) { queue.pop_front(); },
          lockstep::when([](auto& model) { return !model.empty(); }))
      .on(
          "get", [](auto& queue, std::size_t i) { return queue[i]; }, lockstep::index())
      .on("at", [](auto& queue, std::size_t i) { return queue.at(i); })
      .copies()
      .moves()
      .swaps()
      .invariant("it has room", [](Ring& ring) { return ring.size() <= ring.capacity(); });
}
