// runs/<name>.jsonl: one campaign's progress over time.
#pragma once

#include "fuzz/search/campaign.hpp"

namespace lockstep::fuzz {

struct RunLog {
  std::string started;  ///< UTC, as 2026-01-31T23:59:59Z
  std::string problem;
  uint64_t seed = 0;
  unsigned jobs = 0;
  std::vector<std::string> engines;
  std::vector<Progress> samples;
  /// As it last stood, without the findings, which the corpus holds.
  Summary summary;
  bool finished = false;

  /// Thins the earlier samples as needed, so that the log stays small however long the run.
  void add(const Progress& sample);
};

std::string to_lines(const RunLog& log);
/// Throws std::runtime_error if the log is damaged.
RunLog from_lines(std::string_view lines);

}  // namespace lockstep::fuzz
