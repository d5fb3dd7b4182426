#pragma once

#include "fuzz/clock.hpp"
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

  /// Makes the first cases, and throws ReferenceFault if the oracle disagrees on one.
  void audit(size_t count, const Timer& timer);
  /// Adds to the pool those of the first cases that run a new edge of the reference.
  std::vector<size_t> cover(size_t count, const Timer& timer);
  /// Makes the first cases, so that workers can read them.
  void fill(size_t count, const Timer& timer);
  size_t size() const { return inputs_.size(); }
  size_t group() const { return group_; }
  /// Adds to the pool those of the cases made so far whose answers stand out.
  void add_odd_answers();
  /// Whether nearly all so far have a few lines at most.
  bool answers_are_short() const;
  /// The first case from `position` up to `end` on which the judge's engine seems to fail. Moves `position`
  /// on.
  std::optional<std::string> next_suspect(fuzz::Judge& judge, fuzz::Request request, size_t& position,
                                          size_t end, const Timer& timer);

  Recipes recipes;

 private:
  /// At most a batch of the cases from `position`; none if no more can be made.
  std::vector<std::string_view> batch(size_t position, size_t end, const Timer& timer);

  Pool& pool_;
  size_t group_;
  uint64_t drawn_ = 0;
  std::deque<std::string> inputs_;
  std::vector<fuzz::Answer> answers_;
  size_t audited_ = 0;  ///< so many of the first cases are put to the oracle
  std::vector<runner::Outcome> outcomes_;
};

}  // namespace lockstep::testset
