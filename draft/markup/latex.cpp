// LaTeX as problem setters write it: plain sections, olymp.sty for Polygon, and Kattis's classes.
#include "draft/markup/blocks.hpp"
#include "draft/text.hpp"

namespace lockstep::draft {
namespace {

/// Each makes a paragraph of its own; one that starts with "## " is a title, and with "* " an item.
constexpr std::pair<const char*, const char*> kLatexRewrites[] = {
    {R"((?m)(^|[^\\])%.*$)", R"(\1)"},
    {R"((?s)\A.*\\begin\{document\})", ""},
    {R"(\\begin\{problem\}\s*\{[^{}]*\}\s*\{[^{}]*\}\s*\{[^{}]*\}\s*\{([^{}]*)\}\s*\{([^{}]*)\})",
     "time limit \\1, memory limit \\2\n\n"},
    {R"(\\(?:(?:sub)*section|paragraph)\*?\{([^{}]*)\})", "\n\n## \\1\n\n"},
    {R"(\\(?:(Input|Output)File|(Examples?|Notes?|Interaction|Constraints)\b|begin\{(Input|Output|Interaction)\}))",
     "\n\n## \\1\\2\\3\n\n"},
    {R"(\\item\b)", "\n\n* "},
    {R"(\\(?:begin|end)\{\w+\*?\})", "\n\n"},
    {R"(\\(?:includegraphics|illustration|problemname|label|usepackage|exmpfile)(?:\[[^\]]*\])?(?:\{[^{}]*\})*)",
     ""},
    {R"(``|''|<<|>>)", "\""},
    {R"(`(\\?[^`'\s]+)')", R"('\1')"},
    {R"(\\(?:texttt|t|tt)\{\\?([^{}$]*)\}|\\verb\|([^|]*)\|)", R"(`\1\2`)"},
    {R"(\\(?:textbf|textit|emph|underline|bf|it)\{([^{}]*)\})", R"(\1)"},
    {R"(~?-{2,3})", " — "},
    {R"(~|\\\\)", " "},
};

void add_paragraphs(std::string text, Blocks& blocks) {
  for (const auto& [pattern, with] : kLatexRewrites) text = replace(pattern, text, with);
  for (const std::string& part : split(replace(R"(\n\s*\n)", text, "\f"), '\f')) {
    const std::string paragraph = join(words_of(part), " ");
    if (paragraph.starts_with("## ")) {
      blocks.push_back({Block::Kind::heading, paragraph.substr(3)});
    } else if (paragraph.starts_with("* ")) {
      blocks.push_back({Block::Kind::paragraph, paragraph.substr(2), "", 1});
    } else if (!paragraph.empty()) {
      blocks.push_back({Block::Kind::paragraph, paragraph});
    }
  }
}

}  // namespace

Blocks read_latex(std::string_view text) {
  Blocks blocks;
  size_t at = 0;
  const char* const kept_as_is =
      R"((?s)\\begin\{(?:verbatim|lstlisting|alltt)\}(.*?)\\end\{(?:verbatim|lstlisting|alltt)\}|\\exmp\s*\{([^{}]*)\}%?\s*\{([^{}]*)\})";
  for (const Match& found : search_all(kept_as_is, text)) {
    add_paragraphs(std::string(text.substr(at, found.begin - at)), blocks);
    at = found.end;
    if (found[0].starts_with("\\exmp")) {
      blocks.push_back({Block::Kind::verbatim, found[2], "input"});
      blocks.push_back({Block::Kind::verbatim, found[3], "output"});
    } else {
      blocks.push_back({Block::Kind::verbatim, found[1]});
    }
  }
  add_paragraphs(std::string(text.substr(at)), blocks);
  return blocks;
}

}  // namespace lockstep::draft
