// Between a spec's fields and C++ parameters.
#pragma once

#include "lockstep/case.hpp"
#include "spec/case.hpp"
#include "spec/spec.hpp"

namespace lockstep::api {

/// Why not every value of the field fits the type; empty if all do. A `gathered` field arrives as the
/// vector of its rows' values.
std::string misfit(const spec::Field& field, bool gathered, const detail::Type& type);

void load_array(const spec::Field& field, const spec::Case& input, spec::Int cell, detail::Value& out);

inline void load_scalar(const spec::Field& field, const spec::Case& input, spec::Int cell,
                        detail::Value& out) {
  if (field.is_string()) {
    out.text = input.text(cell);
  } else if (const auto& format = field.type->real) {
    out.real = format->value(cell);
    out.decimals = detail::Value::kFloating;
  } else {
    out.number = cell;
    out.decimals = field.decimals;
  }
}

/// `out` is new, or was last loaded from the same field. Its text points into the case.
inline void load(const spec::Field& field, const spec::Case& input, const spec::Row& row,
                 detail::Value& out) {
  const spec::Int cell = input.cells[row.first_cell + field.cell];
  field.is_array() ? load_array(field, input, cell, out) : load_scalar(field, input, cell, out);
}

/// "a, b, c"
std::string joined(const std::vector<std::string>& words);

}  // namespace lockstep::api
