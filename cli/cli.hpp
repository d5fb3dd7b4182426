// The commands, as a library: for the lockstep program, and for a library author's pair.
#pragma once

#include <optional>
#include <span>

#include "fuzz/setup.hpp"
#include "fuzz/targets/builtin.hpp"

namespace lockstep::cli {

struct Host {
  std::span<const fuzz::Builtin> builtins;
  /// If set, the program is about this one pair: its commands take no PROBLEM and no programs.
  std::optional<fuzz::Setup> pair;
  /// A simulation replaces these two: the time, and what a PROGRAM names.
  fuzz::Clock clock = fuzz::now;
  std::function<runner::Program(const std::string&, const runner::BuildOptions&)> program =
      runner::Program::from_argument;
};

/// Returns the exit code.
int run(int argc, const char* const* argv, const Host& host);

}  // namespace lockstep::cli
