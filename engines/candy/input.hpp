#pragma once

#include <cstdint>
#include <vector>

#include "engines/common/skim.hpp"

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

inline void read_operation(Reader& reader, std::uint32_t len, std::uint32_t& now, Operation& op) {
  const Kind kind = op.kind = static_cast<Kind>(reader.number("the operation code", 1, 3));
  now = op.time = reader.number("T, which never decreases,", now, kMaxTime);
  if (kind != Kind::kQuery) op.colour = reader.number("C", 1, kMaxColour);
  if (kind != Kind::kDelete) {
    op.l = reader.number("L", 0, len);
    op.r = reader.number("R", op.l, len);
  }
  if (kind == Kind::kInsert) op.direction = reader.sign("D");
}

// The rules of read_operation, with masks for the fields that a kind lacks.
LOCKSTEP_INLINE inline std::size_t skim_operation(const Ahead& ahead, std::uint32_t len, std::uint32_t& now,
                                                  Operation& op) {
  const std::uint64_t code = ahead[0], time = ahead[1];
  if (code - 1 >= 3 || time < now || time > kMaxTime) return 0;
  op.kind = static_cast<Kind>(code);
  op.time = time;
  const std::uint64_t has_colour = code & 1, colour = ahead[2] & -has_colour;
  if (colour - has_colour >= kMaxColour) return 0;
  op.colour = colour;
  const std::uint64_t has_range = code != 3;
  const std::uint64_t l = ahead[2 + has_colour] & -has_range, r = ahead[3 + has_colour] & -has_range;
  if (l > r || r > len) return 0;
  op.l = l;
  op.r = r;
  const int has_direction = code == 1, direction = ahead.sign(5) & -has_direction;
  if ((direction & 1) != has_direction) return 0;
  op.direction = direction;
  now = time;
  return 6 - code + has_direction;  // 6, 4 or 3.
}

// Checks all but the colours' lifetimes, which solve() finds out anyway.
inline Input read_input(Reader& reader) {
  Input input;
  input.operations.resize(reader.number("n", 1, kMaxOperations));
  const std::uint32_t len = input.len = reader.number("len", 1, kMaxLen);
  std::uint32_t now = 0;
  read_rows<6>(
      reader, input.operations,
      [&](const Ahead& ahead, Operation& op) { return skim_operation(ahead, len, now, op); },
      [&](Operation& op) { read_operation(reader, len, now, op); });
  reader.expect_end();
  return input;
}

}  // namespace lockstep::engines::candy
