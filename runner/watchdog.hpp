// Enforces limits on a running process and its descendants, by looking at them every few milliseconds.
#pragma once

#include "runner/outcome.hpp"

namespace lockstep::runner {

// Limits as they apply to one build of one program.
struct Budget {
  double cpu_seconds = 0;
  double sleep_seconds = 0;
  std::uint64_t memory_bytes = 0;  // with any allowance for a virtual machine or a sanitizer
  std::uint64_t output_bytes = 0;
  std::uint64_t stack_bytes = 0;
  std::uint64_t heap_bytes = 0;  // what a virtual machine is told
  double start_up_seconds = 0;   // beyond the first case's own, for a new server

  // Whether a server started with one can run cases of the other.
  bool same_memory(const Budget& other) const {
    return memory_bytes == other.memory_bytes && stack_bytes == other.stack_bytes;
  }
};

// A process's own resident memory: its globals, heap and stack.
std::uint64_t private_bytes(int pid);

// Kills the processes that a server has started, and returns whether there were any.
bool kill_children(int server);

// Whether a process or a descendant is blocked in a read from the pipe with this inode, while none of their
// threads runs or has set itself to sleep.
bool waits_on_pipe(int pid, std::uint64_t inode);

class Watchdog {
 public:
  enum class Subject {
    process,  // all that it has used counts
    server,   // runs many cases: what it uses between two changes of `progress` counts
  };

  Watchdog(int pid, Subject subject, const Budget& budget) : pid_(pid), subject_(subject), budget_(budget) {}

  double period() const { return budget_.cpu_seconds < 0.1 ? 0.004 : 0.01; }
  // The limit that is broken, or ok. `inherited` is memory that does not count.
  Status look(std::uint64_t progress = 0, std::uint64_t inherited = 0);

  // More time, until `progress` next changes.
  void allow(double seconds) { allowance_ = seconds; }

  double cpu_seconds() const { return cpu_seconds_; }
  std::uint64_t peak_memory() const { return peak_memory_; }
  bool was_asleep() const { return was_asleep_; }  // at the last look
  bool overslept() const { return asleep_ > budget_.sleep_seconds + allowance_; }

 private:
  int pid_;
  Subject subject_;
  Budget budget_;
  std::uint64_t progress_ = UINT64_MAX;
  double cpu_before_ = 0;
  double cpu_seconds_ = 0;
  double allowance_ = 0;
  double asleep_ = 0;
  bool was_asleep_ = false;
  double looked_at_ = 0;
  std::uint64_t peak_memory_ = 0;
};

}  // namespace lockstep::runner
