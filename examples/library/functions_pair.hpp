// Two functions, and one property.
#pragma once

#include <algorithm>
#include <lockstep/pair.hpp>

#include "functions.hpp"

inline void naive_sort(std::vector<std::int16_t>& values) { std::sort(values.begin(), values.end()); }

inline auto sorting_pair() { return lockstep::same(radix_sort, naive_sort); }

inline auto round_trip() {
  return lockstep::holds([](const std::string& text) { return decode(encode(text)) == text; });
}
