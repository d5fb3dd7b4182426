#include <utility>

#include "scaffold/formula.hpp"
#include "scaffold/source.hpp"
#include "scaffold/writers.hpp"

namespace lockstep::scaffold {
namespace {

/// A count that is longer is worked out once, and named.
constexpr size_t kLongestRepeatedCount = 16;

std::string element_type(const Plan& plan, const Variable& variable) {
  switch (variable.type) {
    case Type::integer: return "long long";
    case Type::unsigned_integer: return "unsigned long long";
    case Type::wide_integer: return "__int128";
    case Type::real: return "double";
    case Type::precise_real: return "long double";
    case Type::text: return "string";
    default: return plan.loops.at(variable.node).record_type;
  }
}

std::string whole_type(const Plan& plan, const Variable& variable) {
  std::string type = element_type(plan, variable);
  for (size_t i = 0; i < variable.dimensions(); ++i) type = fmt::format("vector<{}>", type);
  return type;
}

struct Declaration {
  std::string type;
  std::string declarator;
};

/// Neighbours of one type share a statement.
void declare(Body& body, const std::vector<Declaration>& declarations) {
  for (size_t i = 0; i < declarations.size();) {
    const std::string& type = declarations[i].type;
    std::string line = type + " " + declarations[i].declarator;
    while (++i < declarations.size() && declarations[i].type == type &&
           body.has_room_for(line + ", " + declarations[i].declarator + ";"))
      line += ", " + declarations[i].declarator;
    body.add("{};", line);
  }
}

class CppReading {
 public:
  CppReading(const Plan& plan, const Inserts& inserts, const std::string& stream)
      : plan_(plan), inserts_(inserts), in_(stream) {}

  std::string run() {
    block(plan_.spec.nodes[0]);
    if (plan_.tests == kNone) body_.add_lines(inserts_.work);
    return (uses_token_ ? "  string " + plan_.token + ";\n" : "") + body_.text();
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
        const spec::Range& range = plan_.spec.slot_ranges[slot];
        body_.add("{} {} = {};", std::max(-range.low, range.high) <= INT64_MAX ? "long long" : "__int128",
                  plan_.slot_names.at(slot), formula(plan_, plan_.spec.slot_sources[slot], node->at));
      }
    }
  }

  /// Whether it is declared here, and is no part of a list or a record that exists already.
  static bool is_new(const Variable& variable, size_t open = 0) {
    return variable.owner == kNone && variable.repeats.size() == open;
  }

  void declare_new(const std::vector<const Variable*>& variables) {
    std::vector<Declaration> declarations;
    for (const Variable* variable : variables) {
      if (is_new(*variable)) declarations.push_back({whole_type(plan_, *variable), variable->name});
    }
    declare(body_, declarations);
  }

  /// Makes vectors of that size; with none, empty ones.
  void make_lists(const std::vector<std::pair<const Variable*, size_t>>& lists, const std::string& size) {
    std::vector<Declaration> declarations;
    for (const auto& [variable, open] : lists) {
      if (is_new(*variable, open)) {
        declarations.push_back(
            {whole_type(plan_, *variable), variable->name + (size.empty() ? "" : "(" + size + ")")});
      } else if (!size.empty()) {
        body_.add("{}.resize({});", plan_.place(*variable, open), size);
      }
    }
    declare(body_, declarations);
  }

  const std::string& token() {
    uses_token_ = true;
    return plan_.token;
  }

  std::string input_after(Gap gap) const {
    return gap == Gap::nothing ? in_ : gap == Gap::blanks ? in_ + " >> ws" : "skip_empty_lines(" + in_ + ")";
  }

  void assign(const Variable& variable, const std::string& value) {
    body_.add("{}{} = {};", is_new(variable) ? whole_type(plan_, variable) + " " : "", plan_.place(variable),
              value);
  }

  void rest_of_line(const Field& field) {
    const Variable& variable = plan_.variables[field.id];
    const std::string from = input_after(plan_.gap_before(field));
    if (field.is_array())
      return assign(variable, fmt::format("read_array<{}>({})", element_type(plan_, variable), from));
    if (plan_.spec.nodes[field.node].items.size() == 1) return assign(variable, "read_line(" + from + ")");
    const std::vector<std::string> arrays = plan_.arrays_before(field);
    assign(variable,
           fmt::format(
               "read_line({}).erase(0, {})", from,
               arrays.empty() ? "1" : fmt::format("{}.empty() ? 0 : 1", fmt::join(arrays, ".empty() && "))));
  }

