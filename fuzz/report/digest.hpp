// What corpora say about their problems, for a report.
#pragma once

#include "fuzz/store/run_log.hpp"

namespace lockstep::fuzz {

/// One engine's findings of one cause.
struct FindingGroup {
  Finding smallest;
  size_t size = 0;
};

struct Digest {
  std::string problem;
  std::vector<std::filesystem::path> corpora;
  std::vector<FindingGroup> groups;  ///< by engine, and then the smallest first
  std::vector<RunLog> runs;          ///< the oldest first
  std::vector<std::filesystem::path> pending;
  size_t coverage_cases = 0;
  /// Over all runs. Counts and times are sums, and coverage is the best run's. What is missing is what
  /// every run missed, but the unrun lines are those of each engine's last run, as engines get edited.
  Summary total;
  bool reach_known = false;          ///< some run got as far as recording what it missed
  bool lines_known = false;          ///< and its unrun lines
  std::vector<std::string> skipped;  ///< a message for each damaged or foreign file
};

/// One digest per problem, by name. What several corpora hold counts once.
std::vector<Digest> digest_corpora(const std::vector<Corpus>& corpora);

}  // namespace lockstep::fuzz
