// The reader's place in an input. It holds the blanks between tokens against the layout that the spec gives.
#pragma once

#include "spec/scanner.hpp"
#include "spec/walk.hpp"

namespace lockstep::spec {

class Cursor {
 public:
  Cursor(const Walk& walk, std::string_view text, const std::string& name, bool strict)
      : scanner(text), strict(strict), walk_(&walk), name_(&name) {}

  Scanner scanner;
  bool strict;
  std::string misplaced;  ///< the first line whose break is not where the spec says

  [[noreturn]] void fail(const std::string& problem) const;

  /// Skips to the next token, and compares the blanks before it with the spec's layout.
  void start_token(const Field* field) {
    const std::string_view blanks = scanner.skip_blanks();
    const bool usual =
        blanks.size() == 1 && breaks_due_ <= 1 && started_ && blanks[0] == (breaks_due_ == 0 ? ' ' : '\n');
    if (!usual) check_layout(blanks, field);
    breaks_due_ = 0;
    previous_ = field;
  }
  void end_line() { ++breaks_due_; }
  bool starts_line() const { return breaks_due_ > 0 || !started_; }
  /// Nothing but blanks may follow.
  void finish();

  /// Where the rest of a line starts, for a field that takes it. For these fields, line breaks count.
  Scanner line_ahead(bool may_be_empty) const;
  /// Takes the rest of the line, after one blank unless the field is glued or stands first.
  std::string_view take_line(const Field& field, bool glued);
  /// The characters of an item that the next one is glued to.
  std::string_view take_part(const Item& item, bool has_sign);

 private:
  void check_layout(std::string_view blanks, const Field* field);
  void note_long_line();
  void demand_canonical(std::string_view blanks) const;

  const Walk* walk_;
  const std::string* name_;
  const Field* previous_ = nullptr;
  size_t breaks_due_ = 0;
  bool started_ = false;
};

}  // namespace lockstep::spec
