// Shares one worker's time between its tasks. It knows nothing of cases or programs.
//
// Each task gets its share of the time, by start-time fair queueing. That alone would let one costly turn
// after another use up a short budget, so the costly tasks together also have an allowance, which grows with
// the time that the cheap ones have had. A turn that overruns it is cut off, and is given twice as long when
// it is tried again.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "fuzz/clock.hpp"

namespace lockstep::fuzz {

struct Claim {
  double share = 0;    ///< of the time; 0 for a task that never runs
  double delay = 0;    ///< seconds of other work before it starts
  bool early = false;  ///< it also runs during the head start, while the first few cases are judged
  bool cheap = false;  ///< it is never cut off
};

struct Turn {
  size_t task = 0;
  size_t cases = 1;
  double seconds = kForever;  ///< after which it is to be cut off
};

class Scheduler {
 public:
  struct Options {
    double budget = kForever;  ///< seconds
    size_t largest_batch = 512;
    bool cuts = true;
  };

  Scheduler(Clock clock, const std::vector<Claim>& claims, const Options& options);

  /// Nothing if no task has work.
  std::optional<Turn> next(const std::function<bool(size_t task)>& has_work);
  /// Ends the turn. `wasted` seconds of it count threefold.
  void finish(const Turn& turn, bool cut, double wasted = 0);
  /// Ends the head start and every delay.
  void hurry() { hurried_ = true; }

 private:
  struct Task {
    Claim claim;
    double finish_tag = 0;  ///< in seconds per share
    double needs = 0;       ///< the least allowance that is worth a try
    size_t batch = 1;
    size_t turns = 0;
  };

  bool is_due(const Task& task) const;
  double allowance() const;

  Clock clock_;
  Options options_;
  std::vector<Task> tasks_;
  double pace_ = 0;  ///< the tag at which the last turn started
  double began_ = 0;
  double charged_ = 0;
  double cheap_seconds_ = 0;
  double costly_seconds_ = 0;
  size_t early_cases_ = 0;
  bool hurried_ = false;
};

/// How long one source waits for a program that may be too slow for its cases.
class Patience {
 public:
  void note(bool in_vain, double seconds) {
    ++(in_vain ? timeouts_ : answers_);
    wasted_ += in_vain ? seconds : 0;
  }
  bool struggles() const { return timeouts_ >= 2 && 4 * timeouts_ > answers_; }
  /// Whether to wait in full. Some cases are easy even for a naive program, so a struggling one is tried now
  /// and then.
  bool lasts(double elapsed) const { return !struggles() || wasted_ < kShare * elapsed; }

 private:
  static constexpr double kShare = 0.03;

  uint64_t timeouts_ = 0;
  uint64_t answers_ = 0;
  double wasted_ = 0;
};

}  // namespace lockstep::fuzz
