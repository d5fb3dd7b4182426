#include "spec/compile/binder.hpp"

#include <cctype>

namespace lockstep::spec {
namespace {

std::string lowered_name(std::string name) {
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return name;
}

/// How unlike a known name a mistyped one is. `a_i`, `ai` and `A` are all close to `a`.
size_t unlikeness(const std::string& written, const std::string& known) {
  constexpr size_t kLongestCompared = 64;
  if (written.size() > kLongestCompared || known.size() > kLongestCompared) return kLongestCompared;
  const std::string a = lowered_name(written);
  const std::string b = lowered_name(known);
  if (a == b) return 0;
  if (a.rfind(b + "_", 0) == 0 || a == b + "i") return 1;
  return std::min(a.size(), b.size()) < 3 ? kLongestCompared : 1 + edit_distance(a, b);
}

}  // namespace

void each_name(const Term& term, const std::function<void(const Term&, bool)>& visit) {
  if (term.kind == Term::Kind::name) return visit(term, true);
  const bool folds =
      term.is_total() || term.is_call("len") ||
      (term.operands.size() == 1 && (term.is_call("min") || term.is_call("max") || term.is_call("xor")));
  for (const Term& operand : term.operands) {
    if (folds) {
      each_name(operand, [&](const Term& name, bool) { visit(name, false); });
      continue;
    }
    const bool indexed = term.kind == Term::Kind::element && &operand == term.operands.data();
    indexed&& operand.kind == Term::Kind::name ? visit(operand, false) : each_name(operand, visit);
  }
}

void each_name(const Condition& condition, const std::function<void(const Term&, bool)>& visit) {
  for (const Term& term : condition.terms) each_name(term, visit);
  for (const Condition& part : condition.parts) each_name(part, visit);
  if (condition.state) visit(*condition.state, false);
}

void Binder::declare(const Term& name, const Symbol& symbol) {
  const auto [first, last] = symbols_.equal_range(name.word);
  for (auto other = first; other != last; ++other) {
    if (other->second.id != kNone && other->second.kind == Symbol::Kind::field &&
        spec.fields[other->second.id].is_count)
      continue;
    const bool hides = spec.nodes[other->second.block].contains(symbol.block);
    if (hides ||
        (symbol.kind == Symbol::Kind::constant && spec.nodes[symbol.block].contains(other->second.block))) {
      throw SpecError(name.at, quoted_token(name.word) + " already names something that is visible here",
                      "Choose another name.");
    }
  }
  symbols_.emplace(name.word, symbol)->second.at = name.at;
}

const Symbol* Binder::find(const std::string& name, int node) const {
  const auto [first, last] = symbols_.equal_range(name);
  const Symbol* innermost = nullptr;
  for (auto entry = first; entry != last; ++entry) {
    if (entry->second.node <= node && node <= spec.nodes[entry->second.block].last)
      innermost = &entry->second;
  }
  return innermost;
}

int Binder::find_column(const std::string& name, int node) const {
  int latest = kNone;
  const auto [first, last] = symbols_.equal_range(name);
  for (auto entry = first; entry != last; ++entry) {
    const Symbol& symbol = entry->second;
    const Node& block = spec.nodes[symbol.block];
    if (symbol.kind == Symbol::Kind::field && !spec.fields[symbol.id].is_count && block.is_repeat() &&
        block.last < node && spec.nodes[block.parent].contains(node))
      latest = symbol.id;
  }
  return latest;
}

int Binder::find_sequence(const Term& name, int node) const {
  if (name.kind != Term::Kind::name) return kNone;
  if (const Symbol* symbol = find(name.word, node))
    return symbol->kind == Symbol::Kind::field && spec.fields[symbol->id].is_array() ? symbol->id : kNone;
  const int column = find_column(name.word, node);
  return column != kNone && !spec.fields[column].is_array() ? column : kNone;
}

const Symbol& Binder::require(const Term& name, int node) const {
  const Symbol* symbol = find(name.word, node);
  if (symbol == nullptr) unknown_name(name, node);
  return *symbol;
}

void Binder::unknown_name(const Term& name, int node) const {
  if (is_declared(name.word)) {
    throw SpecError(name.at, quoted_token(name.word) + " is not visible here",
                    find_column(name.word, node) != kNone
                        ? "After its repeat, name one of its rounds, from 0, as in " + name.word + "[r - 1]."
                        : "A name is visible on its own line, on later lines of its block and inside them.");
  }
  std::string cure = "Name it among the items of a line, or define it with const.";
  size_t best = 4;
  for (const auto& [known, symbol] : symbols_) {
    if (known.find(' ') != std::string::npos) continue;
    const size_t distance = unlikeness(name.word, known);
    if (distance < best || (distance == best && best < 4 && find(known, node) != nullptr)) {
      best = distance;
      cure = "Did you mean " + known + "?";
    }
  }
  if (name.word == "i" && best == 4)
    cure =
        "A condition on an array holds for each element: write a for a[i]. The position, from 0, is called "
        "index.";
  if (name.word == "rounds" && best == 4) cure = "Only repeat until has rounds.";
  throw SpecError(name.at, "unknown name " + quoted_token(name.word), cure);
}

std::vector<int> Binder::operations(const Term& label, int node) const {
  std::vector<int> found;
  std::string known;
  for (const Node& other : spec.nodes) {
    if (!other.is_operation() ||
        !(spec.nodes[node].contains(other.id) || spec.nodes[other.parent].contains(node)))
      continue;
    if (other.label == label.word) found.push_back(other.id);
    known += (known.empty() ? "" : ", ") + other.label;
  }
  if (found.empty()) {
    throw SpecError(
        label.at, "no operation here is labelled " + quoted_token(label.at.text()),
        known.empty() ? "To count a value in a field, write count(a, 5)." : "The labels are " + known + ".");
  }
  return found;
}

int Binder::field(const Term& term, int node) const {
  if (term.kind != Term::Kind::name || term.word == "index" ||
      require(term, node).kind != Symbol::Kind::field) {
    throw SpecError(term.at, "expected a field's name", "Only a plain field can stand here.");
  }
  return require(term, node).id;
}

int Binder::last_field(int expression) const {
  int last = kNone;
  spec.expressions.each_slot(expression, [&](int slot) {
    if (spec.is_field(slot)) last = std::max(last, slot);
  });
  return last;
}

int Binder::add_slot() {
  spec.slot_ranges.push_back({-kGreatestValue, kGreatestValue});
  spec.slot_sources.push_back(kNone);
  return static_cast<int>(spec.slot_ranges.size()) - 1;
}

void Binder::go_together(const std::vector<int>& arrays, const Location& at) {
  if (arrays.empty()) return;
  Field& last = spec.fields[*std::max_element(arrays.begin(), arrays.end())];
  for (const int id : arrays) {
    const Field& other = spec.fields[id];
    if (!last.is_array() || !other.is_array()) {
      if (!last.is_array() && !other.is_array() &&
          spec.nodes[last.node].repeat == spec.nodes[other.node].repeat)
        continue;
      throw SpecError(at, other.name + " and " + last.name + " do not come from one repeat",
                      "Name each on its own.");
    }
    Linear difference = spec.expressions.linear(last.length.expression);
    if (!difference.add(spec.expressions.linear(other.length.expression), -1) || difference.constant != 0 ||
        !difference.parts.empty()) {
      throw SpecError(
          at,
          other.name + " has " + other.length.text + " values, but " + last.name + " has " + last.length.text,
          "Arrays that are named together go element by element, so they need one length.");
    }
    if (id != last.id && std::count(last.companions.begin(), last.companions.end(), id) == 0)
      last.companions.push_back(id);
  }
}

Scope Binder::scope(const Placement& placement, const std::vector<int>& fields, bool string_suffices) {
  const Field& last = spec.fields[*std::max_element(fields.begin(), fields.end())];
  std::vector<int> arrays;
  std::copy_if(fields.begin(), fields.end(), std::back_inserter(arrays),
               [&](int id) { return spec.fields[id].is_array(); });
  if (!arrays.empty() && !last.is_array()) {
    throw SpecError(placement.condition.at, last.name + " is read after the array that it is named with",
                    "Name only earlier fields with an array.");
  }
  go_together(arrays, placement.condition.at);
  if (!placement.lone && spec.nodes[placement.written_on].is_repeat() &&
      spec.nodes[placement.written_on].contains(last.node)) {
    return {placement.written_on};
  }
  if (last.is_array()) return {kNone, last.id};
  if (spec.nodes[last.node].repeat != kNone) return {spec.nodes[last.node].repeat};
  if (string_suffices && last.is_string()) return {kNone, last.id};
  throw SpecError(placement.condition.at,
                  last.name + " is read only once, so this condition has nothing to range over",
                  "It needs an array, or a field inside a repeat.");
}

int Binder::count_of(const Scope& scope, int field) {
  const Field& counted = spec.fields[field];
  if (scope.repeat == kNone) return counted.length.expression;
  const Node& repeat = spec.nodes[scope.repeat];
  const Node& line = spec.nodes[counted.node];
  if (line.parent != repeat.id || line.is_operation()) return kNone;
  if (!counted.is_array()) return repeat.count.expression;
  bool steady = true;
  spec.expressions.each_slot(counted.length.expression,
                             [&](int slot) { steady &= slot < repeat.first_field; });
  return steady ? spec.expressions.make(Op::multiply, repeat.count.expression, counted.length.expression)
                : kNone;
}

Checks& Binder::checks(int line, int field) {
  return field != kNone && spec.fields[field].node == line ? spec.fields[field].checks
                                                           : spec.nodes[line].opening;
}

void Binder::attach(const Placement& placement, int rule, int site, const std::vector<int>& fields) {
  const Node& line = spec.nodes[placement.line];
  int last = kNone;
  int first = kNone;
  for (int id = line.first_field; id < line.first_field + line.field_count; ++id) {
    const std::vector<Hook>& hooks = spec.fields[id].checks.hooks;
    const bool named = std::count(fields.begin(), fields.end(), id) > 0;
    if (named && first == kNone) first = id;
    if (named || std::any_of(hooks.begin(), hooks.end(), [&](const Hook& hook) { return hook.rule == rule; }))
      last = id;
  }
  const Hook hook{rule, site, placement.origin};
  checks(line.id, last).hooks.push_back(hook);
  if (first != kNone) spec.fields[first].guides.push_back(hook);
}

void Binder::note(const Placement& placement, const std::string& scope) {
  const Condition& condition = placement.condition;
  if (condition.implied) return;
  std::string text = condition.at.text();
  if (condition.is_comparison() || !condition.relation.empty()) {
    text = condition.terms[0].at.text() + " " +
           (condition.is_comparison() ? condition.word : condition.relation) + " " +
           condition.terms[1].at.text();
  }
  if (!scope.empty()) text += "  (" + scope + ")";
  std::vector<std::string>& notes = spec.nodes[placement.line].notes;
  if (notes.empty() || notes.back() != text) notes.push_back(text);
}

std::string Binder::name_of(const Scope& scope) const {
  return scope.repeat == kNone ? "along " + spec.fields[scope.field].name
                               : "over all rows of " + spec.nodes[scope.repeat].at.text();
}

void Binder::prepare_rules() {
  for (const auto& rule : rules_) rule->prepare(spec);
}

}  // namespace lockstep::spec
