#include "fuzz/findings/minimiser.hpp"

#include "fuzz/findings/explain.hpp"
#include "fuzz/findings/query.hpp"
#include "generators/shrink/shrinker.hpp"
#include "runner/one_core.hpp"

namespace lockstep::fuzz {
namespace {

constexpr size_t kShortInput = 4000;
constexpr size_t kMostOtherFailures = 3;
constexpr int kFlakyRuns = 12;
constexpr int kRunsToConfirm = 4;
constexpr double kSlowRun = 0.02;
/// However slow the runs are, a large case is not given up before so many have brought nothing.
constexpr size_t kLeastPatience = 150;
/// A case over a limit is shrunk only while it stays this far over.
constexpr double kWellOver = 1.5;

struct Failing {
  std::string input;
  Failure failure;
};

class Minimiser {
 public:
  Minimiser(Judge& judge, Failing start, const MinimiseOptions& options, double deadline)
      : judge_(judge),
        spec_(*judge.setup().spec),
        clock_(judge.setup().clock),
        options_(options),
        start_(std::move(start)),
        best_(start_.input),
        deadline_(deadline) {}

  /// Shrinks on the fast path and confirms the result. If that misled, goes on in fresh processes from the
  /// last case that can be confirmed.
  Failing run() {
    for (const bool careful : {false, true}) {
      if (!careful && start_.failure.flaky) continue;
      careful_ = careful;
      best_ = start_.input;
      shrink();
      if (best_ == start_.input || adopt_best()) return start_;
      minimal = false;
      while (!trail_.empty() && !must_end()) {
        best_ = std::move(trail_.back());
        trail_.pop_back();
        if (adopt_best()) trail_.clear();
      }
      if (must_end()) break;
    }
    cut_short = must_end();
    return start_;
  }

  std::vector<Failing> others;
  size_t evaluations = 0;
  bool minimal = false;
  bool cut_short = false;

 private:
  Verdict verdict() const { return start_.failure.verdict; }

  bool must_end() const { return runner::stop_requested() || clock_() > deadline_; }

  bool adopt_best() {
    std::optional<Failure> confirmed = confirm_best();
    if (!confirmed || !confirmed->same_kind(start_.failure)) return false;
    start_ = {best_, std::move(*confirmed)};
    return true;
  }

  /// A stop request waits for this, for one run's time, and then stands again.
  std::optional<Failure> confirm_best() {
    double end = deadline_ + judge_.setup().grace();
    std::optional<Failure> confirmed;
    bool stopped = false;
    for (bool done = false; !done;) {
      if (runner::stop_requested() && !std::exchange(stopped, true))
        end = std::min(end, clock_() + judge_.setup().grace());
      runner::clear_stop();
      try {
        const runner::Deadline deadline(clock_, end);
        const Answer answer = judge_.answer(best_, final_patience());
        std::optional<Failure> suspicion =
            start_.failure.is_limit() ? start_.failure : suspect(best_, answer);
        if (suspicion && start_.failure.is_limit())
          std::tie(suspicion->answer, suspicion->answered_by) =
              std::pair(answer ? std::optional(answer.text) : std::nullopt, answer.source);
        if (suspicion) confirmed = failure_in(judge_.confirm(best_, *suspicion));
        done = true;
      } catch (const runner::Interrupted&) {
        done = !runner::stop_requested();
      }
    }
    if (stopped) runner::request_stop();
    return confirmed;
  }

  void shrink() {
    spec::Case input = spec::read(spec_, start_.input);
    std::optional<generators::Shrinker> shrinker;
    minimal = false;
    if (input.blind && !spec_.vouched) {
      return judge_.journal.warn(
          "this input does not show the spec's hidden values, so an edit could make it invalid; to minimise "
          "it, give a --validator");
    }
    stalled_ = false;
    note_gain(start_.input);
    try {
      std::optional<runner::Deadline> deadline(std::in_place, clock_, deadline_);
      if (!set_limits()) return;
      deadline.emplace(clock_, deadline_ - reserve_);
      if (start_.input.size() > kShortInput) {
        auto query = find_wrong_query(judge_, input, start_.failure);
        spec::Builder narrowed(spec_);
        if (query && narrowed.repair(query->prefix) &&
            fails(query->prefix, spec::print(spec_, query->prefix)))
          input = std::move(query->prefix);
      }
      shrinker.emplace(spec_, input, [&](const spec::Case& candidate, const std::string& text) {
        return fails(candidate, text);
      });
      shrinker->checkpoint = [&] { watch_progress(); };
      if (slow_) shrinker->cheapen();
      shrinker->shrink();
      if (!careful_ && options_.search_seconds > 0 && !start_.failure.is_limit()) search(*shrinker);
      minimal = true;
    } catch (const runner::Interrupted&) {
      cut_short = !minimal && !stalled_;
    }
    searching_ = false;
    if (shrinker) best_ = spec::print(spec_, shrinker->best());
  }

