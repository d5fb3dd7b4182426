// The text of a spec.
#pragma once

#include "draft/judging.hpp"
#include "draft/reading.hpp"

namespace lockstep::draft {

/// The lines of input with their conditions. A comment marks a line that is all guesses, or lists a line's
/// guesses.
std::string write_lines(const Layout& layout, const std::vector<Condition>& conditions);

/// The limits, the tolerance and `ignore_case`.
std::string write_judging(const Judging& judging);

/// `# MARK text`, on one line whatever the text holds.
std::string write_comment(std::string_view mark, std::string_view text);

}  // namespace lockstep::draft
