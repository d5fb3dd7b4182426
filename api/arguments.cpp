#include "api/arguments.hpp"

#include <algorithm>

#include "api/fields.hpp"

namespace lockstep::api {
namespace {

using detail::Type;
using detail::Value;

/// From this many equal elements on, they are written as a count.
constexpr size_t kShortestFill = 12;

std::string whole_number(const Value& value, const Type& type, bool exact) {
  const std::string name = detail::type_name(type.signature);
  std::string digits = detail::integer_literal(value.number);
  if (!exact || name == "int") return digits;
  if (digits.back() == 'u') digits.pop_back();
  constexpr std::pair<std::string_view, std::string_view> kSuffixes[] = {{"unsigned int", "u"},
                                                                         {"long", "L"},
                                                                         {"unsigned long", "uL"},
                                                                         {"long long", "LL"},
                                                                         {"unsigned long long", "uLL"}};
  for (const auto& [known, suffix] : kSuffixes) {
    if (name == known && digits != "INT64_MIN") return digits + std::string(suffix);
  }
  return "static_cast<" + name + ">(" + detail::integer_literal(value.number) + ')';
}

std::string real_number(const Value& value, const Type& type, bool exact) {
  if (value.decimals != Value::kFloating)
    return value.decimals > 0 ? spec::to_string(value.number, value.decimals)
                              : detail::integer_literal(value.number);
  const std::string name = detail::type_name(type.signature);
  const std::string text = value.number == 0 ? detail::real_literal(value.real, type.size)
                                             : detail::real_literal(value.real, sizeof(double)) + " + " +
                                                   spec::to_string(value.number);
  const bool is_double = text.back() != 'f' && text.back() != 'N' && text.back() != 'Y';
  return !exact || name == (is_double ? "double" : "float") ? text
                                                            : "static_cast<" + name + ">(" + text + ')';
}

std::string string_text(const Value& value, const Type& type) {
  const std::string_view text = value.text;
  if (const auto counter = static_cast<size_t>(value.number); counter > 0) {
    return detail::string_literal(text.substr(0, text.size() - counter)) + " + std::to_string(" +
           std::string(text.substr(text.size() - counter)) + ')';
  }
  if (text.size() >= 4 * kShortestFill && text.find_first_not_of(text[0]) == std::string_view::npos)
    return "std::string(" + std::to_string(text.size()) + ", " +
           detail::text_literal(text.substr(0, 1), '\'') + ')';
  return detail::string_literal(text, detail::type_name(type.signature));
}

std::string list_text(const Value& value, const Type& type, bool exact, bool in_list) {
  std::vector<std::string> items;
  items.reserve(value.items.size());
  for (size_t i = 0; i < value.items.size(); ++i) {
    const Type& part = type.parts[type.kind == Type::Kind::record ? i : 0];
    // Between braces a constant may be of any type that holds it.
    const bool is_bare = type.kind == Type::Kind::list;
    items.push_back(part.kind == Type::Kind::list || part.kind == Type::Kind::record
                        ? list_text(value.items[i], part, exact, is_bare)
                        : argument_text(value.items[i], part, exact && !is_bare));
  }
  const std::string name = detail::type_name(type.signature);
  if (type.kind == Type::Kind::list && items.size() >= kShortestFill &&
      std::ranges::count(items, items[0]) == std::ssize(items))
    return name + '(' + std::to_string(items.size()) + ", " +
           argument_text(value.items[0], type.parts[0], true) + ')';
  return (in_list ? "" : name) + '{' + joined(items) + '}';
}

}  // namespace

std::vector<std::pair<detail::Int, std::string>> enumerators(const Type& type) {
  std::vector<std::pair<detail::Int, std::string>> named;
  for (const auto& [number, signature] : type.candidates) {
    // A value with no name is written as a cast, or as a bare number.
    std::string name = detail::type_name(signature);
    const size_t last = name.find_last_not_of("0123456789");
    if (last != std::string::npos && name[last] != ')' && name[last] != '-' && name.back() != '\'')
      named.emplace_back(number, std::move(name));
  }
  return named;
}

std::string argument_text(const Value& value, const Type& type, bool exact) {
  using Kind = Type::Kind;
  switch (type.kind) {
    case Kind::boolean: return value.number != 0 ? "true" : "false";
    case Kind::character:
      return detail::text_literal(
          value.text.empty() ? std::string(1, static_cast<char>(value.number)) : value.text, '\'');
    case Kind::enumeration:
      for (const auto& [number, name] : enumerators(type)) {
        if (number == value.number) return name;
      }
      return "static_cast<" + detail::type_name(type.signature) + ">(" +
             detail::integer_literal(value.number) + ')';
    case Kind::real: return real_number(value, type, exact);
    case Kind::text: return string_text(value, type);
    case Kind::optional:
      return detail::type_name(type.signature) + '(' +
             (value.items.empty() ? "" : argument_text(value.items[0], type.parts[0], exact)) + ')';
    case Kind::list:
    case Kind::record: return list_text(value, type, exact, false);
    default: return whole_number(value, type, exact);
  }
}

}  // namespace lockstep::api