  void search(generators::Shrinker& shrinker) {
    const spec::Case stuck = shrinker.best();
    minimal = searching_ = true;
    const runner::OneCore one_core;
    try {
      const runner::Deadline deadline(clock_,
                                      std::min(clock_() + options_.search_seconds, deadline_ - reserve_));
      shrinker.search(options_.search_patience);
    } catch (const runner::Interrupted&) {
      searching_ = false;
      minimal = shrinker.best() == stuck;
      if (!minimal) shrinker.resume();
    }
  }

  void note_gain(const std::string& text) {
    last_gain_ = clock_();
    evaluations_at_last_gain_ = evaluations;
    size_at_last_gain_ = text.size();
  }

  /// Returns false if the case is too close to its limit to be shrunk.
  bool set_limits() {
    limits_ = judge_.limits(start_.failure);
    if (verdict() == Verdict::memory_limit) {
      limits_.memory_bytes = static_cast<uint64_t>(static_cast<double>(limits_.memory_bytes) * kWellOver);
    } else if (verdict() == Verdict::time_limit) {
      // A short case that runs out of time usually never ends, and a moment tells as much.
      const bool hangs = !careful_ && start_.input.size() <= kShortInput;
      limits_.cpu_seconds = hangs ? std::min(limits_.cpu_seconds, 0.05) : limits_.cpu_seconds * kWellOver;
      limits_.spares_start_up = hangs;
      slow_ = true;
      reserve_ = judge_.setup().limits.cpu_seconds * (kWellOver - 1);
    } else {
      const double start = clock_();
      limits_.spares_start_up = true;
      const double whole = program().run(start_.input, limits_).cpu_seconds;
      const double seconds = clock_() - start;
      slow_ = std::min(whole, seconds) > kSlowRun;
      limits_.cpu_seconds =
          std::min(limits_.cpu_seconds, 0.1 + 10 * (careful_ ? std::max(whole, seconds) : seconds));
      reserve_ = std::max(0.0, kRunsToConfirm * std::max(whole, seconds) - judge_.setup().grace());
      return true;
    }
    const bool over = !program().run_fresh(start_.input, limits_).ok();
    last_gain_ = clock_();
    return over;
  }

  runner::Runner& program() { return judge_.engine(start_.failure.engine, start_.failure.variant); }

  /// A case that must stay large would eat the whole budget for a few bytes.
  void watch_progress() {
    stalled_ = best_.size() > kShortInput && clock_() > last_gain_ + options_.seconds / 4 &&
               evaluations > evaluations_at_last_gain_ + kLeastPatience;
    if (stalled_) throw runner::OutOfTime();
    runner::throw_if_stopped();
  }

  Answer answer_for(const std::string& text) {
    if (verdict() != Verdict::wrong_answer && (verdict() != Verdict::crash || text.size() > kShortInput))
      return {};
    const bool has_reference = judge_.setup().reference.has_value();
    const double patience = has_reference                               ? (slow_answers_ < 2 ? 0.1 : 0)
                            : searching_ || verdict() == Verdict::crash ? 0.1
                                                                        : judge_.setup().patience();
    Answer answer = judge_.answer(text, patience);
    slow_answers_ += answer.source == Answer::Source::reference && text.size() <= kShortInput ? 1 : 0;
    return answer;
  }

  double final_patience() const {
    return verdict() == Verdict::wrong_answer && !judge_.setup().reference ? judge_.setup().patience() : 0.5;
  }

