// One process-wide request to stop. Users' programs run in sessions of their own, so a terminal's
// Ctrl-C reaches only lockstep, whose handler calls request_stop().
#pragma once

#include <stdexcept>

namespace lockstep::runner {

// Thrown by every call that waits for a program or a compiler, within about 50 ms of request_stop().
// The object that threw stays usable after clear_stop().
struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

// All three are async-signal-safe. A forked process has its own copy of the flag.
void request_stop();
bool stop_requested();
void clear_stop();

}  // namespace lockstep::runner