  void array(const Field& field) {
    const Variable& variable = plan_.variables[field.id];
    make_lists({{&variable, 0}}, formula(plan_, field.length.expression, field.at));
    body_.add("for (auto& {0} : {1}) {2} >> {0};", plan_.element, plan_.place(variable), in_);
  }

  /// Where an item ends in what is left of its token.
  std::string end_of(const Item& item, const Item& next) {
    if (item.width > 0) return std::to_string(item.width);
    if (item.spared > 0) return fmt::format("{}.size() - {}", token(), item.spared);
    if (next.field == kNone) return fmt::format("{}.find({}, 1)", token(), string_literal(next.literal));
    const Field& field = plan_.spec.fields[item.field];
    return fmt::format("{}.find_first_not_of({}, 1)", token(), string_literal(field.type->characters(field)));
  }

  void glued(Group group) {
    const Field* last = plan_.field_of(group.back());
    if (last != nullptr && last->ends_line) {
      body_.add("{} = read_line({});", token(), input_after(Gap::blanks));
    } else {
      body_.add("{} >> {};", in_, token());
    }
    for (size_t i = 0; i < group.size(); ++i) {
      const Item& item = group[i];
      const std::string part =
          item.joins ? fmt::format("cut({}, {})", token(), end_of(item, group[i + 1])) : token();
      if (item.field != kNone) {
        const Variable& variable = plan_.variables[item.field];
        assign(variable, variable.type == Type::text
                             ? part
                             : fmt::format("parse<{}>({})", element_type(plan_, variable), part));
      } else if (item.joins) {
        body_.add("{};  // {}", part, string_literal(item.literal));
      }
    }
  }

  /// Whole tokens, in one statement. A literal goes into the spare string.
  void singles(const std::vector<const Item*>& items) {
    std::vector<const Variable*> variables;
    for (const Item* item : items) {
      if (item->field != kNone) variables.push_back(&plan_.variables[item->field]);
    }
    declare_new(variables);
    for (size_t i = 0; i < items.size();) {
      std::string line = in_;
      do {
        line += " >> " + (items[i]->field == kNone ? token() : plan_.place(plan_.variables[items[i]->field]));
      } while (++i < items.size() && body_.has_room_for(line + " >> the_next_one;"));
      body_.add("{};", line);
    }
  }

  /// `read_already` items, at most one, were taken to tell the operations apart.
  void line(const Node& node, size_t read_already = 0) {
    if (node.is_printed()) items(node, read_already);
    for (auto [step, end] = plan_.counts.steps.equal_range(node.id); step != end; ++step) {
      body_.add("{} {}= {};", plan_.slot_names.at(step->second.counter), step->second.subtracts ? '-' : '+',
                formula(plan_, step->second.amount, node.at));
    }
    block(node);
  }

  void items(const Node& node, size_t read_already) {
    const std::vector<Group> groups = groups_of(node);
    std::vector<const Item*> waiting;
    for (const Group group : std::span(groups).subspan(read_already)) {
      const Field* field = plan_.field_of(group[0]);
      if (group.size() == 1 && (field == nullptr || (!field->is_array() && !field->ends_line))) {
        waiting.push_back(group.data());
        continue;
      }
      singles(std::exchange(waiting, {}));
      if (group.size() > 1) {
        glued(group);
      } else {
        field->ends_line ? rest_of_line(*field) : array(*field);
      }
    }
    singles(waiting);
    const Field* last = plan_.field_of(node.items.back());
    if (follows_lines_ && (last == nullptr || !last->ends_line)) body_.add("end_line({});", in_);
  }

  void open_counted_loop(const Node& node, const Loop& loop) {
    const int expression = node.count.expression;
    std::string count = formula(plan_, expression, node.at);
    const bool may_change = std::ranges::any_of(plan_.counts.counters, [&](const auto& counter) {
      return plan_.counts.expressions.reads(expression, counter.second);
    });
    if (may_change || count.size() > kLongestRepeatedCount) {
      body_.add("const long long {} = {};", loop.count, count);
      count = loop.count;
    }
    make_lists(plan_.lists_over(node), count);
    body_.add("for ({0} {1} = 0; {1} < {2}; ++{1}) {{", index_type(loop), loop.index, count);
    body_.indent();
  }

