#include "generators/draft.hpp"

namespace lockstep::generators {
namespace {

using spec::Field;
using spec::Node;
using spec::Row;
using spec::Span;
using spec::Spec;

void collect_runs(const Spec& spec, const Case& input, const Node& parent, size_t& at,
                  std::vector<Run>& runs) {
  for (const int id : parent.children) {
    const Node& node = spec.nodes[id];
    if (node.is_line()) ++at;
    if (!node.is_repeat()) continue;
    const size_t own = runs.size();
    runs.push_back({id, {at}});
    while (at < input.rows.size() && spec.starts_round(node, static_cast<int>(input.rows[at].node))) {
      const Node& body = node.operations.empty() ? node : spec.nodes[input.rows[at].node];
      if (node.head == node.id || !node.operations.empty()) ++at;
      collect_runs(spec, input, body, at, runs);
      runs[own].starts.push_back(at);
    }
  }
}

template <class Wanted>
std::vector<Spot> spots_of(const Spec& spec, const Case& input, bool whole_arrays, Wanted wanted) {
  std::vector<Spot> spots;
  for (uint32_t row = 0; row < input.rows.size(); ++row) {
    const Node& node = spec.nodes[input.rows[row].node];
    for (int i = 0; i < node.field_count && input.rows[row].first_cell != spec::kBlankRow; ++i) {
      const Field& field = spec.fields[node.first_field + i];
      const uint32_t cell = input.rows[row].first_cell + i;
      if (!wanted(field)) continue;
      if (whole_arrays || !field.is_array()) {
        spots.push_back({field.id, row, cell, false});
        continue;
      }
      const Span span = Span::of(input.cells[cell]);
      for (size_t k = 0; k < span.length; ++k)
        spots.push_back({field.id, row, static_cast<uint32_t>(span.offset + k), true});
    }
  }
  return spots;
}

Int copy_cell(const Field& field, const Case& source, Int cell, Case& draft) {
  const auto copy_value = [&](Int value) {
    return field.is_string() ? draft.add_text(std::string(source.text(value))) : value;
  };
  if (!field.is_array()) return copy_value(cell);
  const Span span = Span::of(cell);
  const Span copy{draft.elements.size(), span.length};
  for (size_t i = 0; i < span.length; ++i)
    draft.elements.push_back(copy_value(source.elements[span.offset + i]));
  return copy.cell();
}

}  // namespace

std::vector<Run> runs_of(const Spec& spec, const Case& input) {
  std::vector<Run> runs;
  size_t at = 0;
  collect_runs(spec, input, spec.nodes[0], at, runs);
  return runs;
}

std::vector<Spot> numbers_of(const Spec& spec, const Case& input) {
  return spots_of(spec, input, false, [](const Field& field) { return !field.is_string(); });
}

std::vector<Spot> strings_of(const Spec& spec, const Case& input) {
  return spots_of(spec, input, false, [](const Field& field) { return field.is_string(); });
}

std::vector<Spot> arrays_of(const Spec& spec, const Case& input) {
  return spots_of(spec, input, true, [](const Field& field) { return field.is_array(); });
}

Int dimensions_of(const Spec& spec, const Roles& roles, const Case& input) {
  Int sum = 0;
  for (const Spot& spot : spots_of(spec, input, false, [&](const Field& field) {
         return roles[field.id].is_axis() && !field.is_string();
       })) {
    sum += spec::magnitude(spot.in(input));
  }
  return sum;
}

std::span<Int> elements_at(Case& draft, Int cell) {
  return std::span(draft.elements).subspan(Span::of(cell).offset, Span::of(cell).length);
}

void erase_rounds(Case& draft, const Run& run, size_t first, size_t count) {
  draft.rows.erase(draft.rows.begin() + run.starts[first], draft.rows.begin() + run.starts[first + count]);
}

void copy_rows(const Spec& spec, const Case& source, size_t first, size_t last, Case& draft, size_t at) {
  std::vector<Row> copies;
  for (size_t row = first; row < last; ++row) {
    const Row original = source.rows[row];
    const Node& node = spec.nodes[original.node];
    copies.push_back({original.node, static_cast<uint32_t>(draft.cells.size())});
    for (int i = 0; i < node.field_count; ++i) {
      draft.cells.push_back(
          copy_cell(spec.fields[node.first_field + i], source, source.cells[original.first_cell + i], draft));
    }
  }
  draft.rows.insert(draft.rows.begin() + at, copies.begin(), copies.end());
}

void insert_blank_round(const Spec& spec, Case& draft, const Run& run, size_t round, size_t operation) {
  const Node& repeat = spec.nodes[run.repeat];
  const int node =
      repeat.operations.empty() ? repeat.head : repeat.operations[operation % repeat.operations.size()];
  draft.rows.insert(draft.rows.begin() + run.starts[round], {static_cast<uint32_t>(node), spec::kBlankRow});
}

void change_operation(const Spec& spec, const Roles& roles, Case& draft, size_t row, int operation) {
  const Row old = draft.rows[row];
  const Node& from = spec.nodes[old.node];
  const Node& to = spec.nodes[operation];
  draft.rows[row] = {static_cast<uint32_t>(operation), static_cast<uint32_t>(draft.cells.size())};
  for (int id = to.first_field; id < to.first_field + to.field_count; ++id) {
    Int value = spec::kBlank;
    for (int other = from.first_field; other < from.first_field + from.field_count; ++other) {
      const Field& source = spec.fields[other];
      const bool kin = roles[other].name == roles[id].name ||
                       (value == spec::kBlank && roles[other].family == roles[id].family);
      if (kin && source.type == spec.fields[id].type && source.is_array() == spec.fields[id].is_array())
        value = draft.cells[old.first_cell + source.cell];
    }
    draft.cells.push_back(value);
  }
}

void splice_array(Case& draft, size_t cell, size_t first, size_t count, const std::vector<Int>& replacement) {
  const std::span<Int> old = elements_at(draft, draft.cells[cell]);
  std::vector<Int> values(old.begin(), old.begin() + first);
  values.insert(values.end(), replacement.begin(), replacement.end());
  values.insert(values.end(), old.begin() + first + count, old.end());
  draft.cells[cell] = Span{draft.elements.size(), values.size()}.cell();
  draft.elements.insert(draft.elements.end(), values.begin(), values.end());
}

Int splice_text(Case& draft, Int text, size_t first, size_t count, std::string_view replacement) {
  return draft.add_text(std::string(draft.text(text)).replace(first, count, replacement));
}

}  // namespace lockstep::generators
