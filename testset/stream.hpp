#pragma once

#include "testset/clock.hpp"
#include "testset/pool.hpp"
#include "testset/recipes.hpp"

namespace lockstep::testset {

/// One group's endless series of small random cases, answered once and tried on every faulty program.
/// Its runs take the fast paths, so they only point out cases that are worth a fresh run.
class Stream {
 public:
  static constexpr size_t kBatch = 256;

  Stream(Pool& pool, size_t group, uint64_t seed)
      : recipes(*pool.groups()[group].spec, seed), pool_(pool), group_(group) {}

  /// Throws ReferenceFault if the oracle disagrees on one of the first cases.
  void audit(size_t count, const Clock& clock);
  /// Adds to the pool those of the first cases that run a new edge of the reference.
  std::vector<size_t> cover(size_t count, const Clock& clock);
  /// The first case from `position` up to `end` on which the program seems to fail. Moves `position` on.
  std::optional<std::string> next_suspect(runner::Runner& program, const runner::Limits& limits,
                                          size_t& position, size_t end, const Clock& clock);

  Recipes recipes;

 private:
  /// At most a batch of the cases from `position`; none if no more can be made.
  std::vector<std::string_view> batch(size_t position, size_t end, const Clock& clock);

  Pool& pool_;
  size_t group_;
  uint64_t drawn_ = 0;
  std::deque<std::string> inputs_;
  std::vector<std::string> answers_;
  std::vector<runner::Outcome> outcomes_;
};

}  // namespace lockstep::testset