  std::optional<Failure> suspect(const std::string& text, const Answer& answer) {
    const Failure& model = start_.failure;
    const bool fresh = careful_ || verdict() == Verdict::memory_limit;
    std::optional<Failure> failure;
    for (int tries = model.flaky ? kFlakyRuns : 1; tries > 0 && !failure; --tries) {
      failure = failure_in(
          judge_.assess(model.engine, model.variant, text,
                        fresh ? program().run_fresh(text, limits_) : program().run(text, limits_), answer));
    }
    if (failure) std::tie(failure->flaky, failure->roomy) = std::tie(model.flaky, model.roomy);
    return failure;
  }

  bool fails(const spec::Case& candidate, const std::string& text) {
    judge_.journal.heartbeat();
    if ((options_.keeps && !options_.keeps(candidate)) || !judge_.admits(text)) return false;
    ++evaluations;
    const Failure& model = start_.failure;
    std::optional<Failure> failure = suspect(text, answer_for(text));
    if (!failure) return false;
    if (!failure->same_kind(model)) {
      note_other(text, std::move(*failure));
      return false;
    }
    if (careful_ && verdict() == Verdict::wrong_answer && !model.flaky &&
        !failure_in(judge_.confirm(text, *failure)))
      return false;
    if (text.size() <= best_.size()) {
      if (2 * text.size() <= (trail_.empty() ? start_.input : trail_.back()).size()) trail_.push_back(text);
      best_ = text;
      if (options_.progress) options_.progress(text, evaluations);
    }
    if (text.size() < size_at_last_gain_ - size_at_last_gain_ / 20) note_gain(text);
    return true;
  }

  void note_other(const std::string& text, Failure failure) {
    const auto known =
        std::ranges::find_if(others, [&](const Failing& other) { return other.failure.same_kind(failure); });
    if (known == others.end() && others.size() < kMostOtherFailures) {
      others.push_back({text, std::move(failure)});
    } else if (known != others.end() && text.size() < known->input.size()) {
      *known = {text, std::move(failure)};
    }
  }

  Judge& judge_;
  const spec::Spec& spec_;
  const Clock& clock_;
  const MinimiseOptions& options_;
  Failing start_;  ///< confirmed
  std::string best_;
  std::vector<std::string> trail_;  ///< earlier bests, each at most half as long as the one before
  runner::Limits limits_;
  bool careful_ = false;
  int slow_answers_ = 0;
  double deadline_;
  double reserve_ = 0;  ///< for confirming the result, where that takes longer than the grace
  bool slow_ = false;
  bool searching_ = false;
  bool stalled_ = false;
  size_t evaluations_at_last_gain_ = 0;
  double last_gain_ = 0;
  size_t size_at_last_gain_ = 0;
};

}  // namespace

std::vector<Finding> minimise(Judge& judge, const std::string& input, const Failure& failure,
                              const MinimiseOptions& options) {
  if (!judge.setup().spec) return {make_finding(judge, input, failure)};
  std::vector<Finding> findings;
  const Timer timer(judge.setup().clock, options.seconds);
  const runner::Deadline deadline = timer.deadline(judge.setup().grace());
  const auto reduce = [&](const Failing& start, const MinimiseOptions& own) {
    Minimiser minimiser(judge, start, own, std::min(timer.end(), judge.setup().clock() + own.seconds));
    Failing least = minimiser.run();
    Finding& finding =
        findings.emplace_back(make_finding(judge, std::move(least.input), std::move(least.failure)));
    finding.original_lines = count_text_lines(start.input);
    finding.evaluations = minimiser.evaluations;
    finding.minimal = minimiser.minimal;
    finding.cut_short = minimiser.cut_short;
    return std::move(minimiser.others);
  };
  MinimiseOptions briefly{options.seconds / 4, options.search_patience, options.search_seconds / 2};
  for (const Failing& other : reduce({input, failure}, options)) {
    try {
      const auto confirmed = failure_in(judge.confirm(other.input, other.failure));
      const auto known = [&](const Finding& finding) { return finding.failure.same_kind(*confirmed); };
      if (confirmed && std::ranges::none_of(findings, known)) reduce({other.input, *confirmed}, briefly);
    } catch (const runner::Interrupted&) {
      break;
    }
  }
  return findings;
}

}  // namespace lockstep::fuzz
