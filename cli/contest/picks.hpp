// A contest folder needs no flags: a program among the arguments brings along the files that bear its name.
#pragma once

#include "cli/contest/samples.hpp"
#include "cli/options.hpp"

namespace lockstep::cli {

struct Picks {
  std::string name;  ///< of the problem; empty if no program was among the arguments
  Samples samples;
  std::vector<std::string> said;  ///< "engine a.cpp"
};

/// Takes the programs off the positional arguments, and sets the options that they, and the files beside
/// them, stand for. Changes nothing if there is no such program.
Picks pick_files(Arguments& args);

/// A saved page, Markdown or LaTeX.
bool is_named_as_statement(const std::filesystem::path& file);
/// A file's stem; or, if that says nothing, as in problem.md, its folder's name.
std::string problem_name_of(const std::filesystem::path& file);

}  // namespace lockstep::cli
