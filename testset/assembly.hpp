// What the steps of build_tests share.
#pragma once

#include "testset/selection.hpp"

namespace lockstep::testset {

struct Assembly {
  Assembly(const fuzz::Setup& setup, const Options& options);

  const fuzz::Setup& setup;
  const Options& options;
  const Timer timer;
  std::vector<LostGroup> lost;
  Pool pool;
  std::deque<Stream> streams;  ///< per group; none without a spec
  std::vector<size_t> samples;
  std::deque<Opponent> opponents;
  std::vector<size_t> full_bytes;  ///< per group: of its uniform full-size case
  size_t patterns = 1;             ///< the number of the next full-size recipe

  /// The tests as they would be picked now.
  std::vector<Cover::Choice> select() const;
  /// The large candidates, or the others: those that would be picked now come first.
  std::vector<size_t> line_up(bool large) const;
  /// The groups that the program must fail, and passes under these picks.
  static std::vector<size_t> spared(const Opponent& opponent, const std::vector<Cover::Choice>& picks);
  /// Adds the tests of these small candidates in one, where the spec allows that.
  std::optional<size_t> pack(const std::vector<size_t>& candidates);
};

/// Runs a step that may be left unfinished. A program that is still running long after the timer's end is cut
/// off.
template <class Step>
void within(const Assembly& assembly, const Timer& timer, const Step& step) {
  try {
    const runner::Deadline deadline = timer.deadline(assembly.timer.expired() ? 0 : assembly.setup.grace());
    step(timer);
  } catch (const runner::OutOfTime&) {
    return;
  }
}

/// Adds the candidates that need no faulty program.
void gather_candidates(Assembly& assembly, const Timer& timer);
/// Adds those for which it had no time.
void gather_the_rest(Assembly& assembly, const Timer& timer);
/// These two look for candidates that defeat their programs. The wrong ones are the first opponents already.
void attack_wrong_programs(Assembly& assembly, const Timer& timer);
void attack_mutants(Assembly& assembly, const Timer& timer);
/// Gives each mutant that is still undefeated campaigns of its own.
void search_against_survivors(Assembly& assembly, const Timer& timer);

}  // namespace lockstep::testset
