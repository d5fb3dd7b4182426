// What the parts of a judge tell the user.
#pragma once

#include "fuzz/setup.hpp"

namespace lockstep::fuzz {

class Journal {
 public:
  explicit Journal(const Setup& setup) : setup_(setup) {}

  Warn warn = [](const std::string&) {};
  Warn note = [](const std::string&) {};
  /// Called before each wait for a program.
  std::function<void()> heartbeat = [] {};
  /// The file that the case in hand came from, which is then not saved again.
  std::string file;

  /// Saves and tells of the first case with this doubt. Throws std::runtime_error for a fatal one.
  void raise(const Undecided& undecided, std::string_view input);
  /// Saves the case, and returns words that say where.
  std::string keep(std::string_view input) const;
  /// Notes a slower tier, and a file written in place of an output.
  void observe(std::string_view role, const runner::Runner& program, const runner::Outcome& outcome) const;

  struct Wait {
    std::string_view role;
    const runner::Program* program = nullptr;
    double since = 0;
  };
  void wait_for(std::string_view role, const runner::Program& program);
  const Wait& last_wait() const { return wait_; }

 private:
  const Setup& setup_;
  Wait wait_;
};

}  // namespace lockstep::fuzz
