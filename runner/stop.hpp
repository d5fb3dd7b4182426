// Ending the wait for a program: by one process-wide request, or by a deadline. Users' programs run in
// sessions of their own, so a terminal's Ctrl-C reaches only lockstep, whose handler calls request_stop().
#pragma once

#include <functional>
#include <stdexcept>

namespace lockstep::runner {

// Thrown by every call that waits for a program or a compiler, within about 50 ms of request_stop().
// The object that threw stays usable after clear_stop().
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

// Likewise, once the deadline has passed.
struct OutOfTime : Interrupted {};

// All three are async-signal-safe. A forked process has its own copy of the flag.
void request_stop();
bool stop_requested();
void clear_stop();

// Throws either, if it is due.
void throw_if_stopped();

// Tells the time in seconds.
using Clock = std::function<double()>;

// The deadline of this process while it exists. Only the newest counts, so it may be later than an outer one.
class Deadline {
 public:
  Deadline(Clock clock, double time);
  ~Deadline();
  Deadline(const Deadline&) = delete;
  Deadline& operator=(const Deadline&) = delete;

  // Building is on no budget: while this exists there is no deadline, and afterwards all are that much later.
  class Pause {
   public:
    Pause();
    ~Pause();
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;

   private:
    Deadline* paused_;
    double began_;
  };

 private:
  friend void throw_if_stopped();

  Clock clock_;
  double time_;
  Deadline* outer_;
};

}  // namespace lockstep::runner
