#pragma once

#include "generators/follower.hpp"
#include "generators/profiles/styles.hpp"

namespace lockstep::generators {

/// Makes valid cases from the spec alone. It keeps a reference to the spec.
class Generator {
 public:
  explicit Generator(const spec::Spec& spec);
  Generator(const Generator&) = delete;
  Generator& operator=(const Generator&) = delete;

  /// Case `number` of a size. It depends only on the spec and the arguments. If the size has no valid
  /// case, another is used. Throws SpecError, naming the condition that keeps failing, if none has.
  void generate(const Series& series, Size size, uint64_t seed, uint64_t number, spec::Case& out);
  void generate(Size size, uint64_t seed, uint64_t number, spec::Case& out) {
    generate(search_series(size), size, seed, number, out);
  }
  /// The case that a profile leads to, if repair does not give up on it.
  bool follow(const Profile& profile, uint64_t seed, spec::Case& out);

  const spec::Spec& spec() const { return builder_.spec(); }
  const Roles& roles() const { return roles_; }
  /// Of the last generated case.
  const Profile& profile() const { return profile_; }

  uint64_t attempts = 0;
  uint64_t give_ups = 0;

 private:
  Roles roles_;
  spec::Builder builder_;
  Follower follower_;
  Profile profile_;
  spec::Case least_;
};

/// Lines of text, which a round's marker is not.
size_t count_lines(const spec::Spec& spec, const spec::Case& input);

}  // namespace lockstep::generators
