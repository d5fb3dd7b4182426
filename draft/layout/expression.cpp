#include "draft/layout/expression.hpp"

#include <cmath>

#include "draft/layout/layout.hpp"

namespace lockstep::draft {
namespace {

constexpr size_t kLongestExpression = 200;

/// A run of letters is one name if that is known, and else a product, as in "NM".
std::optional<std::string> product_of(const Symbol& symbol, const Naming& name) {
  if (auto whole = name(symbol)) return whole;
  if (symbol.base.size() < 2 || symbol.base.size() > 3) return std::nullopt;
  const auto first = name({symbol.base.substr(0, 1), {}});
  const auto rest = first ? product_of({symbol.base.substr(1), symbol.indices}, name) : std::nullopt;
  if (!rest) return std::nullopt;
  return concat(*first, "*", *rest);
}

class Evaluator {
 public:
  Evaluator(std::string_view text, const Values& values) : text_(text), values_(values) {}

  double all() {
    const double value = sum();
    return text_.empty() ? value : NAN;
  }

 private:
  bool take(char sign) {
    while (text_.starts_with(' ')) text_.remove_prefix(1);
    if (!text_.starts_with(sign)) return false;
    text_.remove_prefix(1);
    return true;
  }

  double sum() {
    for (double value = product();;) {
      if (take('+')) {
        value += product();
      } else if (take('-')) {
        value -= product();
      } else {
        return value;
      }
    }
  }

  double product() {
    for (double value = power();;) {
      if (take('*')) {
        value *= power();
      } else if (take('/')) {
        value = std::floor(value / power());
      } else {
        return value;
      }
    }
  }

  double power() {
    if (take('-')) return -power();
    const double base = atom();
    return take('^') ? std::pow(base, power()) : base;
  }

  double atom() {
    if (take('(')) {
      const double value = sum();
      return take(')') ? value : NAN;
    }
    size_t length = 0;
    while (length < text_.size() &&
           std::string_view(" +-*/^(),").find(text_[length]) == std::string_view::npos)
      ++length;
    const std::string_view word = text_.substr(0, length);
    text_.remove_prefix(length);
    if (is_integer(word)) return std::stod(std::string(word));
    const auto found = values_.find(word);
    return found == values_.end() ? NAN : static_cast<double>(found->second);
  }

  std::string_view text_;
  const Values& values_;
};

}  // namespace

std::optional<std::string> translate(const std::string& formula, const Naming& name) {
  // A spec takes long to work out a huge power of anything but ten.
  const bool is_huge = has(R"(\^\(?\d{5})", replace_text(formula, "10^", ""));
  if (formula.size() > kLongestExpression || is_huge) return std::nullopt;
  std::string rest = formula;
  std::string out;
  bool after_value = false;
  bool inside_bars = false;
  int depth = 0;
  const auto start_value = [&](const std::string& text, bool is_whole) {
    out += concat(after_value ? "*" : "", text);
    after_value = is_whole;
  };
  while (consume(" *", rest), !rest.empty()) {
    if (const Match number = consume(R"(\d+(?:\.\d+)?)", rest)) {
      if (after_value) return std::nullopt;
      start_value(number[0], true);
    } else if (const Match call = consume(R"((?:(min|max|gcd|sum)|floor)?\()", rest)) {
      start_value(call[1] + "(", false);
      ++depth;
    } else if (const Match letters = consume(R"([A-Za-z]+\d?'?)", rest)) {
      const size_t close = rest.starts_with("_{") ? closing(rest, 1) : std::string::npos;
      const size_t length = close == std::string::npos ? 0 : close + 1;
      const auto known = product_of(symbol_of(letters[0] + rest.substr(0, length)), name);
      if (!known) return std::nullopt;
      rest.erase(0, length);
      start_value(*known, true);
    } else if (consume(R"(\|)", rest)) {
      inside_bars = !inside_bars;
      if (inside_bars) start_value("", false);
      out += '|';
    } else if (const Match sign = consume(R"([-+*/^%,)])", rest)) {
      if ((!after_value && sign[0] != "-") || (depth == 0 && (sign[0] == "," || sign[0] == ")")))
        return std::nullopt;
      after_value = sign[0] == ")";
      depth -= after_value;
      out += sign[0];
    } else {
      return std::nullopt;
    }
  }
  if (!after_value || depth != 0 || inside_bars) return std::nullopt;
  if (out.starts_with('(') && closing(out, 0) == out.size() - 1 && out.find(',') == std::string::npos)
    out = out.substr(1, out.size() - 2);
  return spaced(out);
}

std::optional<long> evaluate(std::string_view expression, const Values& values) {
  constexpr double kLargest = 1e15;
  if (expression.size() > kLongestExpression) return std::nullopt;
  const double value = Evaluator(expression, values).all();
  if (!(std::abs(value) <= kLargest) || value != std::floor(value)) return std::nullopt;
  return static_cast<long>(value);
}

}  // namespace lockstep::draft
