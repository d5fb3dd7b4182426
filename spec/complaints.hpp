// Why the reader refuses a value, in words.
#pragma once

#include "spec/walk.hpp"

namespace lockstep::spec {

/// Its name, with the position if it is an array.
std::string label_of(const Walk& walk, const Field& field);
/// `subject` ends in its verb.
std::string broken_condition(Walk& walk, const std::string& subject, const Failure& failure);
/// The field's present value, read from `token`, breaks a condition.
std::string broken_by_value(Walk& walk, const Field& field, std::string_view token, const Failure& failure);
std::string out_of_bounds(Walk& walk, const Field& field, std::string_view token);

}  // namespace lockstep::spec
