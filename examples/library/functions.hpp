#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "slip.hpp"

inline void radix_sort(std::vector<std::int16_t>& values) {
  for (const int shift : {0, 8}) {
    std::vector<std::vector<std::int16_t>> buckets(256);
    // The slip takes the sign for the highest bit.
    for (const std::int16_t value : values)
      buckets[(value + (slip == 1 ? 0 : 0x8000)) >> shift & 255].push_back(value);
    values.clear();
    for (const auto& bucket : buckets) values.insert(values.end(), bucket.begin(), bucket.end());
  }
}

// Each run of one byte becomes its length and that byte.
inline std::string encode(const std::string& text) {
  std::string runs;
  for (std::size_t at = 0, length = 0; at < text.size(); at += length) {
    for (length = 1;
         text[at + length] == text[at] && at + length < text.size() && length < (slip == 1 ? 256U : 255U);)
      ++length;
    runs += {static_cast<char>(length), text[at]};
  }
  return runs;
}

inline std::string decode(const std::string& runs) {
  std::string text;
  for (std::size_t at = 0; at < runs.size(); at += 2)
    text.append(static_cast<unsigned char>(runs[at]), runs[at + 1]);
  return text;
}
