#include <set>

#include "spec/compile/constructs.hpp"
#include "spec/scanner.hpp"

namespace lockstep::spec {
namespace {

constexpr int kStillOpen = 1 << 30;

bool is_open_array(const Term& item) { return item.kind == Term::Kind::element && item.operands.empty(); }

class LayoutMaker {
 public:
  explicit LayoutMaker(Binder& binder) : binder_(binder), spec_(binder.spec) {}

  Layout run() {
    const Document& document = *spec_.document;
    // Fields take the first slots, so the others can be numbered only once the fields are counted.
    spec_.slot_ranges.resize(count_fields(document.statements));
    spec_.slot_sources.resize(spec_.slot_ranges.size(), kNone);
    spec_.element_index_slot = binder_.add_slot();
    spec_.nodes.emplace_back();
    spec_.nodes[0].at = {document.source};
    layout_.statements.push_back(nullptr);
    block(0, document.statements);
    if (!reads_input(spec_.nodes[0])) {
      throw SpecError(spec_.nodes[0].at, "the spec describes no input",
                      "Start with the first line's fields, as in:  n  where 1 <= n <= 100");
    }
    return std::move(layout_);
  }

 private:
  size_t count_fields(const std::vector<Statement>& statements) {
    for (const Statement& statement : statements) {
      field_count_ += statement.until ? 1 : 0;
      for (const Term& item : statement.items) {
        if (item.kind != Term::Kind::name && item.kind != Term::Kind::element) continue;
        field_count_ += is_open_array(item) ? 1 : 0;
        if (++field_count_ > kMaxFields)
          throw SpecError(item.at, "a spec may have at most " + std::to_string(kMaxFields) + " fields",
                          "Use an array.");
      }
      count_fields(statement.block);
    }
    return field_count_;
  }

  bool reads_input(const Node& node) const {
    return std::any_of(node.children.begin(), node.children.end(),
                       [&](int child) { return spec_.nodes[child].kind != Node::Kind::state; });
  }

  void block(int parent, const std::vector<Statement>& statements) {
    spec_.nodes[parent].last = kStillOpen;
    for (const Statement& statement : statements) {
      if (statement.kind == Statement::Kind::constant) {
        constant(statement, parent);
        continue;
      }
      const bool lone = statement.kind == Statement::Kind::where;
      if (statement.until) add_count_line(statement, parent);
      const int id = lone ? parent : add_node(statement, parent);
      for (const Condition& condition : statement.conditions)
        layout_.conditions.push_back({&condition, id, lone});
      if (lone) continue;
      block(id, statement.block);
      if (spec_.nodes[id].is_repeat()) close_repeat(spec_.nodes[id]);
      if (statement.until && !statement.until->empty()) add_last_line(statement, parent);
    }
    spec_.nodes[parent].last = static_cast<int>(spec_.nodes.size()) - 1;
  }

  void constant(const Statement& statement, int parent) {
    Context context{parent};
    each_name(*statement.value, [&](const Term& name, bool) {
      const Symbol* symbol = binder_.find(name.word, static_cast<int>(spec_.nodes.size()) - 1);
      if (name.word == "index" || (symbol != nullptr && symbol->kind != Symbol::Kind::constant)) {
        throw SpecError(name.at, "a constant cannot depend on the input",
                        "Write the expression where it is used, or make it a counter.");
      }
    });
    binder_.declare(statement.name, {Symbol::Kind::constant, kNone, parent, parent,
                                     binder_.value(*statement.value, context)});
  }

  Node& new_node(Node::Kind kind, const Location& at, int parent) {
    const int id = static_cast<int>(spec_.nodes.size());
    spec_.nodes[parent].children.push_back(id);
    Node node;
    node.kind = kind;
    node.at = at;
    node.id = node.last = id;
    node.parent = parent;
    node.repeat = spec_.nodes[parent].is_repeat() ? parent : spec_.nodes[parent].repeat;
    node.first_field = static_cast<int>(spec_.fields.size());
    layout_.statements.push_back(nullptr);
    return spec_.nodes.emplace_back(std::move(node));
  }

  Field& new_field(Node& line, const std::string& name, const Location& at) {
    Field& field = spec_.fields.emplace_back(
        Field{name, at, static_cast<int>(spec_.fields.size()), line.id, line.field_count++});
    field.hidden = line.hidden;
    return field;
  }

  Extent new_count(Node& line, const std::string& name, const Location& at) {
    Field& count = new_field(line, name, at);
    count.is_count = true;
    count.hidden = line.hidden && !line.is_count;
    return {spec_.expressions.slot(count.id), name, count.id, 1};
  }

