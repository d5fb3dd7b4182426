// The parts of detail/results.hpp and detail/values.hpp that are no templates.
#include <cmath>
#include <cstdio>
#include <sstream>

#include "lockstep/detail/results.hpp"
#include "spec/integer.hpp"

namespace lockstep::detail {

std::string type_name(std::string_view signature) {
  // g++ writes "... [with T = NAME]", and clang "... [T = NAME]".
  const size_t start = signature.find("T = ") + 4;
  std::string name(signature.substr(start, signature.size() - 1 - start));
  constexpr std::pair<std::string_view, std::string_view> kTidier[] = {
      {"{anonymous}::", ""},
      {"(anonymous namespace)::", ""},
      {"__cxx11::", ""},
      {"basic_string<char>", "string"},
      {"basic_string_view<char>", "string_view"},
      {"long unsigned int", "unsigned long"},
      {"long unsigned long", "unsigned long long"},
      {"long int", "long"},
      {"short unsigned int", "unsigned short"},
      {"short int", "short"},
      {" >", ">"}};
  for (const auto& [from, to] : kTidier) {
    for (size_t at = 0; (at = name.find(from, at)) != std::string::npos; at += to.size()) {
      name.replace(at, from.size(), to);
    }
  }
  return name;
}

bool close(long double engine, long double oracle, double tolerance) {
  if (!std::isfinite(engine) || !std::isfinite(oracle)) {
    return engine == oracle || (std::isnan(engine) && std::isnan(oracle));
  }
  return std::abs(engine - oracle) <= tolerance * std::max(1.0L, std::abs(oracle));
}

std::string integer_literal(Int value) {
  if (value == INT64_MIN) return "INT64_MIN";
  if (value < INT64_MIN || value > UINT64_MAX) {
    return "(__int128{" + integer_literal(value >> 64) + "} << 64 | " +
           integer_literal(static_cast<uint64_t>(value)) + ")";
  }
  return spec::to_string(value) + (value > INT64_MAX ? "u" : "");
}

std::string real_literal(long double value, int digits) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
  char text[64];
  std::snprintf(text, sizeof text, "%.*Lg", digits, value);
  return text;
}

std::string text_literal(std::string_view text, char quote) {
  std::string literal(1, quote);
  for (const char c : text) {
    if (c < ' ' || c > '~') {
      // Unlike \x, an octal escape cannot swallow the next character.
      char escape[8];
      std::snprintf(escape, sizeof escape, "\\%03o", static_cast<unsigned char>(c));
      literal += escape;
      continue;
    }
    if (c == quote || c == '\\') literal += '\\';
    literal += c;
  }
  return literal + quote;
}

std::string streamed(void (*write)(std::ostream&, const void*), const void* value) {
  std::ostringstream out;
  write(out, value);
  return out.str();
}

}  // namespace lockstep::detail
