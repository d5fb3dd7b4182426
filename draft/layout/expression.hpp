// From a formula to an expression of the spec, and the value of such an expression.
#pragma once

#include <functional>
#include <map>
#include <optional>

#include "draft/statement/formula.hpp"

namespace lockstep::draft {

using Naming = std::function<std::optional<std::string>(const Symbol&)>;

/// Nothing if the formula is not plain arithmetic, or if `name` does not know one of its symbols.
std::optional<std::string> translate(const std::string& formula, const Naming& name);

using Values = std::map<std::string, long, std::less<>>;

/// Nothing if a name has no value, or the result is not a modest integer.
std::optional<long> evaluate(std::string_view expression, const Values& values);

}  // namespace lockstep::draft
