#include "api/fields.hpp"

#include "lockstep/detail/results.hpp"

namespace lockstep::api {
namespace {

using Kind = detail::Type::Kind;

bool kind_fits(const spec::Field& field, const detail::Type& type) {
  if (field.is_string())
    return type.kind == Kind::text ||
           (type.kind == Kind::character && field.range.low == 1 && field.range.high <= 1);
  if (field.type == &spec::kInteger) return type.kind <= Kind::real;
  return type.kind == Kind::real && (field.type != &spec::kDouble || type.size >= sizeof(double));
}

std::string natural_type(const spec::Field& field, int depth) {
  if (depth > 0) return "std::vector<" + natural_type(field, depth - 1) + ">";
  if (field.is_string()) return "std::string";
  if (field.type != &spec::kInteger) return "double";
  if (field.range.low >= INT32_MIN && field.range.high <= INT32_MAX) return "int";
  if (field.range.high <= INT64_MAX) return "std::int64_t";
  return field.range.low >= 0 ? "std::uint64_t" : "__int128";
}

}  // namespace

std::string misfit(const spec::Field& field, bool gathered, const detail::Type& type) {
  const int depth = int{gathered} + int{field.is_array()};
  const detail::Type* inner = &type;
  int lists = 0;
  for (; inner->kind == Kind::list; ++lists) inner = inner->parts.data();
  std::string problem;
  if (depth != lists || !kind_fits(field, *inner)) {
    problem = " cannot be passed as ";
  } else if (field.type == &spec::kInteger &&
             (field.range.low < inner->low || field.range.high > inner->high)) {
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

std::string joined(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text.append(&word == words.data() ? "" : ", ").append(word);
  return text;
}

}  // namespace lockstep::api
