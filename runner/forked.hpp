// Children that are forks of this process, with none of its signal handling.
#pragma once

#include <functional>

#include "runner/keeper.hpp"

namespace lockstep::runner {

// Runs `work` on a thread with the given stack (0 for the default) in a new process group. The group is
// killed when `work` returns, when this object is destroyed, and when this process dies.
class Forked {
 public:
  Forked(std::uint64_t stack_bytes, const std::function<void()>& work);
  ~Forked();

  int pid() const { return child_.pid(); }
  // Readable once the child has ended.
  int fd() const { return lifeline_.get(); }
  // Ends the child unless it has ended, and tells how it did. Call it at most once.
  protocol::Ended kill();

 private:
  Child child_;
  Fd lifeline_;
};

}  // namespace lockstep::runner
