// What lockstep, its keeper and the support inside a user's program agree on.
//
// Code in this folder is linked into users' programs. It uses no library templates, whose shared
// instances might be the user's instrumented ones, and no libc name that a program may well define
// for itself, such as read, wait or time.
#pragma once

#include <cstddef>
#include <cstdint>

namespace lockstep::runner::protocol {

inline constexpr int kCountersFd = 3;
inline constexpr int kServerFd = 4;  // a fork server's socket, or a snapshot's Channel
inline constexpr int kRequestBellFd = 5;
inline constexpr int kReplyBellFd = 6;
inline constexpr int kKeeperFd = 7;

// Its value is two letters: a mode, and kCounting if kCountersFd is open. '-' stands for neither.
inline constexpr char kModeVariable[] = "LOCKSTEP_RUN=";
inline constexpr char kSnapshotMode = 's';
inline constexpr char kForkMode = 'f';
inline constexpr char kProbeMode = 'p';  // exits at once, before any code of the program's own
// An ordinary run, but with the stack full of bytes that are this digit's value.
inline constexpr char kFillModes[] = {'0', '1', '9'};
inline constexpr char kCounting = 'c';
// In a dialogue: the named pipes that each case opens as its stdin and its stdout. A server cannot hand them
// down, since a pipe ends only when nobody holds it.
inline constexpr const char* kWireVariables[] = {"LOCKSTEP_STDIN=", "LOCKSTEP_STDOUT="};

// To the keeper. The working directory and the command's words follow, each ending in a zero byte.
// A message of one byte asks it to kill the running program instead.
struct Launch {
  std::uint64_t stack_bytes;  // 0 leaves a limit as it is
  std::uint64_t file_bytes;
  std::uint64_t cpu_seconds;
  bool fixed_addresses;
  bool is_server;  // then it sees what a case left running, and leaves the wires to its cases
};
inline constexpr std::size_t kMaxLaunchBytes = 1 << 16;

struct Started {
  int pid;
  int error;
};

// From the keeper or a fork server, whose first message, all zeros, says that it is ready.
struct Ended {
  std::int64_t wait_status;
  std::int64_t cpu_microseconds;
  std::int64_t peak_kilobytes;
  std::int64_t left_children;  // only from a fork server
  // If this is set, the first case has not ended but is at its first read, and has taken `cpu_microseconds`
  // that later cases are spared. They are children of this process.
  std::int64_t server;
};

inline constexpr std::uint32_t kSlots = 1 << 16;

inline constexpr std::uint32_t kSites = 1 << 12;

struct EdgeCount {
  std::uint32_t edge;
  std::uint32_t count;
};

// Lives in shared memory, so that a crash does not lose it. The list of slots hit makes reading and
// clearing cost as much as the run's edges, not as the table.
struct Counters {
  std::uint64_t counts[kSlots];
  std::uint16_t hit[kSlots];
  std::uint32_t hits;
  // While `tracing`, each place that compares two numbers keeps the unequal pair that came closest.
  // Equal ones would hide it wherever a program compares with a sentinel that it has also assigned.
  struct Closest {
    std::int64_t left;
    std::int64_t right;
    std::uint64_t gap;  // 0 while there is none
  } closest[kSites];
  std::uint16_t sites[kSites];
  std::uint32_t site_count;
  bool tracing;

  // A call takes at least 4 bytes, so blocks within 256 kB of each other never share a slot.
  static std::uint32_t slot_of(std::uintptr_t return_address) { return (return_address >> 2) % kSlots; }

  __attribute__((always_inline)) void add(std::uintptr_t return_address) {
    const std::uint32_t slot = slot_of(return_address);
    if (__builtin_expect(counts[slot]++ == 0, 0)) {
      hit[__atomic_fetch_add(&hits, 1, __ATOMIC_RELAXED) % kSlots] = slot;
    }
  }

  void add(EdgeCount more) {
    if (counts[more.edge] == 0) hit[hits++ % kSlots] = more.edge;
    counts[more.edge] += more.count;
  }

  __attribute__((always_inline)) void compare(std::uintptr_t return_address, std::int64_t left,
                                              std::int64_t right) {
    if (!tracing) return;
    const std::uint32_t site = slot_of(return_address) % kSites;
    const std::uint64_t gap =
        left < right ? static_cast<std::uint64_t>(right) - left : static_cast<std::uint64_t>(left) - right;
    Closest& known = closest[site];
    if (gap == 0 || (known.gap != 0 && known.gap <= gap)) return;
    if (known.gap == 0) sites[site_count++ % kSites] = site;
    known = {left, right, gap};
  }

  void start_tracing() {
    for (std::uint32_t i = 0; i < site_count && i < kSites; ++i) closest[sites[i] % kSites].gap = 0;
    site_count = 0;
    tracing = true;
  }

  template <class List>
  void stop_tracing(List& out) {
    tracing = false;
    for (std::uint32_t i = 0; i < site_count && i < kSites; ++i) {
      const std::uint32_t site = sites[i] % kSites;
      out.push_back({site, closest[site].left, closest[site].right});
    }
  }

  std::uint32_t size() const { return hits < kSlots ? hits : kSlots; }

  // Moves the counts to `out`, which has room for size() of them, and returns how many there were.
  template <class Edge>
  std::uint32_t drain(Edge* out) {
    std::uint32_t found = 0;
    for (std::uint32_t i = 0, end = size(); i < end; ++i) {
      const std::uint64_t count = counts[hit[i]];
      if (count == 0) continue;  // two threads both listed it
      counts[hit[i]] = 0;
      out[found++] = {hit[i], count < UINT32_MAX ? static_cast<std::uint32_t>(count) : UINT32_MAX};
    }
    hits = 0;
    return found;
  }
};

}  // namespace lockstep::runner::protocol
