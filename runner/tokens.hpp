// Comparing two outputs without a checker.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lockstep::runner {

// Which white space counts.
enum class Layout {
  tokens,  // none
  lines,   // all but that at the end of a line, or of the output
  exact,
};

struct Matching {
  double tolerance = 0;  // two numbers match if their absolute or relative error is within it
  bool ignore_case = false;
  Layout layout = Layout::tokens;
  // Numbers also match within either of these, where a judge sets the two apart.
  std::optional<double> absolute_error;
  std::optional<double> relative_error;
};

struct Difference {
  std::size_t token = 0;  // from 0
  std::size_t line = 0;   // in the expected output, from 1; its last line if it ended first
  std::string expected;   // empty if that output ended first; long tokens are cut and end in "..."
  std::string actual;     // where only the white space before a token differs, both show that, in quotes
};

std::optional<Difference> compare_tokens(std::string_view expected, std::string_view actual,
                                         const Matching& matching = {});

// Takes the next token off `text`; empty at its end.
std::string_view take_token(std::string_view& text);
std::optional<double> finite_number(std::string_view token);
bool tokens_match(std::string_view expected, std::string_view actual, const Matching& matching);

}  // namespace lockstep::runner
