// The hooks of -fsanitize-coverage=trace-cmp. Define LOCKSTEP_HOOK(name) to give a hook's linker name, and
// LOCKSTEP_COMPARE(left, right) to take its operands, and then include this in one file.
#pragma once

#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier, misc-definitions-in-headers)
#define LOCKSTEP_HOOKS_OF_SIZE(bytes, Type)                                                           \
  extern "C" void LOCKSTEP_HOOK(cmp##bytes)(Type left, Type right) { LOCKSTEP_COMPARE(left, right); } \
  extern "C" void LOCKSTEP_HOOK(const_cmp##bytes)(Type left, Type right) { LOCKSTEP_COMPARE(left, right); }
LOCKSTEP_HOOKS_OF_SIZE(1, std::uint8_t)
LOCKSTEP_HOOKS_OF_SIZE(2, std::uint16_t)
LOCKSTEP_HOOKS_OF_SIZE(4, std::int32_t)
LOCKSTEP_HOOKS_OF_SIZE(8, std::int64_t)

// The list has its length, the values' width and then the values.
extern "C" void LOCKSTEP_HOOK(switch)(std::int64_t value, const std::int64_t* list) {
  if (list[0] > 0) LOCKSTEP_COMPARE(list[2 + static_cast<std::uint64_t>(value) % list[0]], value);
}
extern "C" void LOCKSTEP_HOOK(cmpf)(float /*left*/, float /*right*/) {}
extern "C" void LOCKSTEP_HOOK(cmpd)(double /*left*/, double /*right*/) {}
// NOLINTEND(bugprone-reserved-identifier, misc-definitions-in-headers)
