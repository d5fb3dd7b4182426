// The tables of ways to fill a field, a range, a graph, a figure and a string. A new way is a new entry.
#pragma once

#include <span>
#include <string_view>
#include <utility>

#include "spec/geometry.hpp"
#include "spec/real.hpp"

namespace lockstep::generators {

using spec::bit_length;
using spec::Int;
using spec::Random;
using spec::Range;

/// What a pattern may look at. Patterns are functions of position, so they scale to any size.
struct Draw {
  Random& random;
  Range range;
  uint64_t index = 0;  ///< of the element, or of the row among those of its line
  uint64_t count = 1;
  uint64_t seed = 0;            ///< fixes the pattern's own parameters
  Int stride = 0;               ///< for `multiples`; 0 lets the seed decide
  Int previous = 0;             ///< this field's last value; under a basis, the key
  std::span<const Int> recent;  ///< the last few values of all fields
  uint64_t gap = 0;  ///< how far apart the ends of the row's edge are in its shape; 0 with no shape

  /// Parameter number `which`, the same for every draw with this seed.
  Random fixed(uint64_t which) const { return Random(seed + which * 0x632be59bd9b4e019); }
};

struct Habit {
  std::string_view name;
  int weight;  ///< how often a swarm profile takes it
  Int (*draw)(const Draw&);
};
std::span<const Habit> habits();

/// A way to choose both ends of a range. A null end is left to the field's habit.
struct SpanHabit {
  std::string_view name;
  int weight;
  Int (*left)(const Draw&);  ///< `previous` is the last right end
  Int (*right)(const Draw&);
  Range (*both)(const Draw&) = nullptr;  ///< in place of those two, given all that either end may be
};
std::span<const SpanHabit> span_habits();

using Edge = std::pair<uint64_t, uint64_t>;

/// Edge `index` of `count` over vertices 0 .. range.high. The tree shapes give vertex index + 1 its
/// parent, and go on with further edges once the tree is whole.
struct Shape {
  std::string_view name;
  int weight;
  bool is_tree;
  Edge (*edge)(const Draw&);
  /// Set if the seed is a genome: each of its bytes is a parameter, and can be changed alone.
  std::string (*describe)(uint64_t seed) = nullptr;
};
std::span<const Shape> shapes();

struct PointDraw {
  Random& random;
  spec::Box box;
  uint64_t index = 0;
  uint64_t count = 1;
  uint64_t seed = 0;

  Random fixed(uint64_t which) const { return Random(seed + which * 0x632be59bd9b4e019); }
};

/// Point `index` of `count`. In that order, those of a polygon are nearly always its corners, and a rule
/// mends the rest.
struct PointHabit {
  std::string_view name;
  int weight;
  spec::Figure kind;
  spec::Point (*draw)(const PointDraw&);
};
std::span<const PointHabit> point_habits();
/// By weight, with a leaning towards polygons or away from them.
int any_point_habit(Random& random, bool for_polygon);

struct TextDraw {
  Random& random;
  std::string_view letters;  ///< the few that this case favours
  std::string_view alphabet;
  std::string_view earlier;  ///< some of the case's text so far
  uint64_t seed = 0;
};

struct TextHabit {
  std::string_view name;
  int weight;
  void (*fill)(const TextDraw&, std::span<char>);
};
std::span<const TextHabit> text_habits();
/// Overwrites a big integer's digits, now and then, with runs of 9 and 0 or a neighbour of a power of two.
void fill_digits(const TextDraw& d, std::span<char> text);

/// The rank of a float or a double: a special one, or `whole` in some unit.
Int draw_real(const Draw& d, const spec::RealFormat& format, Int whole);
/// Less for small whole numbers, and then for those that are short to write.
Int real_weight(const spec::RealFormat& format, Int rank);

/// The position of an entry that must be there.
template <class Entry>
int named(std::span<const Entry> table, std::string_view name) {
  return static_cast<int>(std::ranges::find(table, name, &Entry::name) - table.begin());
}

template <class Entry>
int weighted(std::span<const Entry> table, Random& random) {
  // Each table has its own entry type, and so its own total.
  static const uint64_t total = [&] {
    uint64_t sum = 0;
    for (const Entry& entry : table) sum += entry.weight;
    return sum;
  }();
  int index = 0;
  for (auto left = static_cast<int>(random.below(total)); left >= table[index].weight; ++index)
    left -= table[index].weight;
  return index;
}

Int square_root(Int value);

}  // namespace lockstep::generators
