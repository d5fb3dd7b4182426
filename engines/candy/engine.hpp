// Candy rain in O(n log^2 len), offline. See docs/candy.md.
//
// Unfold the bounce into a circle of 2 len points. A cloud stands still at its phase, the left wall goes
// round, and the cloud's left end is the distance between them. The answer is
//   (clouds with left <= R) - (clouds with left + width < L).
// The first term counts the phases within R of the wall. The second counts the arcs phase +- width that
// lie strictly inside the arc wall +- L, which is one dominance query and one prefix sum.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engines/candy/dominance.hpp"
#include "engines/candy/input.hpp"
#include "engines/common/ranks.hpp"
#include "engines/common/writer.hpp"

namespace lockstep::engines::candy {

// A cloud is the arc phase +- width, and a query the arc wall +- L. As a point, x grows as the arc's start
// falls, and y is its end, perhaps a lap on. Of two arcs that start in one lap, the inner is less in both.
struct Arc {
  std::uint16_t x, y;
};

class Circle {
 public:
  explicit Circle(std::uint32_t len) : period_(2 * len) {}

  std::int32_t period() const { return period_; }

  // `point` is within one lap of the range 0 .. period - 1.
  std::int32_t wrap(std::int32_t point) const {
    point += period_ & -(point < 0);
    return point - (period_ & -(point >= period_));
  }

  // The wall moves towards a cloud that heads left, and away from one that heads right.
  Arc arc(const Operation& op) const {
    const std::int32_t wall = op.time % static_cast<std::uint32_t>(period_);
    const std::int32_t is_cloud = -(op.kind == Kind::kInsert);
    const std::int32_t centre = wall - (op.direction * op.l & is_cloud);
    const std::int32_t radius = op.l + ((op.r - 2 * op.l) & is_cloud);
    const std::int32_t start = wrap(centre - radius);
    return {static_cast<std::uint16_t>(period_ - 1 - start), static_cast<std::uint16_t>(start + 2 * radius)};
  }

  std::int32_t centre(Arc arc) const { return wrap((period_ - 1 - arc.x + arc.y) / 2); }

 private:
  std::int32_t period_;
};

[[noreturn]] inline void reject_colour(const Input& input, const Operation& op) {
  throw InputError("operation " + std::to_string(&op - input.operations.data() + 1) + ": C is " +
                   std::to_string(op.colour) + ", but " + (op.kind == Kind::kInsert ? "a" : "no") +
                   " live cloud has that colour");
}

// One event for each operation; a deletion repeats the arc of its insertion. The loop does not branch on
// the kind, so that the look-ups of many colours overlap. Queries share the unused colour 0.
LOCKSTEP_INLINE inline std::vector<Event> make_events(const Input& input, std::uint32_t& queries) {
  Ranks colours(kMaxColour, input.operations.size());
  for (const Operation& op : input.operations) colours.insert(op.colour);
  std::vector<std::uint32_t> live(colours.seal());  // The arc, and kLive.
  constexpr std::uint32_t kLive = 1 << 2 * kCoordinateBits, kCoordinate = (1 << kCoordinateBits) - 1;

  const Circle circle(input.len);
  std::vector<Event> events(input.operations.size());
  Event* event = events.data();
  std::uint32_t query = 0;
  for (const Operation& op : input.operations) {
    const std::int32_t weight = 2 - static_cast<std::int32_t>(op.kind);  // 1, 0 or -1.
    const std::uint32_t appears = -(weight > 0), vanishes = -(weight < 0);
    const Arc arc = circle.arc(op);
    const std::uint32_t fresh = kLive | arc.x << kCoordinateBits | arc.y;
    std::uint32_t& slot = live[colours.rank(op.colour)];
    if ((slot ^ vanishes) & kLive) reject_colour(input, op);
    const std::uint32_t chosen = slot | (fresh & ~vanishes);
    slot = fresh & appears;
    *event++ = {static_cast<std::uint16_t>(chosen >> kCoordinateBits & kCoordinate),
                static_cast<std::uint16_t>(chosen & kCoordinate), weight, query};
    query += weight == 0;
  }
  queries = query;
  return events;
}

template <Blocks kBlocks, int kVectorBytes>
LOCKSTEP_INLINE inline Answers solve_with(const Input& input) {
  std::uint32_t queries = 0;
  const std::vector<Event> events = make_events(input, queries);
  const Circle circle(input.len);
  const std::int32_t period = circle.period();
  enum Row { kPhases, kArcEnds, kRows };
  Counts<std::int32_t, kBlocks> table;
  table.reset(kRows, 2 * period);
  const auto counts = table.rows();
  std::int32_t live = 0;

  Answers answers(queries);
  for (std::size_t i = 0; i < events.size(); ++i) {
    const Event event = events[i];
    const std::int32_t centre = circle.centre({event.x, event.y});
    if (event.weight != 0) {
      counts.template change<kVectorBytes>(centre, event.weight).apply_to(kPhases);
      counts.template change<kVectorBytes>(event.y, event.weight).apply_to(kArcEnds);
      live += event.weight;
    } else {
      // With R = len, both ends of the range are the same point, which must not count twice.
      const std::int32_t r = input.operations[i].r;
      const std::int32_t from = circle.wrap(centre - r), to = from + std::min(2 * r + 1, period);
      const std::int32_t near = counts.sum_before(kPhases, circle.wrap(to)) + (live & -(to >= period)) -
                                counts.sum_before(kPhases, from);
      const std::int32_t inside_next_lap = counts.sum_before(kArcEnds, std::max(event.y - period, 0));
      answers[event.query] = near - inside_next_lap;
    }
  }
  Dominance<kBlocks>().template subtract_counts<kVectorBytes>(events, answers.data());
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
