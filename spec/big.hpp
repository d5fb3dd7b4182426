// Integers of any size, as their canonical decimal text. The stand-alone validator can use no library.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace lockstep::spec::big {

/// -1, 0 or 1.
int compare(std::string_view a, std::string_view b);
/// Without a +, leading zeros or the sign of a zero; nothing if it is no integer.
std::optional<std::string> canonical(std::string_view token);

std::string negated(std::string_view a);
std::string sum(std::string_view a, std::string_view b);
/// Nothing if the result is too long, or would take too long.
std::optional<std::string> product(std::string_view a, std::string_view b);
std::optional<std::string> power(std::string_view base, uint64_t exponent);

}  // namespace lockstep::spec::big
