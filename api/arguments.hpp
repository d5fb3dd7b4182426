// Arguments as C++.
#pragma once

#include "lockstep/detail/results.hpp"

namespace lockstep::api {

/// The named values of an enum, by their qualified names.
std::vector<std::pair<detail::Int, std::string>> enumerators(const detail::Type& type);

/// With `exact`, a number has the parameter's very type, so that it picks the same overload.
std::string argument_text(const detail::Value& value, const detail::Type& type, bool exact);

}  // namespace lockstep::api
