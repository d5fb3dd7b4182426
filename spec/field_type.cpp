#include "spec/big.hpp"
#include "spec/scanner.hpp"
#include "spec/spec.hpp"

namespace lockstep::spec {
namespace {

Scanned scan_fixed_point(const Field& field, std::string_view token) {
  const auto number = scan_number(token, field.decimals);
  if (!number) {
    return {0, "",
            ", which is not " + (field.decimals == 0 ? "an integer"
                                                     : "a number with up to " +
                                                           std::to_string(field.decimals) + " decimals")};
  }
  return {number->value, "", "",
          field.digits == 0 ? number->canonical : token == padded(number->value, field.digits)};
}

Scanned scan_big(const Field& /*field*/, std::string_view token) {
  const auto text = big::canonical(token);
  if (!text) return {0, "", ", which is not an integer"};
  return {0, *text == token ? "" : *text, "", *text == token};
}

std::string range_text(const Field& field) {
  return field.range.empty() ? "no value"
                             : to_string(field.range.low, field.decimals) + " .. " +
                                   to_string(field.range.high, field.decimals);
}

std::string describe_integer(const Field& field) {
  return "integer in " + range_text(field) +
         (field.digits > 0 ? ", padded to " + std::to_string(field.digits) + " digits" : "");
}

std::string describe_decimal(const Field& field) {
  return "number with " + std::to_string(field.decimals) + " decimals in " + range_text(field);
}

std::string describe_string(const Field& field) {
  if (field.words.empty()) {
    return (field.ends_line ? "rest of the line, of " : "string of ") + class_text(field) + ", length in " +
           range_text(field);
  }
  std::string text = "one of";
  for (const std::string& word : field.words) text += " \"" + word + "\"";
  return text;
}

std::string describe_big(const Field& field) {
  const auto brief = [](const std::string& number) {
    constexpr size_t kLongest = 42;
    const size_t digits = number.size() - (number[0] == '-' ? 1 : 0);
    return digits <= kLongest ? number : number.substr(0, 6) + "... (" + std::to_string(digits) + " digits)";
  };
  return "big integer in " + brief(field.least) + " .. " + brief(field.greatest);
}

std::string decimal_digits(const Field& field) { return field.decimals > 0 ? "0123456789." : "0123456789"; }

}  // namespace

const FieldType kInteger{"integer", false, true, scan_fixed_point, describe_integer, decimal_digits};
const FieldType kDecimal{"decimal", false, true, scan_fixed_point, describe_decimal, decimal_digits};
const FieldType kString{
    "string",
    true,
    false,
    [](const Field&, std::string_view) { return Scanned{}; },
    describe_string,
    [](const Field& field) { return field.alphabet; },
    [](std::string_view a, std::string_view b) { return std::clamp(a.compare(b), -1, 1); }};
const FieldType kBigInteger{"big integer", true, true, scan_big, describe_big, decimal_digits, big::compare};

}  // namespace lockstep::spec
