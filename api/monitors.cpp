#include "api/monitors.hpp"

#include <algorithm>

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] size_t __sanitizer_get_current_allocated_bytes();
extern "C" [[gnu::weak]] int __lsan_do_recoverable_leak_check();
// NOLINTEND(bugprone-reserved-identifier)

namespace lockstep::api {

// Static members of testing::Test, by their linker names, so that they work whichever headers a test
// includes.
[[gnu::weak]] bool has_fatal_failure() __asm__("_ZN7testing4Test15HasFatalFailureEv");
[[gnu::weak]] bool has_nonfatal_failure() __asm__("_ZN7testing4Test18HasNonfatalFailureEv");

bool test_has_failed() {
  return has_fatal_failure != nullptr && has_nonfatal_failure != nullptr &&
         (has_fatal_failure() || has_nonfatal_failure());
}

void LeakWatch::start() {
  if (__sanitizer_get_current_allocated_bytes != nullptr)
    allocated_ = __sanitizer_get_current_allocated_bytes();
}

bool LeakWatch::has_leaked(const std::function<void()>& repeat) {
  if (__lsan_do_recoverable_leak_check == nullptr || __sanitizer_get_current_allocated_bytes == nullptr)
    return false;
  for (int repeats = 0; __sanitizer_get_current_allocated_bytes() > allocated_; ++repeats) {
    if (repeats == 2) {
      if (to_skip_ > 0 && to_skip_-- > 0) return false;
      if (__lsan_do_recoverable_leak_check() != 0) return true;
      // A pool that only grows would ask for a check after every case.
      to_skip_ = 1U << std::min(false_alarms_++, 16U);
      return false;
    }
    start();
    repeat();
  }
  return false;
}

}  // namespace lockstep::api
