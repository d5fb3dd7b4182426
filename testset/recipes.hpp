// The cases that a careful setter would write before seeing any wrong solution.
#pragma once

#include <optional>

#include "generators/generator.hpp"

namespace lockstep::testset {

struct Dish {
  spec::Case input;
  std::string origin;
};

/// Each recipe gives nothing if repair gives up on it. It keeps a reference to the spec.
class Recipes {
 public:
  Recipes(const spec::Spec& spec, uint64_t seed);

  /// Every size and dimension at its lower bound.
  std::optional<Dish> smallest(size_t number);
  /// A few rows on the largest dimensions, with the other values at their bounds.
  std::optional<Dish> extreme(size_t number);
  /// Number 0 is uniform, with some extremes. Later ones step through the values, shapes, strings,
  /// operation mixes and sizes, the likeliest to matter first.
  std::optional<Dish> full_size(size_t number);
  /// Thousands of rows on small dimensions, whose habits change as they go. Each coincidence that one
  /// small case in a thousand has is likely to be somewhere in it.
  std::optional<Dish> crowded(size_t number);
  /// One of the random search's small cases.
  spec::Case small(uint64_t number);

  /// Whether an input is a series of tests.
  bool can_pack() const { return tests_ != spec::kNone; }
  /// The tests of all these inputs in one, as far as the bounds allow.
  std::optional<Dish> pack(const std::vector<spec::Case>& inputs);

 private:
  generators::Profile themed(size_t turn, spec::Random& random) const;
  generators::Profile fragmenting(const spec::Node& operation) const;
  generators::Profile chaining(const spec::Node& operation, generators::NodePattern::Order labels) const;
  void list_variations();
  std::optional<Dish> follow(const generators::Profile& profile, uint64_t seed, const std::string& lead);

  const spec::Spec& spec_;
  uint64_t seed_;
  generators::Generator generator_;
  const generators::Roles& roles_;
  generators::Profile uniform_;
  std::vector<generators::Profile> variations_;
  int tests_ = spec::kNone;  ///< the repeat
};

}  // namespace lockstep::testset
