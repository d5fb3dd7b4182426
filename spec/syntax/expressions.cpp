#include <utility>

#include "spec/limits.hpp"
#include "spec/syntax/parser.hpp"

namespace lockstep::spec {
namespace {

std::optional<Int> hexadecimal(const std::string& text) {
  if (text.size() < 3 || text[0] != '0' || (text[1] != 'x' && text[1] != 'X')) return {};
  Int value = 0;
  for (const char c : text.substr(2)) {
    const size_t digit = std::string_view("0123456789abcdef").find(static_cast<char>(c | 0x20));
    if (digit == std::string_view::npos && c != '_') return {};
    if (c != '_') value = saturating_add(saturating_multiply(value, 16), digit);
  }
  return value;
}

Term number_term(const Token& token) {
  Term term{Term::Kind::number, token.at};
  const std::string& text = token.text;
  if (const auto value = hexadecimal(text)) {
    if (*value >= kInfinity)
      throw SpecError(token.at, "this number is too large", "Write it as a power of 2.");
    term.value = *value;
    return term;
  }
  std::string digits;
  const auto digit_at = [&](size_t i) { return i < text.size() && text[i] >= '0' && text[i] <= '9'; };
  size_t i = 0;
  for (bool fraction = false;
       digit_at(i) || ((text[i] == '_' || (text[i] == '.' && !fraction)) && digit_at(i + 1)); ++i) {
    fraction |= text[i] == '.';
    if (!digit_at(i)) continue;
    digits += text[i];
    term.value = saturating_add(saturating_multiply(term.value, 10), text[i] - '0');
    term.decimals += fraction ? 1 : 0;
  }
  const size_t sign = i < text.size() && (text[i + 1] == '-' || text[i + 1] == '+') ? 1 : 0;
  if ((text[i] == 'e' || text[i] == 'E') && digit_at(i + 1 + sign)) {
    const bool negative = text[i + 1] == '-';
    int exponent = 0;
    for (i += 1 + sign; digit_at(i); ++i)
      exponent = std::min(exponent * 10 + (text[i] - '0'), kMaxBigDigits + 1);
    term.decimals += negative ? exponent : -exponent;
  }
  if (i < text.size()) {
    throw SpecError(token.at, quoted_token(text) + " is not a number or a name",
                    "To multiply, write " + text.substr(0, i) + "*" + text.substr(i) + ".");
  }
  for (; term.decimals < 0; ++term.decimals, digits += '0') term.value = saturating_multiply(term.value, 10);
  if (term.value >= kInfinity) {
    if (term.decimals > 0) throw SpecError(token.at, "this number has too many digits for a decimal");
    term.word = digits.substr(digits.find_first_not_of('0'));
  }
  for (; term.decimals > 0 && term.value % 10 == 0; --term.decimals) term.value /= 10;
  if (term.decimals > kMaxDecimals) {
    throw SpecError(token.at, "a number may have at most " + std::to_string(kMaxDecimals) + " decimals");
  }
  return term;
}

class ExpressionParser {
 public:
  explicit ExpressionParser(TokenCursor& cursor) : cursor_(cursor) {}

  Term sum() {
    Term left = product();
    while (cursor_.peek().is("+") || cursor_.peek().is("-")) {
      const std::string& word = cursor_.take().text;
      left = binary(word, std::move(left), product());
    }
    return left;
  }

 private:
  static Term binary(const std::string& word, Term left, Term right) {
    Term term{Term::Kind::call, left.at.through(right.at), word};
    term.operands.push_back(std::move(left));
    term.operands.push_back(std::move(right));
    return term;
  }

  Term product() {
    Term left = signed_power();
    while (cursor_.peek().is("*") || cursor_.peek().is("/") || cursor_.peek().is("%")) {
      const std::string& word = cursor_.take().text;
      left = binary(word, std::move(left), signed_power());
    }
    return left;
  }

  Term signed_power() {
    if (++depth_ > kMaxNesting) {
      throw SpecError(cursor_.peek().at, "expressions nest at most " + std::to_string(kMaxNesting) + " deep");
    }
    const Location start = cursor_.peek().at;
    Term term;
    if (cursor_.accept("-")) {
      term = {Term::Kind::call, start, "neg", {signed_power()}};
    } else if (cursor_.accept("+")) {
      term = signed_power();
    } else {
      term = primary();
      if (cursor_.accept("^")) {
        term = binary("^", std::move(term), cursor_.accept("{") ? closed_by("}") : signed_power());
      }
    }
    term.at = start.through(cursor_.previous().at);
    --depth_;
    return term;
  }

  Term closed_by(std::string_view closer) {
    Term inner = sum();
    cursor_.expect(closer);
    return inner;
  }

  std::vector<Term> list(std::string_view closer) {
    std::vector<Term> terms;
    do {
      terms.push_back(sum());
    } while (cursor_.accept(","));
    cursor_.expect(closer);
    return terms;
  }

  Term primary() {
    const Token& token = cursor_.peek();
    if (token.kind == Token::Kind::number) return number();
    if (token.kind == Token::Kind::text) return {Term::Kind::text, token.at, cursor_.take().text};
    if (cursor_.accept("|")) return {Term::Kind::call, token.at, "abs", {closed_by("|")}};
    if (cursor_.accept("{")) return {Term::Kind::unordered, token.at, "", list("}")};
    if (cursor_.accept("(")) {
      std::vector<Term> terms = list(")");
      return terms.size() == 1 ? std::move(terms[0])
                               : Term{Term::Kind::tuple, token.at, "", std::move(terms)};
    }
    Term name = parse_name(cursor_, "a number, a name or a bracket");
    if (cursor_.accept("(")) return {Term::Kind::call, name.at, name.word, list(")")};
    while (cursor_.accept("[")) {
      Term element = binary("", std::move(name), closed_by("]"));
      element.kind = Term::Kind::element;
      name = std::move(element);
    }
    return name;
  }

  Term number() {
    const Token& before = cursor_.previous();
    const Token& token = cursor_.take();
    if (before.is(",") && before.at.end == token.at.begin && token.text.size() == 3 && token.text[0] == '0' &&
        token.text[1] != '.') {
      throw SpecError(before.at.through(token.at), "a comma cannot group a number's digits",
                      "Write 200000, 200_000 or 2*10^5.");
    }
    return number_term(token);
  }

  TokenCursor& cursor_;
  int depth_ = 0;
};

}  // namespace

Term parse_expression(TokenCursor& cursor) { return ExpressionParser(cursor).sum(); }

Term parse_name(TokenCursor& cursor, const std::string& expected) {
  const Token& token = cursor.peek();
  if (token.kind != Token::Kind::word || token.is("where") || token.is("in")) cursor.fail(expected);
  return {Term::Kind::name, token.at, cursor.take().text};
}

}  // namespace lockstep::spec
