#include "spec/error.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace lockstep::spec {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

/// The length of the printable character that starts the text, or 0.
size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return (lead >= ' ' && lead != 0x7f) || lead == '\n' || lead == '\t' ? 1 : 0;
  const size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < length) return 0;
  unsigned code = lead & (0x7fU >> length);
  for (size_t i = 1; i < length; ++i) {
    if (!continues_character(text[i])) return 0;
    code = code << 6 | (static_cast<unsigned char>(text[i]) & 0x3fU);
  }
  const unsigned least = length == 2 ? 0xa0 : length == 3 ? 0x800 : 0x10000;
  const bool reserved = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
  return code < least || code > 0x10ffff || reserved ? 0 : length;
}

std::string render_mistake(const Location& at, const std::string& problem, const std::string& cure) {
  constexpr size_t kContext = 100;
  const std::string_view text = at.source->text;
  const size_t begin = std::min(at.begin, text.size());
  const size_t line_start = begin == 0 ? 0 : text.rfind('\n', begin - 1) + 1;
  const size_t start = std::max(line_start, begin - std::min(begin, kContext));
  const size_t stop = std::min({text.find_first_of("\r\n", begin), text.size(), begin + kContext});
  const auto show = [&](size_t from, size_t to) {
    std::string shown = printable(text.substr(from, to - from));
    std::replace(shown.begin(), shown.end(), '\t', ' ');
    return shown;
  };
  const auto width = [](const std::string& shown) {
    return shown.size() - std::count_if(shown.begin(), shown.end(), continues_character);
  };
  const size_t marked = width(show(begin, std::clamp(at.end, begin, stop)));
  std::string message = at.source->name + ":" +
                        std::to_string(std::count(text.begin(), text.begin() + begin, '\n') + 1) + ":" +
                        std::to_string(width(show(line_start, begin)) + 1) + ": " + printable(problem);
  message += "\n  " + show(start, stop) + "\n  " + std::string(width(show(start, begin)), ' ') + "^" +
             std::string(std::max<size_t>(marked, 1) - 1, '~');
  if (!cure.empty()) message += "\n  " + printable(cure);
  return message;
}

}  // namespace

std::string Location::text() const {
  std::string joined;
  for (const char c : std::string_view(source->text).substr(begin, end - begin)) {
    const bool blank = c == ' ' || c == '\n' || c == '\r' || c == '\t';
    if (!blank || joined.empty() || joined.back() != ' ') joined += blank ? ' ' : c;
  }
  return joined;
}

SpecError::SpecError(const Location& at, const std::string& problem, const std::string& cure)
    : std::runtime_error(render_mistake(at, problem, cure)) {}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const size_t length = printable_length(text);
    if (length > 0) {
      shown += text.substr(0, length);
    } else {
      const auto byte = static_cast<unsigned char>(text[0]);
      shown += {'\\', 'x', "0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return shown;
}

bool is_utf16(std::string_view text) {
  return text.substr(0, 2) == "\xff\xfe" || text.substr(0, 2) == "\xfe\xff";
}

std::string quoted_token(std::string_view token) {
  constexpr size_t kLongest = 48;
  return "\"" + printable(token.substr(0, kLongest)) + (token.size() > kLongest ? "...\"" : "\"");
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j] ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, row[j + 1] + 1});
    }
  }
  return row.back();
}

}  // namespace lockstep::spec
