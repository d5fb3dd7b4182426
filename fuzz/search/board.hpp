// What a campaign's processes share.
#pragma once

#include "fuzz/campaign.hpp"
#include "fuzz/causes.hpp"
#include "fuzz/clock.hpp"
#include "fuzz/coverage.hpp"
#include "fuzz/workers.hpp"
#include "generators/profile.hpp"
#include "spec/limits.hpp"

namespace lockstep::fuzz {

/// Where a case came from: the sizes of the ladder, and then these.
enum Source : size_t { kFromCoverage = generators::kSizeCount, kFromCorpus, kFromGenerator, kSourceCount };

constexpr unsigned kMaxJobs = 1024;

struct Board {
  using Count = std::atomic<uint64_t>;

  struct Tally {
    Count next{0};  ///< the number of the source's next case
    Count cases{0};
    Count by_oracle{0};
    Count by_reference{0};
    Count oracle_failures{0};
  };

  struct Worker {
    std::atomic<double> due{0};            ///< it is taken to hang if it is not heard from by then
    std::atomic<bool> has_failure{false};  ///< so the end of the budget does not interrupt it
    std::atomic<bool> minimises{false};
  };

  double started = now();
  std::atomic<bool> stop{false};
  std::atomic<bool> claimed_failure{false};  ///< without keep_going, one worker minimises
  Count claimed_cases{0};
  Count sanitized{0};
  Count rejected{0};  ///< by the user's validator
  Count repairs{0};
  Count give_ups{0};
  Count edges{0};
  Count features{0};
  Count largest_lines{0};
  Count largest_compared_lines{0};
  std::atomic<double> last_growth{0};
  std::array<Tally, kSourceCount> tallies;
  std::array<Worker, kMaxJobs> workers;
  std::array<Count, spec::kMaxStatements + 1> rows{};           ///< generators::Reach's
  std::array<std::atomic<uint8_t>, spec::kMaxFields> bounds{};  ///< likewise
  FeatureMap coverage;
  GroupTable groups;

  uint64_t cases() const {
    uint64_t total = 0;
    for (const Tally& tally : tallies) total += tally.cases;
    return total;
  }
};

/// One worker's view of its campaign.
struct Post {
  const Setup& setup;
  const Corpus& corpus;
  const CampaignOptions& options;
  Board& board;
  unsigned index;
  const Channel& channel;

  void warn(const std::string& text) const { channel.send(Message::warning, text); }
  /// Promises to be heard from again in time, whatever the programs do in between.
  void heartbeat(double extra_seconds = 0) const {
    board.workers[index].due = now() + 15 + 15 * setup.limits.cpu_seconds + extra_seconds;
  }
};

}  // namespace lockstep::fuzz
