// The sources that mutate cases of their own choosing.
#pragma once

#include "fuzz/search/sources.hpp"
#include "generators/mutator.hpp"

namespace lockstep::fuzz {

class BredSource : public Source {
 public:
  void draw(size_t count, CaseList& out) final;

 protected:
  static constexpr size_t kLargestParent = 4000;  ///< in items

  explicit BredSource(const SourceContext& context);
  /// Fills in the case and its mutations. False if that came to nothing.
  virtual bool breed(TestCase& test) = 0;
  /// Told of each case that it made, once that has its text. False leaves the case out.
  virtual bool admit(TestCase& /*test*/) { return true; }

  bool mutate(TestCase& test);
  /// A mutation of one of them, or now and then a crossover.
  bool descend(const std::vector<spec::Case>& parents, TestCase& test);
  void generate(TestCase& test);

  SourceContext context;
  generators::Mutator mutator;
  spec::Random random;
};

/// Where a validator rejects most random cases, those near an accepted one have a better chance.
std::unique_ptr<Source> make_accepted(const SourceContext& context);
/// The neighbours of a case with a rare kind of answer often have it too.
std::unique_ptr<Source> make_rare_answers(const SourceContext& context);
/// Puts the numbers and quoted words of the programs' sources into random cases.
std::unique_ptr<Source> make_constants(const SourceContext& context);
/// Steers towards equality at each place where an engine compares two numbers.
std::unique_ptr<Source> make_comparisons(const SourceContext& context);

/// The integers that a program's text spells, also as 0xff, 1e9, 1 << 20 or 10**9, with their negations.
std::vector<spec::Int> constants_in(std::string_view source);
/// The words of two characters or more that stand between quotes on one line of a program's text.
std::vector<std::string> words_in(std::string_view source);

}  // namespace lockstep::fuzz
