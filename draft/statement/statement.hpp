// A statement as its sentences, format blocks and samples.
#pragma once

#include "draft/draft.hpp"
#include "draft/markup/blocks.hpp"
#include "draft/text.hpp"

namespace lockstep::draft {

/// A statement with more is refused.
constexpr size_t kMostSentences = 2000;

/// A sentence, or a block that shows the input's format.
struct Sentence {
  std::string shown;  ///< as the statement has it, on one line
  /// What patterns see: lower case outside formulas and code, normal formulas, lists of names joined into one
  /// formula, " -- " for a dash, and no full stop.
  std::string text;
  Section section = Section::legend;
  int paragraph = 0;
  int depth = 0;  ///< how many lists it is in
  Strings lines;  ///< of a block, as they stand

  bool is_block() const { return !lines.empty(); }
};

struct Statement {
  std::vector<Sentence> sentences;
  std::vector<Sample> samples;
  Strings doubts;  ///< what was guessed about its formulas
};

Statement read_statement(const Blocks& blocks);

/// The sentences of a paragraph, with `shown` and `text` set.
std::vector<Sentence> sentences_of(std::string_view paragraph);

/// A sentence's text with an underscore for each character inside a formula or a piece of code.
std::string mask_marked(std::string_view text);
/// The position of the round bracket that closes the one at `open`, among a sentence's words; or npos.
size_t bracket_end(std::string_view text, size_t open);

}  // namespace lockstep::draft
