#include "lockstep/case.hpp"

#include <ostream>

#include "api/fields.hpp"
#include "spec/text.hpp"

namespace lockstep {
namespace {

const spec::Field* field_on(const spec::Spec& spec, const spec::Row& row, std::string_view name) {
  for (const spec::Item& item : spec.nodes[row.node].items) {
    if (item.field != spec::kNone && spec.fields[item.field].name == name) return &spec.fields[item.field];
  }
  return nullptr;
}

void require_fit(const spec::Field& field, bool gathered, const detail::Type& type) {
  if (const std::string problem = api::misfit(field, gathered, type); !problem.empty()) throw Error(problem);
}

/// A raw string literal is indented like the code around it.
std::string unindented(std::string_view text) {
  std::vector<std::string_view> lines;
  size_t margin = std::string_view::npos;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
    const size_t indent = lines.back().find_first_not_of(" \t\r\n");
    if (indent != std::string_view::npos && lines.back()[indent] != '#') margin = std::min(margin, indent);
  }
  std::string result;
  for (const std::string_view line : lines) {
    result += line.substr(std::min({margin, line.find_first_not_of(" \t"), line.size()}));
  }
  return result;
}

}  // namespace

std::string_view Line::label() const { return spec_->nodes[case_->rows[row_].node].label; }

bool Line::has(std::string_view field) const { return field_on(*spec_, case_->rows[row_], field) != nullptr; }

detail::Value Line::value(std::string_view field, const detail::Type& type) const {
  const spec::Row& row = case_->rows[row_];
  const spec::Field* found = field_on(*spec_, row, field);
  if (found == nullptr) {
    throw Error("the line `" + spec_->nodes[row.node].at.text() + "` has no field " + std::string(field));
  }
  require_fit(*found, false, type);
  detail::Value value;
  api::load(*found, *case_, row, value);
  return value;
}

std::vector<Line> Case::lines() const {
  std::vector<Line> lines;
  lines.reserve(case_->rows.size());
  for (size_t row = 0; row < case_->rows.size(); ++row) {
    if (spec_->nodes[case_->rows[row].node].is_printed()) lines.emplace_back(*spec_, *case_, row);
  }
  return lines;
}

std::vector<Line> Case::operations() const {
  std::vector<Line> operations = lines();
  std::erase_if(operations, [](const Line& line) { return line.label().empty(); });
  return operations;
}

detail::Value Case::value(std::string_view field, const detail::Type& type) const {
  // Operations may each have a field of this name.
  bool known = false;
  bool gathered = false;
  for (const spec::Field& candidate : spec_->fields) {
    if (candidate.name != field) continue;
    known = true;
    gathered = gathered || spec_->nodes[candidate.node].repeat != spec::kNone;
    require_fit(candidate, gathered, type);
  }
  if (!known) throw Error("the spec has no field " + std::string(field));

  detail::Value value;
  for (const spec::Row& row : case_->rows) {
    const spec::Field* found = field_on(*spec_, row, field);
    if (found == nullptr) continue;
    api::load(*found, *case_, row, gathered ? value.items.emplace_back() : value);
    if (!gathered) break;
  }
  return value;
}

std::string Case::text() const { return spec::print(*spec_, *case_); }

std::ostream& operator<<(std::ostream& out, const Case& input) { return out << input.text(); }

Spec::Spec(std::string_view text) {
  try {
    spec_ = std::make_shared<const spec::Spec>(spec::Spec::parse(unindented(text)));
  } catch (const spec::SpecError& error) {
    throw Error(error.what());
  }
}

Case Spec::read(std::string_view text) const {
  try {
    return {spec_, std::make_shared<const spec::Case>(spec::read(*spec_, text))};
  } catch (const spec::InputError& error) {
    throw Error(error.what());
  }
}

}  // namespace lockstep
