#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace lockstep::spec {

struct SourceText {
  std::string name;
  std::string text;
};

/// A stretch of a spec, or of a --where string.
struct Location {
  std::shared_ptr<const SourceText> source;
  size_t begin = 0;
  size_t end = 0;

  /// The text, on one line.
  std::string text() const;
  Location through(const Location& last) const { return {source, begin, last.end}; }
};

/// A mistake in a spec. The message shows the file, the line, a caret and the cure.
class SpecError : public std::runtime_error {
 public:
  SpecError(const Location& at, const std::string& problem, const std::string& cure = {});
};

/// An input that its spec rejects.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Makes text safe for a terminal: control characters other than newline and tab, and bytes that are
/// not UTF-8, become \xNN.
std::string printable(std::string_view text);

/// A short, printable form of a token, in quotes.
std::string quoted_token(std::string_view token);

size_t edit_distance(std::string_view a, std::string_view b);

/// Whether it starts with UTF-16's byte-order mark.
bool is_utf16(std::string_view text);

}  // namespace lockstep::spec
