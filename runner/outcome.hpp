// What one run of a program is allowed, and what came of it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::runner {

struct Limits {
  double cpu_seconds = 1;
  std::uint64_t memory_bytes = std::uint64_t{256} << 20;  // peak resident; also the stack's size
  std::uint64_t output_bytes = std::uint64_t{64} << 20;
  // What a fast tier does only once, before the program's first read, does not count towards the time.
  bool spares_start_up = false;

  // How long a program may sleep. Time spent waiting for a core is not counted.
  double wall_seconds() const { return 2 * cpu_seconds + 1; }
};

enum class Status {
  ok,
  crash,
  time_limit,
  memory_limit,
  output_limit,
  // Only with an interactor.
  rejected,
  idle,  // each waits for the other
  jury_failed,
  unanswered,  // there was no answer file for the interactor, so nothing ran
};

// Its name, with hyphens.
std::string_view to_string(Status status);

inline constexpr std::uint32_t kEdgeSlots = 1 << 16;

struct Edge {
  std::uint32_t edge;   // below kEdgeSlots, and the same in every process of one build
  std::uint32_t count;  // at least 1; saturates at 2^32 - 1
  bool operator==(const Edge&) const = default;
};

// The unequal operands that came closest at one place in a program's code.
struct Operands {
  std::uint32_t site;
  std::int64_t left;
  std::int64_t right;
};

struct Outcome {
  Status status = Status::ok;
  // May be cut short or empty unless the status is ok. With an interactor, it is what that leaves for a
  // checker.
  std::string output;
  // A crash's identity, free of addresses and values: "SIGSEGV", "exit 3",
  // "heap-buffer-overflow at sol.cpp:41", "assertion at sol.cpp:7", "IndexError at sol.py:3".
  std::string site;
  std::string detail;  // a report cut down, or the end of stderr; unescaped, at most 2 kB
  std::string errors;  // the end of stderr, likewise; a snapshot keeps it only for a run that is not ok
  std::string wrote;   // if the output is empty: a file that it made in its working directory
  int exit_code = 0;   // 128 + the signal, if one ended the program
  // Exact from run_fresh(). From run(), the time is an estimate and the memory may be 0 (not measured).
  double cpu_seconds = 0;
  std::uint64_t peak_memory = 0;
  std::vector<Edge> edges;  // the coverage variant's, from run(); each edge once, in no set order
  // With an interactor, where the dialogue is overheard. Each line starts with who said it.
  std::string dialogue;
  std::uint64_t queries = 0;

  bool ok() const { return status == Status::ok; }
};

}  // namespace lockstep::runner
