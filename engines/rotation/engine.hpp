// Block rotation in O(Q log Q + K / 64), offline. See docs/rotation.md.
//
// The block is a ring of K slots, and a rotation only moves the slot that counts as position 0. Slot i
// holds i plus an excess, which is zero unless a swap touches it. The touched slots are known in
// advance, so only they are stored. A sum is a closed form plus two prefix sums of the excess.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "engines/common/ranks.hpp"
#include "engines/common/writer.hpp"
#include "engines/rotation/excess.hpp"
#include "engines/rotation/input.hpp"

namespace lockstep::engines::rotation {

// Where the positions of a block are, after the rotations so far.
class Ring {
 public:
  explicit Ring(std::uint32_t k) : k_(k) {}

  void rotate(std::uint32_t p) { offset_ = slot(p); }

  // `position` is at most K.
  std::uint32_t slot(std::uint32_t position) const {
    const std::uint32_t ahead = offset_ + position;
    return ahead >= k_ ? ahead - k_ : ahead;
  }

  struct Prefix {
    std::int64_t sum;   // Of A[0 .. count), without the excess, and plus a term that all counts share.
    std::uint32_t end;  // The slot of A[count].
  };

  Prefix prefix(std::uint32_t count) const {
    const std::uint32_t rest = count % k_, end = slot(rest);
    const std::int64_t base = count - rest;
    const std::int64_t lap = end < offset_ ? sum_below(k_) : 0;
    return {sum_below(base) + base * rest + lap + sum_below(end), end};
  }

 private:
  static std::int64_t sum_below(std::uint64_t n) { return n * (n - 1) / 2; }

  std::uint32_t k_, offset_ = 0;
};

template <Blocks kBlocks, int kVectorBytes>
LOCKSTEP_INLINE inline Answers solve_with(const Input& input) {
  Ranks touched(input.k, input.operations.size());
  std::size_t queries = 0;
  Ring ring(input.k);
  for (const Operation& op : input.operations) {
    if (op.kind == Kind::kSwap) {
      touched.insert(ring.slot(op.a));
      touched.insert(ring.slot(op.b));
    }
    ring.rotate(op.kind == Kind::kRotate ? op.a : 0);
    queries += op.kind == Kind::kSum;
  }

  Excess<kBlocks> excess(touched.seal());
  Answers answers(queries);
  std::uint64_t* answer = answers.data();
  ring = Ring(input.k);
  for (const Operation& op : input.operations) {
    if (op.kind == Kind::kRotate) {
      ring.rotate(op.a);
    } else if (op.kind == Kind::kSwap) {
      const std::int32_t s = ring.slot(op.a), t = ring.slot(op.b);
      const std::uint32_t i = touched.rank(s), j = touched.rank(t);
      const std::int32_t gain = (t + excess.at(j)) - (s + excess.at(i));
      excess.template add<kVectorBytes>(i, gain);
      excess.template add<kVectorBytes>(j, -gain);
    } else {
      // The excess sums to zero around the ring, so it does not matter how often the range laps it.
      const Ring::Prefix from = ring.prefix(op.a), to = ring.prefix(op.b + 1);
      *answer++ = to.sum - from.sum +
                  excess.template difference<kVectorBytes>(touched.rank(from.end), touched.rank(to.end));
    }
  }
  return answers;
}

// The input must be valid.
template <Blocks kBlocks = kDefaultBlocks>
Answers solve(const Input& input, Isa isa = Isa::kVector) {
  Answers answers;
  run_with(isa,
           [&](auto bytes) LOCKSTEP_INLINE { answers = solve_with<kBlocks, decltype(bytes)::value>(input); });
  return answers;
}

// Replaces `output` with the answers to the input `text`, or throws InputError.
template <Blocks kBlocks = kDefaultBlocks>
void solve_text(std::string_view text, std::string& output, Isa isa = Isa::kVector) {
  Reader reader(text, isa);
  const Answers answers = solve<kBlocks>(read_input(reader), isa);
  output.clear();
  write_answers(answers, [&](std::string_view piece) { output += piece; });
}

}  // namespace lockstep::engines::rotation
