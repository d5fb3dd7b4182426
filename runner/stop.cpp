#include "runner/stop.hpp"

#include <atomic>

namespace lockstep::runner {
namespace {
std::atomic<bool> stop_flag{false};
static_assert(std::atomic<bool>::is_always_lock_free);
std::atomic<Deadline*> newest_deadline{nullptr};
}  // namespace

void request_stop() { stop_flag = true; }
bool stop_requested() { return stop_flag; }
void clear_stop() { stop_flag = false; }

void throw_if_stopped() {
  if (stop_requested()) throw Interrupted();
  const Deadline* deadline = newest_deadline;
  if (deadline != nullptr && deadline->clock_() > deadline->time_) throw OutOfTime();
}

Deadline::Deadline(Clock clock, double time)
    : clock_(std::move(clock)), time_(time), outer_(newest_deadline.exchange(this)) {}

Deadline::~Deadline() { newest_deadline = outer_; }

Deadline::Pause::Pause()
    : paused_(newest_deadline.exchange(nullptr)), began_(paused_ ? paused_->clock_() : 0) {}

Deadline::Pause::~Pause() {
  if (paused_ == nullptr) return;
  const double seconds = paused_->clock_() - began_;
  for (Deadline* deadline = paused_; deadline != nullptr; deadline = deadline->outer_)
    deadline->time_ += seconds;
  newest_deadline = paused_;
}

}  // namespace lockstep::runner