  void add_count_line(const Statement& repeat, int parent) {
    Node& line = new_node(Node::Kind::line, repeat.at, parent);
    line.hidden = line.is_count = true;
    rounds_ = new_count(line, "rounds", repeat.at);
  }

  void add_last_line(const Statement& repeat, int parent) {
    Node& line = new_node(Node::Kind::line, repeat.at, parent);
    for (const std::string& token : repeat.until.value()) {
      const auto number = scan_number(token, 0);
      line.items.push_back({kNone, token, number ? std::optional(number->value) : std::nullopt});
    }
  }

  void repeat(Node& node, const Statement& statement) {
    node.kind = Node::Kind::repeat;
    node.index_slot = binder_.add_slot();
    if (!statement.name.word.empty())
      binder_.declare(
          statement.name,
          {Symbol::Kind::round, kNone, node.id + 1, node.id, {spec_.expressions.slot(node.index_slot)}});
    if (!statement.until) return;
    node.until = statement.until;
    node.count = rounds_;
    const Symbol count{Symbol::Kind::field, rounds_.driver, node.id - 1, node.id};
    binder_.declare({Term::Kind::name, node.at, statement.word}, count);
    const Symbol* own = binder_.find("rounds", node.id);
    if (own == nullptr || (own->kind == Symbol::Kind::field && spec_.fields[own->id].is_count))
      binder_.declare({Term::Kind::name, node.at, "rounds"}, count);
  }

  int add_node(const Statement& statement, int parent) {
    const int id = new_node(Node::Kind::state, statement.at, parent).id;
    spec_.nodes[id].last = kStillOpen;
    layout_.statements[id] = &statement;
    if (statement.kind == Statement::Kind::line) {
      line(spec_.nodes[id], statement);
    } else if (statement.kind == Statement::Kind::repeat) {
      repeat(spec_.nodes[id], statement);
    } else {
      const auto declare = statement.word == "counter"  ? declare_counter
                           : statement.word == "forest" ? declare_forest
                                                        : declare_collection;
      Symbol symbol = declare(binder_, statement);
      symbol.node = id + 1;
      symbol.block = parent;
      binder_.declare(statement.name, symbol);
      spec_.nodes[id].scoped_rules.push_back(symbol.id);
    }
    return id;
  }

  void line(Node& node, const Statement& statement) {
    node.kind = Node::Kind::line;
    node.label = statement.word;
    node.hidden = statement.hidden;
    if (node.is_operation()) {
      if (!spec_.nodes[node.parent].is_repeat()) {
        throw SpecError(node.at, "an operation stands directly in a repeat",
                        "Indent it under a repeat, or remove the label.");
      }
      spec_.nodes[node.parent].operations.push_back(node.id);
    }
    for (const Term& item : statement.items) {
      if (item.kind == Term::Kind::text) node.items.push_back({kNone, item.word});
      if (item.kind == Term::Kind::number) node.items.push_back({kNone, to_string(item.value), item.value});
      if (item.kind == Term::Kind::name || item.kind == Term::Kind::element) field(node, item);
      node.items.back().glued = item.glued;
      if (item.glued) (node.items.end() - 2)->joins = true;
    }
  }

  void field(Node& line, const Term& item) {
    Extent length;
    // The real length waits for the fields' types; any expression marks it as an array until then.
    if (item.kind == Term::Kind::element) length.expression = spec_.expressions.constant(0);
    if (is_open_array(item)) length = new_count(line, "len(" + item.word + ")", item.at);
    Field& field = new_field(line, item.word, item.at);
    field.length = length;
    field.ends_line = is_open_array(item);
    binder_.declare(item,
                    {Symbol::Kind::field, field.id, line.id, line.is_operation() ? line.id : line.parent});
    line.items.push_back({field.id});
  }

  void close_repeat(Node& repeat) {
    if (!reads_input(repeat))
      throw SpecError(repeat.at, "this repeat has no lines", "Indent the repeated lines under it.");
    if (!repeat.operations.empty()) return check_operations(repeat);
    const Node* tagged = nullptr;
    for (const int id : repeat.children) {
      const Node& child = spec_.nodes[id];
      if (repeat.head == kNone && child.kind != Node::Kind::state)
        repeat.head = child.is_line() ? id : repeat.id;
      if (!child.is_printed() || layout_.statements[id] == nullptr || child.items[0].field != kNone) continue;
      if (tagged != nullptr && tagged->items[0].literal != child.items[0].literal) {
        throw SpecError(
            child.at,
            "these lines start with different literals, but without labels every round reads all of them",
            "If a round is one of them, label each, as in  add: " + child.at.text());
      }
      tagged = &child;
    }
  }

