// The tiers, in steps, so that two programs can run side by side.
#pragma once

#include <array>

#include "runner/executor.hpp"

namespace lockstep::runner {

// Runs one case at a time, and leaves the waiting to its owner, who may have another to wait for.
class Launcher {
 public:
  virtual ~Launcher() = default;

  // False if its server did not start.
  virtual bool begin(std::string_view input, const Budget& budget, const Words& args) = 0;
  // When one of these is readable, is_over() must be told which. -1 stands for none.
  virtual std::array<int, 2> news() const = 0;
  virtual bool is_over(int which) = 0;
  // The limit that the running case has broken, or ok.
  virtual Status look() = 0;
  virtual const Watchdog& watchdog() const = 0;
  // The case's process, or its server.
  virtual int pid() const = 0;
  // Follows each begin(). A case that is not over is ended, and gets the status `broken`.
  virtual Executor::Result end(Status broken, Outcome& outcome) = 0;
};

// `variables` are added to the environment.
std::unique_ptr<Launcher> make_spawner(Target& target, char mode, const Words& variables = {});
std::unique_ptr<Launcher> make_forker(Target& target, const Words& command, const Words& variables = {});
std::unique_ptr<Launcher> make_snapshot_launcher(Target& target, const Words& variables);

}  // namespace lockstep::runner
