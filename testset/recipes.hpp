// The cases that a careful setter would write before seeing any wrong solution.
#pragma once

#include <optional>

#include "generators/generator.hpp"

namespace lockstep::testset {

/// A case, and in words how it was made.
struct MadeCase {
  spec::Case input;
  std::string origin;
};

/// Each recipe gives nothing if repair gives up on it. It keeps a reference to the spec.
class Recipes {
 public:
  Recipes(const spec::Spec& spec, uint64_t seed);

  /// Every size and dimension at its lower bound.
  std::optional<MadeCase> smallest(size_t number);
  /// A few rows on the largest dimensions, with the other values at their bounds.
  std::optional<MadeCase> extreme(size_t number);
  /// Number 0 is uniform, with some extremes. Later ones step through the values, shapes, strings,
  /// operation mixes and sizes, the likeliest to matter first. Another `take` has the same pattern.
  std::optional<MadeCase> full_size(size_t number, uint64_t take = 0);
  /// Thousands of rows on small dimensions, whose habits change as they go.
  std::optional<MadeCase> crowded(size_t number);
  /// One of the random search's small cases.
  spec::Case small(uint64_t number);

  /// Whether an input is a series of tests.
  bool can_pack() const { return tests_ != spec::kNone; }
  /// The tests of all these inputs in one, as far as the bounds allow.
  std::optional<MadeCase> pack(const std::vector<spec::Case>& inputs);

 private:
  /// A `lead` that ends in a colon is followed by the profile in words.
  std::optional<MadeCase> follow(generators::Style style, uint64_t turn, const std::string& lead,
                                 uint64_t take = 0);

  const spec::Spec& spec_;
  uint64_t seed_;
  generators::Generator generator_;
  int tests_ = spec::kNone;  ///< the repeat
};

}  // namespace lockstep::testset
