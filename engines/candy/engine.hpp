// Candy rain in O(n log^2 len), offline. See docs/candy.md.
//
// Unfold the bounce into a circle of 2 len points. A cloud stands still at its phase, the left wall goes
// round, and the cloud's left end is the distance between them. The answer is
//   (clouds with left <= R) - (clouds with left + width < L).
// The first term counts the phases within R of the wall. The second counts the arcs phase +- width that
// lie strictly inside the arc wall +- L, which is one dominance query and one prefix sum.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engines/candy/circle.hpp"
#include "engines/candy/dominance.hpp"
#include "engines/candy/input.hpp"
#include "engines/common/ranks.hpp"
#include "engines/common/writer.hpp"

namespace lockstep::engines::candy {

[[noreturn]] inline void reject_colour(const Input& input, const Operation& op) {
  throw InputError("operation " + std::to_string(&op - input.operations.data() + 1) + ": C is " +
                   std::to_string(op.colour) + ", but " + (op.kind == Kind::kInsert ? "a" : "no") +
                   " live cloud has that colour");
}

// The arc of each live cloud, by the rank of its colour. Queries share the unused colour 0.
class Sky {
 public:
  explicit Sky(std::uint32_t colours) : slots_(colours) {}

  LOCKSTEP_INLINE void prefetch(std::uint32_t colour) const { __builtin_prefetch(&slots_[colour]); }

  // Adds or removes a cloud if `weight` is 1 or -1, with no branch. A deletion gets the arc of its
  // insertion. Returns whether the colour was free for an insertion, or live for a deletion.
  LOCKSTEP_INLINE bool update(std::uint32_t colour, std::int32_t weight, Arc& arc) {
    const std::uint32_t appears = -(weight > 0), vanishes = -(weight < 0), old = slots_[colour];
    const std::uint32_t fresh = kLive | arc.centre << 16 | arc.radius, chosen = old | (fresh & ~vanishes);
    slots_[colour] = fresh & appears;
    arc = {static_cast<std::int32_t>(chosen >> 16), static_cast<std::int32_t>(chosen % kLive)};
    return ((old ^ vanishes) & kLive) == 0;
  }

 private:
  static constexpr std::uint32_t kLive = 1 << 15;

  std::vector<std::uint32_t> slots_;
};

template <Blocks kBlocks, int kVectorBytes>
LOCKSTEP_INLINE inline Answers solve_with(const Input& input) {
  const std::size_t count = input.operations.size();
  Ranks colours(kMaxColour, count);
  std::size_t queries = 0;
  for (const Operation& op : input.operations) {
    colours.insert(op.colour);
    queries += op.kind == Kind::kQuery;
  }
  const std::uint32_t colour_count = colours.seal();
  Sky sky(colour_count);

  const Circle circle(input.len);
  const std::int32_t period = circle.period();
  enum Row { kPhases, kArcEnds, kRows };
  Counts<std::int32_t, kBlocks> table;
  table.reset(kRows, 2 * period);
  const auto counts = table.rows();
  std::vector<Event> events(count);
  Answers answers(queries);
  std::int32_t live = 0;
  std::uint32_t query = 0;

  // In batches, so that the look-ups of many colours overlap, and the operations stay in the cache.
  constexpr std::size_t kBatch = kBlocks == Blocks::kTiny ? 3 : 128;
  for (std::size_t start = 0; start < count; start += kBatch) {
    const std::size_t size = std::min(kBatch, count - start);
    const Operation* const ops = &input.operations[start];
    Event* const batch = &events[start];
    std::uint32_t ranks[kBatch];
    std::int32_t centres[kBatch];
    for (std::size_t i = 0; i < size; ++i) sky.prefetch(ranks[i] = colours.rank(ops[i].colour));
    for (std::size_t i = 0; i < size; ++i) {
      const std::int32_t weight = 2 - static_cast<std::int32_t>(ops[i].kind);  // 1, 0 or -1.
      Arc arc = circle.arc(ops[i]);
      if (!sky.update(ranks[i], weight, arc)) reject_colour(input, ops[i]);
      centres[i] = arc.centre;
      batch[i] = circle.event(arc, weight, ranks[i] | (query & -(weight == 0)));
      query += weight == 0;
    }
    for (std::size_t i = 0; i < size; ++i) {
      const Event event = batch[i];
      if (event.weight != 0) {
        counts.template change<kVectorBytes>(centres[i], event.weight).apply_to(kPhases);
        counts.template change<kVectorBytes>(event.y, event.weight).apply_to(kArcEnds);
        live += event.weight;
      } else {
        // With R = len, both ends of the range are the same point, which must not count twice.
        const std::int32_t r = ops[i].r;
        const std::int32_t from = circle.wrap_up(centres[i] - r), to = from + std::min(2 * r + 1, period);
        const std::int32_t near = counts.sum_before(kPhases, circle.wrap_down(to)) +
                                  (live & -(to >= period)) - counts.sum_before(kPhases, from);
        answers[event.id] = near - counts.sum_before(kArcEnds, std::max(event.y - period, 0));
      }
    }
  }
  Dominance<kBlocks>(colour_count).template subtract_counts<kVectorBytes>(events, answers.data());
  return answers;
}

// The input's values must be in range. Throws InputError if a colour is inserted twice, or deleted when
// it is not live.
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

}  // namespace lockstep::engines::candy
