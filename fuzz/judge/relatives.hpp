// The inputs whose outputs follow from a case's own, by what the spec says of the output.
#pragma once

#include "generators/draft.hpp"
#include "spec/text.hpp"

namespace lockstep::fuzz {

struct Relative {
  std::string input;
  std::string title;
  size_t rounds_before = 0;  ///< of a part
};

/// Every input that it returns is valid, and depends on the case alone. It keeps a reference to the spec.
class Relatives {
 public:
  explicit Relatives(const spec::Spec& spec) : spec_(spec), reader_(spec), builder_(spec) {}

  static bool has_parts(const spec::Spec& spec);
  static bool has_reorderings(const spec::Spec& spec);

  /// False if the text is no valid case.
  bool take(std::string_view input);
  /// The independent rounds, each alone; or, if there are many, a few stretches of them. Empty if the case
  /// cannot be split.
  std::vector<Relative> parts();
  /// Other orders of what is unordered, each unlike the case.
  std::vector<Relative> reorderings();

 private:
  std::optional<Relative> part(const generators::Run& run, size_t first, size_t end);
  void reorder(spec::Case& draft, size_t way, spec::Random& random) const;
  bool is_valid(spec::Case& draft, const std::string& text);

  const spec::Spec& spec_;
  spec::Reader reader_;
  spec::Builder builder_;
  std::string text_;
  spec::Case case_;
  spec::Case scratch_;
};

}  // namespace lockstep::fuzz
