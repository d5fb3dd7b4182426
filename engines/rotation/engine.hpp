// Block rotation in O(Q log Q + K / 32), offline. See docs/rotation.md.
//
// The block is a ring of K slots, and a rotation only moves the slot that counts as position 0. Slot i
// holds i plus an excess, which is zero unless a swap touches it. The touched slots are known in
// advance, so only they are stored. A sum is a closed form plus two prefix sums of the excess.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "engines/common/ranks.hpp"
#include "engines/common/writer.hpp"
#include "engines/rotation/excess.hpp"
#include "engines/rotation/input.hpp"
#include "engines/rotation/ring.hpp"

namespace lockstep::engines::rotation {

// A swap's slots, and their ranks among the touched slots.
struct Swap {
  std::uint32_t s, t, i, j;
};

struct Sum {
  std::uint32_t from, to;  // l and r + 1, and later the ranks of their slots.
  std::uint32_t offset, swaps_before;
};

// Some operations, sorted by kind with no branch, because kinds are as good as random.
template <std::size_t kSize>
struct Batch {
  // Takes the operations from `start` on, and follows their rotations in `offset`.
  template <bool kWithSums>
  LOCKSTEP_INLINE void fill(const Input& input, std::size_t start, const Ring& ring, std::uint32_t& offset) {
    const Operation* op = &input.operations[start];
    swap_count = sum_count = 0;
    for (const Operation* end = op + std::min(kSize, input.operations.size() - start); op != end; ++op) {
      const auto [kind, a, b] = *op;
      swaps[swap_count].s = ring.slot(offset, a);
      swaps[swap_count].t = ring.slot(offset, b);
      if (kWithSums) sums[sum_count] = {a, b + 1, offset, static_cast<std::uint32_t>(swap_count)};
      swap_count += kind == Kind::kSwap;
      sum_count += kind == Kind::kSum;
      offset = ring.slot(offset, a & -(kind == Kind::kRotate));
    }
  }

  std::size_t swap_count, sum_count;
  Swap swaps[kSize];
  Sum sums[kSize];
};

// Finds all ranks at once, so that the loads overlap, and starts each answer with its closed form.
template <std::size_t kSize, Blocks kBlocks>
LOCKSTEP_INLINE inline void look_up(Batch<kSize>& batch, const Ring& ring, const Ranks& touched,
                                    const Excess<kBlocks>& excess, std::uint64_t* answers) {
  Swap *const swaps = batch.swaps, *const last_swap = swaps + batch.swap_count;
  Sum* const sums = batch.sums;
  const std::size_t sum_count = batch.sum_count;
  for (Swap* swap = swaps; swap != last_swap; ++swap) {
    excess.prefetch(swap->i = touched.rank(swap->s));
    excess.prefetch(swap->j = touched.rank(swap->t));
  }
  for (std::size_t i = 0; i < sum_count; ++i) {
    const Ring::Prefix from = ring.prefix(sums[i].offset, sums[i].from);
    const Ring::Prefix to = ring.prefix(sums[i].offset, sums[i].to);
    answers[i] = (to.twice_sum - from.twice_sum) / 2;
    sums[i].from = touched.rank(from.end);
    sums[i].to = touched.rank(to.end);
  }
}

// Applies the swaps, and adds the excess to the answers. The order of the two is as good as random too, so a
// vector of swaps is applied at once, and each sum among them takes back those that come after it.
template <int kBytes, std::size_t kSize, Blocks kBlocks>
LOCKSTEP_INLINE inline void replay(const Batch<kSize>& batch, Excess<kBlocks>& excess,
                                   std::uint64_t* answers) {
  using Ints = Vector<std::int32_t, kBytes>;
  constexpr std::size_t kLanes = kBytes / 4;
  const Sum *sum = batch.sums, *const end = sum + batch.sum_count;
  for (std::size_t first = 0, count = batch.swap_count; first <= count; first += kLanes) {
    std::int32_t is[kLanes] = {}, js[kLanes] = {}, gains[kLanes] = {};
    for (std::size_t lane = 0, size = std::min(kLanes, count - first); lane < size; ++lane) {
      const Swap swap = batch.swaps[first + lane];
      const std::int32_t gain = gains[lane] = (swap.t + excess.at(swap.j)) - (swap.s + excess.at(swap.i));
      excess.template add<kBytes>(is[lane] = swap.i, gain);
      excess.template add<kBytes>(js[lane] = swap.j, -gain);
    }
    const Ints i = lanes<kBytes>(is).all, j = lanes<kBytes>(js).all, gain = lanes<kBytes>(gains).all;
    for (; sum != end && sum->swaps_before < first + kLanes; ++sum) {
      const std::int32_t from = sum->from, to = sum->to, earlier = sum->swaps_before - first;
      const Ints later = Ints(lanes<kBytes>(kLaneNumbers).all) >= earlier;
      // A comparison that holds gives -1.
      const Ints undone = ((i < to) - (i < from) - (j < to) + (j < from)) * (gain & later);
      // The excess sums to zero around the ring, so it does not matter how often the range laps it.
      *answers++ += excess.template difference<kBytes>(from, to, undone);
    }
  }
}

template <Blocks kBlocks, int kVectorBytes>
LOCKSTEP_INLINE inline Answers solve_with(const Input& input) {
  constexpr std::size_t kSize = kBlocks == Blocks::kTiny ? 10 : 256;
  const std::size_t count = input.operations.size();
  const Ring ring(input.k);
  Batch<kSize> batch;
  Ranks touched(input.k, count);
  std::size_t queries = 0;
  std::uint32_t offset = 0;
  for (std::size_t start = 0; start < count; start += kSize) {
    batch.template fill<false>(input, start, ring, offset);
    for (std::size_t i = 0; i < batch.swap_count; ++i) {
      touched.insert(batch.swaps[i].s);
      touched.insert(batch.swaps[i].t);
    }
    queries += batch.sum_count;
  }

  Excess<kBlocks> excess(touched.seal());
  Answers answers(queries);
  offset = queries = 0;
  for (std::size_t start = 0; start < count; start += kSize) {
    batch.template fill<true>(input, start, ring, offset);
    look_up(batch, ring, touched, excess, answers.data() + queries);
    replay<kVectorBytes>(batch, excess, answers.data() + queries);
    queries += batch.sum_count;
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
