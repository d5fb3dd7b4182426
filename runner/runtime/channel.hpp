// The shared memory through which a snapshot or a hosted function takes batches of cases, and the
// serving side's loop. A case costs no system call.
#pragma once

#include <sys/syscall.h>

#include <ctime>

#include "runner/runtime/protocol.hpp"

namespace lockstep::runner::protocol {

inline constexpr std::uint32_t kMaxBatch = 256;
// A batch ends early once its outputs pass this, so that every case has room for a full-size output.
inline constexpr std::uint64_t kBatchOutputBytes = 1 << 20;

// One direction of a hand-over. The eventfd that goes with it is rung only if the waiter sleeps.
struct alignas(64) Bell {
  std::uint32_t sequence;
  std::uint32_t asleep;
  int ringer_cpu;
  std::uint32_t backoff;  // the waiter's own: it skips this many spins after one that was in vain
  std::uint32_t skipped;

  bool reached(std::uint32_t wanted) const { return __atomic_load_n(&sequence, __ATOMIC_SEQ_CST) == wanted; }

  // Returns whether the eventfd must be rung too.
  bool ring(std::uint32_t value, int cpu) {
    __atomic_store_n(&ringer_cpu, cpu, __ATOMIC_RELAXED);
    __atomic_store_n(&sequence, value, __ATOMIC_SEQ_CST);
    return __atomic_exchange_n(&asleep, 0, __ATOMIC_SEQ_CST) != 0;
  }

  // Returns whether the waiter has to sleep on the eventfd. Waking a process on another core takes
  // longer than a small case, so it first spins a little, unless that would keep the ringer off a core
  // or has not been paying.
  template <class Clock>
  bool must_sleep(std::uint32_t wanted, int cpu, Clock now) {
    constexpr std::uint64_t kSpinNanoseconds = 30'000;
    if (reached(wanted)) return false;
    if (cpu != __atomic_load_n(&ringer_cpu, __ATOMIC_RELAXED) && ++skipped > backoff) {
      skipped = 0;
      for (const std::uint64_t end = now() + kSpinNanoseconds; now() < end;) {
        if (!reached(wanted)) continue;
        backoff /= 2;
        return false;
      }
      if (backoff < 64) backoff = 2 * backoff + 1;
    }
    __atomic_store_n(&asleep, 1, __ATOMIC_SEQ_CST);
    return !reached(wanted);
  }
};

enum class Ending : std::uint32_t { exited, time_limit, memory_limit, output_limit };

struct Slot {
  std::uint64_t input_offset;
  std::uint64_t input_size;
  std::uint64_t output_size;  // outputs and edges follow those of the case before
  std::uint64_t nanoseconds;
  std::uint32_t edge_count;
  std::int32_t exit_code;
  Ending ending;
};

struct Channel {
  Bell request;
  Bell reply;
  std::uint32_t count;
  std::uint32_t done;
  std::uint64_t input_capacity;
  std::uint64_t cpu_nanoseconds;
  std::uint64_t memory_bytes;
  std::uint64_t output_bytes;
  std::uint64_t inherited_bytes;  // resident memory that is not the program's
  std::uint64_t start_up_nanoseconds;
  std::uint64_t peak_bytes;
  std::uint32_t serving;  // set once the server is up
  std::uint32_t refused;  // 1 + the system call that a snapshot gave up on
  std::uint32_t either_way;
  char input_file[256];
  char output_file[256];
  std::uint32_t errors_size;
  char errors[8192];  // the end of a snapshot's stderr
  Slot slots[kMaxBatch];
  EdgeCount edges[2 * kSlots];

  // The inputs follow, and then the outputs.
  char* inputs() { return reinterpret_cast<char*>(this + 1); }
};

// Serves batches for ever. `System` has static now(), cpu() and call(number, ...), and
// run(slot, input, output) runs one case and fills in the slot's output size, exit code and ending.
template <class System, class Run>
[[noreturn]] void serve(Channel& channel, Counters* counters, int request_fd, int reply_fd, Run run) {
  constexpr std::uint64_t kClockPeriod = 1'000'000;
  const auto cpu_time = [] {
    timespec time{};
    System::call(SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &time);
    return time.tv_sec * std::uint64_t{1'000'000'000} + time.tv_nsec;
  };
  char* const outputs = channel.inputs() + channel.input_capacity;
  std::uint64_t cpu_reading = 0;
  std::uint64_t read_at = 0;
  channel.serving = 1;
  for (std::uint32_t batch = 1;; ++batch) {
    std::uint64_t token = 1;
    while (channel.request.must_sleep(batch, System::cpu(), System::now)) {
      System::call(SYS_read, request_fd, &token, sizeof token);
    }
    std::uint64_t output_used = 0;
    std::uint32_t edges_used = 0;
    std::uint64_t start = System::now();
    for (std::uint32_t i = 0; i < channel.count; ++i) {
      // The CPU clock costs a system call, so it is read once a millisecond. Shorter cases get wall time.
      if (start - read_at > kClockPeriod) {
        cpu_reading = cpu_time();
        read_at = start;
      }
      Slot& slot = channel.slots[i];
      run(slot, channel.inputs() + slot.input_offset, outputs + output_used);
      slot.edge_count = counters ? counters->drain(channel.edges + edges_used) : 0;
      const std::uint64_t end = System::now();
      slot.nanoseconds = end - start;
      if (slot.nanoseconds > kClockPeriod) {
        const std::uint64_t used = cpu_time() - cpu_reading;
        if (used < slot.nanoseconds) slot.nanoseconds = used;
      }
      if (slot.ending == Ending::exited && slot.nanoseconds > channel.cpu_nanoseconds) {
        slot.ending = Ending::time_limit;
      }
      start = end;
      output_used += slot.output_size;
      edges_used += slot.edge_count;
      __atomic_store_n(&channel.done, i + 1, __ATOMIC_RELEASE);
      if (slot.ending != Ending::exited || slot.exit_code != 0) break;
      if (output_used > kBatchOutputBytes || edges_used > kSlots) break;
    }
    token = 1;
    if (channel.reply.ring(batch, System::cpu())) System::call(SYS_write, reply_fd, &token, sizeof token);
  }
}

}  // namespace lockstep::runner::protocol
