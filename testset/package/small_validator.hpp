// What a generated validator stands on. It is C++17, and is copied into packages as text.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

extern const int kExitInvalid;

namespace validator {

using Int = __int128;
using Text = std::string_view;

constexpr Int kHuge = Int{1} << 100;

inline std::string input;
inline size_t at = 0;
inline bool starts_line = true;

[[noreturn]] inline void fail(Text problem, Text subject = "") {
  const auto line = 1 + std::count(input.begin(), input.begin() + at, '\n');
  std::fprintf(stderr, "line %ld: %s%s\n", static_cast<long>(line), std::string(problem).c_str(),
               std::string(subject).c_str());
  std::exit(kExitInvalid);
}

inline void require(bool holds, Text condition) {
  if (!holds) fail("it breaks ", condition);
}

inline void read_input() {
  char block[1 << 16];
  for (size_t got = 0; (got = std::fread(block, 1, sizeof block, stdin)) > 0;) input.append(block, got);
}

inline Text token(Text name) {
  if (!starts_line && (at == input.size() || input[at] != ' ')) fail("expected one space, and then ", name);
  const size_t begin = at += starts_line ? 0 : 1;
  while (at < input.size() && input[at] != ' ' && (input[at] < '\t' || input[at] > '\r')) ++at;
  if (at == begin) fail("expected ", name);
  starts_line = false;
  return Text(input).substr(begin, at - begin);
}

/// The token at that position of the next line.
inline Text tag(size_t position) {
  const size_t begin = at;
  Text last;
  for (size_t i = 0; i <= position; ++i) last = token("an operation");
  at = begin;
  starts_line = true;
  return last;
}

inline void end_line() {
  if (at == input.size() || input[at] != '\n') fail("expected the end of the line, as one LF");
  ++at;
  starts_line = true;
}

inline void end_input() {
  if (at != input.size()) fail("expected the end of the input");
}

/// Times 10^decimals.
inline Int number(Text name, size_t decimals) {
  Text digits = token(name);
  const bool negative = digits[0] == '-';
  digits.remove_prefix(negative ? 1 : 0);
  const size_t point = decimals == 0 ? digits.size() : std::min(digits.find('.'), digits.size());
  const size_t written = point == digits.size() ? 0 : digits.size() - point - 1;
  bool plain =
      point > 0 && point + 1 != digits.size() && written <= decimals && (digits[0] != '0' || point == 1);
  Int value = 0;
  for (size_t i = 0; i < digits.size(); ++i) {
    plain = plain && (i == point || (digits[i] >= '0' && digits[i] <= '9'));
    if (i != point && plain) value = std::min(value * 10 + (digits[i] - '0'), kHuge);
  }
  for (size_t i = written; i < decimals; ++i) value = std::min(value * 10, kHuge);
  if (!plain || (negative && value == 0)) fail("expected a plain number for ", name);
  return negative ? -value : value;
}

inline bool keeps_to(Text text, Text alphabet) {
  bool allowed[256] = {};
  for (const unsigned char c : alphabet) allowed[c] = true;
  return std::all_of(text.begin(), text.end(), [&](unsigned char c) { return allowed[c]; });
}

inline Int checked(bool overflows, const Int& result) {
  if (overflows) fail("a condition's arithmetic overflows");
  return result;
}
inline Int add(Int a, Int b) { return checked(__builtin_add_overflow(a, b, &a), a); }
inline Int subtract(Int a, Int b) { return checked(__builtin_sub_overflow(a, b, &a), a); }
inline Int multiply(Int a, Int b) { return checked(__builtin_mul_overflow(a, b, &a), a); }
inline Int modulo(Int a, Int b) {
  if (b == 0) fail("a condition divides by zero");
  return a % b != 0 && (a < 0) != (b < 0) ? a % b + b : a % b;
}
inline Int divide(Int a, Int b) { return subtract(a, modulo(a, b)) / b; }
inline Int absolute(Int a) { return a < 0 ? -a : a; }
inline Int gcd(Int a, Int b) { return b == 0 ? absolute(a) : gcd(b, a % b); }
inline Int power(Int base, Int exponent) {
  if (exponent < 0) fail("a condition has a negative exponent");
  if (exponent == 0) return 1;
  const Int half = power(base, exponent / 2);
  return multiply(multiply(half, half), exponent % 2 == 0 ? 1 : base);
}

template <class List>
auto element(const List& list, Int index) {
  if (index < 0 || index >= static_cast<Int>(list.size()))
    fail("a condition asks for an element that is not there");
  return list[static_cast<size_t>(index)];
}

/// The least x for which factor * x + rest >= 0; or the greatest, if the factor is negative.
inline Int bound(Int factor, Int rest) { return factor > 0 ? -divide(rest, factor) : divide(rest, -factor); }

inline Int count_of(Int count) {
  if (count < 0) fail("a count is negative");
  return count;
}

inline std::string key(Int value) { return {reinterpret_cast<const char*>(&value), sizeof value}; }
inline std::string key(Text text) { return key(static_cast<Int>(text.size())).append(text); }
inline std::string unordered(const std::string& a, const std::string& b) { return a < b ? a + b : b + a; }

using Bag = std::unordered_map<std::string, long>;

struct Graph {
  Int low = 0;
  Int high = 0;
  std::vector<std::pair<Int, Int>> edges;

  bool is_connected(bool without_cycles) const {
    Int parts = std::max<Int>(high - low + 1, 0);
    if (parts > static_cast<Int>(edges.size()) + 1) return false;
    std::vector<size_t> parents(static_cast<size_t>(parts));
    for (size_t i = 0; i < parents.size(); ++i) parents[i] = i;
    const auto root = [&](Int vertex) {
      auto i = static_cast<size_t>(vertex - low);
      while (parents[i] != i) i = parents[i] = parents[parents[i]];
      return i;
    };
    for (const auto& [from, to] : edges) {
      if (std::min(from, to) < low || std::max(from, to) > high || (without_cycles && root(from) == root(to)))
        return false;
      parts -= root(from) != root(to) ? 1 : 0;
      const size_t joined = root(from);
      parents[joined] = root(to);
    }
    return parts <= 1;
  }

  bool is_acyclic() const {
    std::map<Int, std::pair<size_t, std::vector<Int>>> vertices;  // edges still to come in, and those out
    for (const auto& [from, to] : edges) {
      vertices[from].second.push_back(to);
      ++vertices[to].first;
    }
    std::vector<Int> free;
    for (const auto& [vertex, own] : vertices) {
      if (own.first == 0) free.push_back(vertex);
    }
    for (size_t i = 0; i < free.size(); ++i) {
      for (const Int to : vertices[free[i]].second) {
        if (--vertices[to].first == 0) free.push_back(to);
      }
    }
    return free.size() == vertices.size();
  }
};

}  // namespace validator
