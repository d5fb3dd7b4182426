#include "api/fields.hpp"

#include "lockstep/detail/results.hpp"

namespace lockstep::api {
namespace {

using Kind = detail::Type::Kind;

bool kind_fits(const spec::Field& field, Kind kind) {
  if (field.is_string())
    return kind == Kind::text || (kind == Kind::character && field.range.low == 1 && field.range.high <= 1);
  return field.decimals > 0 ? kind == Kind::real : kind != Kind::text;
}

std::string natural_type(const spec::Field& field, int depth) {
  if (depth > 0) return "std::vector<" + natural_type(field, depth - 1) + ">";
  if (field.is_string()) return "std::string";
  if (field.type == &spec::kDecimal) return "double";
  if (field.range.low >= INT32_MIN && field.range.high <= INT32_MAX) return "int";
  if (field.range.high <= INT64_MAX) return "std::int64_t";
  return field.range.low >= 0 ? "std::uint64_t" : "__int128";
}

std::string initialiser_text(const detail::Value& value, Kind kind, int depth) {
  if (depth > 0) {
    std::vector<std::string> items;
    items.reserve(value.items.size());
    for (const detail::Value& item : value.items) items.push_back(initialiser_text(item, kind, depth - 1));
    return '{' + joined(items) + '}';
  }
  if (!value.text.empty() || kind == Kind::text)
    return detail::text_literal(value.text, kind == Kind::text ? '"' : '\'');
  return value.decimals > 0 ? spec::to_string(value.number, value.decimals)
                            : detail::integer_literal(value.number);
}

}  // namespace

std::string misfit(const spec::Field& field, bool gathered, const detail::Type& type) {
  const int depth = int{gathered} + int{field.is_array()};
  std::string problem;
  if (depth != type.depth || !kind_fits(field, type.kind)) {
    problem = " cannot be passed as ";
  } else if (field.type == &spec::kInteger && (field.range.low < type.low || field.range.high > type.high)) {
    problem = " ranges over " + spec::to_string(field.range.low) + " .. " +
              spec::to_string(field.range.high) + ", which does not fit ";
  } else {
    return {};
  }
  return field.name + problem + detail::type_name(type.signature) + "; use " + natural_type(field, depth);
}

void load_array(const spec::Field& field, const spec::Case& input, spec::Int cell, detail::Value& out) {
  const spec::Span span = spec::Span::of(cell);
  out.items.resize(span.length);
  for (size_t i = 0; i < span.length; ++i) {
    load_scalar(field, input, input.elements[span.offset + i], out.items[i]);
  }
}

std::string argument_text(const detail::Value& value, const detail::Type& type) {
  return (type.depth > 0 ? detail::type_name(type.signature) : "") +
         initialiser_text(value, type.kind, type.depth);
}

std::string joined(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text.append(&word == words.data() ? "" : ", ").append(word);
  return text;
}

}  // namespace lockstep::api