  void check_operations(Node& repeat) {
    std::set<std::string> labels;
    for (const int id : repeat.children) {
      const Node& child = spec_.nodes[id];
      if (child.kind == Node::Kind::state) {
        throw SpecError(child.at, "state declared here would start afresh for every operation",
                        "Declare it before the repeat.");
      }
      if (!child.is_operation()) {
        throw SpecError(child.at, "a repeat of operations holds nothing else",
                        "Label this line, or indent it under its operation.");
      }
      if (!labels.insert(child.label).second)
        throw SpecError(child.at, "two operations have this label", "Rename one.");
    }
    if (repeat.operations.size() == 1) return;
    for (bool reachable = true; reachable; ++repeat.tag_position) {
      std::set<std::string> tags;
      for (const int id : repeat.operations) {
        const std::vector<Item>& items = spec_.nodes[id].items;
        const Item* item = repeat.tag_position < items.size() ? &items[repeat.tag_position] : nullptr;
        reachable &= item != nullptr && !item->glued &&
                     (item->field == kNone || !spec_.fields[item->field].is_array());
        if (item != nullptr && item->field == kNone && !item->glued) tags.insert(item->literal);
      }
      const auto begins_another = [&](int id) {
        const Item& tag = spec_.nodes[id].items[repeat.tag_position];
        const auto next = tags.upper_bound(tag.literal);
        return tag.joins && next != tags.end() && next->rfind(tag.literal, 0) == 0;
      };
      if (tags.size() == repeat.operations.size() &&
          std::none_of(repeat.operations.begin(), repeat.operations.end(), begins_another))
        return;
    }
    throw SpecError(
        spec_.nodes[repeat.operations.back()].at, "these operations cannot be told apart",
        "Give each a different literal at the same position, before any array: 1 l r, or \"ADD\" x.");
  }

  Binder& binder_;
  Spec& spec_;
  Layout layout_;
  size_t field_count_ = 0;
  Extent rounds_;  ///< of the open repeat that is about to be made
};

Extent bind_extent(Binder& binder, const Term& term, int node, int first_unread) {
  Spec& spec = binder.spec;
  Extent extent{binder.integer(term, node), term.at.text()};
  const int last = binder.last_field(extent.expression);
  if (last >= first_unread) {
    throw SpecError(term.at, spec.fields[last].name + " is read after this",
                    "A length can use only earlier fields.");
  }
  Linear form = spec.expressions.linear(extent.expression);
  if (form.parts.empty() && form.constant < 0) throw SpecError(term.at, "a count cannot be negative");
  bool fields_only = true;
  spec.expressions.each_slot(extent.expression, [&](int slot) { fields_only &= spec.is_field(slot); });
  if (last == kNone || !fields_only) return extent;
  const Int step = form.take(spec.expressions.slot(last));
  if (step > 0 && !spec.fields[last].is_string() &&
      !spec.expressions.reads(spec.expressions.from_linear(form), last)) {
    extent.driver = last;
    extent.step = step;
  }
  // An extent that is certain to be reached cannot be negative, which bounds its driver.
  const Node& header = spec.nodes[spec.fields[last].node];
  const bool certain =
      header.id == node || spec.nodes[node].parent == (header.is_operation() ? header.id : header.parent);
  if (certain && extent.driver != kNone) {
    spec.origins.push_back(term.at);
    add_bound(spec, last, spec.expressions.linear(extent.expression),
              static_cast<int>(spec.origins.size()) - 1, true);
  }
  return extent;
}

}  // namespace

Layout lay_out(Binder& binder) { return LayoutMaker(binder).run(); }

void bind_extents(Binder& binder, const Layout& layout) {
  Spec& spec = binder.spec;
  for (Node& node : spec.nodes) {
    const Statement* statement = layout.statements[node.id];
    if (statement == nullptr) continue;
    if (node.kind == Node::Kind::state && statement->value) start_counter(binder, *statement, node.id);
    if (node.until) spec.slot_sources[node.index_slot] = node.count.expression;
    if (node.is_repeat() && !node.until) {
      each_name(*statement->value, [&](const Term& name, bool) {
        const Symbol* symbol = binder.find(name.word, node.id);
        if (symbol != nullptr && symbol->block == node.id) binder.unknown_name(name, node.id);
      });
      node.count = bind_extent(binder, *statement->value, node.id, node.first_field);
      spec.slot_sources[node.index_slot] = node.count.expression;
    }
    for (size_t i = 0; i < node.items.size(); ++i) {
      const int field = node.items[i].field;
      if (field == kNone || !spec.fields[field].is_array() || spec.fields[field].ends_line) continue;
      spec.fields[field].length = bind_extent(binder, statement->items[i].operands[0], node.id, field);
    }
  }
}

}  // namespace lockstep::spec
