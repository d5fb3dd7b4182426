#include <set>

#include "spec/compile/constructs.hpp"
#include "spec/limits.hpp"

namespace lockstep::spec {
namespace {

constexpr int kStillOpen = 1 << 30;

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
      for (const Term& item : statement.items) {
        if (item.kind != Term::Kind::name && item.kind != Term::Kind::element) continue;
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
      const int id = lone ? parent : add_node(statement, parent);
      for (const Condition& condition : statement.conditions)
        layout_.conditions.push_back({&condition, id, lone});
      if (lone) continue;
      block(id, statement.block);
      if (spec_.nodes[id].is_repeat()) close_repeat(spec_.nodes[id]);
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

  int add_node(const Statement& statement, int parent) {
    const int id = static_cast<int>(spec_.nodes.size());
    spec_.nodes[parent].children.push_back(id);
    Node node;
    node.at = statement.at;
    node.id = id;
    node.last = kStillOpen;
    node.parent = parent;
    node.repeat = spec_.nodes[parent].is_repeat() ? parent : spec_.nodes[parent].repeat;
    node.first_field = static_cast<int>(spec_.fields.size());
    spec_.nodes.push_back(std::move(node));
    layout_.statements.push_back(&statement);
    if (statement.kind == Statement::Kind::line) {
      line(spec_.nodes[id], statement);
    } else if (statement.kind == Statement::Kind::repeat) {
      spec_.nodes[id].kind = Node::Kind::repeat;
      spec_.nodes[id].index_slot = binder_.add_slot();
    } else {
      const auto declare = statement.word == "counter"  ? declare_counter
                           : statement.word == "forest" ? declare_forest
                                                        : declare_collection;
      Symbol symbol = declare(binder_, statement);
      symbol.node = id + 1;
      symbol.block = parent;
      binder_.declare(statement.name, symbol);
      spec_.nodes[id].kind = Node::Kind::state;
      spec_.nodes[id].scoped_rules.push_back(symbol.id);
    }
    return id;
  }

  void line(Node& node, const Statement& statement) {
    node.kind = Node::Kind::line;
    node.label = statement.word;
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
      if (item.kind != Term::Kind::name && item.kind != Term::Kind::element) continue;
      Field field{item.word, item.at, static_cast<int>(spec_.fields.size()), node.id, node.field_count++};
      // The real length waits for the fields' types; any expression marks it as an array until then.
      if (item.kind == Term::Kind::element) field.length.expression = spec_.expressions.constant(0);
      binder_.declare(item,
                      {Symbol::Kind::field, field.id, node.id, node.is_operation() ? node.id : node.parent});
      node.items.push_back({field.id});
      spec_.fields.push_back(std::move(field));
    }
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
      if (!child.is_line() || child.items[0].field != kNone) continue;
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
        reachable &= item != nullptr && (item->field == kNone || !spec_.fields[item->field].is_array());
        if (item != nullptr && item->field == kNone) tags.insert(item->literal);
      }
      if (tags.size() == repeat.operations.size()) return;
    }
    throw SpecError(
        spec_.nodes[repeat.operations.back()].at, "these operations cannot be told apart",
        "Give each a different literal at the same position, before any array: 1 l r, or \"ADD\" x.");
  }

  Binder& binder_;
  Spec& spec_;
  Layout layout_;
  size_t field_count_ = 0;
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
    if (node.kind == Node::Kind::state && statement->value) start_counter(binder, *statement, node.id);
    if (node.is_repeat()) {
      each_name(*statement->value, [&](const Term& name, bool) {
        const Symbol* symbol = binder.find(name.word, node.id);
        if (symbol != nullptr && symbol->block == node.id) binder.unknown_name(name, node.id);
      });
      node.count = bind_extent(binder, *statement->value, node.id, node.first_field);
      spec.slot_sources[node.index_slot] = node.count.expression;
    }
    for (size_t i = 0; i < node.items.size(); ++i) {
      const int field = node.items[i].field;
      if (field == kNone || !spec.fields[field].is_array()) continue;
      spec.fields[field].length = bind_extent(binder, statement->items[i].operands[0], node.id, field);
    }
  }
}

}  // namespace lockstep::spec
