// A profile is the recipe of one case: sizes, a habit per field, a mix of operations, shapes.
// profiles/styles.hpp has the ways to draw one.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "generators/basis.hpp"

namespace lockstep::generators {

/// The ladder of sizes.
enum class Size { tiny, small, values, wide, medium, large, max };
constexpr size_t kSizeCount = 7;

/// How far sizes, dimensions and other values may go from the simplest that their bounds allow.
struct Scale {
  std::string_view name;
  Int rows;
  Int dimensions;
  Int values;
  Int items;  ///< what nested sizes may multiply to
};
const Scale& scale_of(Size size);
std::optional<Size> parse_size(std::string_view name);

struct FieldPattern {
  int habit = 0;  ///< in habits(); for a string, of its length
  int text = 0;   ///< in text_habits()
  uint64_t seed = 0;
  Int stride = 0;
  Int reach = spec::kInfinity;  ///< how far from the simplest value it may go
  bool shares = true;           ///< it keeps to its fair part of a sum or of an ordered range
  uint32_t claim = 8;           ///< its part of a tie, against those of its rivals
  Basis basis = Basis::position;
  int later = kNone;  ///< another habit for the second half of its array or repeat, which goes by position
};

struct Phase {
  static constexpr size_t kWeights = 16;

  uint32_t length = 1;  ///< relative to the other phases
  /// Operation i has weights[i % kWeights].
  std::array<uint8_t, kWeights> weights{};
  bool in_turn = false;  ///< the operations come round in order, each as often as its weight
};

struct NodePattern {
  enum class Order { natural, reversed, shuffled };

  // A repeat of operations.
  std::vector<Phase> phases;
  // A line.
  int span = 0;    ///< in span_habits()
  int shape = 0;   ///< in shapes()
  int figure = 0;  ///< in point_habits()
  Order labels = Order::natural;
  Order edges = Order::natural;
  Order ends = Order::natural;  ///< which end of an edge comes first
  uint32_t echo = 0;            ///< one row in this many copies an earlier row's values; 0 for none
  uint64_t seed = 0;
  int later_span = kNone;  ///< for the second half of its repeat
};

struct Profile {
  std::vector<FieldPattern> fields;
  std::vector<NodePattern> nodes;
  Int items = 0;
  uint32_t noise = 0;    ///< one value in this many is an extreme or a repeat instead; 0 for none
  uint64_t letters = 0;  ///< decides which few letters strings favour
};

Int reach_of(const Role& role, const Scale& scale);

/// The largest sizes of the scale, with every operation and value equally likely.
Profile uniform_profile(const spec::Spec& spec, const Roles& roles, const Scale& scale);

/// The pattern in words.
std::string describe(const spec::Spec& spec, const Roles& roles, const Profile& profile);

}  // namespace lockstep::generators
