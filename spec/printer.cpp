#include <charconv>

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

}  // namespace

void print(const Spec& spec, const Case& input, std::string& out) {
  TextWriter writer(out, 6 * input.items() + input.characters.size() + kLongestNumber);
  const auto value = [&](const Field& field, Int cell) {
    field.is_string() ? writer.word(input.text(cell)) : writer.number(cell, field.decimals);
  };
  for (const Row& row : input.rows) {
    const Node& node = spec.nodes[row.node];
    if (!node.is_line()) continue;
    const Int* cell = input.cells.data() + row.first_cell;
    for (const Item& item : node.items) {
      if (item.field == kNone) {
        writer.word(item.literal);
      } else if (const Field& field = spec.fields[item.field]; field.is_array()) {
        const Span span = Span::of(*cell++);
        for (size_t i = 0; i < span.length; ++i) value(field, input.elements[span.offset + i]);
      } else {
        value(field, *cell++);
      }
    }
    writer.end_line();
  }
  writer.finish();
}

std::string print(const Spec& spec, const Case& input) {
  std::string text;
  print(spec, input, text);
  return text;
}

}  // namespace lockstep::spec
