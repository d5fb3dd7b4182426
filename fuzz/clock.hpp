#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

#include "runner/stop.hpp"

namespace lockstep::fuzz {

using runner::Clock;

inline constexpr double kForever = std::numeric_limits<double>::infinity();

/// The real clock: seconds on a steady one that all processes share.
inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// A budget of time, which starts when it is made. It may be infinite.
class Timer {
 public:
  explicit Timer(Clock clock, double seconds = 0)
      : clock_(std::move(clock)), start_(clock_()), seconds_(seconds) {}

  double spent() const { return clock_() - start_; }
  double left() const { return std::max(0.0, seconds_ - spent()); }
  double end() const { return start_ + seconds_; }
  bool expired() const { return spent() >= seconds_; }
  /// A budget for one step: this fraction of what is left.
  Timer share(double fraction) const { return Timer(clock_, left() * fraction); }
  /// Cuts off any program that still runs this long after the end.
  runner::Deadline deadline(double grace) const { return {clock_, end() + grace}; }

 private:
  Clock clock_;
  double start_;
  double seconds_;
};

}  // namespace lockstep::fuzz
