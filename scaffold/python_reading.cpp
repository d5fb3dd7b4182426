#include <tuple>
#include <utility>

#include "scaffold/formula.hpp"
#include "scaffold/source.hpp"
#include "scaffold/writers.hpp"

namespace lockstep::scaffold {
namespace {

std::string regex_escaped(char c) {
  if (c == '"' || (c >= 0 && c < ' ')) return fmt::format("\\x{:02x}", static_cast<int>(c));
  return std::string_view("\\.^$*+?()[]{}|").find(c) == std::string_view::npos ? std::string{c}
                                                                               : std::string{'\\', c};
}

/// What an item of a glued group matches. A field is a group.
std::string pattern_of(const Item& item, const Field* field) {
  std::string pattern;
  for (const char c : item.literal) pattern += regex_escaped(c);
  if (field == nullptr) return pattern;
  if (!item.joins || item.spared > 0) return "(.*)";
  if (item.width > 0) return fmt::format("(.{{{}}})", item.width);
  if (field->type->has_sign) return field->decimals > 0 ? R"(([-+]?[\d.]+))" : R"(([-+]?\d+))";
  // A spec's class is a regex's, but for these.
  const std::string letters = spec::class_text(*field);
  for (const char c : letters.substr(1))
    pattern += c == '^' || c == '[' || c == '"' ? regex_escaped(c) : std::string{c};
  return "([" + pattern + "+)";
}

std::string converted(Type type, const std::string& text) {
  if (type == Type::text) return text;
  return (type == Type::real ? "float(" : type == Type::precise_real ? "Decimal(" : "int(") + text + ")";
}

std::string python_input_after(Gap gap) {
  return gap == Gap::nothing ? "inp" : gap == Gap::blanks ? "inp.skip_blanks()" : "inp.skip_empty_lines()";
}

class PythonReading {
 public:
  PythonReading(const Plan& plan, const Inserts& inserts) : plan_(plan), inserts_(inserts) {}

  std::string run() {
    block(plan_.spec.nodes[0]);
    if (plan_.tests == kNone) body_.add_lines(inserts_.work);
    return body_.text();
  }

 private:
  void block(const Node& parent) {
    for (const Node* node : plan_.block(parent)) {
      if (node->is_line()) {
        line(*node);
      } else if (node->is_repeat()) {
        repeat(*node);
      } else {
        const int slot = plan_.counts.counters.at(node->id);
        body_.add("{} = {}", plan_.slot_names.at(slot),
                  formula(plan_, plan_.spec.slot_sources[slot], node->at));
      }
    }
  }

  /// Starts a variable's list, or gives it its value, in the present round.
  void store(const Variable& variable, const std::string& value, size_t open = 0) {
    if (open < variable.repeats.size()) {
      body_.add("{}.append({})", plan_.place(variable, open + 1), value);
    } else {
      body_.add("{} = {}", plan_.place(variable, open), value);
    }
  }

  /// Values that do not depend on each other share a statement, if it is short.
  using Stores = std::vector<std::tuple<const Variable*, std::string, size_t>>;
  void store_together(const Stores& stores) {
    std::vector<std::string> places;
    std::vector<std::string> values;
    for (const auto& [variable, value, open] : stores) {
      if (open < variable->repeats.size()) continue;
      places.push_back(plan_.place(*variable, open));
      values.push_back(value);
    }
    const std::string joint = fmt::format("{} = {}", fmt::join(places, ", "), fmt::join(values, ", "));
    if (!places.empty() && places.size() == stores.size() && body_.has_room_for(joint))
      return body_.add("{}", joint);
    for (const auto& [variable, value, open] : stores) store(*variable, value, open);
  }

  std::string rest_of_line(const Field& field) const {
    std::string text = python_input_after(plan_.gap_before(field)) + ".line()";
    if (field.is_array() || plan_.spec.nodes[field.node].items.size() == 1) return text;
    const std::vector<std::string> arrays = plan_.arrays_before(field);
    return text + (arrays.empty() ? "[1:]" : fmt::format("[1 if {} else 0:]", fmt::join(arrays, " or ")));
  }

  std::string reading(const Field& field) const {
    const Type type = plan_.variables[field.id].type;
    if (!field.is_array()) return field.ends_line ? rest_of_line(field) : converted(type, "read()");
    if (!field.ends_line)
      return fmt::format("[{} for _ in range({})]", converted(type, "read()"),
                         formula(plan_, field.length.expression, field.at));
    std::string words = rest_of_line(field) + ".split()";
    return type == Type::text
               ? words
               : fmt::format("[{} for {} in {}]", converted(type, plan_.element), plan_.element, words);
  }

  void glued(Group group) {
    std::string pattern;
    Stores stores;
    for (const Item& item : group) {
      pattern += pattern_of(item, plan_.field_of(item));
      if (item.field == kNone) continue;
      const Variable& variable = plan_.variables[item.field];
      stores.emplace_back(&variable,
                          converted(variable.type, fmt::format("{}[{}]", plan_.token, stores.size() + 1)), 0);
    }
    const Field* last = plan_.field_of(group.back());
    body_.add("{} = re.fullmatch(r\"{}\", {})", plan_.token, pattern,
              last != nullptr && last->ends_line ? "inp.skip_blanks().line()" : "read()");
    store_together(stores);
  }

