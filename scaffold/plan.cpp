#include "scaffold/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace lockstep::scaffold {
namespace {

/// Python takes quadratic time to convert one, and would need seconds for a million digits.
constexpr size_t kMostDigitsConverted = 100'001;
constexpr int kDigitsOfDouble = 15;

Type integer_type(const spec::Range& range) {
  if (range.high <= INT64_MAX) return Type::integer;
  return range.low >= 0 ? Type::unsigned_integer : Type::wide_integer;
}

Type type_of(const Field& field, Language language) {
  if (field.type == &spec::kBigInteger && language == Language::python &&
      big_digits(field) <= kMostDigitsConverted)
    return Type::wide_integer;
  if (field.type->spell != nullptr)
    throw spec::SpecError(field.at, "a scaffold cannot read a field of this type",
                          "It is meant for the C++ API.");
  if (field.is_string()) return Type::text;
  if (field.type != &spec::kDecimal) return integer_type(field.range);
  const bool fits = std::max(-field.range.low, field.range.high) <= spec::power_of_ten(kDigitsOfDouble);
  return fits ? Type::real : Type::precise_real;
}

/// Only a clear case counts: tests that are taken for rows are merely kept, but rows that are taken for tests
/// are lost.
int find_tests(const spec::Spec& spec, const Counts& counts, const std::vector<const Node*>& top) {
  if (top.empty() || !top.back()->is_repeat() || !top.back()->operations.empty()) return kNone;
  const Node& repeat = *top.back();
  if (std::ranges::any_of(counts.columns_read,
                          [&](int id) { return spec.nodes[spec.fields[id].node].repeat == repeat.id; }))
    return kNone;
  if (repeat.independent) return repeat.id;

  const auto is_read = [](const Field& field) { return !field.hidden && !field.is_count; };
  const auto fields_before =
      std::count_if(spec.fields.begin(), spec.fields.begin() + repeat.first_field, is_read);
  const bool has_several_lines =
      std::count_if(spec.nodes.begin() + repeat.id, spec.nodes.begin() + repeat.last + 1,
                    std::mem_fn(&Node::is_printed)) > 1;
  if (repeat.until) return fields_before == 0 && has_several_lines ? repeat.id : kNone;
  const std::string& count = repeat.count.text;
  const bool counts_tests = is_among(count, " t T tc TC tt tests test_cases testcases cases ") ||
                            (is_among(count, " q Q ") && has_several_lines);
  return fields_before == 1 && counts_tests ? repeat.id : kNone;
}

std::set<std::string> written_names(const spec::Spec& spec, const Counts& counts) {
  std::set<std::string> names;
  for (const Field& field : spec.fields) names.insert(field.name);
  for (const spec::Statement* statement : counts.statements) {
    if (statement != nullptr) names.insert(statement->name.word);
  }
  return names;
}

/// Whether only arrays stand before a field on its line.
bool may_start_line(const spec::Spec& spec, const Field& field) {
  for (const Item& item : spec.nodes[field.node].items) {
    if (item.field == field.id) break;
    if (item.field == kNone || !spec.fields[item.field].is_array()) return false;
  }
  return true;
}

}  // namespace

Plan::Plan(const spec::Spec& spec, Language language) : spec(spec), language(language), counts(spec) {
  tests = find_tests(spec, counts, block(spec.nodes[0]));
  Names names(language, written_names(spec, counts));
  add_variables();
  name_fields(names);
  name_loops(names);
  kind = names.invent({"kind", "label"});
  tag = names.invent({"tag"});
  token = names.invent({language == Language::python ? "parts" : "token"});
  element = names.invent({"x", "value", "element"});
  position = names.invent({"at"});
  total = names.invent({"so_far"});
}

void Plan::add_variables() {
  const auto add = [&](Variable variable, int repeat) {
    for (; repeat != kNone && spec.nodes[repeat].operations.empty(); repeat = spec.nodes[repeat].repeat) {
      if (repeat != tests) variable.repeats.insert(variable.repeats.begin(), repeat);
    }
    variable.owner = repeat;
    variables.push_back(std::move(variable));
  };
  for (const Field& field : spec.fields)
    add({"", type_of(field, language), field.is_array(), field.node}, spec.nodes[field.node].repeat);
  for (const Node& node : spec.nodes) {
    if (node.operations.empty()) continue;
    loops[node.id].list = static_cast<int>(variables.size());
    add({"", Type::record, false, node.id, kNone, {node.id}}, node.repeat);
  }
}

const std::string& Plan::note_spelling(Names& names, const std::string& name, int rank) {
  const std::string& spelt = names.spelling(name, rank);
  const std::string note = fmt::format("{}{} is {}", rank > 1 ? "a later " : "", name, spelt);
  if (spelt != name && std::ranges::count(renamings, note) == 0) renamings.push_back(note);
  return spelt;
}

void Plan::name_fields(Names& names) {
  // A round is one operation, so different operations can use one member of its record.
  const auto can_share = [&](const Variable& a, const Variable& b) {
    if (a.owner == kNone) return false;
    const bool meet = std::ranges::any_of(spec.nodes[a.owner].operations, [&](int id) {
      return spec.nodes[id].contains(a.node) && spec.nodes[id].contains(b.node);
    });
    return !meet && (language == Language::python || (a.type == b.type && a.dimensions() == b.dimensions()));
  };
  for (const Field& field : spec.fields) {
    if (field.hidden || field.is_count) continue;
    Variable& variable = variables[field.id];
    const auto is_taken = [&](const std::string& name) {
      return std::ranges::any_of(variables, [&](const Variable& other) {
        return other.name == name && other.owner == variable.owner && !can_share(variable, other);
      });
    };
    int rank = 1;
    while (is_taken(names.spelling(field.name, rank))) ++rank;
    variable.name = note_spelling(names, field.name, rank);
  }
}

