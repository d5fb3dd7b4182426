// A statement in any format, as a list of blocks.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::draft {

/// In `text`, formulas stand between dollars and code between backticks. A verbatim block keeps its lines.
struct Block {
  enum class Kind { heading, paragraph, verbatim };

  Kind kind = Kind::paragraph;
  std::string text;
  std::string label;  ///< of a verbatim block: the language of its fence, such as "input1"
  int depth = 0;      ///< how many lists it is in
  std::vector<std::string> doubts;
};

using Blocks = std::vector<Block>;

/// Decodes the bytes, and tells their format by the name or else by their look. Throws std::runtime_error.
Blocks read_blocks(const std::string& name, std::string_view bytes);

Blocks read_html(std::string_view text);
Blocks read_markdown(std::string_view text);
Blocks read_latex(std::string_view text);
/// Text as a browser copies it.
Blocks read_plain(std::string_view text);

/// Puts dollars around what looks like a formula, in blocks that have no markup. Each power that it restores
/// on a guess becomes one of the block's doubts.
void mark_formulas(Blocks& blocks);
/// A piece of code between backticks, with no dollar or backtick left inside.
std::string as_code(std::string_view text);

enum class Section {
  legend,
  constraints,
  input,
  output,
  interaction,
  sample_input,
  sample_output,
  samples,
  notes,
  other
};

/// What a title starts, or `other`.
Section section_titled(std::string_view title);

}  // namespace lockstep::draft
