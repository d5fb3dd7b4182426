#pragma once

#include <cstdint>
#include <vector>

#include "engines/common/reader.hpp"

namespace lockstep::engines::rotation {

constexpr std::uint32_t kMaxOperations = 100000, kMaxBlock = 1000000, kMaxIndex = 1000000000;

// The values are the input's operation codes.
enum class Kind : std::uint8_t { kRotate = 1, kSwap, kSum };

struct Operation {
  Kind kind;
  std::uint32_t a, b;  // p and nothing, s and t, or l and r.
};

struct Input {
  std::uint32_t k = 0;
  std::vector<Operation> operations;
};

inline Input read_input(Reader& reader) {
  Input input;
  input.operations.resize(reader.number("Q", 1, kMaxOperations));
  const std::uint32_t k = input.k = reader.number("K", 2, kMaxBlock);
  for (Operation& op : input.operations) {
    op.kind = static_cast<Kind>(reader.number("the operation code", 1, 3));
    if (op.kind == Kind::kRotate) {
      op.a = reader.number("p", 1, k);
    } else if (op.kind == Kind::kSwap) {
      op.a = reader.number("s", 0, k - 1);
      op.b = reader.number("t", 0, k - 1);
      if (op.a == op.b) reader.reject("t", "different from s");
    } else {
      op.a = reader.number("l", 0, kMaxIndex);
      op.b = reader.number("r", op.a, kMaxIndex);
    }
  }
  reader.expect_end();
  return input;
}

}  // namespace lockstep::engines::rotation
