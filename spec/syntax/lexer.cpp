#include "spec/syntax/lexer.hpp"

#include <algorithm>
#include <utility>

#include "spec/limits.hpp"

namespace lockstep::spec {
namespace {

constexpr std::pair<std::string_view, std::string_view> kSymbols[] = {
    {"<=", "<="},     {">=", ">="},     {"==", "=="},     {"!=", "!="},     {"+=", "+="},
    {"-=", "-="},     {"\u2264", "<="}, {"\u2265", ">="}, {"\u2a7d", "<="}, {"\u2a7e", ">="},
    {"\u2266", "<="}, {"\u2267", ">="}, {"\u2260", "!="}, {"\u00d7", "*"},  {"\u00b7", "*"},
    {"\u22c5", "*"},  {"\u2212", "-"}};
constexpr std::string_view kSingleSymbols = "<>=+-*/%^()[]{}|,;:";
constexpr std::string_view kOtherBlanks[] = {"\r", "\u00a0", "\u2009", "\u202f", "\u200b", "\ufeff"};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

class Lexer {
 public:
  explicit Lexer(std::shared_ptr<const SourceText> source)
      : source_(std::move(source)), text_(source_->text) {}

  std::vector<TokenLine> run() {
    if (text_.size() > kMaxSpecBytes) {
      throw SpecError(here(0), "the spec is larger than " + std::to_string(kMaxSpecBytes >> 10) + " KiB",
                      "Is this an input file? A spec describes the input in a few lines.");
    }
    if (sees("\xff\xfe") || sees("\xfe\xff"))
      throw SpecError(here(0), "the spec is UTF-16", "Save it as UTF-8.");
    if (sees("\ufeff")) at_ = 3;
    while (at_ < text_.size()) physical_line();
    finish_statement();
    return std::move(lines_);
  }

 private:
  Location here(size_t begin) const { return {source_, begin, at_}; }
  bool sees(std::string_view prefix) const { return text_.substr(at_, prefix.size()) == prefix; }
  char peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\n'; }

  size_t skip_blanks() {
    for (size_t width = 0;; ++width) {
      const auto* other = std::find_if(std::begin(kOtherBlanks), std::end(kOtherBlanks),
                                       [&](std::string_view blank) { return sees(blank); });
      if (peek() == '\t') width |= 7;
      if (peek() == ' ' || peek() == '\t') {
        ++at_;
      } else if (other != std::end(kOtherBlanks)) {
        at_ += other->size();
      } else {
        return width;
      }
    }
  }

  void physical_line() {
    const size_t indent = skip_blanks();
    if (line_.tokens.empty()) line_.indent = indent;
    for (; peek() != '\n' && peek() != '#'; skip_blanks()) {
      line_.tokens.push_back(token());
      if (line_.tokens.size() > kMaxStatementTokens) {
        throw SpecError(line_.tokens.back().at,
                        "a statement may have at most " + std::to_string(kMaxStatementTokens) + " tokens",
                        "Move some conditions to a where line.");
      }
    }
    while (peek() != '\n') ++at_;
    ++at_;
    if (!line_.tokens.empty() && !line_.tokens.back().is(",") && !line_.tokens.back().is(";"))
      finish_statement();
  }

  void finish_statement() {
    if (line_.tokens.empty()) return;
    const size_t end = line_.tokens.back().at.end;
    line_.tokens.push_back({Token::Kind::end, "", {source_, end, end}});
    if (lines_.size() == kMaxStatements) {
      throw SpecError(line_.tokens[0].at,
                      "a spec may have at most " + std::to_string(kMaxStatements) + " statements");
    }
    lines_.push_back(std::exchange(line_, {}));
  }

  Token token() {
    const size_t begin = at_;
    const auto made = [&](Token::Kind kind, std::string_view text) {
      return Token{kind, std::string(text), here(begin)};
    };
    if (is_letter(peek()) || is_digit(peek())) {
      const bool number = is_digit(peek());
      const auto inside_number = [&] {
        const bool exponent = text_[at_ - 1] == 'e' || text_[at_ - 1] == 'E';
        return is_digit(peek(1)) && (peek() == '.' || (exponent && (peek() == '-' || peek() == '+')));
      };
      while (is_letter(peek()) || is_digit(peek()) || (number && inside_number())) ++at_;
      return made(number ? Token::Kind::number : Token::Kind::word, text_.substr(begin, at_ - begin));
    }
    if (peek() == '"') return made(Token::Kind::text, enclosed('"'));
    if (peek() == '[' && !line_.tokens.empty() && line_.tokens.back().is("in")) {
      return made(Token::Kind::characters, enclosed(']'));
    }
    for (const auto& [spelling, meaning] : kSymbols) {
      if (!sees(spelling)) continue;
      at_ += spelling.size();
      return made(Token::Kind::symbol, meaning);
    }
    const char symbol = text_[at_++];
    if (kSingleSymbols.find(symbol) != std::string_view::npos) return made(Token::Kind::symbol, {&symbol, 1});
    while ((static_cast<unsigned char>(peek()) & 0xc0) == 0x80) ++at_;
    throw SpecError(here(begin), "unexpected character " + quoted_token(here(begin).text()),
                    cure_for(symbol));
  }

  static std::string cure_for(char symbol) {
    switch (symbol) {
      case '\'': return "Write strings in double quotes, and large numbers as 200_000.";
      case '&': return "Separate conditions with a comma.";
      case '.': return "Write an array as a[n], a range as 1 <= x <= n, and a fraction as 0.5.";
      case '\\': return "Write <=, >= and * in place of LaTeX commands.";
      default: return "Names are ASCII letters, digits and _. Quote a literal, as in \"?\".";
    }
  }

  /// The raw text up to the closer, which only a character class can escape.
  std::string_view enclosed(char closer) {
    const size_t begin = at_++;
    for (; peek() != closer; ++at_) {
      if (closer == ']' && peek() == '\\') ++at_;
      if (peek() == '\n')
        throw SpecError(here(begin), std::string("no closing ") + closer, "Close it on the same line.");
    }
    return text_.substr(begin + 1, at_++ - begin - 1);
  }

  std::shared_ptr<const SourceText> source_;
  std::string_view text_;
  size_t at_ = 0;
  TokenLine line_;
  std::vector<TokenLine> lines_;
};

}  // namespace

std::vector<TokenLine> tokenise(const std::shared_ptr<const SourceText>& source) {
  return Lexer(source).run();
}

const Token& TokenCursor::peek(size_t ahead) const {
  return (*tokens_)[std::min(position_ + ahead, tokens_->size() - 1)];
}

const Token& TokenCursor::take() {
  const Token& token = peek();
  if (!at_end()) ++position_;
  return token;
}

bool TokenCursor::accept(std::string_view spelling) {
  if (!peek().is(spelling)) return false;
  ++position_;
  return true;
}

void TokenCursor::expect(std::string_view spelling, const std::string& cure) {
  if (!accept(spelling)) fail("\"" + std::string(spelling) + "\"", cure);
}

void TokenCursor::fail(const std::string& expected, const std::string& cure) const {
  const std::string found = at_end() ? "the end of the line" : quoted_token(peek().at.text());
  throw SpecError(peek().at, "expected " + expected + ", found " + found, cure);
}

}  // namespace lockstep::spec
