// What is left of a spec for a file, which does not show the hidden lines.
#include "spec/compile/constructs.hpp"
#include "spec/recollection.hpp"

namespace lockstep::spec {
namespace {

class Blinder {
 public:
  Blinder(Spec& spec, const Mentions& mentions)
      : spec_(spec), mentions_(mentions), unknown_(spec.slot_ranges.size()) {
    for (const Field& field : spec.fields) unknown_[field.id] = field.hidden;
    for (const Field& field : spec.fields)
      scoped_.insert(field.scoped_rules.begin(), field.scoped_rules.end());
    for (const Node& node : spec.nodes) scoped_.insert(node.scoped_rules.begin(), node.scoped_rules.end());
  }

  /// Returns the origins of the conditions that it dropped.
  std::set<int> run() {
    while (spread()) {
    }
    for (Field& field : spec_.fields) field.hidden ? blank(field) : strip(field);
    for (Node& node : spec_.nodes) {
      strip(node.opening);
      strip(node.closing);
      drop_if(node.scoped_rules, [&](int rule) { return rules_.count(rule) > 0; });
      if (rules_.count(node.constructor) > 0) node.constructor = kNone;
      if (!node.is_repeat() || !is_unknown(node.count.expression)) continue;
      const auto first = spec_.nodes.begin() + node.id;
      if (std::any_of(first, spec_.nodes.begin() + node.last + 1, std::mem_fn(&Node::is_printed)))
        refuse_count(node.at);
      node.count = {spec_.expressions.constant(0), "0"};
    }
    spec_.ties.clear();
    return origins_;
  }

 private:
  template <class T, class Test>
  static void drop_if(std::vector<T>& items, const Test& test) {
    items.erase(std::remove_if(items.begin(), items.end(), test), items.end());
  }

  [[noreturn]] static void refuse_count(const Location& at) {
    throw SpecError(at, "this count depends on a hidden line, so a file could not be read",
                    "Print the count, or let the file show it, with a[] or repeat until.");
  }

  bool is_unknown(int expression) const {
    bool found = false;
    spec_.expressions.each_slot(expression, [&](int slot) { found |= unknown_[slot]; });
    return found;
  }

  void lose(int rule) {
    rules_.insert(rule);
    if (const int slot = spec_.rules[rule]->slot_written(); slot != kNone) unknown_[slot] = true;
  }

  /// State that a hidden value changes is unknown too, and so is every condition on it.
  bool spread() {
    const size_t before = origins_.size() + rules_.size();
    const auto visit = [&](const Checks& checks) {
      for (const Hook& hook : checks.hooks) {
        if (origins_.count(hook.origin) > 0 && scoped_.count(hook.rule) > 0) lose(hook.rule);
      }
    };
    for (const Field& field : spec_.fields) visit(field.checks);
    for (const Node& node : spec_.nodes) {
      visit(node.opening);
      visit(node.closing);
      for (const int rule : node.scoped_rules) {
        const int slot = spec_.rules[rule]->slot_written();
        if (slot != kNone && is_unknown(spec_.slot_sources[slot])) lose(rule);
      }
    }
    for (const auto& [origin, symbol] : mentions_) {
      if (symbol.kind == Symbol::Kind::field ? unknown_[symbol.id] : rules_.count(symbol.id) > 0)
        origins_.insert(origin);
    }
    return origins_.size() + rules_.size() > before;
  }

  bool is_unknown(const Bound& bound) const {
    return std::any_of(bound.rest.parts.begin(), bound.rest.parts.end(),
                       [&](const Linear::Part& part) { return is_unknown(part.expression); });
  }

  void strip(std::vector<Hook>& hooks) const {
    drop_if(hooks,
            [&](const Hook& hook) { return origins_.count(hook.origin) > 0 || rules_.count(hook.rule) > 0; });
  }

  void strip(Checks& checks) const {
    drop_if(checks.filters, [&](const Filter& filter) { return origins_.count(filter.origin) > 0; });
    strip(checks.hooks);
  }

  void strip(Field& field) {
    if (field.is_array() && is_unknown(field.length.expression)) refuse_count(field.at);
    for (auto* bounds : {&field.bounds, &field.moving_bounds})
      drop_if(*bounds, [&](const Bound& bound) { return is_unknown(bound); });
    strip(field.checks);
    strip(field.guides);
    drop_if(field.scoped_rules, [&](int rule) { return rules_.count(rule) > 0; });
    drop_if(field.companions, [&](int other) { return unknown_[other]; });
    if (std::any_of(field.choices.begin(), field.choices.end(),
                    [&](int choice) { return is_unknown(choice); }))
      field.choices.clear();
    if (field.text_length.driver != kNone && is_unknown(field.text_length.expression)) field.text_length = {};
    if (field.modulus != kNone && is_unknown(field.modulus)) field.modulus = kNone;
  }

  void blank(Field& field) {
    Field nothing{field.name, field.at, field.id, field.node, field.cell, field.type};
    nothing.hidden = true;
    nothing.alphabet = field.alphabet;
    nothing.range = {0, 0};
    if (field.is_array()) nothing.length = {spec_.expressions.constant(0), "0"};
    field = std::move(nothing);
  }

  Spec& spec_;
  const Mentions& mentions_;
  std::set<int> origins_;
  std::set<int> scoped_;  ///< the rules that remember something
  std::set<int> rules_;
  std::vector<bool> unknown_;  ///< per slot
};

}  // namespace

void make_visible(Spec& spec, const Mentions& mentions) {
  if (std::none_of(spec.fields.begin(), spec.fields.end(), std::mem_fn(&Field::hidden))) return;
  auto visible = std::make_shared<Spec>(spec);
  if (spec.whole) visible->whole = spec.whole->visible;
  std::set<std::string> said;
  for (const int origin : Blinder(*visible, mentions).run()) {
    const std::string text = spec.origins[origin].text();
    if (said.insert(text).second) spec.unchecked += (spec.unchecked.empty() ? "" : "; ") + text;
  }
  spec.visible = std::move(visible);
  spec.recollection = spec.whole ? spec.whole->recollection : std::make_shared<Recollection>();
}

}  // namespace lockstep::spec
