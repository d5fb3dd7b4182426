#include "fuzz/search/campaign.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "fuzz/search/sources.hpp"
#include "fuzz/search/worker.hpp"
#include "fuzz/store/run_log.hpp"
#include "generators/reach.hpp"
#include "runner/lines.hpp"

namespace lockstep::fuzz {
namespace {

constexpr double kTickSeconds = 0.05;
/// A shallow bug is found before this, and should not share the cores with a compiler.
constexpr double kQuietSeconds = 0.1;
constexpr int kMostDeathsInARow = 8;
constexpr double kLongestBuild = 300;
/// Builds and slow oracles may keep a worker silent for long while it has a failure in hand.
constexpr double kTriageSeconds = 120;

class Supervisor {
 public:
  Supervisor(const Setup& setup, const CampaignOptions& options, const Observer& observer)
      : setup_(setup),
        tally_(*setup.tally),
        corpus_(Corpus::create(setup.corpus, setup.name)),
        options_(options),
        observer_(observer),
        jobs_(std::min(options.jobs, kMaxJobs)) {
    const std::tm started = fmt::gmtime(std::time(nullptr));
    log_ = {fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", started), setup.name, options.seed, jobs_};
    for (const runner::Program& engine : setup.engines) log_.engines.push_back(engine.name());
    log_name_ = fmt::format("{:%Y%m%dT%H%M%SZ}-{:08x}", started, std::random_device()());
  }

  Summary run() {
    board_->started = setup_.clock();
    board_->ends = board_->started + options_.seconds;
    Workers workers(jobs_, std::bind_front(&Supervisor::work, this));
    std::optional<runner::BackgroundBuild> builds;
    for (double last_tick = setup_.clock(); workers.any_running();) {
      const auto exits = workers.wait(kTickSeconds, std::bind_front(&Supervisor::receive, this));
      if (!builds && !board_->stop && elapsed() > kQuietSeconds)
        builds.emplace(setup_.later_builds(setup_.spec && options_.strategy != Strategy::random));
      summary_.interrupted |= runner::stop_requested();
      if (summary_.interrupted || !error_.empty()) board_->stop = true;
      for (const Workers::Exit& exit : exits) replace(workers, exit);
      const double gap = setup_.clock() - std::exchange(last_tick, setup_.clock());
      wait_for_builds(gap);
      watch(workers, gap);
      observer_.tick(progress());
      if (elapsed() >= next_sample_) write_log(false);
    }
    builds.reset();
    check_builds();
    if (!error_.empty() && summary_.findings.empty()) throw std::runtime_error(error_);
    if (!error_.empty()) warn(error_);
    if (!options_.keep_going)
      std::ranges::stable_sort(summary_.findings, {},
                               [](const Finding& finding) { return finding.failure.is_limit(); });
    list_unrun_lines();
    write_log(true);
    return summary_;
  }

 private:
  double elapsed() const { return setup_.clock() - board_->started; }

  void work(unsigned index, const Pipe& pipe) const {
    Board::Worker& self = board_->workers[index];
    const auto heartbeat = [&] {
      const bool waits_long =
          self.suspects || setup_.checker || setup_.interactor || setup_.validator || setup_.generator;
      self.due = setup_.clock() + 15 + 15 * setup_.limits.cpu_seconds + (waits_long ? kTriageSeconds : 0);
    };
    heartbeat();
    Judge judge(setup_);
    pipe.carry(judge.journal);
    judge.journal.heartbeat = heartbeat;
    run_search_worker({setup_, corpus_, options_, *board_, index, pipe, judge});
  }

  /// No search passes without the builds that check. If they are not ready by half time, the clock stops
  /// until they are.
  void wait_for_builds(double gap) {
    if (board_->paused) {
      summary_.build_seconds += gap;
      board_->started = board_->started + gap;
      board_->ends = board_->ends + gap;
    }
    const auto is_building = [](const runner::BuildJob& job) {
      return !job.program.ready(job.variant) && !job.program.failure(job.variant);
    };
    board_->paused = (board_->paused || elapsed() > options_.seconds / 2) && !board_->stop &&
                     !board_->closing && summary_.build_seconds < kLongestBuild &&
                     std::ranges::any_of(setup_.checking_builds(), is_building);
  }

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
        !summary_.interrupted)
      board_->claimed[0] = board_->claimed[1] = board_->closing = board_->stop = false;
    worker.suspects = worker.minimises = false;
    worker.due = 0;
    if (exit.finished || board_->stop || board_->closing || setup_.clock() >= board_->ends) return;
    deaths_ = tally_.cases > cases_at_death_ ? 1 : deaths_ + 1;
    cases_at_death_ = tally_.cases;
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
      const double time = setup_.clock();
      if (worker.due > 0 && time > worker.due) workers.signal(index, SIGKILL);
      const bool told = board_->stop && (summary_.interrupted || !worker.minimises);
      if (told && !(worker.minimises && told_[index])) workers.signal(index, SIGTERM);
      told_[index] = told && worker.minimises;
      const bool overdue = gap <= 5 && time > board_->ends + setup_.grace() && !worker.suspects;
      if ((told && !worker.minimises) || overdue) worker.due = std::min(worker.due.load(), time + 5);
    }
  }

  Progress progress() const {
    const Feedback& feedback = board_->feedback;
    return {elapsed(),
            tally_.cases,
            tally_.compared,
            tally_.sanitized,
            feedback.ids(Feature::Domain::edge),
            feedback.features(),
            board_->last_growth,
            summary_.findings.size()};
  }

  void summarise() {
    summary_.progress = progress();
    summary_.largest_lines = tally_.largest_lines;
    summary_.largest_compared_lines = tally_.largest_compared_lines;
    summary_.sources.clear();
    for (size_t index = 0; index < source_kinds().size(); ++index) {
      const Board::Source& source = board_->sources[index];
      if (source.cases > 0)
        summary_.sources.push_back(
            {std::string(source_kinds()[index].name), source.cases, source.by_oracle, source.by_reference});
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
                         variant == runner::Variant::coverage   ? "coverage"
                         : variant == runner::Variant::poisoned ? "poisoned"
                                                                : "sanitizer",
                         *failure));
    }
    if (board_->repairs > 100 && 2 * board_->give_ups > board_->repairs) {
      warn(
          fmt::format("repair gave up on {}% of the attempts at a case; tighter bounds in the spec would "
                      "speed up the search",
                      100 * board_->give_ups / board_->repairs));
    }
  }

  void list_unrun_lines() {
    if (board_->feedback.features() == 0 || (!summary_.findings.empty() && !options_.keep_going)) return;
    runner::clear_stop();
    try {
      for (size_t engine = 0; engine < setup_.engines.size(); ++engine) {
        const runner::Program& program = setup_.engines[engine];
        if (!program.supports(runner::Variant::coverage) || !program.ready(runner::Variant::coverage))
          continue;
        for (auto& [number, text] : runner::lines_never_run(program, board_->feedback.edges_of(engine))) {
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
  const Tally& tally_;
  const Corpus corpus_;
  const CampaignOptions& options_;
  const Observer& observer_;
  const unsigned jobs_;
  const std::shared_ptr<Board> board_ = make_shared_between_processes<Board>();
  /// A worker that minimises is told to stop only once, so that it can still confirm and save.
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

Summary run_campaign(const Setup& setup, const CampaignOptions& options, const Observer& observer) {
  return Supervisor(setup, options, observer).run();
}

}  // namespace lockstep::fuzz
