#include <sstream>

#include "spec/spec.hpp"

namespace lockstep::spec {
namespace {

std::string describe_field(const Field& field) {
  return field.name + ": " + (field.is_array() ? "array of " + field.length.text + ", each " : "") +
         field.type->describe(field);
}

void describe_block(const Spec& spec, const Node& parent, const std::string& indent, std::ostream& out) {
  for (const int id : parent.children) {
    const Node& node = spec.nodes[id];
    const bool ends_repeat = node.is_printed() && node.at.text().rfind("repeat ", 0) == 0;
    if (ends_repeat || (node.is_count && node.notes.empty())) continue;
    out << indent
        << (node.is_count                               ? "the rounds of "
            : node.is_printed() && !node.is_operation() ? "line "
                                                        : "")
        << node.at.text();
    if (node.is_repeat()) {
      const Range count = spec.expressions.interval(node.count.expression, spec.slot_ranges);
      const bool endless = node.until && spec.fields[node.count.driver].most_drawn < kInfinity;
      out << "  (" << to_string(std::max<Int>(count.low, 0))
          << (endless ? " or more" : " .. " + to_string(count.high)) << " times"
          << (node.operations.empty() ? ")" : ", each time one of)");
    }
    out << '\n';
    for (int field = 0; field < node.field_count; ++field)
      out << indent << "    " << describe_field(spec.fields[node.first_field + field]) << '\n';
    for (const std::string& note : node.notes) out << indent << "    where " << note << '\n';
    describe_block(spec, node, indent + "  ", out);
  }
}

}  // namespace

std::string class_text(const Field& field) {
  const std::string& alphabet = field.alphabet;
  std::string text = "[";
  const auto add = [&](char c) {
    text += c == ' ' ? "\\x20" : c == ']' || c == '-' || c == '\\' ? std::string{'\\', c} : std::string{c};
  };
  for (size_t first = 0, last = 0; first < alphabet.size(); first = ++last) {
    while (last + 1 < alphabet.size() && alphabet[last + 1] == alphabet[last] + 1) ++last;
    add(alphabet[first]);
    if (last > first + 1) text += '-';
    if (last > first) add(alphabet[last]);
  }
  return text + "]";
}

std::string describe(const Spec& spec) {
  std::ostringstream out;
  describe_block(spec, spec.nodes[0], "", out);
  out << "\ntime limit " << spec.limits().seconds << " s, memory limit "
      << static_cast<double>(spec.limits().memory_bytes) / (1 << 20) << " MB, ";
  spec.limits().tolerance ? out << "tolerance " << *spec.limits().tolerance : out << "tokens must be equal";
  out << (spec.limits().ignore_case ? ", letter case aside\n" : "\n");
  for (const Subtask& subtask : spec.subtasks()) {
    out << "subtask " << subtask.name;
    if (subtask.points) out << ", worth " << *subtask.points;
    out << ": " << (subtask.text.empty() ? "no further conditions" : subtask.text) << '\n';
  }
  return printable(out.str());
}

}  // namespace lockstep::spec
