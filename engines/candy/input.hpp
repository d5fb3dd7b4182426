#pragma once

#include <cstdint>
#include <vector>

#include "engines/common/reader.hpp"

namespace lockstep::engines::candy {

constexpr std::uint32_t kMaxOperations = 200000, kMaxLen = 1000, kMaxTime = 2000000000, kMaxColour = 1000000;

// The values are the input's operation codes.
enum class Kind : std::uint8_t { kInsert = 1, kQuery, kDelete };

// Fields that an operation lacks are zero.
struct Operation {
  Kind kind;
  std::int8_t direction;
  std::uint16_t l, r;
  std::uint32_t time, colour;
};

struct Input {
  std::uint32_t len = 0;
  std::vector<Operation> operations;
};

// Checks all but the colours' lifetimes, which solve() finds out anyway.
inline Input read_input(Reader& reader) {
  Input input;
  input.operations.resize(reader.number("n", 1, kMaxOperations));
  const std::uint32_t len = input.len = reader.number("len", 1, kMaxLen);
  std::uint32_t now = 0;
  for (Operation& op : input.operations) {
    const Kind kind = op.kind = static_cast<Kind>(reader.number("the operation code", 1, 3));
    now = op.time = reader.number("T, which never decreases,", now, kMaxTime);
    if (kind != Kind::kQuery) op.colour = reader.number("C", 1, kMaxColour);
    if (kind != Kind::kDelete) {
      op.l = reader.number("L", 0, len);
      op.r = reader.number("R", op.l, len);
    }
    if (kind == Kind::kInsert) op.direction = reader.sign("D");
  }
  reader.expect_end();
  return input;
}

}  // namespace lockstep::engines::candy
