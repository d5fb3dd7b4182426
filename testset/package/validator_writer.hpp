#pragma once

#include <optional>
#include <string>

#include "spec/spec.hpp"

namespace lockstep::testset {

/// The body of a function that reads and checks an input with small_validator.hpp alone. Nothing if the spec
/// has a construct that takes more.
std::optional<std::string> checking_code(const spec::Spec& spec);

/// A C++ string literal.
std::string string_literal(std::string_view text);

}  // namespace lockstep::testset
