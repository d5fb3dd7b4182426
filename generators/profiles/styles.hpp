// The table of ways to draw a profile, and the orders in which `fuzz`, `hunt` and `testset` take them.
#pragma once

#include "generators/profile.hpp"

namespace lockstep::generators {

/// styles.cpp says what each is.
enum class Style { swarm, sprinkled, themed, varied, bounds, smallest, sparse, crowded };

struct ProfileRequest {
  const spec::Spec& spec;
  const Roles& roles;
  Size size;
  Random& random;
  uint64_t turn = 0;  ///< how many of this style came before, for those that step through their ideas
};

void draw_profile(Style style, const ProfileRequest& request, Profile& out);

/// The first case may have a style of its own, and the rest take the cycle's in turn.
struct Series {
  std::optional<Style> opening;
  std::vector<Style> cycle;

  /// The style of a case, and its turn.
  std::pair<Style, uint64_t> at(uint64_t number) const;
};

/// The search's. Large cases are too few to leave to chance, so every other one is themed.
const Series& search_series(Size size);
/// A judge's full-size tests, the likeliest to matter first.
const Series& test_series();

/// Copies of `uniform` with one idea each. `every_habit` adds one per entry of the tables in patterns.hpp.
std::vector<Profile> variations_of(const spec::Spec& spec, const Roles& roles, const Profile& uniform,
                                   bool every_habit);

}  // namespace lockstep::generators
