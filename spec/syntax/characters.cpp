// Character classes, such as [a-z ] and [\x21-\x7e].
#include <cctype>

#include "spec/syntax/parser.hpp"

namespace lockstep::spec {
namespace {

/// Whether a class such as [1, 100] or [1-100] was meant as a range of numbers.
bool looks_like_interval(const std::string& text) {
  const size_t split = std::min({text.find(','), text.find(".."), text.find(';')});
  const size_t digits = text.find_first_not_of("0123456789", !text.empty() && text[0] == '-' ? 1 : 0);
  if (digits == 0 || digits == std::string::npos || text[digits - 1] == '-') return false;
  if (split == digits) return split + 1 < text.size();
  const bool number_follows = text.find_first_not_of("0123456789", digits + 1) == std::string::npos;
  return text[digits] == '-' && number_follows && text.size() > 3;
}

/// A space between other characters is more often a separator than a member.
bool has_inner_space(const std::string& text) { return text.find(' ', 1) < text.size() - 1; }

}  // namespace

CharacterSet parse_class(const Token& token, const std::string& field) {
  const std::string& text = token.text;
  if (text.empty()) throw SpecError(token.at, "the class is empty", "List the characters, as in [a-z].");
  const bool padded = text.size() > 2 && text.front() == ' ' && text.back() == ' ';
  if (has_inner_space(text) || padded || looks_like_interval(text.substr(text[0] == ' ' ? 1 : 0))) {
    throw SpecError(token.at,
                    "square brackets hold the characters of a string, such as [a-z]; a space among them "
                    "stands first or last",
                    "For a range of numbers write 1 <= " + field + " <= 100, and for a few values " + field +
                        " in {1, 100}.");
  }
  CharacterSet set;
  size_t i = 0;
  const auto is_hex = [&](size_t at) {
    return at < text.size() && std::isxdigit(static_cast<unsigned char>(text[at])) != 0;
  };
  const auto next = [&] {
    const bool escaped = text[i] == '\\';
    if (escaped) ++i;
    unsigned character = static_cast<unsigned char>(text[i++]);
    if (escaped && character == 'x' && is_hex(i) && is_hex(i + 1)) {
      character = static_cast<unsigned>(std::stoi(text.substr(i, 2), nullptr, 16));
      i += 2;
    }
    if (character < ' ' || character > '~')
      throw SpecError(token.at, "a class holds visible ASCII characters and the space only");
    return character;
  };
  while (i < text.size()) {
    const unsigned first = next();
    unsigned last = first;
    // In [a-z- ], the hyphen before the closing space is a member.
    if (i + 1 < text.size() && text[i] == '-' && text[i + 1] != ' ') {
      ++i;
      last = next();
    }
    if (last < first)
      throw SpecError(token.at, "a range in this class runs backwards", "For the character - write \\-.");
    for (unsigned character = first; character <= last; ++character) set.set(character);
  }
  return set;
}

}  // namespace lockstep::spec
