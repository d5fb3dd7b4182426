// lockstep's side of a keeper (runtime/keeper_main.cpp), through which every program and compiler runs.
#pragma once

#include <array>

#include "runner/files.hpp"
#include "runner/posix.hpp"
#include "runner/runtime/protocol.hpp"

namespace lockstep::runner {

// A child of this process, which a forked copy of the owner leaves alone.
class Child {
 public:
  Child() = default;
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  void adopt(int pid);
  int pid() const { return pid_; }
  bool owned() const;
  // Waits for it to end.
  protocol::Ended reap();

 private:
  int pid_ = 0;
  int owner_ = 0;
};

class Keeper {
 public:
  struct Setup {
    // The programs' descriptors from 0 on. -1 is /dev/null for the first three, and closed after them.
    std::array<int, protocol::kKeeperFd> fds{-1, -1, -1, -1, -1, -1, -1};
    Words environment;  // NAME=value, over this process's own
    std::string scratch_prefix = temporary_directory() + "/lockstep-";
  };

  explicit Keeper(const Setup& setup);
  // Returns when the processes and the scratch directory are gone.
  ~Keeper();

  const std::string& scratch() const { return scratch_; }
  // Returns the program's id. `command` begins with a path; an empty directory means scratch().
  int start(const Words& command, const protocol::Launch& limits, const std::string& directory = "");
  // Readable once the program and all its descendants have ended.
  int fd() const { return socket_.get(); }
  // One of these two follows each start().
  protocol::Ended wait();
  protocol::Ended kill();

 private:
  std::size_t receive(void* message, std::size_t size);
  void shut_down();

  Fd socket_;
  Child child_;
  std::string scratch_;
};

// Runs compilers and other tools, with a scratch directory for their files.
class ToolRunner {
 public:
  struct Result {
    bool ok;
    std::string output;  // stdout and stderr
  };

  ToolRunner();
  explicit ToolRunner(const std::string& scratch_prefix);
  const std::string& scratch() const { return keeper_.scratch(); }
  Result run(const Words& command, const std::string& directory = "");

 private:
  Fd output_;
  Keeper keeper_;
};

}  // namespace lockstep::runner
