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
    {"\u22c5", "*"},  {"\u2212", "-"},  {"\u2013", "-"},  {"\u2217", "*"},  {"\u2223", "|"}};
constexpr std::pair<std::string_view, std::string_view> kLatexCommands[] = {
    {"le", "<="}, {"leq", "<="}, {"leqslant", "<="}, {"leqq", "<="}, {"lt", "<"},
    {"ge", ">="}, {"geq", ">="}, {"geqslant", ">="}, {"geqq", ">="}, {"gt", ">"},
    {"ne", "!="}, {"neq", "!="}, {"cdot", "*"},      {"times", "*"}};
/// Indexed by the digit.
constexpr std::string_view kSuperscripts[] = {"\u2070", "\u00b9", "\u00b2", "\u00b3", "\u2074",
                                              "\u2075", "\u2076", "\u2077", "\u2078", "\u2079"};
/// What the usual powers of ten become when a web page is copied as plain text.
constexpr std::string_view kFlattenedPowers[] = {"103", "104", "105",  "106",  "107",
                                                 "108", "109", "1012", "1015", "1018"};
/// Operators of programming languages, with what to write here.
constexpr std::pair<std::string_view, std::string_view> kForeignOperators[] = {
    {"**", "Write a power as 10^5."},
    {"<<", "Write a power as 2^20."},
    {"//", "A comment starts with #, and / already rounds down."}};
constexpr std::string_view kSingleSymbols = "<>=+-*/%^()[]{}|,;:~";
constexpr std::string_view kOtherBlanks[] = {"\r",  "\u00a0", "\u2009", "\u202f", "\u200b", "\ufeff",
                                             "\\ ", "\\,",    "\\;",    "\\!",    "\\quad", "\\qquad"};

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
    if (is_utf16(text_)) throw SpecError(here(0), "the spec is UTF-16", "Save it as UTF-8.");
    if (const size_t first = text_.find('\r');
        first < text_.find_last_not_of("\r\n") && text_.find('\n') > text_.find_last_not_of("\r\n")) {
      throw SpecError({source_, first, first}, "the spec's lines end in CR alone",
                      "Save it with LF or CRLF.");
    }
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
      if (peek() == '$' && among_conditions()) {  // LaTeX's; among items it would be a literal
        ++at_;
        continue;
      }
      if (!take_superscript()) line_.tokens.push_back(token());
      refuse_flattened_power();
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

  bool among_conditions() const {
    return std::any_of(line_.tokens.begin(), line_.tokens.end(),
                       [](const Token& token) { return token.is("where"); });
  }

  /// A raised number is ^ and that number.
  bool take_superscript() {
    const size_t begin = at_;
    std::string digits;
    for (;;) {
      const auto* digit = std::find_if(std::begin(kSuperscripts), std::end(kSuperscripts),
                                       [&](std::string_view raised) { return sees(raised); });
      if (digit == std::end(kSuperscripts)) break;
      digits += static_cast<char>('0' + (digit - kSuperscripts));
      at_ += digit->size();
    }
    if (digits.empty()) return false;
    line_.tokens.push_back({Token::Kind::symbol, "^", here(begin)});
    line_.tokens.push_back({Token::Kind::number, digits, here(begin)});
    return true;
  }

  /// After a symbol that was pasted rather than typed, 105 is far more often 10^5 than itself.
  void refuse_flattened_power() const {
    if (line_.tokens.size() < 2) return;
    const Token& number = line_.tokens.back();
    const Token& before = line_.tokens[line_.tokens.size() - 2];
    if (number.kind != Token::Kind::number || !before.is_pasted() ||
        std::find(std::begin(kFlattenedPowers), std::end(kFlattenedPowers), number.text) ==
            std::end(kFlattenedPowers))
      return;
    throw SpecError(
        number.at, number.text + " looks like a power of ten that lost its exponent in pasting",
        "Write 10^" + number.text.substr(2) + ", or (" + number.text + ") if you mean that number.");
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
    if (peek() == '\\' && is_letter(peek(1))) return made(Token::Kind::symbol, latex_command());
    for (const auto& [spelling, cure] : kForeignOperators) {
      if (!sees(spelling)) continue;
      at_ += spelling.size();
      throw SpecError(here(begin), "there is no operator " + std::string(spelling), std::string(cure));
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

  std::string_view latex_command() {
    const size_t begin = at_++;
    while (is_letter(peek())) ++at_;
    for (const auto& [name, meaning] : kLatexCommands) {
      if (text_.substr(begin + 1, at_ - begin - 1) == name) return meaning;
    }
    throw SpecError(here(begin), "unknown LaTeX command " + here(begin).text(), cure_for('\\'));
  }

  static std::string cure_for(char symbol) {
    switch (symbol) {
      case '\'': return "Write strings in double quotes, and large numbers as 200_000.";
      case '&': return "Separate conditions with a comma, or join them with the word and.";
      case '.': return "Write an array as a[n], a range as 1 <= x <= n, and a fraction as 0.5.";
      case '\\': return "Of LaTeX, only comparisons such as \\le, and \\cdot and \\times, are understood.";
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
