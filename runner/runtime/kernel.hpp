// The part of Linux that a snapshot's program sees: its standard streams, its named files, its heap
// and its clocks, all in memory and new for each case. Any other system call ends the snapshot, and
// lockstep runs the case in a real process. In a dialogue, the pipes and the files beside them are real.
#pragma once

#include <sys/stat.h>

#include "runner/runtime/channel.hpp"

namespace lockstep::runner::runtime {

class Kernel {
 public:
  struct Setup {
    protocol::Channel* channel;
    std::uintptr_t heap_begin;  // the break at the snapshot; brk grows from it, and mmap from the end
    std::uintptr_t heap_end;
    void (*finish)();  // leaves the program for good
    void (*pause)();   // returns at the start of every case
  };

  void set_up(const Setup& setup);
  bool is_starting() const { return starting_; }
  // The program is about to do something that is not the same in every case, so its start-up ends here.
  void end_start_up() {
    if (starting_) pause();
  }
  void begin_case(protocol::Slot& slot, const char* input, char* output);
  void end_case();
  // Whether the address is in the part of the heap's range that the program has not asked for.
  bool is_unmapped(std::uintptr_t address) const;

  // These return what the system call would.
  long call(long number, const long* args);
  long read(long fd, void* buffer, std::size_t size);
  long write(long fd, const void* buffer, std::size_t size);
  long write_vector(long fd, const void* parts, long count);
  long seek(long fd, long offset, long whence);
  long status(long fd, struct stat* status);
  long set_break(std::uintptr_t address);
  [[noreturn]] void exit(long code);

 private:
  enum class File : char { closed, input, named_input, output, errors, discarded, real };
  static constexpr int kMaxFiles = 16;

  File file(long fd) const { return fd >= 0 && fd < kMaxFiles ? files_[fd] : File::closed; }
  void pause();
  std::uint64_t* read_position(long fd);
  void append_errors(const char* text, std::size_t size);
  long open(const char* path, long flags);
  long close(long fd);
  bool is_beside_wires(const char* path) const;
  long look_up(const char* path);
  long map(const long* args);
  long clock_time(long clock, timespec* time);
  template <class Result>
  long forward(long number, const long* args, int result_index);
  [[noreturn]] void refuse(long number);

  Setup setup_;
  bool starting_;
  protocol::Slot* slot_;
  const char* input_;
  char* output_;
  File files_[kMaxFiles];
  long real_[kMaxFiles];        // the process's own descriptor, for a real file
  const char* wires_[2];        // null outside a dialogue
  char carried_[1 << 16];       // the real kernel cannot write to a cold page
  std::uint64_t positions_[2];  // in stdin and in the named input
  bool opened_input_;
  bool opened_output_;
  std::uintptr_t break_;
  std::uintptr_t mapped_;
  bool uses_cpu_clock_;
  std::uint64_t cpu_at_start_;
};

}  // namespace lockstep::runner::runtime
