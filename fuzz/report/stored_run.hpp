// Reading a corpus's runs/ folder.
#pragma once

#include "fuzz/store/run_log.hpp"

namespace lockstep::fuzz {

struct StoredRun {
  std::string name;
  std::string text;
  RunLog log;
};

/// Both report and skip a damaged or foreign file.
std::optional<StoredRun> load_run(const std::filesystem::path& path, const Warn& warn);
std::vector<StoredRun> load_runs(const Corpus& corpus, const Warn& warn);

/// Of two copies of a run's log, whether the first was made later.
bool is_later_copy(const RunLog& a, const RunLog& b);

}  // namespace lockstep::fuzz
