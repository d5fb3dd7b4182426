// Shrinking: one total order on cases, a cached predicate, and passes that go on rather than restart.
#pragma once

#include <compare>
#include <functional>
#include <map>
#include <unordered_map>

#include "generators/draft.hpp"

namespace lockstep::generators {

/// Fewer lines, then fewer tokens and letters, then smaller dimensions, then smaller values.
struct Complexity {
  Complexity() = default;
  Complexity(const spec::Spec& spec, const Roles& roles, const Case& input);

  size_t lines = 0;
  size_t tokens = 0;
  size_t letters = 0;
  Int dimensions = 0;
  Int magnitudes = 0;
  std::vector<uint64_t> sequence;  ///< breaks ties, earlier values first
  Int hidden = 0;                  ///< the size of the hidden values

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 mistakes the implicit comparisons with 0.
  std::strong_ordering operator<=>(const Complexity&) const = default;
};

/// Whether a valid case, given with its text, still fails. It may throw to end the shrinking.
using Predicate = std::function<bool(const Case&, const std::string& text)>;

struct PassTally {
  size_t evaluations = 0;
  size_t gains = 0;
};

class Shrinker {
 public:
  /// The start is taken to fail. It keeps a reference to the spec.
  Shrinker(const spec::Spec& spec, const Case& start, Predicate fails);

  /// For a case whose runs are slow: first lowers the dimensions and values that may be the cause.
  void cheapen();
  /// Runs the passes until none helps.
  void shrink();
  /// The same from the best case, after an exception has ended a search.
  void resume();
  /// Runs each pass once.
  void sweep();
  /// For a case that is stuck: tries the very smallest cases, then wanders among failing neighbours
  /// and shrinks those. Stops after `patience` evaluations without a gain.
  void search(size_t patience);

  const Case& best() const { return best_; }
  size_t evaluations() const { return evaluations_; }
  std::map<std::string_view, PassTally> tallies;  ///< by the pass's name
  /// Asked often, even while no evaluation is needed. It may throw to end the shrinking.
  std::function<void()> checkpoint;

  // For the passes.

  const spec::Spec& spec;
  const Roles roles;
  /// The case that the passes are working on: the best one, except during a search.
  const Case& current() const { return current_; }
  /// How many pieces a pass may cut a long sequence into, so that coarse steps of all passes come first.
  size_t effort() const { return effort_; }
  /// Edits a copy of the current case and repairs it. If it is simpler and fails, it becomes current.
  template <class Edit>
  bool attempt(spec::Sizes sizes, const Edit& edit) {
    draft_ = current_;
    edit(draft_);
    return adopt_draft(sizes);
  }

 private:
  void run(std::string_view name, void (*pass)(Shrinker&));
  bool adopt_draft(spec::Sizes sizes);
  bool fails(const Case& input);
  void move_to(const Case& input, Complexity complexity);
  void try_smallest_cases(size_t budget);

  Predicate fails_;
  spec::Builder builder_;
  Case best_;
  Complexity best_complexity_;
  Case current_;
  Complexity complexity_;
  Case draft_;
  std::string text_;
  std::unordered_map<uint64_t, bool> verdicts_;
  PassTally* tally_ = nullptr;
  size_t evaluations_ = 0;
  size_t gains_ = 0;
  size_t effort_ = 0;
};

/// The simpler cases that the passes would try first, in order. This is RapidCheck's view of them.
std::vector<Case> shrinks_of(const spec::Spec& spec, const Case& input);

}  // namespace lockstep::generators
