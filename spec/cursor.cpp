#include "spec/cursor.hpp"

namespace lockstep::spec {
namespace {

std::string array_mismatch(const Field& field, Int found, Int due) {
  const std::string length = to_string(due);
  return ": " + field.name + " has " + to_string(found) + (found == 1 ? " value, " : " values, ") +
         (field.length.text == length ? "not " : field.length.text + " is ") + length;
}

}  // namespace

void Cursor::fail(const std::string& problem) const {
  const std::string here = "line " + std::to_string(scanner.line()) + ": " + problem;
  throw InputError(*name_ + ": " +
                   (misplaced.empty() ? here : misplaced + "\n  reading on by tokens, " + here));
}

void Cursor::check_layout(std::string_view blanks, const Field* field) {
  const bool broken = blanks.find('\n') != std::string_view::npos || scanner.at_end();
  if (started_ && misplaced.empty() && broken && breaks_due_ == 0) {
    const std::string where = "line " + std::to_string(scanner.line_at(blanks.data()));
    if (field != nullptr && field->is_array()) {
      misplaced =
          where + array_mismatch(*field, walk_->slots[walk_->spec.element_index_slot], walk_->array_length);
    } else if (!scanner.at_end()) {
      misplaced = where + ": the line ends before " + (field != nullptr ? field->name : "its literal");
    }
  }
  if (started_ && !broken && breaks_due_ > 0) note_long_line();
  if (strict && !misplaced.empty()) throw InputError(*name_ + ": " + misplaced);
  if (strict && !scanner.at_end()) demand_canonical(blanks);
  started_ = true;
}

void Cursor::note_long_line() {
  if (!misplaced.empty()) return;
  size_t extra = 0;
  for (Scanner ahead = scanner; !ahead.at_end();) {
    ahead.take();
    ++extra;
    if (ahead.skip_blanks().find('\n') != std::string_view::npos) break;
  }
  misplaced = "line " + std::to_string(scanner.line());
  if (previous_ != nullptr && previous_->is_array()) {
    const Int length = Span::of(walk_->array(previous_->id)).length;
    misplaced += array_mismatch(*previous_, length + extra, length);
  } else {
    misplaced += ": " + std::to_string(extra) + (extra == 1 ? " token" : " tokens") + " too many" +
                 (previous_ != nullptr ? " after " + previous_->name : "");
  }
}

void Cursor::demand_canonical(std::string_view blanks) const {
  const std::string due = breaks_due_ > 0 || !started_ ? std::string(breaks_due_, '\n') : " ";
  if (blanks == due) return;
  const size_t at =
      std::mismatch(blanks.begin(), blanks.end(), due.begin(), due.end()).first - blanks.begin();
  const char found = at < blanks.size() ? blanks[at] : '\0';
  throw InputError(*name_ + ": line " + std::to_string(scanner.line_at(blanks.data() + at)) +
                   ": not canonical: " +
                   (found == '\0'   ? "a line break is missing"
                    : found == '\r' ? "a carriage return (save the file with LF line ends)"
                    : found == '\n' ? "a blank line"
                    : found == ' '  ? "a stray space"
                                    : "a tab or another stray blank"));
}

void Cursor::finish() {
  const std::string_view blanks = scanner.skip_blanks();
  if (!scanner.at_end()) {
    if (blanks.find('\n') == std::string_view::npos) note_long_line();
    fail("extra input after the last line: " + quoted_token(scanner.take()));
  }
  if (strict) demand_canonical(blanks);
}

Scanner Cursor::line_ahead(bool may_be_empty) const {
  Scanner ahead = scanner;
  const auto skip_if = [&](std::string_view blanks) {
    if (ahead.at_end() || ahead.rest_of_line().find_first_not_of(blanks) != std::string_view::npos)
      return false;
    ahead.skip(std::min(ahead.rest().find('\n'), ahead.bytes_left() - 1) + 1);
    return true;
  };
  for (size_t due = breaks_due_; due > 0 && skip_if(started_ && due == breaks_due_ ? " \t" : ""); --due) {
  }
  while (starts_line() && !may_be_empty && skip_if("")) {
  }
  return ahead;
}

std::string_view Cursor::take_line(const Field& field, bool glued) {
  Scanner ahead = line_ahead(field.may_be_empty);
  const bool first = starts_line();
  if (!first && !glued && !ahead.rest_of_line().empty()) ahead.skip(1);
  const std::string_view blanks = scanner.rest().substr(0, scanner.bytes_left() - ahead.bytes_left());
  if (breaks_due_ > 0 && started_ && !ahead.at_end() && blanks.find('\n') == std::string_view::npos) {
    scanner.skip_blanks();
    note_long_line();
    throw InputError(*name_ + ": " + misplaced);
  }
  if (strict && (first || !blanks.empty())) demand_canonical(blanks);
  scanner = ahead;
  started_ = true;
  breaks_due_ = 0;
  previous_ = &field;
  return scanner.take(scanner.rest_of_line().size());
}

std::string_view Cursor::take_part(const Item& item, bool has_sign) {
  const std::string_view rest = scanner.rest();
  const size_t token = std::find_if(rest.begin(), rest.end(), Scanner::is_blank) - rest.begin();
  if (item.width > 0) return scanner.take(std::min(item.width, token));
  if (item.spared > 0) return scanner.take(token - std::min(item.spared, token));
  size_t length = has_sign && token > 0 && (rest[0] == '-' || rest[0] == '+') ? 1 : 0;
  while (length < token && item.characters[static_cast<unsigned char>(rest[length])]) ++length;
  // If nothing fits, the whole token makes the better message.
  return scanner.take(length > 0 ? length : token);
}

}  // namespace lockstep::spec
