// Markup that is safe by construction: text becomes Html only by being escaped.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <type_traits>

namespace lockstep::fuzz {

struct Html {
  std::string markup;

  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
};

/// For an element's content or a quoted attribute. Control bytes and broken UTF-8 become \xNN.
std::string escape_html(std::string_view text);

/// Fills a fmt pattern. Numbers and Html go in as they are, and anything else is escaped.
template <class... Values>
Html html(const char* pattern, const Values&... values) {
  [[maybe_unused]] const auto safe = []<class Value>(const Value& value) {
    if constexpr (std::is_same_v<Value, Html>) {
      return std::string_view(value.markup);
    } else if constexpr (std::is_arithmetic_v<Value>) {
      return value;
    } else {
      return escape_html(value);
    }
  };
  return {fmt::format(fmt::runtime(pattern), safe(values)...)};
}

/// Numbered lines, abridged if they are many or long. Line `marked`, from 1, stands out and is never
/// left out.
Html listing(std::string_view text, size_t marked = 0);

/// 950, 12.5k, 3.2M
std::string compact_number(double number);
/// 45 s, 12 min, 7.5 h
std::string compact_time(double seconds);

}  // namespace lockstep::fuzz
