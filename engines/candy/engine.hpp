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

struct Cloud {
  static constexpr std::uint16_t kAbsent = 0xFFFF;
  std::uint16_t phase = 0, width = kAbsent;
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

  std::int32_t wall(std::uint32_t time) const { return time % static_cast<std::uint32_t>(period_); }

  // The wall moves towards a cloud that heads left, and away from one that heads right.
  Cloud cloud(const Operation& op) const {
    return {static_cast<std::uint16_t>(wrap(wall(op.time) - op.direction * op.l)),
            static_cast<std::uint16_t>(op.r - op.l)};
  }

  // The arc centre +- radius as a point: x grows as its start falls, and y is its end, maybe a lap on.
  // Of two arcs that start in the same lap, the inner one is less in both.
  Event arc(std::int32_t centre, std::int32_t radius) const {
    const std::int32_t start = wrap(centre - radius);
    return {static_cast<std::uint16_t>(period_ - 1 - start), static_cast<std::uint16_t>(start + 2 * radius),
            0, 0};
  }

 private:
  std::int32_t period_;
};

[[noreturn]] inline void reject_colour(const Input& input, const Operation& op) {
  throw InputError("operation " + std::to_string(&op - input.operations.data() + 1) + ": C is " +
                   std::to_string(op.colour) + ", but " + (op.kind == Kind::kInsert ? "a" : "no") +
                   " live cloud has that colour");
}

template <Blocks kBlocks, int kVectorBytes>
LOCKSTEP_INLINE inline Answers solve_with(const Input& input) {
  Ranks colours(kMaxColour, input.operations.size());
  std::size_t queries = 0;
  for (const Operation& op : input.operations) {
    colours.insert(op.colour);
    queries += op.kind == Kind::kQuery;
  }
  std::vector<Cloud> clouds(colours.seal());

  const Circle circle(input.len);
  const std::int32_t period = circle.period();
  enum Row { kPhases, kArcEnds, kRows };
  Counts<kBlocks> counts;
  counts.reset(kRows, 2 * period);
  std::int32_t live = 0;

  Answers answers(queries);
  std::vector<Event> events(input.operations.size());
  Event* event = events.data();
  std::uint32_t query = 0;
  for (const Operation& op : input.operations) {
    if (op.kind == Kind::kQuery) {
      const std::int32_t wall = circle.wall(op.time);
      // With R = len, both ends of the range are the same point, which must not count twice.
      const std::int32_t from = circle.wrap(wall - op.r), to = from + std::min(2 * op.r + 1, period);
      const std::int32_t near = counts.sum_before(kPhases, circle.wrap(to)) + (to >= period ? live : 0) -
                                counts.sum_before(kPhases, from);
      Event arc = circle.arc(wall, op.l);
      const std::int32_t inside_next_lap = counts.sum_before(kArcEnds, std::max(arc.y - period, 0));
      answers[query] = near - inside_next_lap;
      arc.query = query++;
      *event++ = arc;
    } else {
      Cloud& slot = clouds[colours.rank(op.colour)];
      const bool appears = op.kind == Kind::kInsert;
      if (appears != (slot.width == Cloud::kAbsent)) reject_colour(input, op);
      const Cloud cloud = appears ? circle.cloud(op) : slot;
      slot = appears ? cloud : Cloud{};
      const std::int32_t weight = appears ? 1 : -1;
      Event arc = circle.arc(cloud.phase, cloud.width);
      counts.template add<kVectorBytes>(kPhases, cloud.phase, weight);
      counts.template add<kVectorBytes>(kArcEnds, arc.y, weight);
      live += weight;
      arc.weight = weight;
      *event++ = arc;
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
