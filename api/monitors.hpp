// Failures that a run does not report itself. Each is found only if its library is linked into the program.
#pragma once

#include <functional>

namespace lockstep::api {

/// Whether the running GoogleTest test has failed.
bool test_has_failed();

/// Finds leaks under AddressSanitizer, whose own check is too slow to follow every case.
class LeakWatch {
 public:
  void start();
  /// After a case. If memory has grown, and grows again each time that the case is repeated, the sanitizer
  /// has the last word, and prints its report.
  bool has_leaked(const std::function<void()>& repeat);

 private:
  size_t allocated_ = 0;
  unsigned false_alarms_ = 0;
  unsigned to_skip_ = 0;
};

}  // namespace lockstep::api
