#include "runner/tokens.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace lockstep::runner {
namespace {

bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

bool within(std::string_view expected, std::string_view actual, double tolerance) {
  const std::optional<double> wanted = finite_number(expected);
  const std::optional<double> given = finite_number(actual);
  // The margin admits an error of exactly the tolerance, which binary fractions may round upwards.
  return wanted && given &&
         std::abs(*wanted - *given) <= tolerance * std::max(1.0, std::abs(*wanted)) * (1 + 1e-9);
}

bool within_either(std::string_view expected, std::string_view actual, const Matching& matching) {
  if (!matching.absolute_error && !matching.relative_error) return false;
  const std::optional<double> wanted = finite_number(expected);
  const std::optional<double> given = finite_number(actual);
  return wanted && given &&
         std::abs(*wanted - *given) <= std::max(matching.absolute_error.value_or(0),
                                                matching.relative_error.value_or(0) * std::abs(*wanted));
}

std::string shortened(std::string_view token) {
  constexpr std::size_t kMaxBytes = 200;
  return token.size() <= kMaxBytes ? std::string(token) : std::string(token.substr(0, kMaxBytes)) + "...";
}

// What counts of the white space that `text` starts with, written with escapes.
std::string leading_gap(std::string_view text, Layout layout) {
  std::string gap(text.begin(), std::ranges::find_if_not(text, is_blank));
  if (layout == Layout::lines && gap.size() == text.size()) return "";
  if (const std::size_t last = gap.rfind('\n'); layout == Layout::lines && last != std::string::npos)
    gap.replace(0, last + 1, std::ranges::count(gap, '\n'), '\n');
  std::string shown;
  for (const char c : gap) shown += c == ' ' ? " " : std::string{'\\', "tnvfr"[c - '\t']};
  return shown;
}

}  // namespace

std::string_view take_token(std::string_view& text) {
  std::size_t begin = 0;
  while (begin < text.size() && is_blank(text[begin])) ++begin;
  std::size_t end = begin;
  while (end < text.size() && !is_blank(text[end])) ++end;
  const std::string_view token = text.substr(begin, end - begin);
  text.remove_prefix(end);
  return token;
}

std::optional<double> finite_number(std::string_view token) {
  if (token.starts_with('+') && !token.starts_with("+-")) token.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value);
  if (error != std::errc() || end != token.data() + token.size() || !std::isfinite(value))
    return std::nullopt;
  return value;
}

bool tokens_match(std::string_view expected, std::string_view actual, const Matching& matching) {
  return expected == actual ||
         (matching.ignore_case && std::ranges::equal(expected, actual, {}, lower_case, lower_case)) ||
         (matching.tolerance > 0 && within(expected, actual, matching.tolerance)) ||
         within_either(expected, actual, matching);
}

std::optional<Difference> compare_tokens(std::string_view expected, std::string_view actual,
                                         const Matching& matching) {
  if (expected == actual) return std::nullopt;
  std::string_view rest = expected;
  std::size_t read = 0;  // up to the end of the last expected token
  for (std::size_t index = 0;; ++index) {
    const std::string_view before[] = {rest, actual};
    const std::string_view wanted = take_token(rest);
    const std::string_view given = take_token(actual);
    if (!wanted.empty()) read = expected.size() - rest.size();
    const auto differ = [&](std::string left, std::string right) {
      const std::size_t line = 1 + std::count(expected.begin(), expected.begin() + read, '\n');
      return Difference{index, line, std::move(left), std::move(right)};
    };
    if (!tokens_match(wanted, given, matching)) return differ(shortened(wanted), shortened(given));
    if (matching.layout != Layout::tokens) {
      const std::string left = leading_gap(before[0], matching.layout);
      const std::string right = leading_gap(before[1], matching.layout);
      if (left != right)
        return differ('"' + shortened(left + std::string(wanted)) + '"',
                      '"' + shortened(right + std::string(given)) + '"');
    }
    if (wanted.empty()) return std::nullopt;
  }
}

}  // namespace lockstep::runner
