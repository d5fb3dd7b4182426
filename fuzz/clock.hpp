#pragma once

#include <chrono>

namespace lockstep::fuzz {

/// Seconds on a steady clock that all processes share.
inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace lockstep::fuzz
