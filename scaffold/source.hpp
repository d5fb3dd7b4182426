// Putting a program's text together.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>
#include <string>
#include <vector>

namespace lockstep::scaffold {

/// Generated lines keep within this where they can.
constexpr size_t kLineWidth = 100;

/// The lines of a function's body.
class Body {
 public:
  explicit Body(size_t indent_width) : indent_width_(indent_width) {}

  template <class... Values>
  void add(fmt::format_string<Values...> line, Values&&... values) {
    add_lines(fmt::format(line, std::forward<Values>(values)...) + "\n");
  }
  /// Each ends in a newline.
  void add_lines(std::string_view lines);
  void indent() { ++depth_; }
  void outdent() { --depth_; }
  bool has_room_for(std::string_view line) const {
    return depth_ * indent_width_ + line.size() <= kLineWidth;
  }
  const std::string& text() const { return text_; }

 private:
  size_t indent_width_;
  size_t depth_ = 1;
  std::string text_;
};

/// A definition that a program gets only if it has a use for it.
struct Helper {
  std::string_view use;  ///< what a use looks like
  std::string_view text;
};

/// The helpers that `code` uses, in their order. One helper may use those before it.
std::string helpers_for(std::string_view code, std::span<const Helper> helpers);

/// A string literal, in both languages.
std::string string_literal(std::string_view text);

/// Comment lines that say which names are not the spec's; none if all are.
std::string renaming_comment(std::string_view mark, const std::vector<std::string>& renamings);

}  // namespace lockstep::scaffold
