#include "draft/statement/statement.hpp"

#include <set>
#include <stdexcept>

namespace lockstep::draft {
namespace {

std::string sample_text(std::string verbatim) {
  // Markdown that was made from a page keeps these inside its fences.
  if (!has("[<>]", verbatim))
    verbatim = replace("&(?:amp;)?gt;", replace("&(?:amp;)?lt;", verbatim, "<"), ">");
  std::string text;
  for (const std::string& line : split(replace_text(verbatim, "\u00a0", " "), '\n')) {
    if (!text.empty() || !trim(line).empty()) text += line.substr(0, line.find_last_not_of(" \t") + 1) + '\n';
  }
  while (text.ends_with("\n\n")) text.pop_back();
  return text;
}

class StatementReader {
 public:
  Statement read(const Blocks& blocks) {
    for (const Block& block : blocks) {
      if (block.kind == Block::Kind::heading) {
        start_section(block.text);
      } else if (block.kind == Block::Kind::verbatim) {
        add_verbatim(block);
      } else {
        add_paragraph(block);
      }
    }
    return std::move(statement_);
  }

 private:
  void start_section(const std::string& title) {
    Section next = section_titled(title);
    if (next == Section::other) {
      // A subtitle stays in its section, except among the samples.
      if (among_samples_) section_ = Section::notes;
      return;
    }
    const bool is_sample = next == Section::samples || next == Section::sample_input;
    if (among_samples_ && next == Section::input) next = Section::sample_input;
    if (among_samples_ && next == Section::output) next = Section::sample_output;
    among_samples_ = is_sample || next == Section::sample_input || next == Section::sample_output;
    // In a table, both titles stand before both blocks.
    if (section_ == Section::sample_input && next == Section::sample_output) next = Section::samples;
    // Some archives hold each section twice.
    if (next != section_ && seen_.contains(next) && (next == Section::input || next == Section::output)) {
      std::erase_if(statement_.sentences, [&](const Sentence& sentence) { return sentence.section == next; });
    }
    seen_.insert(next);
    section_ = next;
  }

  void add_verbatim(const Block& block) {
    auto& samples = statement_.samples;
    const bool is_input = block.label.starts_with("input") || section_ == Section::sample_input;
    const bool is_output = block.label.starts_with("output") || section_ == Section::sample_output;
    const bool is_in_turn = !is_input && !is_output && section_ == Section::samples;
    if ((is_input && !block.label.starts_with("output")) || (is_in_turn && answered_ == samples.size())) {
      samples.push_back({"sample " + std::to_string(samples.size() + 1), sample_text(block.text), {}});
    } else if (is_output || is_in_turn) {
      add_answer(block.text);
    } else {
      Sentence format{.section = section_, .paragraph = ++paragraph_, .depth = block.depth};
      for (const std::string& line : split(block.text, '\n')) {
        if (!trim(line).empty()) format.lines.push_back(trim(line));
      }
      format.shown = join(format.lines, " / ");
      if (format.is_block()) statement_.sentences.push_back(std::move(format));
      return;
    }
    // What follows a sample explains it.
    if (section_ != Section::samples) section_ = Section::other;
  }

  void add_answer(const std::string& text) {
    if (answered_ < statement_.samples.size()) statement_.samples[answered_++].answer = sample_text(text);
  }

  void add_paragraph(const Block& block) {
    // Markdown that was made from a page may have a list's first item on its parent's line.
    if (const Match nested =
            block.depth > 0 && block.depth < 3 ? match("(.*?[,:])- - (.*)", block.text) : Match()) {
      add_paragraph({.text = nested[1], .depth = block.depth});
      return add_paragraph({.text = nested[2], .depth = block.depth + 1});
    }
    ++paragraph_;
    for (const std::string& doubt : block.doubts) {
      const bool matters = section_ == Section::input || section_ == Section::constraints;
      if (matters && !holds(statement_.doubts, doubt)) statement_.doubts.push_back(doubt);
    }
    // Only a guarantee matters in what explains the samples.
    if (section_ == Section::other && !has("(?i)guarante", block.text)) return;
    for (Sentence& sentence : sentences_of(block.text)) {
      sentence.section = section_;
      sentence.paragraph = paragraph_;
      sentence.depth = block.depth;
      statement_.sentences.push_back(std::move(sentence));
    }
    if (statement_.sentences.size() > kMostSentences)
      throw std::runtime_error("a statement may have at most 2000 sentences");
  }

  Statement statement_;
  Section section_ = Section::legend;
  std::set<Section> seen_;
  bool among_samples_ = false;
  size_t answered_ = 0;
  int paragraph_ = 0;
};

}  // namespace

Statement read_statement(const Blocks& blocks) { return StatementReader().read(blocks); }

}  // namespace lockstep::draft
