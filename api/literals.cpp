// The parts of detail/results.hpp and detail/values.hpp that are no templates.
#include <cmath>
#include <cstdio>
#include <sstream>

#include "lockstep/detail/results.hpp"
#include "spec/real.hpp"

namespace lockstep::detail {

std::string type_name(std::string_view signature) {
  // g++ writes "... [with T = NAME]", and clang "... [T = NAME]".
  const size_t start = signature.find("T = ") + 4;
  std::string name(signature.substr(start, signature.size() - 1 - start));
  // Inside a tuple, g++ spells out the default arguments.
  for (const std::string_view usual : {", std::allocator<", ", std::char_traits<"}) {
    for (size_t at = 0; (at = name.find(usual)) != std::string::npos;) {
      size_t end = at + usual.size();
      for (int depth = 1; depth > 0 && end < name.size(); ++end)
        depth += name[end] == '<' ? 1 : name[end] == '>' ? -1 : 0;
      name.erase(at, name.find_first_not_of(' ', end) - at);
    }
  }
  constexpr std::pair<std::string_view, std::string_view> kTidier[] = {
      {"{anonymous}::", ""},
      {"(anonymous namespace)::", ""},
      {"<unnamed>::", ""},
      {"__cxx11::", ""},
      {"__int128 unsigned", "unsigned __int128"},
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

std::string real_literal(long double value, size_t size) {
  const std::string sign = std::signbit(value) ? "-" : "";
  if (std::isnan(value)) return sign + "NAN";
  if (std::isinf(value)) return sign + "INFINITY";
  char digits[64];
  std::snprintf(digits, sizeof digits, "%.21Lg", value);
  const spec::RealFormat format{size == sizeof(float)};
  const bool is_long = static_cast<double>(value) != value;
  const std::string text = is_long ? digits : format.text(format.rank(static_cast<double>(value)));
  return text + (text.find_first_of(".e") == std::string::npos ? ".0" : "") +
         (is_long            ? "L"
          : format.is_single ? "f"
                             : "");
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

std::string string_literal(std::string_view text, std::string_view type) {
  const std::string literal = text_literal(text, '"');
  return text.find('\0') == std::string_view::npos
             ? literal
             : std::string(type) + '(' + literal + ", " + std::to_string(text.size()) + ')';
}

std::string streamed(void (*write)(std::ostream&, const void*), const void* value) {
  std::ostringstream out;
  write(out, value);
  return out.str();
}

}  // namespace lockstep::detail
