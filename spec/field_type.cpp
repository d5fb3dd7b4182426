#include "spec/big.hpp"
#include "spec/scanner.hpp"
#include "spec/spec.hpp"

namespace lockstep::spec {
namespace {

Scanned scan_fixed_point(const Field& field, std::string_view token) {
  const auto number = scan_number(token, field.decimals);
  if (!number) {
    return {0,
            {},
            ", which is not " + (field.decimals == 0 ? "an integer"
                                                     : "a number with up to " +
                                                           std::to_string(field.decimals) + " decimals")};
  }
  return {number->value,
          {},
          "",
          field.digits == 0 ? number->canonical : token == padded(number->value, field.digits)};
}

Scanned scan_big(const Field& /*field*/, std::string_view token) {
  const auto text = big::canonical(token);
  if (!text) return {0, {}, ", which is not an integer"};
  return {0, *text == token ? std::nullopt : text, "", *text == token};
}

std::string range_text(const Field& field) {
  return field.range.empty() ? "no value"
                             : field.show(field.range.low) + " .. " + field.show(field.range.high);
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

int compare_texts(std::string_view a, std::string_view b) { return std::clamp(a.compare(b), -1, 1); }

Scanned scan_real(const Field& field, std::string_view token) {
  const std::optional<Int> rank = field.type->real->scan(token);
  return rank ? Scanned{*rank} : Scanned{0, {}, ", which is not a number, inf or nan"};
}

std::string spell_real(const Field& field, Int rank, std::string_view /*text*/) {
  return field.type->real->text(rank);
}

std::string describe_real(const Field& field) {
  return std::string(field.type->name) + " in " + range_text(field);
}

std::string real_characters(const Field& /*field*/) { return "0123456789.e+-infa"; }

constexpr std::string_view kHexDigits = "0123456789abcdef";

std::string spell_bytes(const Field& /*field*/, Int /*number*/, std::string_view text) {
  std::string token = "\"";
  for (const unsigned char c : text) {
    if (c > ' ' && c <= '~' && c != '"' && c != '\\') {
      token += static_cast<char>(c);
    } else {
      token += {'\\', 'x', kHexDigits[c >> 4], kHexDigits[c & 15]};
    }
  }
  return token + '"';
}

Scanned scan_bytes(const Field& /*field*/, std::string_view token) {
  const char* const problem = R"(, which is not bytes in quotes, such as "" or "a\x20b")";
  if (token.size() < 2 || token.front() != '"' || token.back() != '"') return {0, {}, problem};
  token = token.substr(1, token.size() - 2);
  const auto digit = [&](size_t at) { return kHexDigits.find(static_cast<char>(token[at] | 0x20)); };
  std::string text;
  for (size_t i = 0; i < token.size(); ++i) {
    if (token[i] != '\\') {
      text += token[i];
      continue;
    }
    if (i + 3 >= token.size() || token[i + 1] != 'x' || digit(i + 2) > 15 || digit(i + 3) > 15)
      return {0, {}, problem};
    text += static_cast<char>(digit(i + 2) << 4 | digit(i + 3));
    i += 3;
  }
  return {0, std::move(text)};
}

std::string describe_bytes(const Field& field) {
  return "bytes in quotes, " + (field.characters.all() ? "" : "of " + class_text(field) + ", ") +
         "length in " + range_text(field);
}

std::string visible_characters(const Field& /*field*/) {
  std::string all;
  for (char c = '!'; c <= '~'; ++c) all += c;
  return all;
}

}  // namespace

const FieldType kInteger{"integer", false, true, scan_fixed_point, describe_integer, decimal_digits};
const FieldType kDecimal{"decimal", false, true, scan_fixed_point, describe_decimal, decimal_digits};
const FieldType kString{"string",        true,
                        false,           [](const Field&, std::string_view) { return Scanned{}; },
                        describe_string, [](const Field& field) { return field.alphabet; },
                        compare_texts};
const FieldType kBigInteger{"big integer", true, true, scan_big, describe_big, decimal_digits, big::compare};
const FieldType kFloat{"float",         false,   true,       scan_real,       describe_real,
                       real_characters, nullptr, spell_real, RealFormat{true}};
const FieldType kDouble{"double",        false,   true,       scan_real,        describe_real,
                        real_characters, nullptr, spell_real, RealFormat{false}};
const FieldType kBytes{"bytes",       true,       false, scan_bytes, describe_bytes, visible_characters,
                       compare_texts, spell_bytes};

}  // namespace lockstep::spec
