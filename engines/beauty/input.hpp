#pragma once

#include <cstdint>
#include <vector>

#include "engines/common/reader.hpp"

namespace lockstep::engines::beauty {

constexpr std::uint32_t kMaxRows = 300000, kMaxOperations = 300000, kMaxColumn = 150000;

// The values are the input's operation codes.
enum class Kind : std::uint8_t { kBlack = 1, kWhite, kAdd, kSum };

struct Operation {
  Kind kind;
  std::uint32_t l, r;
  std::uint64_t value;  // x, v, or nothing.
};

// m is the number of operations.
struct Input {
  std::uint32_t n = 0;
  std::vector<Operation> operations;
};

inline Input read_input(Reader& reader) {
  Input input;
  const std::uint32_t n = input.n = reader.number("n", 1, kMaxRows);
  const std::uint32_t m = reader.number("m", 1, kMaxOperations);
  input.operations.resize(m);
  for (Operation& op : input.operations) {
    op.kind = static_cast<Kind>(reader.number("the operation code", 1, 4));
    op.l = reader.number("l", 1, n);
    op.r = reader.number("r", op.l, n);
    if (op.kind == Kind::kAdd) {
      op.value = reader.number("v", 0, UINT64_MAX);
    } else if (op.kind != Kind::kSum) {
      op.value = reader.number("x", 1, m < kMaxColumn ? m : kMaxColumn);
    }
  }
  reader.expect_end();
  return input;
}

}  // namespace lockstep::engines::beauty
