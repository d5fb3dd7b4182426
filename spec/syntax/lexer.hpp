#pragma once

#include <memory>
#include <string>
#include <vector>

#include "spec/error.hpp"

namespace lockstep::spec {

struct Token {
  enum class Kind { word, number, text, characters, symbol, end };

  Kind kind = Kind::end;
  /// Symbols pasted from a statement are in their ASCII form. A number keeps any letters stuck to it.
  std::string text;
  Location at;

  bool is(std::string_view spelling) const {
    return (kind == Kind::word || kind == Kind::symbol) && text == spelling;
  }
  bool is_relation() const {
    return is("<") || is("<=") || is(">") || is(">=") || is("==") || is("=") || is("!=");
  }
  /// A symbol that came from a web page, such as \u2264.
  bool is_pasted() const {
    return kind == Kind::symbol && static_cast<unsigned char>(at.source->text[at.begin]) >= 0x80;
  }
};

/// One statement's tokens, continuation lines joined. The last one is an end token.
struct TokenLine {
  size_t indent = 0;
  std::vector<Token> tokens;
};

std::vector<TokenLine> tokenise(const std::shared_ptr<const SourceText>& source);

/// A reading position in a TokenLine.
class TokenCursor {
 public:
  explicit TokenCursor(const TokenLine& line) : tokens_(&line.tokens) {}

  const Token& peek(size_t ahead = 0) const;
  const Token& previous() const { return (*tokens_)[position_ == 0 ? 0 : position_ - 1]; }
  const Token& take();
  bool accept(std::string_view spelling);
  void expect(std::string_view spelling, const std::string& cure = {});
  bool at_end() const { return peek().kind == Token::Kind::end; }
  [[noreturn]] void fail(const std::string& expected, const std::string& cure = {}) const;

 private:
  const std::vector<Token>* tokens_;
  size_t position_ = 0;
};

}  // namespace lockstep::spec
