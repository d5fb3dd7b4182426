#include "runner/stop.hpp"

#include <atomic>

namespace lockstep::runner {
namespace {
std::atomic<bool> stop_flag{false};
static_assert(std::atomic<bool>::is_always_lock_free);
}  // namespace

void request_stop() { stop_flag = true; }
bool stop_requested() { return stop_flag; }
void clear_stop() { stop_flag = false; }

}  // namespace lockstep::runner
