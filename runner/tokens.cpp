#include <algorithm>
#include <charconv>
#include <cmath>

#include "runner/checker.hpp"

namespace lockstep::runner {
namespace {

bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// Takes the next token off `text`; empty at its end.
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

bool within(std::string_view expected, std::string_view actual, double tolerance) {
  const std::optional<double> wanted = finite_number(expected);
  const std::optional<double> given = finite_number(actual);
  // The margin admits an error of exactly the tolerance, which binary fractions may round upwards.
  return wanted && given &&
         std::abs(*wanted - *given) <= tolerance * std::max(1.0, std::abs(*wanted)) * (1 + 1e-9);
}

std::string shortened(std::string_view token) {
  constexpr std::size_t kMaxBytes = 200;
  return token.size() <= kMaxBytes ? std::string(token) : std::string(token.substr(0, kMaxBytes)) + "...";
}

}  // namespace

std::optional<Difference> compare_tokens(std::string_view expected, std::string_view actual,
                                         double tolerance) {
  if (expected == actual) return std::nullopt;
  std::string_view rest = expected;
  std::size_t read = 0;  // up to the end of the last expected token
  for (std::size_t index = 0;; ++index) {
    const std::string_view wanted = take_token(rest);
    const std::string_view given = take_token(actual);
    if (wanted.empty() && given.empty()) return std::nullopt;
    if (!wanted.empty()) read = expected.size() - rest.size();
    if (wanted == given || (tolerance > 0 && within(wanted, given, tolerance))) continue;
    const std::size_t line = 1 + std::count(expected.begin(), expected.begin() + read, '\n');
    return Difference{index, line, shortened(wanted), shortened(given)};
  }
}

}  // namespace lockstep::runner