  /// `read_already` items, at most one, were taken to tell the operations apart.
  void line(const Node& node, size_t read_already = 0) {
    if (node.is_printed()) items(node, read_already);
    for (auto [step, end] = plan_.counts.steps.equal_range(node.id); step != end; ++step) {
      body_.add("{} {}= {}", plan_.slot_names.at(step->second.counter), step->second.subtracts ? '-' : '+',
                formula(plan_, step->second.amount, node.at));
    }
    block(node);
  }

  void items(const Node& node, size_t read_already) {
    const std::vector<Group> groups = groups_of(node);
    Stores singles;
    for (const Group group : std::span(groups).subspan(read_already)) {
      const Field* field = plan_.field_of(group[0]);
      if (group.size() == 1 && field != nullptr && !field->is_array() && !field->ends_line) {
        singles.emplace_back(&plan_.variables[field->id], reading(*field), 0);
        continue;
      }
      store_together(std::exchange(singles, {}));
      if (group.size() > 1) {
        glued(group);
      } else if (field == nullptr) {
        body_.add("read()  # {}", string_literal(group[0].literal));
      } else {
        store(plan_.variables[field->id], reading(*field));
      }
    }
    store_together(singles);
    if (ends_by_itself(node)) return;
    body_.add("inp.end_line()");
  }

  bool ends_by_itself(const Node& line) const {
    const Field* last = plan_.field_of(line.items.back());
    return !follows_lines_ || (last != nullptr && last->ends_line);
  }

  /// The field, if a round reads that and does nothing else.
  const Field* only_field(const Node& repeat) const {
    const std::vector<const Node*> nodes = plan_.block(repeat);
    if (repeat.id == plan_.tests || repeat.until || !repeat.operations.empty() || nodes.size() != 1)
      return nullptr;
    const Node& line = *nodes[0];
    if (!line.is_printed() || line.items.size() != 1 || plan_.counts.steps.contains(line.id) ||
        !ends_by_itself(line))
      return nullptr;
    return plan_.counts.columns_read.contains(line.items[0].field) ? nullptr : plan_.field_of(line.items[0]);
  }

  std::string for_clause(const Node& repeat) const {
    const Loop& loop = plan_.loops.at(repeat.id);
    return fmt::format("for {} in range({})", loop.index_is_named ? loop.index : "_",
                       formula(plan_, repeat.count.expression, repeat.at));
  }

  void repeat(const Node& node) {
    if (const Field* field = only_field(node))
      return store(plan_.variables[field->id], fmt::format("[{} {}]", reading(*field), for_clause(node)), 1);
    Stores lists;
    for (const auto& [variable, open] : plan_.lists_over(node)) lists.emplace_back(variable, "[]", open);
    store_together(lists);

    const Loop& loop = plan_.loops.at(node.id);
    const bool counts_by_hand = node.until && loop.index_is_named;
    if (counts_by_hand) body_.add("{} = -1", loop.index);
    if (node.until) {
      const std::string last = sentinel_of(node);
      body_.add("while not {}.{}:", python_input_after(plan_.gap_before_round(node)),
                last.empty() ? "at_end()" : "ends_at(" + string_literal(last) + ")");
    } else {
      body_.add("{}:", for_clause(node));
    }
    body_.indent();
    if (counts_by_hand) body_.add("{} += 1", loop.index);
    if (node.id == plan_.tests) body_.add_lines(inserts_.test_start);
    node.operations.empty() ? block(node) : operations(node, loop);
    if (node.id == plan_.tests) body_.add_lines(inserts_.work);
    body_.outdent();
  }

  void operations(const Node& repeat, const Loop& loop) {
    body_.add("{} = SimpleNamespace()", loop.record);
    store(plan_.variables[loop.list], loop.record);
    const auto operation = [&](int id, size_t read_already) {
      body_.add("{}.{} = {}", loop.record, plan_.kind, string_literal(plan_.spec.nodes[id].label));
      line(plan_.spec.nodes[id], read_already);
    };
    if (repeat.operations.size() == 1) return operation(repeat.operations[0], 0);
    const bool peeks = plan_.peeks(repeat);
    const bool numbered = plan_.has_numbered_operations(repeat);
    body_.add("{} = {}", plan_.tag,
              peeks      ? fmt::format("inp.peek({})", repeat.tag_position)
              : numbered ? "int(read())"
                         : "read()");
    for (const int id : repeat.operations) {
      const Item& tag = plan_.spec.nodes[id].items[repeat.tag_position];
      body_.add(fmt::runtime(tag.joins ? "{} {}.startswith({}):" : "{} {} == {}:"),
                id == repeat.operations[0] ? "if" : "elif", plan_.tag,
                numbered ? tag.literal : string_literal(tag.literal));
      body_.indent();
      operation(id, peeks ? 0 : 1);
      body_.outdent();
    }
  }

  const Plan& plan_;
  const Inserts& inserts_;
  const bool follows_lines_ = plan_.follows_lines();
  Body body_{4};
};

}  // namespace

std::string python_reading(const Plan& plan, const Inserts& inserts) {
  return PythonReading(plan, inserts).run();
}

}  // namespace lockstep::scaffold
