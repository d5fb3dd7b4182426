// Text with no markup, in which titles stand alone on their lines.
#include <stdexcept>

#include "draft/markup/blocks.hpp"
#include "draft/text.hpp"

namespace lockstep::draft {
namespace {

bool is_sample(Section section) {
  return section == Section::sample_input || section == Section::sample_output;
}

bool looks_like_prose(const std::string& line) {
  return has(R"((?:\b[a-z]{2,},? ){3}|^[A-Z][a-z]+,? [a-z]+ |[a-z] [a-z]+[.:]$)", line);
}

class PlainReader {
 public:
  Blocks read(std::string_view text) {
    // KaTeX puts an index, which a zero-width space follows, and a power on lines of their own.
    std::string joined = replace(R"( \n([^\n]{1,24})\n\xe2\x80\x8b\n )", std::string(text), R"(_{\1})");
    joined = replace(
        R"(((?:\xe2\x89[\xa4\xa5]|\xc3\x97|\xe2\x88\x92|[<=]|(?m:^))(?:10|2)) \n((?:\xe2\x88\x92)?\w{1,6})\n )",
        joined, R"(\1^{\2})");
    joined = replace(R"(\n?\xee\x80\xa0\n=)", joined, "≠");
    joined = replace(R"((limit per test)(\d))", joined, R"(\1 \2)");
    const Strings lines = split(joined, '\n');
    if (lines.size() > kMostLines)
      throw std::runtime_error("a statement in plain text may have at most 5000 lines");
    for (const std::string& line : lines) add_line(line);
    return std::move(blocks_);
  }

 private:
  void add_line(const std::string& line) {
    const std::string text = trim(line);
    const Section title = section_titled(text);
    // Codeforces's header names the files under the titles "input" and "output".
    if (has("^(?:Copy|standard (?:in|out)put)$", text)) {
      if (text != "Copy" && !blocks_.empty() && blocks_.back().kind == Block::Kind::heading)
        blocks_.back().text = "Statement";
      if (text != "Copy") section_ = Section::legend;
    } else if (title != Section::other && !(is_open_ && continues_)) {
      const bool among_samples = section_ == Section::samples || is_sample(section_);
      section_ = among_samples && title == Section::input    ? Section::sample_input
                 : among_samples && title == Section::output ? Section::sample_output
                                                             : title;
      blocks_.push_back({Block::Kind::heading, text});
      is_open_ = false;
      is_fresh_ = true;
    } else if (is_sample(section_)) {
      add_sample_line(text);
    } else if (text.empty()) {
      is_open_ = false;
    } else {
      add_text(line, text);
    }
    continues_ = line.ends_with(' ') && !is_sample(section_) && !has("[.:]$", text);
  }

  void add_sample_line(const std::string& text) {
    if (is_fresh_ && text.empty()) return;
    if (std::exchange(is_fresh_, false)) {
      blocks_.push_back({Block::Kind::verbatim});
      is_open_ = true;
    } else if (section_ == Section::sample_output && (text.empty() || looks_like_prose(text))) {
      is_open_ = false;
    }
    if (is_open_) blocks_.back().text += text + '\n';
  }

  void add_text(const std::string& line, const std::string& text) {
    const bool is_in_paragraph = is_open_ && blocks_.back().kind == Block::Kind::paragraph;
    const bool is_in_format = is_open_ && blocks_.back().kind == Block::Kind::verbatim;
    const bool has_words = has(R"((?:^|[ (])[A-Za-z][a-z]+(?: |[.,:]|$))", text);
    // MathJax ends a line after each formula, KaTeX before it, and an editor anywhere.
    const bool goes_on =
        (continues_ && !(section_ == Section::constraints && has("^[A-Z][a-z]+ ", text))) ||
        has(R"(^(?: +\S|\xc2\xa0|[),.;:]|-\w|—|–))", line) ||
        (is_in_paragraph && section_ != Section::constraints && has("^[a-z($]", text) &&
         !has("[.:;]$", blocks_.back().text) && blocks_.back().text.size() > kShortestWrapped);
    if (is_in_paragraph && goes_on && blocks_.back().text.size() < kLongestParagraph) {
      blocks_.back().text += (has(R"(^(?:[),.;:]|-\w))", line) && !continues_ ? "" : " ") + text;
    } else if (is_in_format && !has_words) {
      blocks_.back().text += (continues_ ? " " : "\n") + text;
    } else if (section_ == Section::input && !has_words && follows_format_lead()) {
      blocks_.push_back({Block::Kind::verbatim, text});
    } else {
      const Match item = match(R"((?:[-*]|•) +([^-].*))", text);
      blocks_.push_back({Block::Kind::paragraph, item ? item[1] : text, "", item ? 1 : 0});
    }
    is_open_ = true;
  }

  bool follows_format_lead() const {
    return !blocks_.empty() && (blocks_.back().kind == Block::Kind::verbatim ||
                                has(R"(\bformats?\b|as follows)", blocks_.back().text.substr(0, 400)));
  }

  static constexpr size_t kMostLines = 5000;
  static constexpr size_t kLongestParagraph = 4000;
  static constexpr size_t kShortestWrapped = 40;

  Blocks blocks_;
  Section section_ = Section::legend;
  bool is_open_ = false;    ///< the last block may take more lines
  bool is_fresh_ = false;   ///< nothing has followed the last title
  bool continues_ = false;  ///< the last line ended in a blank
};

}  // namespace

Blocks read_plain(std::string_view text) { return PlainReader().read(text); }

}  // namespace lockstep::draft
