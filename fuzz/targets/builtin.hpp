#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::fuzz {

/// A problem that is compiled into the program.
struct Builtin {
  std::string_view name;
  std::string_view spec;
  /// The stand-alone engine as one source file. `fuzz` builds it as it would a user's, which gives it
  /// coverage and sanitizers.
  std::string_view engine_source;
  /// Each answers a valid input, in the judge's format.
  void (*solve)(std::string_view input, std::string& output);
  void (*solve_naively)(std::string_view input, std::string& output);
  /// The checked-in corpus's cases.
  std::vector<std::string> (*seeds)();
  /// Those of them that are the statement's samples.
  std::vector<std::string> (*samples)();
};

std::span<const Builtin> builtins();

}  // namespace lockstep::fuzz
