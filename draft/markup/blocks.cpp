#include "draft/markup/blocks.hpp"

#include <iconv.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "draft/draft.hpp"
#include "draft/text.hpp"

namespace lockstep::draft {
namespace {

struct Title {
  const char* pattern;
  Section section;
};

constexpr Title kTitles[] = {
    {R"((?:sample|example) input ?#?\d*|input (?:sample|example) ?#?\d*|input ?#?\d+|入力例 ?\d*)",
     Section::sample_input},
    {R"((?:sample|example) output ?#?\d*|output (?:sample|example) ?#?\d*|output ?#?\d+|出力例 ?\d*)",
     Section::sample_output},
    {R"((?:examples?|samples?|sample tests?(?:\(s\))?) ?#?\d*)", Section::samples},
    {"(?:input )?constraint?s?|limits|制約", Section::constraints},
    {"inputs?(?: format| specification| data)?|入力", Section::input},
    {"outputs?(?: format| specification| data)?|出力", Section::output},
    {"interaction(?: protocol)?|input and output|input ?/ ?output", Section::interaction},
    {R"(notes?|notices?|explanations?(?: \d+)?|hints?)", Section::notes},
    {"(?:problem )?(?:statement|description)|problem|task|legend|story|問題文", Section::legend},
};

std::string decode(const std::string& name, std::string_view bytes) {
  const bool is_wide = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", is_wide ? "UTF-16" : "UTF-8"),
                                                          iconv_close);
  std::string in(bytes);
  std::string out(2 * in.size(), '\0');
  char* from = in.data();
  char* to = out.data();
  size_t unread = in.size();
  size_t room = out.size();
  if (iconv(converter.get(), &from, &unread, &to, &room) == static_cast<size_t>(-1)) {
    throw std::runtime_error(concat(name, ": byte ", std::to_string(in.size() - unread + 1),
                                    " is not UTF-8; save the statement as UTF-8 text"));
  }
  out.resize(out.size() - room);
  if (out.find('\0') != std::string::npos)
    throw std::runtime_error(name + ": this is a binary file, not a statement");
  if (out.starts_with("\xef\xbb\xbf")) out.erase(0, 3);
  return replace_text(replace_text(out, "\r\n", "\n"), "\r", "\n");
}

void require_short_text(const std::string& name, size_t size) {
  if (size <= kMostTextBytes) return;
  throw std::runtime_error(
      concat(name, ": a statement may have at most ", std::to_string(kMostTextBytes >> 10), " KiB of text"));
}

Blocks read_by_format(const std::string& name, const std::string& text) {
  const std::string extension = lower(name.substr(std::min(name.rfind('.'), name.size())));
  const bool is_markdown = extension == ".md" || extension == ".markdown";
  const bool has_headings = has(R"((?m)^(?:#{1,6} +\w|```))", text);
  if (extension == ".html" || extension == ".htm" ||
      has(R"((?i)\A\s*(?:<!--.*\s*)*<(?:!doctype|html))", text) ||
      (!is_markdown && !has_headings && has("(?i)</(?:p|div|pre|h[1-6])>", text))) {
    return read_html(text);
  }
  require_short_text(name, text.size());
  if (extension == ".tex" ||
      (!is_markdown &&
       has(R"(\\(?:(?:sub)?section\*?\{|InputFile|begin\{(?:document|problem|Input)\}))", text))) {
    return read_latex(text);
  }
  return has_headings || (is_markdown && has(R"((?m)^(?:\*\*\w|===|---|    \S))", text)) ? read_markdown(text)
                                                                                         : read_plain(text);
}

}  // namespace

Section section_titled(std::string_view title) {
  constexpr size_t kLongestTitle = 40;
  if (title.size() > kLongestTitle) return Section::other;
  const std::string plain =
      lower(join(words_of(replace(R"([:$]|Copy\s*$|\xc2\xa0)", std::string(title), " ")), " "));
  for (const Title& known : kTitles) {
    if (match(known.pattern, plain)) return known.section;
  }
  return Section::other;
}

std::string as_code(std::string_view text) {
  return concat("`", replace_text(replace_text(text, "$", "＄"), "`", "｀"), "`");
}

Blocks read_blocks(const std::string& name, std::string_view bytes) {
  if (bytes.size() > kMostStatementBytes) {
    throw std::runtime_error(
        concat(name, ": a statement may have at most ", std::to_string(kMostStatementBytes >> 20), " MiB"));
  }
  if (bytes.starts_with("%PDF"))
    throw std::runtime_error(name + ": this is a PDF; copy its text into a file");
  Blocks blocks = read_by_format(name, decode(name, bytes));
  size_t size = 0;
  for (const Block& block : blocks) size += block.text.size() + 1;
  require_short_text(name, size);
  const auto has_formulas = [](const Block& block) {
    return block.kind == Block::Kind::paragraph && has(R"(\$.+\$|\\\()", block.text);
  };
  if (std::none_of(blocks.begin(), blocks.end(), has_formulas)) mark_formulas(blocks);
  return blocks;
}

}  // namespace lockstep::draft
