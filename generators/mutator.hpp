#pragma once

#include "generators/draft.hpp"
#include "generators/follower.hpp"

namespace lockstep::generators {

/// Structure-aware mutation and crossover: a rough edit, then repair. It keeps a reference to the spec.
class Mutator {
 public:
  explicit Mutator(const spec::Spec& spec);
  Mutator(const Mutator&) = delete;
  Mutator& operator=(const Mutator&) = delete;

  /// Changes a valid case into another. Returns the mutation's name; or nothing, with the case as it
  /// was, if none applied. New values are drawn as for `size`.
  std::string_view mutate(Case& input, uint64_t seed, Size size = Size::values);
  /// Splices rounds, elements or text of another valid case into this one.
  bool cross(Case& input, const Case& other, uint64_t seed);
  /// Tries to make a value that a program has computed, `from`, into `to`: as if it were a number or a letter
  /// of the case, or a sum or a difference of them.
  bool steer(Case& input, Int from, Int to, uint64_t seed);
  /// Gives some numbers one of these values, or a neighbour of it.
  bool plant(Case& input, std::span<const Int> values, uint64_t seed);
  /// Writes some of these words over strings, or into them.
  bool plant(Case& input, std::span<const std::string> words, uint64_t seed);

  /// No mutation makes a case larger than this many lines, values and characters.
  size_t& max_items() { return builder_.max_items; }

  uint64_t attempts = 0;
  uint64_t give_ups = 0;

 private:
  bool repair(Case& input, spec::Sizes sizes, Random& random, Size size);

  const spec::Spec& spec_;
  Roles roles_;
  spec::Builder builder_;
  Follower follower_;
  Profile profile_;
  Case draft_;
};

/// Whether the word could be a value of the field, or a part of one. A field with a list of words needs none.
bool spells(const spec::Field& field, std::string_view word);

}  // namespace lockstep::generators
