// What the steps of build_tests share.
#pragma once

#include "testset/selection.hpp"

namespace lockstep::testset {

struct Workshop {
  Workshop(const fuzz::Setup& setup, const fuzz::Corpus& corpus, const Options& options);

  const fuzz::Setup& setup;
  const fuzz::Corpus& corpus;
  const Options& options;
  const Clock clock;
  Pool pool;
  std::deque<Stream> streams;  ///< per group
  std::vector<size_t> samples;
  std::deque<Opponent> opponents;
  size_t patterns = 1;  ///< the number of the next full-size recipe

  /// The tests as they would be picked now.
  std::vector<Cover::Choice> select() const;
  /// The large candidates, or the others: those that would be picked now come first.
  std::vector<size_t> line_up(bool large) const;
  /// Adds the tests of these small candidates in one, where the spec allows that.
  std::optional<size_t> pack(const std::vector<size_t>& candidates);
};

/// Adds the candidates that need no faulty program.
void gather_candidates(Workshop& workshop, const Clock& clock);
/// Adds those for which it had no time.
void gather_the_rest(Workshop& workshop, const Clock& clock);
/// These two add their programs as opponents, and look for candidates that defeat them.
void attack_wrong_programs(Workshop& workshop, const Clock& clock);
void attack_mutants(Workshop& workshop, const Clock& clock);

}  // namespace lockstep::testset
