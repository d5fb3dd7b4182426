// Patterns, which RE2 matches in linear time, and small helpers for strings.
//
// A pattern is a literal, compiled at its first use. It may hold these shorthands:
//   <F>  a formula                  <f>  the same, capturing what is between its dollars
//   <C>  a piece of code            <c>  the same, capturing what is between its backticks
//   <N>  a formula, or a number in digits or words        <n>  the same, captured whole
//   <TEST>  "test case" in any spelling, singular         <QUERY>  "query" and its like, singular or plural
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lockstep::draft {

using Strings = std::vector<std::string>;

struct Match {
  Strings groups;  ///< none if there was no match
  size_t begin = 0;
  size_t end = 0;

  explicit operator bool() const { return !groups.empty(); }
  const std::string& operator[](size_t group) const { return groups.at(group); }
};

/// Of the whole text.
Match match(const char* pattern, std::string_view text);
Match search(const char* pattern, std::string_view text);
bool has(const char* pattern, std::string_view text);
std::vector<Match> search_all(const char* pattern, std::string_view text);
/// Takes a match off the start of the text.
Match consume(const char* pattern, std::string& text);
/// Of every match. `\1` in `with` is the first group.
std::string replace(const char* pattern, std::string text, const char* with);

std::string replace_text(std::string_view text, std::string_view from, std::string_view to);
std::string trim(std::string_view text);
std::string lower(std::string_view text);
Strings split(std::string_view text, char separator);
/// At the separators that are outside all brackets.
Strings split_outside(std::string_view text, char separator);
Strings words_of(std::string_view text);
std::string join(const Strings& parts, std::string_view separator);
/// The position of the bracket that closes the one at `open`, or npos.
size_t closing(std::string_view text, size_t open);

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
inline bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }
/// Digits, with or without a minus.
bool is_integer(std::string_view text);

template <class Range, class Value>
bool holds(const Range& range, const Value& value) {
  for (const auto& element : range) {
    if (element == value) return true;
  }
  return false;
}

/// The strings one after another.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string all;
  ((all += parts), ...);
  return all;
}

}  // namespace lockstep::draft
