#pragma once

#include "runner/runner.hpp"

namespace lockstep::runner {

struct DebugOptions {
  BuildOptions build;
  std::string input_file;  // as in RunOptions
  bool sanitized = false;
  bool runs_to_crash = false;  // else it stops at the program's first line
};

// Throws std::runtime_error, naming the cause, unless debug() can open this program.
void require_debugger(const Program& program);
// Opens a case in gdb, on a debug build, or in pdb, and returns when the user leaves it.
void debug(const Program& program, std::string_view input, const DebugOptions& options);

}  // namespace lockstep::runner
