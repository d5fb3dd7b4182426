#pragma once

#include <algorithm>
#include <chrono>

namespace lockstep::testset {

/// A budget of wall time, which starts when it is made. It may be infinite.
class Clock {
 public:
  explicit Clock(double seconds = 0) : seconds_(seconds) {}

  double spent() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }
  double left() const { return std::max(0.0, seconds_ - spent()); }
  bool expired() const { return spent() >= seconds_; }
  /// A budget for one step: this fraction of what is left.
  Clock share(double fraction) const { return Clock(left() * fraction); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double seconds_;
};

}  // namespace lockstep::testset
