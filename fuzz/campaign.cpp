#include "fuzz/campaign.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "fuzz/run_log.hpp"
#include "fuzz/search/worker.hpp"
#include "generators/reach.hpp"
#include "runner/lines.hpp"

namespace lockstep::fuzz {
namespace {

constexpr double kTickSeconds = 0.05;
/// A shallow bug is found before this, and should not share the cores with a compiler.
constexpr double kQuietSeconds = 0.1;
constexpr int kMostDeathsInARow = 8;

std::string source_name(size_t source) {
  if (source < generators::kSizeCount)
    return std::string(generators::scale_of(static_cast<generators::Size>(source)).name);
  return source == kFromCoverage ? "coverage" : source == kFromCorpus ? "corpus" : "generator";
}

class Supervisor {
 public:
  Supervisor(const Setup& setup, const Corpus& corpus, const CampaignOptions& options,
             const Observer& observer)
      : setup_(setup),
        corpus_(corpus),
        options_(options),
        observer_(observer),
        jobs_(std::min(options.jobs, kMaxJobs)) {
    const std::tm started = fmt::gmtime(std::time(nullptr));
    log_ = {fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", started), setup.name, options.seed, jobs_};
    for (const runner::Program& engine : setup.engines) log_.engines.push_back(engine.name());
    log_name_ = fmt::format("{:%Y%m%dT%H%M%SZ}-{:08x}", started, std::random_device()());
  }

  Summary run() {
    Workers workers(jobs_, [&](unsigned index, const Channel& channel) {
      const Post post{setup_, corpus_, options_, *board_, index, channel};
      post.heartbeat();
      run_search_worker(post);
    });
    std::optional<runner::BackgroundBuild> builds;
    for (double last_tick = now(); workers.any_running(); last_tick = now()) {
      const double left = options_.seconds - elapsed();
      const auto exits =
          workers.wait(left > 0 ? std::clamp(left, 0.001, kTickSeconds) : kTickSeconds,
                       [&](Message kind, std::string_view payload) { receive(kind, payload); });
      if (!builds && !board_->stop && elapsed() > kQuietSeconds)
        builds.emplace(setup_.later_builds(setup_.spec && options_.strategy != Strategy::random));
      summary_.interrupted |= runner::stop_requested();
      // A search that has judged nothing has shown nothing, so it may overrun to judge one case.
      if (summary_.interrupted || !error_.empty() ||
          (elapsed() >= options_.seconds && (board_->cases() > 0 || elapsed() > options_.seconds + 60)))
        board_->stop = true;
      for (const Workers::Exit& exit : exits) replace(workers, exit);
      watch(workers, now() - last_tick);
      observer_.tick(progress());
      if (elapsed() >= next_sample_) write_log(false);
    }
    builds.reset();
    check_builds();
    if (!error_.empty() && summary_.findings.empty()) throw std::runtime_error(error_);
    if (!error_.empty()) warn(error_);
    if (board_->cases() == 0 && !summary_.interrupted && summary_.findings.empty())
      throw std::runtime_error("no case could be judged");
    list_unrun_lines();
    write_log(true);
    return summary_;
  }

 private:
  double elapsed() const { return now() - board_->started; }

  void warn(const std::string& text) {
    constexpr size_t kMostWarnings = 200;
    if (summary_.warnings.size() >= kMostWarnings || std::ranges::count(summary_.warnings, text) > 0) return;
    summary_.warnings.push_back(text);
    observer_.warn(text);
  }

  void receive(Message kind, std::string_view payload) {
    if (kind == Message::warning) return warn(std::string(payload));
    if (kind == Message::note) return observer_.note(std::string(payload));
    if (kind == Message::error) return void(error_ = error_.empty() ? payload : error_);
    Finding finding = unpack(payload);
    std::vector<Finding>& findings = summary_.findings;
    auto group = std::ranges::find_if(findings, [&](const Finding& known) {
      return known.engine == finding.engine &&
             (known.cause == finding.cause ||
              (known.input == finding.input && known.failure.verdict == finding.failure.verdict));
    });
    if (group != findings.end() && GroupTable::size_of(finding.input) >= GroupTable::size_of(group->input))
      return;
    observer_.found(group == findings.end() ? findings.emplace_back(std::move(finding))
                                            : * group = std::move(finding));
  }

  void replace(Workers& workers, const Workers::Exit& exit) {
    Board::Worker& worker = board_->workers[exit.index];
    // The failure that it had in hand is in pending/, where the first worker looks when it starts.
    if (!exit.clean && worker.minimises && !options_.keep_going && summary_.findings.empty() &&
        !summary_.interrupted) {
      board_->claimed_failure = board_->stop = false;
    }
    worker.has_failure = worker.minimises = false;
    worker.due = 0;
    if (board_->stop || board_->claimed_cases >= options_.runs) return;
    deaths_ = board_->cases() > cases_at_death_ ? 1 : deaths_ + 1;
    cases_at_death_ = board_->cases();
    if (deaths_ > kMostDeathsInARow) return void(error_ = "the workers keep dying before they judge a case");
    warn("a worker died and was replaced");
    workers.start(exit.index);
  }

  /// Passes on a stop, and kills a worker that has fallen silent.
  void watch(const Workers& workers, double gap) {
    for (unsigned index = 0; index < jobs_; ++index) {
      Board::Worker& worker = board_->workers[index];
      // After Ctrl-Z or a suspended machine, nobody has been running.
      if (gap > 5 && worker.due > 0) worker.due = worker.due + gap;
      if (worker.due > 0 && now() > worker.due) workers.signal(index, SIGKILL);
      const bool outranked = !options_.keep_going && board_->claimed_failure && !worker.minimises;
      if (board_->stop && !told_[index] && (summary_.interrupted || !worker.has_failure || outranked)) {
        workers.signal(index, SIGTERM);
        told_[index] = worker.has_failure && !outranked;
        if (!told_[index]) worker.due = std::min(worker.due.load(), now() + 5);
      }
    }
  }

  Progress progress() const {
    Progress progress{elapsed(),           board_->cases(),         0,
                      board_->sanitized,   board_->edges,           board_->features,
                      board_->last_growth, summary_.findings.size()};
    for (const Board::Tally& tally : board_->tallies)
      progress.compared += tally.by_oracle + tally.by_reference;
    return progress;
  }

  void summarise() {
    summary_.progress = progress();
    summary_.largest_lines = board_->largest_lines;
    summary_.largest_compared_lines = board_->largest_compared_lines;
    summary_.sources.clear();
    for (size_t source = 0; source < kSourceCount; ++source) {
      const Board::Tally& tally = board_->tallies[source];
      if (tally.cases > 0)
        summary_.sources.push_back({source_name(source), tally.cases, tally.by_oracle, tally.by_reference});
    }
    if (!setup_.spec) return;
    generators::Reach reach(*setup_.spec);
    std::copy_n(board_->rows.begin(), reach.rows.size(), reach.rows.begin());
    std::copy_n(board_->bounds.begin(), reach.bounds.size(), reach.bounds.begin());
    summary_.missing_operations = reach.missing_operations(*setup_.spec);
    summary_.missing_bounds = reach.missing_bounds(*setup_.spec);
    summary_.operations.clear();
    for (const spec::Node& node : setup_.spec->nodes) {
      if (node.is_operation()) summary_.operations.emplace_back(node.label, reach.rows[node.id]);
    }
  }

  void check_builds() {
    for (const auto& [program, variant] : setup_.later_builds(true)) {
      const auto failure = program.failure(variant);
      if (failure)
        warn(fmt::format("{} has no {} build: {}", program.name(),
                         variant == runner::Variant::coverage ? "coverage" : "sanitizer", *failure));
    }
    if (board_->repairs > 100 && 2 * board_->give_ups > board_->repairs) {
      warn(
          fmt::format("repair gave up on {}% of the attempts at a case; tighter bounds in the spec would "
                      "speed up the search",
                      100 * board_->give_ups / board_->repairs));
    }
    if (board_->rejected > 100 && board_->rejected > 9 * board_->cases()) {
      warn(fmt::format(
          "the validator rejected {} cases and accepted {}; move what the spec can say into the spec",
          board_->rejected.load(), board_->cases()));
    }
  }

  void list_unrun_lines() {
    if (board_->edges == 0 || (!summary_.findings.empty() && !options_.keep_going)) return;
    runner::clear_stop();
    try {
      for (size_t engine = 0; engine < setup_.engines.size(); ++engine) {
        const runner::Program& program = setup_.engines[engine];
        if (!program.supports(runner::Variant::coverage) || !program.ready(runner::Variant::coverage))
          continue;
        for (auto& [number, text] : runner::lines_never_run(program, board_->coverage.edges_of(engine))) {
          summary_.unrun_lines.push_back({program.name(), number, std::move(text)});
        }
      }
    } catch (const std::runtime_error& error) {
      warn(std::string("cannot list the lines that never ran: ") + error.what());
    }
    if (summary_.interrupted) runner::request_stop();
  }

  void write_log(bool finished) {
    next_sample_ = elapsed() + std::clamp(elapsed() / 100, 0.5, 60.0);
    summarise();
    log_.add(summary_.progress);
    log_.finished = finished;
    std::vector<Finding> findings = std::exchange(summary_.findings, {});
    log_.summary = summary_;
    summary_.findings = std::move(findings);
    try {
      corpus_.save_run(log_name_, to_lines(log_));
    } catch (const std::runtime_error& error) {
      warn(error.what());
    }
  }

  const Setup& setup_;
  const Corpus& corpus_;
  const CampaignOptions& options_;
  const Observer& observer_;
  const unsigned jobs_;
  const std::shared_ptr<Board> board_ = make_shared_between_processes<Board>();
  /// A worker with a failure in hand is told to stop only once, so that it can still confirm and save.
  std::vector<bool> told_ = std::vector<bool>(jobs_);
  Summary summary_;
  std::string error_;
  RunLog log_;
  std::string log_name_;
  double next_sample_ = 0.5;
  int deaths_ = 0;
  uint64_t cases_at_death_ = 0;
};

}  // namespace

Summary run_campaign(const Setup& setup, const Corpus& corpus, const CampaignOptions& options,
                     const Observer& observer) {
  return Supervisor(setup, corpus, options, observer).run();
}

}  // namespace lockstep::fuzz
