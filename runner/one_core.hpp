#pragma once

namespace lockstep::runner {

// While it lasts, this thread and the servers that it hands cases to share one core. That suits cases that
// come one at a time: waking a process on another core takes longer than a small case does.
class OneCore {
 public:
  static constexpr int kAnywhere = -1;

  OneCore();
  ~OneCore();
  OneCore(const OneCore&) = delete;
  OneCore& operator=(const OneCore&) = delete;

  // Moves a server, now held to `core`, to where this thread may run. Returns what it is held to then.
  static int bring(int pid, int core);

 private:
  int outer_;
};

}  // namespace lockstep::runner
