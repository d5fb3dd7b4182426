// The table of field types. Reading, describing and ordering ask it; everything else needs to know only
// whether a value is held as a number or as text.
#pragma once

#include <string>
#include <string_view>

#include "spec/real.hpp"

namespace lockstep::spec {

struct Field;

/// A token, as a value.
struct Scanned {
  Int number = 0;
  std::optional<std::string> text;  ///< of a type that holds text, if it differs from the token
  std::string problem;              ///< goes on from: x is "TOKEN"
  bool canonical = true;
};

struct FieldType {
  std::string_view name;
  /// Its cell is a Span of Case::characters, and its slot, range and bounds are about that text's length.
  bool holds_text = false;
  bool has_sign = false;
  Scanned (*scan)(const Field&, std::string_view token) = nullptr;
  std::string (*describe)(const Field&) = nullptr;
  /// The characters of a token, apart from a sign.
  std::string (*characters)(const Field&) = nullptr;
  /// Orders two texts.
  int (*compare)(std::string_view, std::string_view) = nullptr;
  /// The token of a number or a text, for a type whose tokens are not simply those.
  std::string (*spell)(const Field&, Int number, std::string_view text) = nullptr;
  /// Set if its numbers are ranks.
  std::optional<RealFormat> real;
};

extern const FieldType kInteger;
extern const FieldType kDecimal;
extern const FieldType kString;
extern const FieldType kBigInteger;
extern const FieldType kFloat;
extern const FieldType kDouble;
extern const FieldType kBytes;

}  // namespace lockstep::spec
