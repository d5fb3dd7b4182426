#pragma once

#include <algorithm>

#include "fuzz/clock.hpp"

namespace lockstep::testset {

/// A budget of wall time, which starts when it is made. It may be infinite.
class Clock {
 public:
  explicit Clock(double seconds = 0) : seconds_(seconds) {}

  double spent() const { return fuzz::now() - start_; }
  double left() const { return std::max(0.0, seconds_ - spent()); }
  bool expired() const { return spent() >= seconds_; }
  /// A budget for one step: this fraction of what is left.
  Clock share(double fraction) const { return Clock(left() * fraction); }

 private:
  double start_ = fuzz::now();
  double seconds_;
};

}  // namespace lockstep::testset