void Plan::name_loops(Names& names) {
  std::set<std::string> taken;
  for (const Variable& variable : variables) {
    if (variable.owner == kNone) taken.insert(variable.name);
  }
  const auto as_written = [&](int node) {
    const std::string& name = counts.statements[node]->name.word;
    int rank = 1;
    while (taken.contains(names.spelling(name, rank))) ++rank;
    return note_spelling(names, name, rank);
  };
  for (const auto& [node, slot] : counts.counters) taken.insert(slot_names[slot] = as_written(node));

  // Loops that are equally deep never meet, so they use the same index.
  std::vector<std::string> indices;
  for (const Node& node : spec.nodes) {
    if (!node.is_repeat() || !counts.matters(node)) continue;
    size_t depth = 0;
    for (int outer = node.repeat; outer != kNone; outer = spec.nodes[outer].repeat) ++depth;
    if (depth == indices.size())
      indices.push_back(node.id == tests ? names.invent({"test"}) : names.invent({"i", "j", "k"}));
    Loop& loop = loops[node.id];
    const bool has_name = !counts.statements[node.id]->name.word.empty();
    slot_names[node.index_slot] = loop.index = has_name ? as_written(node.id) : indices[depth];
    loop.index_is_named = has_name || counts.slots_read.contains(node.index_slot);
    loop.count = names.invent({"rounds"});
    if (node.operations.empty()) continue;
    variables[loop.list].name = names.invent({"operations"});
    loop.record = names.invent({"op"});
    loop.record_type = names.invent({"Operation"});
  }
}

std::string Plan::place(const Variable& variable, size_t open) const {
  std::string text = (variable.owner == kNone ? "" : loops.at(variable.owner).record + ".") + variable.name;
  for (size_t i = 0; i + open < variable.repeats.size(); ++i)
    text += "[" + (language == Language::python ? "-1" : loops.at(variable.repeats[i]).index) + "]";
  return text;
}

std::vector<std::pair<const Variable*, size_t>> Plan::lists_over(const Node& repeat) const {
  std::vector<std::pair<const Variable*, size_t>> lists;
  for (const Variable& variable : variables) {
    const auto found = std::ranges::find(variable.repeats, repeat.id);
    if (found != variable.repeats.end() && !variable.name.empty())
      lists.emplace_back(&variable, variable.repeats.end() - found);
  }
  return lists;
}

std::vector<const Node*> Plan::block(const Node& parent) const {
  std::vector<const Node*> nodes;
  for (const int id : parent.children) {
    if (counts.matters(spec.nodes[id])) nodes.push_back(&spec.nodes[id]);
  }
  return nodes;
}

bool Plan::follows_lines() const {
  return std::ranges::any_of(spec.fields, [&](const Field& field) {
    return field.ends_line && !field.hidden && may_start_line(spec, field) &&
           gap_before(field) != Gap::blanks;
  });
}

bool Plan::needs_only_tokens() const {
  return std::ranges::none_of(spec.fields,
                              [](const Field& field) { return field.ends_line && !field.hidden; }) &&
         std::ranges::none_of(spec.nodes, [&](const Node& node) { return node.until || peeks(node); });
}

bool Plan::peeks(const Node& repeat) const {
  return repeat.operations.size() > 1 &&
         (repeat.tag_position > 0 ||
          std::ranges::any_of(repeat.operations, [&](int id) { return spec.nodes[id].items[0].joins; }));
}

bool Plan::has_numbered_operations(const Node& repeat) const {
  return !peeks(repeat) && std::ranges::all_of(repeat.operations, [&](int id) {
    const std::optional<spec::Int>& number = spec.nodes[id].items[0].number;
    return number && spec::magnitude(*number) <= INT64_MAX;
  });
}

Gap Plan::gap_before_round(const Node& repeat) const {
  if (repeat.may_be_blank) return Gap::nothing;
  const auto first =
      std::find_if(spec.nodes.begin() + repeat.id, spec.nodes.end(), std::mem_fn(&Node::is_printed));
  const Field* field = field_of(first->items[0]);
  return field != nullptr && field->ends_line && !field->is_array() ? Gap::empty_lines : Gap::blanks;
}

Gap Plan::gap_before(const Field& field) const {
  if (spec.nodes[field.node].items.size() > 1) return Gap::nothing;
  if (field.is_array()) return spec.fields[field.length.driver].may_be_empty ? Gap::nothing : Gap::blanks;
  return field.may_be_empty ? Gap::nothing : Gap::empty_lines;
}

std::vector<std::string> Plan::arrays_before(const Field& field) const {
  std::vector<std::string> arrays;
  for (const Item& item : spec.nodes[field.node].items) {
    if (item.field != field.id && may_start_line(spec, field)) arrays.push_back(place(variables[item.field]));
  }
  return arrays;
}

std::vector<Group> groups_of(const Node& line) {
  std::vector<Group> groups;
  for (size_t first = 0, last = 0; first < line.items.size(); first = ++last) {
    while (line.items[last].joins) ++last;
    groups.push_back(Group(line.items).subspan(first, last - first + 1));
  }
  return groups;
}

std::string sentinel_of(const Node& repeat) {
  return repeat.until ? fmt::format("{}", fmt::join(*repeat.until, " ")) : "";
}

size_t big_digits(const Field& field) {
  return field.type == &spec::kBigInteger ? std::max(field.least.size(), field.greatest.size()) : 0;
}

}  // namespace lockstep::scaffold
