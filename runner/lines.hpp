// From edges back to the user's source.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runner/program.hpp"

namespace lockstep::runner {

struct SourceLine {
  int number = 0;  // from 1
  std::string text;
};

// The lines of the program's main source file whose code lies only in blocks that never ran, in order.
// `edges` are the Edge::edge values ever seen from its coverage variant. Empty for a program without
// C or C++ source. Throws std::runtime_error if binutils cannot read the build.
std::vector<SourceLine> lines_never_run(const Program& program, std::span<const std::uint32_t> edges);

}  // namespace lockstep::runner
