// The search: supervised workers that share a corpus.
#pragma once

#include <limits>

#include "fuzz/setup.hpp"
#include "fuzz/store/corpus.hpp"

namespace lockstep::fuzz {

enum class Strategy { both, random, coverage };

struct CampaignOptions {
  double seconds = 30;  ///< may be infinite
  uint64_t runs = std::numeric_limits<uint64_t>::max();
  uint64_t seed = 1;
  unsigned jobs = 1;
  bool keep_going = false;
  Strategy strategy = Strategy::both;
  double minimise_seconds = 20;
  std::vector<std::string> without;  ///< sources, by name

  bool counted() const { return runs != std::numeric_limits<uint64_t>::max(); }
};

struct Progress {
  double seconds = 0;
  uint64_t cases = 0;
  uint64_t compared = 0;  ///< with a trusted answer
  uint64_t sanitized = 0;
  uint64_t edges = 0;
  uint64_t features = 0;   ///< edges, with how often they ran
  double last_growth = 0;  ///< when coverage last grew
  size_t findings = 0;     ///< groups
};

/// One row of the table in sources.cpp.
struct SourceTally {
  std::string name;
  uint64_t cases = 0;
  uint64_t by_oracle = 0;
  uint64_t by_reference = 0;
};

struct UnrunLine {
  std::string engine;
  int number = 0;
  std::string text;
};

struct Summary {
  Progress progress;
  std::vector<Finding> findings;  ///< the smallest of each group
  std::vector<SourceTally> sources;
  std::vector<std::pair<std::string, uint64_t>> operations;  ///< rows of each, in a sample of the cases
  std::vector<std::string> missing_operations;
  std::vector<std::string> missing_bounds;
  std::vector<UnrunLine> unrun_lines;
  uint64_t largest_lines = 0;           ///< of any case
  uint64_t largest_compared_lines = 0;  ///< of any case with a trusted answer
  std::vector<std::string> warnings;
  bool interrupted = false;
  double build_seconds = 0;  ///< of waiting for the sanitizer builds
};

/// Callbacks of the supervising process.
struct Observer {
  std::function<void(const Progress&)> tick = [](const Progress&) {};  ///< several times a second
  std::function<void(const Finding&)> found = [](const Finding&) {
  };  ///< a new group, or a smaller case of one
  std::function<void(const std::string&)> note = [](const std::string&) {};
  Warn warn = [](const std::string&) {};
};

/// Searches until the first finding (or with keep_going, the budget's end), minimises and saves. The
/// setup must be built, and its tally gets the counts. The process must have no other threads, as workers are
/// forked from it. runner::request_stop() ends it early, with the work saved.
Summary run_campaign(const Setup& setup, const CampaignOptions& options, const Observer& observer = {});

}  // namespace lockstep::fuzz
