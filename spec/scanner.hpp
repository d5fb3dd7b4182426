// Splits an input into tokens, as a contest program's reading does.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "spec/integer.hpp"
#include "spec/limits.hpp"

namespace lockstep::spec {

class Scanner {
 public:
  explicit Scanner(std::string_view text)
      : begin_(text.data()), at_(begin_), end_(begin_ + text.size()), token_(begin_) {}

  static bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

  /// Moves to the next token, and returns the blanks before it.
  std::string_view skip_blanks() {
    const char* start = at_;
    while (at_ != end_ && is_blank(*at_)) ++at_;
    if (at_ != end_) token_ = at_;
    return {start, static_cast<size_t>(at_ - start)};
  }

  std::string_view take() {
    while (at_ != end_ && !is_blank(*at_)) ++at_;
    return token();
  }

  std::string_view take(size_t bytes) {
    token_ = at_;
    at_ += bytes;
    return token();
  }
  std::string_view rest() const { return {at_, bytes_left()}; }
  /// Without its CR and LF.
  std::string_view rest_of_line() const {
    std::string_view line = rest().substr(0, rest().find('\n'));
    if (!line.empty() && line.back() == '\r') line.remove_suffix(1);
    return line;
  }

  /// Takes the token if it is the usual kind: up to 19 digits, with no sign and no leading zero.
  bool take_plain(Int& value) {
    const char* digit = at_;
    uint64_t number = 0;
    for (; digit != end_ && *digit >= '0' && *digit <= '9'; ++digit) number = number * 10 + (*digit - '0');
    const auto length = digit - at_;
    if (length == 0 || length > 19 || (*at_ == '0' && length > 1) || (digit != end_ && !is_blank(*digit)))
      return false;
    at_ = digit;
    value = number;
    return true;
  }

  void skip(size_t bytes) { token_ = at_ += bytes; }
  bool at_end() const { return at_ == end_; }
  size_t bytes_left() const { return end_ - at_; }
  std::string_view token() const { return {token_, static_cast<size_t>(at_ - token_)}; }
  /// Lines are counted only for messages, which keeps reading quick.
  size_t line_at(const char* place) const { return 1 + std::count(begin_, place, '\n'); }
  size_t line() const { return line_at(token_); }

 private:
  const char* begin_;
  const char* at_;
  const char* end_;
  const char* token_;
};

struct ScannedNumber {
  Int value = 0;  ///< times 10^decimals; saturated
  bool canonical = true;
};

/// Reads a number with up to that many decimals.
inline std::optional<ScannedNumber> scan_number(std::string_view token, int decimals) {
  const bool negative = !token.empty() && token[0] == '-';
  const bool plus = !token.empty() && token[0] == '+';
  token.remove_prefix(negative || plus ? 1 : 0);
  const size_t point = decimals == 0 ? token.size() : std::min(token.find('.'), token.size());
  const size_t written = point == token.size() ? 0 : token.size() - point - 1;
  if (point == 0 || point + 1 == token.size() || written > static_cast<size_t>(decimals)) return {};
  Int value = 0;
  for (size_t i = 0; i < token.size(); ++i) {
    if (i == point) continue;
    if (token[i] < '0' || token[i] > '9') return {};
    value = std::min(value * 10 + (token[i] - '0'), kInfinity);
  }
  for (int missing = decimals - static_cast<int>(written); missing > 0; --missing)
    value = std::min(value * 10, kInfinity);
  return ScannedNumber{negative ? -value : value,
                       !plus && !(token[0] == '0' && point > 1) && !(negative && value == 0)};
}

/// Whether a line holds these tokens and no others. Numbers count by their value, as they do for a program.
inline bool holds_tokens(std::string_view line, const std::vector<std::string>& tokens) {
  Scanner scanner(line);
  for (const std::string& wanted : tokens) {
    scanner.skip_blanks();
    if (scanner.at_end()) return false;
    if (scanner.take() == wanted) continue;
    const auto a = scan_number(scanner.token(), kMaxDecimals);
    const auto b = scan_number(wanted, kMaxDecimals);
    if (!a || !b || a->value != b->value || magnitude(a->value) >= kInfinity) return false;
  }
  scanner.skip_blanks();
  return scanner.at_end();
}

}  // namespace lockstep::spec
