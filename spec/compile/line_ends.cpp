// Where a field, a line and the file end, if no count and no blank says so.
#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

CharacterSet set_of(const std::string& characters) {
  CharacterSet set;
  for (const unsigned char c : characters) set.set(c);
  return set;
}

CharacterSet first_characters(const Spec& spec, const Item& item) {
  if (item.field == kNone) return set_of(item.literal.substr(0, 1));
  const Field& field = spec.fields[item.field];
  const bool negative = field.is_string() ? field.least[0] == '-' : field.range.low < 0;
  return set_of(field.type->characters(field) + (negative ? "-" : ""));
}

/// The number of characters that every value has, or 0.
size_t fixed_width(const Field& field) {
  const auto width = [&](Int value) {
    return field.is_string()    ? static_cast<size_t>(value)
           : field.decimals > 0 ? to_string(value, field.decimals).size()
                                : padded(value, field.digits).size();
  };
  return field.range.low >= 0 && width(field.range.low) == width(field.range.high) ? width(field.range.low)
                                                                                   : 0;
}

void find_end(const Spec& spec, Item& item, const Item& next) {
  if (item.field == kNone) return void(item.width = item.literal.size());
  const Field& field = spec.fields[item.field];
  item.characters = set_of(field.type->characters(field));
  if ((item.characters & first_characters(spec, next)).none()) return;
  item.width = fixed_width(field);
  if (item.width == 0 && next.field == kNone && !next.joins) item.spared = next.literal.size();
  if (item.width + item.spared == 0) {
    throw SpecError(field.at, "nothing shows where " + field.name + " ends and the next item begins",
                    "Put a literal between them that it cannot hold, or fix its width, as in " + field.name +
                        " with 2 digits.");
  }
}

void settle_line(const Spec& spec, Node& line) {
  for (size_t i = 0; i < line.items.size(); ++i) {
    Item& item = line.items[i];
    const Field* field = item.field == kNone ? nullptr : &spec.fields[item.field];
    if (field != nullptr && field->ends_line && i + 1 < line.items.size())
      throw SpecError(field->at, field->name + " takes the rest of its line, so it must stand last",
                      "Move what follows it to the next line.");
    if (field != nullptr && field->is_array() && (item.glued || item.joins))
      throw SpecError(field->at, "an array cannot be glued",
                      "For letters with no blanks between them, use a string.");
    if (field != nullptr && field->type->spell != nullptr && (item.glued || item.joins))
      throw SpecError(field->at, "a field of this type cannot be glued", "Put a blank on each side of it.");
    if (item.joins) find_end(spec, item, line.items[i + 1]);
  }
}

void settle_open_repeat(Spec& spec, Node& repeat) {
  const auto is_printed = std::mem_fn(&Node::is_printed);
  const auto after = spec.nodes.begin() + repeat.last + 1;
  const auto first = std::find_if(spec.nodes.begin() + repeat.id, after, is_printed);
  if (first == after)
    throw SpecError(repeat.at, "all the lines of this repeat are hidden, so a file cannot show its rounds");
  if (repeat.until->empty() && (repeat.repeat != kNone || std::any_of(after, spec.nodes.end(), is_printed))) {
    throw SpecError(repeat.at, "nothing can come after the end of the file",
                    "Put repeat until eof last, outside any other repeat; or end it with a line, as in "
                    "repeat until \"0\".");
  }
  const int id = first->items[0].field;
  if (id == kNone || !spec.fields[id].ends_line || first->is_operation()) return;
  const Field& field = spec.fields[id];
  repeat.may_be_blank = spec.fields[field.is_array() ? field.length.driver : id].may_be_empty;
}

}  // namespace

void settle_layout(Spec& spec) {
  for (Node& node : spec.nodes) {
    if (spec.whole) {
      // Narrower bounds must not change how a file is read.
      node.items = spec.whole->nodes[node.id].items;
      node.may_be_blank = spec.whole->nodes[node.id].may_be_blank;
    } else if (node.until) {
      settle_open_repeat(spec, node);
    } else {
      settle_line(spec, node);
    }
  }
}

}  // namespace lockstep::spec
