#include "testset/source_tokens.hpp"

#include <algorithm>
#include <cctype>
#include <string>

namespace lockstep::testset {
namespace {

using TokenKind = SourceToken::Kind;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool in_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || (c & 0x80) != 0;
}

size_t through(std::string_view text, std::string_view end, size_t from) {
  const size_t at = text.find(end, from);
  return at == std::string_view::npos ? text.size() : at + end.size();
}

/// The length of the blank, comment or directive that the text begins with.
size_t skipped_length(std::string_view text) {
  if (text.starts_with("/*")) return through(text, "*/", 2);
  if (text.starts_with("#define")) return 0;
  if (text.starts_with("//") || text.starts_with('#')) return through(text, "\n", 0);
  return std::isspace(static_cast<unsigned char>(text[0])) != 0 || text[0] == '\\' ? 1 : 0;
}

SourceToken first_token(std::string_view text) {
  size_t end = 1;
  if (text.starts_with("R\"")) {
    const size_t open = through(text, "(", 2);
    const std::string close = ")" + std::string(text.substr(2, open - 3)) + "\"";
    return {TokenKind::literal, text.substr(0, through(text, close, open))};
  }
  if (text[0] == '"' || text[0] == '\'') {
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
    return {TokenKind::literal, text.substr(0, end + 1)};
  }
  if (in_word(text[0]) || text[0] == '#') {
    const bool number = is_digit(text[0]);
    const auto continues_number = [&](char c) {
      return c == '.' || c == '\'' || (c == '-' && text[end - 1] == 'e' && !text.starts_with("0x"));
    };
    while (end < text.size() && (in_word(text[end]) || (number && continues_number(text[end])))) ++end;
    return {number ? TokenKind::number : TokenKind::word, text.substr(0, end)};
  }
  for (const std::string_view symbol :
       {"<<=", ">>=", "<=>", "::", "->", "++", "--", "<<", ">>", "<=", ">=", "==",
        "!=",  "&&",  "||",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="}) {
    if (text.starts_with(symbol)) return {TokenKind::symbol, text.substr(0, symbol.size())};
  }
  return {TokenKind::symbol, text.substr(0, 1)};
}

/// Blanks and comments are tokens here.
SourceToken first_python_token(std::string_view text) {
  if (text[0] == '#') return {TokenKind::literal, text.substr(0, text.find('\n'))};
  if (text[0] == '\\') return {TokenKind::literal, text.substr(0, through(text, "\n", 0))};
  if (text.starts_with(R"(""")") || text.starts_with("'''"))
    return {TokenKind::literal, text.substr(0, through(text, text.substr(0, 3), 3))};
  if (text.starts_with("R\"")) return {TokenKind::word, text.substr(0, 1)};
  for (const std::string_view symbol : {"//=", "//", "**"}) {
    if (text.starts_with(symbol)) return {TokenKind::symbol, text.substr(0, symbol.size())};
  }
  return text.starts_with("::") ? SourceToken{TokenKind::symbol, text.substr(0, 1)} : first_token(text);
}

void match_brackets(std::vector<SourceToken>& tokens) {
  size_t open = 0;
  for (size_t i = kTokenPadding; i < tokens.size(); ++i) {
    SourceToken& token = tokens[i];
    token.partner = i;
    token.in_code = tokens[open].in_code;
    if (token.is_any({")", "]", "}"}) && open != 0) {
      token.partner = open;
      tokens[open].partner = i;
      open = tokens[open].outer;
    }
    token.outer = open;
    if (token.is("{") && tokens[i - 1].is_any({")", "const", "noexcept"})) token.in_code = true;
    if (token.opens()) open = i;
  }
}

/// A `<` that a `>` closes with only types and constants in between is a template's.
void mark_angles(std::vector<SourceToken>& tokens, size_t first) {
  int depth = 0;
  for (size_t i = first; i < tokens.size(); i = std::max(i, tokens[i].partner) + 1) {
    const SourceToken& token = tokens[i];
    if (token.kind == TokenKind::symbol &&
        !token.is_any({"<", ">", ">>", "::", ",", "*", "&", "(", "+", "-"}))
      return;
    depth += token.is("<") ? 1 : token.is(">") ? -1 : token.is(">>") ? -2 : 0;
    if (depth > 0) continue;
    tokens[first].kind = tokens[i].kind = TokenKind::angle;
    tokens[first].partner = i;
    return;
  }
}

}  // namespace

bool SourceToken::is_any(std::initializer_list<std::string_view> words) const {
  return std::find(words.begin(), words.end(), text) != words.end();
}

std::vector<SourceToken> tokenise_cpp(std::string_view source) {
  std::vector<SourceToken> tokens(kTokenPadding);
  while (!source.empty()) {
    const size_t skipped = skipped_length(source);
    source.remove_prefix(skipped > 0 ? skipped : tokens.emplace_back(first_token(source)).text.size());
  }
  tokens.resize(tokens.size() + kTokenPadding);
  match_brackets(tokens);
  for (size_t i = kTokenPadding; i < tokens.size(); ++i) {
    if (tokens[i].is("<") && tokens[i - 1].kind == TokenKind::word) mark_angles(tokens, i);
  }
  return tokens;
}

std::vector<SourceToken> tokenise_python(std::string_view source) {
  std::vector<SourceToken> tokens(kTokenPadding);
  size_t line_start = tokens.size();
  for (int depth = 0; !source.empty();) {
    SourceToken token = first_python_token(source);
    source.remove_prefix(token.text.size());
    if (token.is("\n") && depth == 0) {
      if (tokens.size() > line_start && tokens[line_start].is_any({"import", "from"}))
        tokens.resize(line_start);
      if (tokens.size() > line_start) tokens.push_back(token);
      line_start = tokens.size();
    } else if (std::string_view(" \t\r\n\f#\\").find(token.text[0]) == std::string_view::npos) {
      depth += token.opens() ? 1 : token.is_any({")", "]", "}"}) && depth > 0 ? -1 : 0;
      tokens.push_back(token);
    }
  }
  tokens.resize(tokens.size() + kTokenPadding);
  match_brackets(tokens);
  for (SourceToken& token : tokens) token.in_code = true;
  return tokens;
}

}  // namespace lockstep::testset