  void open_endless_loop(const Node& node, const Loop& loop) {
    const auto lists = plan_.lists_over(node);
    make_lists(lists, "");
    const std::string from = input_after(plan_.gap_before_round(node));
    const std::string last = sentinel_of(node);
    const std::string ended =
        last.empty() ? "at_end(" + from + ")" : fmt::format("ends_at({}, {})", from, string_literal(last));
    body_.add("for ({0} {1} = 0; !{2}; ++{1}) {{", index_type(loop), loop.index, ended);
    body_.indent();
    for (const auto& [variable, open] : lists) body_.add("{}.emplace_back();", plan_.place(*variable, open));
  }

  /// An index that a count computes with must not overflow before the fields do.
  static std::string_view index_type(const Loop& loop) { return loop.index_is_named ? "long long" : "int"; }

  void repeat(const Node& node) {
    const Loop& loop = plan_.loops.at(node.id);
    node.until ? open_endless_loop(node, loop) : open_counted_loop(node, loop);
    if (node.id == plan_.tests) body_.add_lines(inserts_.test_start);
    node.operations.empty() ? block(node) : operations(node, loop);
    if (node.id == plan_.tests) body_.add_lines(inserts_.work);
    body_.outdent();
    body_.add("}}");
  }

  void operations(const Node& repeat, const Loop& loop) {
    body_.add("{}& {} = {};", loop.record_type, loop.record, plan_.place(plan_.variables[loop.list]));
    const auto operation = [&](int id, size_t read_already) {
      body_.add("{}.{} = {};", loop.record, plan_.kind, string_literal(plan_.spec.nodes[id].label));
      line(plan_.spec.nodes[id], read_already);
    };
    if (repeat.operations.size() == 1) return operation(repeat.operations[0], 0);
    const bool peeks = plan_.peeks(repeat);
    const bool numbered = plan_.has_numbered_operations(repeat);
    if (peeks) {
      body_.add("const string {} = peek({}, {});", plan_.tag, in_, repeat.tag_position);
    } else {
      body_.add("{} {};", numbered ? "long long" : "string", plan_.tag);
      body_.add("{} >> {};", in_, plan_.tag);
    }
    for (const int id : repeat.operations) {
      const Item& tag = plan_.spec.nodes[id].items[repeat.tag_position];
      body_.add(fmt::runtime(tag.joins ? "{}if ({}.find({}) == 0) {{" : "{}if ({} == {}) {{"),
                id == repeat.operations[0] ? "" : "} else ", plan_.tag,
                numbered ? tag.literal : string_literal(tag.literal));
      body_.indent();
      operation(id, peeks ? 0 : 1);
      body_.outdent();
    }
    body_.add("}}");
  }

  const Plan& plan_;
  const Inserts& inserts_;
  const std::string& in_;
  const bool follows_lines_ = plan_.follows_lines();
  bool uses_token_ = false;
  Body body_{2};
};

}  // namespace

std::string cpp_reading(const Plan& plan, const Inserts& inserts, const std::string& stream) {
  return CppReading(plan, inserts, stream).run();
}

std::string cpp_records(const Plan& plan) {
  std::string text;
  for (const auto& [id, loop] : plan.loops) {
    if (loop.list == kNone) continue;
    std::vector<std::string> labels;
    for (const int operation : plan.spec.nodes[id].operations)
      labels.push_back(string_literal(plan.spec.nodes[operation].label));
    std::vector<Declaration> members;
    for (const Variable& variable : plan.variables) {
      if (variable.owner == id && !variable.name.empty() &&
          std::ranges::count(members, variable.name, &Declaration::declarator) == 0)
        members.push_back({whole_type(plan, variable), variable.name});
    }
    Body body(2);
    body.add("string {};  // {}", plan.kind, fmt::join(labels, ", "));
    declare(body, members);
    // An inner repeat comes later, and its struct is needed first.
    text.insert(0, fmt::format("\nstruct {} {{\n{}}};\n", loop.record_type, body.text()));
  }
  return text;
}

}  // namespace lockstep::scaffold
