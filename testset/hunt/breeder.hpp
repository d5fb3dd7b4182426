// Patterns of input, and the edits that lead from one to another. A pattern is a full-size Profile;
// scaled() gives its small copies.
#pragma once

#include <functional>

#include "generators/generator.hpp"

namespace lockstep::testset {

using generators::Profile;

/// It keeps a reference to the spec.
class Breeder {
 public:
  /// Throws SpecError if the spec has no valid case.
  Breeder(const spec::Spec& spec, uint64_t seed);

  const spec::Spec& spec() const { return generator_.spec(); }
  const generators::Roles& roles() const { return generator_.roles(); }
  const Profile& uniform() const { return uniform_; }
  const std::string& uniform_input() const { return uniform_input_; }
  /// Lines, array elements and characters of the uniform input.
  double volume() const { return volume_; }

  /// The uniform pattern with one idea applied throughout, for every idea in the tables.
  std::vector<Profile> openings() const { return generators::variations_of(spec(), roles(), uniform_, true); }
  Profile draw();
  Profile mutate(Profile profile);
  Profile cross(Profile profile, const Profile& other);
  /// Resets each part to uniform in turn, and keeps the change if `holds` accepts the result.
  Profile simplify(Profile profile, const std::function<bool(const Profile&)>& holds) const;

  /// The pattern at about this volume. Every size is raised to the same power, which keeps their order.
  Profile scaled(Profile profile, double volume) const;
  /// Nothing if repair gives up. One pattern always gives the same input.
  std::optional<std::string> input(const Profile& profile);
  std::string describe(const Profile& profile) const {
    return generators::describe(spec(), roles(), profile);
  }

  spec::Random random;

 private:
  void mutate_field(Profile& profile);
  void mutate_line(Profile& profile);
  void mutate_phases(Profile& profile);
  generators::Phase draw_phase(size_t kinds);

  generators::Generator generator_;
  uint64_t seed_;
  Profile uniform_;
  std::string uniform_input_;
  double volume_ = 0;
  std::vector<int> shaped_lines_;  ///< those with a range, an edge or a parent
  std::vector<int> mixed_repeats_;
  spec::Case scratch_;
};

}  // namespace lockstep::testset
