#pragma once

#include <cstdint>
#include <vector>

#include "engines/common/skim.hpp"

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

inline void read_operation(Reader& reader, std::uint32_t k, Operation& op) {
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

// The rules of read_operation as a table. Differences wrap around.
class Skimmer {
 public:
  explicit Skimmer(std::uint64_t k)
      : rules_{{0, 1, k - 1, 0, 0, UINT64_MAX},
               {UINT64_MAX, 0, k - 1, k - 1, 1, UINT64_MAX - 1},
               {UINT64_MAX, 0, kMaxIndex, kMaxIndex, 0, kMaxIndex}} {}

  LOCKSTEP_INLINE std::size_t operator()(const Ahead& ahead, Operation& op) const {
    const std::uint64_t code = ahead[0];
    if (code - 1 >= 3) return 0;
    const Rule& rule = rules_[code - 1];
    const std::uint64_t a = ahead[1], b = ahead[2] & rule.b_mask;
    if (a - rule.min_a > rule.a_span || b > rule.max_b || b - a - rule.min_gap > rule.gap_span) return 0;
    op = {static_cast<Kind>(code), static_cast<std::uint32_t>(a), static_cast<std::uint32_t>(b)};
    return 2 + code / 2;
  }

 private:
  struct Rule {
    std::uint64_t b_mask, min_a, a_span, max_b, min_gap, gap_span;
  };

  Rule rules_[3];  // Rotate, swap and sum.
};

inline Input read_input(Reader& reader) {
  Input input;
  input.operations.resize(reader.number("Q", 1, kMaxOperations));
  const std::uint32_t k = input.k = reader.number("K", 2, kMaxBlock);
  read_rows<3>(reader, input.operations, Skimmer(k), [&](Operation& op) { read_operation(reader, k, op); });
  reader.expect_end();
  return input;
}

}  // namespace lockstep::engines::rotation
