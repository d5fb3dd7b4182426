#include <charconv>

#include "spec/recollection.hpp"
#include "spec/text.hpp"

namespace lockstep::spec {
namespace {

/// Writes through a raw pointer, and grows the string ahead of it.
class TextWriter {
 public:
  TextWriter(std::string& out, size_t expected) : out_(out) {
    out_.resize(expected);
    at_ = out_.data();
  }

  void word(std::string_view text) {
    if (text.empty()) return;
    make_room(text.size());
    at_ = std::copy(text.begin(), text.end(), at_);
    *at_++ = ' ';
  }

  void number(Int value, int decimals) {
    make_room(kLongestNumber);
    const bool small = decimals == 0 && value >= 0 && value <= UINT32_MAX;
    at_ = small ? std::to_chars(at_, at_ + kLongestNumber, static_cast<uint32_t>(value)).ptr
                : write_number(at_, value, decimals);
    *at_++ = ' ';
  }

  void glue() { --at_; }

  void end_line() {
    make_room(0);
    if (at_ > out_.data() && at_[-1] == ' ') --at_;
    *at_++ = '\n';
  }

  void finish() { out_.resize(at_ - out_.data()); }

 private:
  void make_room(size_t size) {
    const size_t used = at_ - out_.data();
    if (used + size < out_.size()) return;
    out_.resize(used + used / 2 + size + 1);
    at_ = out_.data() + used;
  }

  std::string& out_;
  char* at_;
};

/// `whole` adds what a file does not show.
[[gnu::always_inline]] inline void write_row(const Spec& spec, const Case& input, const Row& row, bool whole,
                                             TextWriter& writer) {
  const Node& node = spec.nodes[row.node];
  if (!node.is_line() || (node.hidden && !whole)) return;
  const auto value = [&](const Field& field, Int cell) {
    if (field.type->spell != nullptr)
      return writer.word(field.type->spell(field, cell, field.is_string() ? input.text(cell) : ""));
    if (field.is_string()) return writer.word(input.text(cell));
    field.digits > 0 ? writer.word(padded(cell, field.digits)) : writer.number(cell, field.decimals);
  };
  const Int* cells = input.cells.data() + row.first_cell;
  if (node.is_count) writer.number(cells[0], 0);
  for (const Item& item : node.items) {
    const Field* field = item.field == kNone ? nullptr : &spec.fields[item.field];
    if (item.glued && !(field != nullptr && field->ends_line && Span::of(cells[field->cell]).length == 0))
      writer.glue();
    if (field == nullptr) {
      writer.word(item.literal);
    } else if (field->is_array()) {
      const Span span = Span::of(cells[field->cell]);
      for (size_t i = 0; i < span.length; ++i) value(*field, input.elements[span.offset + i]);
    } else {
      value(*field, cells[field->cell]);
    }
  }
  writer.end_line();
}

void write_case(const Spec& spec, const Case& input, bool whole, std::string& out) {
  TextWriter writer(out, 6 * input.items() + input.characters.size() + kLongestNumber);
  for (const Row& row : input.rows) write_row(spec, input, row, whole, writer);
  writer.finish();
}

}  // namespace

void print(const Spec& spec, const Case& input, std::string& out) {
  write_case(spec, input, false, out);
  if (!spec.recollection || input.blind) return;
  std::string whole;
  write_case(spec, input, true, whole);
  whole.shrink_to_fit();
  spec.recollection->keep(out, std::move(whole));
}

void print_row(const Spec& spec, const Case& input, const Row& row, std::string& out) {
  TextWriter writer(out, kLongestNumber);
  write_row(spec, input, row, false, writer);
  writer.finish();
}

std::string print(const Spec& spec, const Case& input) {
  std::string text;
  print(spec, input, text);
  return text;
}

}  // namespace lockstep::spec
