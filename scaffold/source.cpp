#include "scaffold/source.hpp"

#include <cctype>
#include <utility>

namespace lockstep::scaffold {
namespace {

bool is_in_name(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// The end of a longer name is no use.
bool has_use(std::string_view code, std::string_view use) {
  for (size_t at = code.find(use); at != std::string_view::npos; at = code.find(use, at + 1)) {
    if (at == 0 || !is_in_name(use[0]) || !is_in_name(code[at - 1])) return true;
  }
  return false;
}

}  // namespace

void Body::add_lines(std::string_view lines) {
  while (!lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n') + 1);
    if (line != "\n") text_.append(depth_ * indent_width_, ' ');
    text_ += line;
    lines.remove_prefix(line.size());
  }
}

std::string helpers_for(std::string_view code, std::span<const Helper> helpers) {
  std::string text;
  for (auto helper = helpers.rbegin(); helper != helpers.rend(); ++helper) {
    if (has_use(code, helper->use) || has_use(text, helper->use)) text.insert(0, helper->text);
  }
  return text;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char c : text) {
    // Two question marks would start a trigraph.
    if (c < ' ' || c == '\x7f' || (c == '?' && literal.back() == '?')) {
      literal += fmt::format("\\{:03o}", c);
      continue;
    }
    if (c == '"' || c == '\\') literal += '\\';
    literal += static_cast<char>(c);
  }
  return literal + '"';
}

std::string renaming_comment(std::string_view mark, const std::vector<std::string>& renamings) {
  if (renamings.empty()) return "";
  std::string text;
  std::string line = fmt::format("{} Names that were taken:", mark);
  for (const std::string& renaming : renamings) {
    if (line.size() + renaming.size() + 2 > kLineWidth) text += std::exchange(line, mark) + "\n";
    line += " " + renaming + (&renaming == &renamings.back() ? "." : ",");
  }
  return text + line + "\n";
}

}  // namespace lockstep::scaffold
