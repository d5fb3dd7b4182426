// What a campaign's processes share.
#pragma once

#include "fuzz/findings/causes.hpp"
#include "fuzz/search/campaign.hpp"
#include "fuzz/search/feedback.hpp"
#include "fuzz/search/workers.hpp"
#include "spec/limits.hpp"

namespace lockstep::fuzz {

constexpr unsigned kMaxJobs = 1024;
constexpr size_t kMostSources = 16;

struct Board {
  struct Source {
    Count next{0};  ///< the number of its next case
    Count cases{0};
    Count by_oracle{0};
    Count by_reference{0};
    std::atomic<bool> restarted{false};
  };

  struct Worker {
    std::atomic<double> due{0};          ///< it is taken to hang if it is not heard from by then
    std::atomic<bool> suspects{false};   ///< so it may go on after the end of the budget
    std::atomic<bool> minimises{false};  ///< so another's finding does not stop it
  };

  std::atomic<double> started{0};  ///< moved on by any wait for a build
  std::atomic<double> ends{0};     ///< no turn begins after this
  std::atomic<bool> paused{false};
  std::atomic<bool> stop{false};
  /// The search has its result, and only looks at small cases for a better one.
  std::atomic<bool> closing{false};
  /// Without keep_going, one worker files a broken limit, and one any other failure.
  std::array<std::atomic<bool>, 2> claimed{};
  Count claimed_cases{0};
  Count generator_runs{0};
  Count repairs{0};
  Count give_ups{0};
  std::atomic<double> last_growth{0};
  std::array<Source, kMostSources> sources;
  std::array<Worker, kMaxJobs> workers;
  std::array<Count, spec::kMaxStatements + 1> rows{};           ///< generators::Reach's
  std::array<std::atomic<uint8_t>, spec::kMaxFields> bounds{};  ///< likewise
  Feedback feedback;
  GroupTable groups;
};

/// What one worker has of its campaign.
struct WorkerContext {
  const Setup& setup;
  const Corpus& corpus;
  const CampaignOptions& options;
  Board& board;
  unsigned index;
  const Pipe& pipe;
  Judge& judge;

  double elapsed() const { return setup.clock() - board.started; }
  Board::Worker& self() const { return board.workers[index]; }
};

}  // namespace lockstep::fuzz
