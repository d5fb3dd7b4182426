// Takes turns from the scheduler, cases from the sources, and failures to the triage.
#include "fuzz/search/worker.hpp"

#include <thread>

#include "fuzz/search/sources.hpp"
#include "fuzz/search/triage.hpp"
#include "generators/reach.hpp"

namespace lockstep::fuzz {
namespace {

using runner::Variant;
using SourceBulk = SourceKind::Bulk;

/// Each source has a task that judges new cases, and one for each slower build, which takes a sample of them.
constexpr Variant kPasses[] = {Variant::plain, Variant::sanitized, Variant::coverage};
constexpr size_t kPassCount = std::size(kPasses);
constexpr double kPassShares[] = {1, 0.1, 0.025};
/// Starting a build takes long enough to hold up a shallow bug.
constexpr double kSampleDelay = 0.02;
/// The last task shows the sanitizers every case with new features.
constexpr Claim kNovelClaim{.share = 40, .delay = kSampleDelay};
/// One full-size case can take seconds, so with several workers half of them take all those, and the rest
/// stay quick.
constexpr Claim kSpecialistClaim{.share = 300, .delay = 0.1};
/// Where the bounds are so low that full-size cases are short, the sanitizers see this many and then a
/// sample.
constexpr uint64_t kAlwaysSanitized = 64;
constexpr double kBriefSeconds = 0.03;
/// An engine that has finished no case yet gets a moment on so many, before it is taken to be slow on all.
constexpr int kBlindTries = 16;

/// A source, and its latest cases.
struct Lane {
  const SourceKind& kind;
  Board::Source& counts;
  std::unique_ptr<Source> source;
  CaseList cases;
  std::array<size_t, kPassCount> done{};  ///< how many of them each pass has had
  Patience oracle;
  Patience engine;
};

class SearchWorker {
 public:
  explicit SearchWorker(const WorkerContext& worker)
      : worker_(worker),
        setup_(worker.setup),
        board_(worker.board),
        judge_(worker.judge),
        coverage_(worker),
        triage_(worker) {
    if (setup_.spec) {
      generator_.emplace(*setup_.spec);
      builder_.emplace(*setup_.spec);
    }
    for (const SourceKind& kind : source_kinds()) {
      Board::Source& counts = board_.sources[lanes_.size()];
      const SourceContext context{worker, counts, generator_ ? &*generator_ : nullptr, coverage_};
      const bool wanted = std::ranges::count(worker.options.without, kind.name) == 0;
      lanes_.push_back({kind, counts, wanted ? kind.make(context) : nullptr});
    }
    request_.spares_checker = true;
    request_.blames_cause_of_hang = !worker.options.keep_going;
    request_.is_known = [this](std::string_view input, const Failure& suspicion) {
      if (suspicion.verdict == Verdict::time_limit) engine_timed_out_ = true;
      if (triage_.is_known(input, suspicion)) return true;
      worker_.self().suspects = true;
      suspected_at_ = setup_.clock();
      return false;
    };
  }

  void run() {
    const CampaignOptions& options = worker_.options;
    // A short counted run is cut finely enough to reach every source.
    Scheduler scheduler(setup_.clock, claims(),
                        {options.seconds, std::clamp<uint64_t>(options.runs / 64, 1, 512),
                         !options.counted() && !is_specialist()});
    for (bool first = true; !board_.stop && board_.claimed_cases < options.runs; first = false) {
      runner::throw_if_stopped();
      judge_.journal.heartbeat();
      if (board_.paused) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        continue;
      }
      if ((!first && setup_.clock() >= board_.ends) || has_closed()) break;
      if (options.counted() && board_.claimed_cases >= options.runs / 2) scheduler.hurry();
      look_for_builds();
      const std::optional<Turn> turn = scheduler.next([&](size_t task) { return has_work(task); });
      if (!turn) return;
      wasted_ = 0;
      const bool cut = !take(*turn);
      scheduler.finish(*turn, cut, wasted_);
      if (setup_.tally->cases == 0 && setup_.tally->rejected > 1000) return;
    }
    // However short the search, the sanitizers see something.
    for (size_t task = 1; task < kPassCount * lanes_.size() && setup_.tally->sanitized == 0 && !board_.stop;
         task += kPassCount) {
      look_for_builds();
      if (has_work(task)) take({task, kAlwaysSanitized});
    }
  }

 private:
  // A counted run may be over before the other workers start, so there every worker takes its share.
  bool divides_work() const { return worker_.options.jobs > 1 && !worker_.options.counted(); }
  bool is_specialist() const { return divides_work() && worker_.index % 2 == 1; }

  std::vector<Claim> claims() const {
    std::vector<Claim> all;
    for (const Lane& lane : lanes_) {
      const Claim& usual = lane.kind.claim;
      const bool divided = divides_work() && lane.kind.bulk == SourceBulk::full;
      all.push_back(!divided ? usual : is_specialist() ? kSpecialistClaim : Claim{});
      for (size_t pass = 1; pass < kPassCount; ++pass)
        all.push_back({usual.share * kPassShares[pass], kSampleDelay, usual.early});
    }
    all.push_back(kNovelClaim);
    return all;
  }

  void look_for_builds() {
    bool ready = false;
    for (size_t engine = 0; engine < setup_.engines.size(); ++engine)
      ready |= judge_.has(engine, Variant::sanitized);
    // What the sanitizers should have seen at once, but were too late for, is run again.
    for (Lane& lane : lanes_) {
      if (ready && !sanitizes_ && lane.source && lane.kind.sanitized && lane.counts.cases > 0 &&
          missed_sanitizers_)
        lane.source->restart();
    }
    sanitizes_ = ready;
    missed_sanitizers_ = !ready;
    samples_coverage_ = setup_.spec && worker_.options.strategy == Strategy::both && coverage_.ready();
  }

  bool any_engine_hangs() const {
    for (size_t engine = 0; engine < setup_.engines.size(); ++engine) {
      if (triage_.known_to_hang(engine)) return true;
    }
    return false;
  }

  bool has_work(size_t task) {
    const bool slower_builds_run = !board_.closing;
    if (task == kPassCount * lanes_.size())
      return slower_builds_run && sanitizes_ && !coverage_.novel.empty();
    Lane& lane = lanes_[task / kPassCount];
    const size_t pass = task % kPassCount;
    const bool small = lane.kind.bulk == SourceBulk::small;
    if (!lane.source || (board_.closing && (!small || lane.kind.claim.delay > 0))) return false;
    if (pass == 0) return lane.done[0] < lane.cases.size() || lane.source->has_cases();
    if (!slower_builds_run || lane.done[pass] >= lane.done[0] || (!small && any_engine_hangs())) return false;
    return kPasses[pass] == Variant::sanitized
               ? sanitizes_
               : samples_coverage_ && lane.kind.bulk != SourceBulk::full && !lane.cases[0].probed;
  }

  /// Once the search has its result, it looks at small cases for a moment, or for a few runs of a slow
  /// program.
  bool has_closed() {
    constexpr uint64_t kEnoughCases = 20'000;
    constexpr double kRuns = 20;
    if (setup_.tally->unresolved() && !worker_.options.keep_going) board_.closing = true;
    if (!board_.closing) return false;
    if (!closing_since_) closing_since_ = setup_.clock();
    double least = 0;
    for (size_t engine = 0; engine < setup_.engines.size(); ++engine)
      least = std::max(least, judge_.least_seconds(engine));
    const double seconds = least < kForever ? std::clamp(kRuns * least, 1.0, 10.0) : setup_.patience();
    closes_at_ = *closing_since_ + seconds;
    return setup_.tally->compared >= kEnoughCases || setup_.clock() >= closes_at_;
  }

  /// Returns false if the turn was cut off.
  bool take(const Turn& turn) {
    const CampaignOptions& options = worker_.options;
    const double end = std::min(board_.ends.load(), closes_at_) + (board_.closing ? 0 : setup_.grace());
    request_.confirm_until = board_.started + options.seconds + options.minimise_seconds + setup_.grace();
    bool whole = true;
    try {
      const runner::Deadline deadline(setup_.clock, std::min(end, setup_.clock() + turn.seconds));
      in_hand_ = {};
      const size_t pass = turn.task % kPassCount;
      if (turn.task == kPassCount * lanes_.size()) {
        const std::string text = std::move(coverage_.novel.back());
        coverage_.novel.pop_back();
        file(judge_.sanitize(text, request_), text, {"coverage"});
      } else if (pass == 0) {
        judge_cases(lanes_[turn.task / kPassCount], turn.cases);
      } else {
        sample(lanes_[turn.task / kPassCount], pass, turn.cases);
      }
    } catch (const runner::OutOfTime&) {
      whole = false;
      if (setup_.clock() >= end && !board_.closing && !in_hand_.empty()) judge_.give_up(in_hand_);
    }
    board_.claimed_cases -= std::exchange(reserved_, 0);
    worker_.self().suspects = false;
    return whole;
  }

  void draw(Lane& lane, size_t count) {
    lane.cases.clear();
    lane.done = {};
    CaseList& cases = lane.cases;
    try {
      lane.source->draw(count, cases);
      for (size_t index = 0; setup_.validator && index < cases.size();) {
        in_hand_ = cases[index].text;
        if (!cases[index].probed && !judge_.admits(in_hand_)) {
          ++setup_.tally->rejected;
          cases.remove(index);
          continue;
        }
        for (Lane& other : lanes_) {
          if (other.source) other.source->accepted(cases[index]);
        }
        ++index;
      }
    } catch (const runner::OutOfTime&) {
      cases.clear();
      throw;
    }
  }

  double oracle_seconds(const Lane& lane) const {
    const SourceKind& kind = lane.kind;
    const double elapsed = worker_.elapsed();
    const bool small = kind.bulk == SourceBulk::small;
    // An oracle that struggles with large cases need not show that it does with full-size ones.
    const bool lasts = std::ranges::all_of(lanes_, [&](const Lane& other) {
      return (&other != &lane && (small || other.kind.bulk != SourceBulk::large)) ||
             other.oracle.lasts(elapsed);
    });
    if (setup_.reference && !setup_.interactor) return lasts ? kind.beside_reference : 0;
    if (lasts) return std::min(kind.oracle_seconds + elapsed / 100, setup_.patience());
    return small ? std::max(std::min(kind.oracle_seconds, setup_.patience()) / 6, kBriefSeconds) : 0;
  }

  /// An engine that is known to run out of time is not waited for on every case, and one that always does
  /// gets longer.
  double engine_seconds(const Lane& lane, size_t engine) {
    if (!triage_.known_to_hang(engine)) return setup_.limits.cpu_seconds;
    const double least = judge_.least_seconds(engine);
    if (least == kForever && ++blind_tries_ <= kBlindTries) return kBriefSeconds;
    if (least > setup_.limits.cpu_seconds) return setup_.patience();
    const bool in_full = !board_.closing && lane.engine.lasts(worker_.elapsed());
    return std::min(
        setup_.limits.cpu_seconds,
        in_full ? kForever : 3 * least + (lane.kind.bulk == SourceBulk::full ? 0.5 : kBriefSeconds));
  }

  void judge_cases(Lane& lane, size_t count) {
    if (lane.done[0] == lane.cases.size()) draw(lane, count);
    const uint64_t runs = worker_.options.runs;
    count = std::min(count, lane.cases.size() - lane.done[0]);
    reserved_ = count;
    count = std::min<uint64_t>(count, runs - std::min(board_.claimed_cases.fetch_add(count), runs));
    if (count == 0) return;
    texts_.clear();
    for (size_t index = 0; index < count; ++index) texts_.emplace_back(lane.cases[lane.done[0] + index].text);

    const bool in_full = lane.counts.cases < kAlwaysSanitized || texts_[0].size() > Coverage::kLargestKept;
    request_.sanitized = sanitizes_ && lane.kind.sanitized &&
                         (in_full || lane.kind.bulk == SourceBulk::small) && !any_engine_hangs();
    request_.oracle_seconds = oracle_seconds(lane);
    request_.engine_seconds = [&, seconds = std::vector<double>()](size_t engine) mutable {
      if (engine == seconds.size()) seconds.push_back(engine_seconds(lane, engine));
      return seconds[engine];
    };
    in_hand_ = texts_[0];
    const Judgement last = judge_.judge(texts_, request_, [&](size_t index, const Judgement& judgement) {
      note(lane, judgement);
      in_hand_ = index + 1 < texts_.size() ? texts_[index + 1] : std::string_view();
      worker_.self().suspects = judgement.failed();
      return !board_.stop && !judgement.oracle_too_slow &&
             (!judgement.undecided || judgement.undecided->doubt == Doubt::no_answer);
    });
    file(last, lane, lane.done[0] - 1);
  }

  void note(Lane& lane, const Judgement& judgement) {
    const TestCase& test = lane.cases[lane.done[0]++];
    if (request_.sanitized) lane.done[1] = lane.done[0];
    --reserved_;
    for (Lane& other : lanes_) {
      if (other.source && judgement.agreed()) other.source->passed(test, judge_.last_outcome().output);
    }
    const uint64_t before = lane.counts.cases++;
    if (judgement.compared_with == Answer::Source::oracle) ++lane.counts.by_oracle;
    if (judgement.compared_with == Answer::Source::reference) ++lane.counts.by_reference;
    if (request_.oracle_seconds > 0) lane.oracle.note(judgement.oracle_too_slow, request_.oracle_seconds);
    // That leaves a slow oracle more time for the sizes that it can answer.
    if (judgement.oracle_too_slow && lane.kind.bulk != SourceBulk::full) wasted_ += request_.oracle_seconds;
    lane.engine.note(std::exchange(engine_timed_out_, false), request_.engine_seconds(0));
    if (!builder_ || (before >= (test.input.items() > 100'000 ? 2 : 256) && before % 64 != 0)) return;
    generators::Reach reach(*setup_.spec);
    reach.add(*builder_, test.input);
    for (size_t node = 0; node < reach.rows.size(); ++node) board_.rows[node] += reach.rows[node];
    for (size_t field = 0; field < reach.bounds.size(); ++field) board_.bounds[field] |= reach.bounds[field];
  }

  void sample(Lane& lane, size_t pass, size_t count) {
    for (size_t& done = lane.done[pass]; count > 0 && done < lane.done[0] && !board_.stop; --count, ++done) {
      const std::string& text = lane.cases[done].text;
      if (kPasses[pass] == Variant::coverage) {
        coverage_.run(text,
                      any_engine_hangs() ? kBriefSeconds : judge_.limits(Variant::coverage).cpu_seconds);
      } else {
        file(judge_.sanitize(text, request_), lane, done);
      }
    }
  }

  void file(const Judgement& judgement, Lane& lane, size_t index) {
    const TestCase& test = lane.cases[index];
    if (judgement.failed())
      file(judgement, test.text,
           {std::string(lane.kind.name), {test.mutations.begin(), test.mutations.end()}});
  }

  void file(const Judgement& judgement, const std::string& text, const Origin& origin) {
    for (const Failure& failure : judgement.failures) triage_.file(text, failure, origin, suspected_at_);
  }

  const WorkerContext& worker_;
  const Setup& setup_;
  Board& board_;
  Judge& judge_;
  Coverage coverage_;
  Triage triage_;
  std::optional<generators::Generator> generator_;
  std::optional<spec::Builder> builder_;
  std::vector<Lane> lanes_;
  int blind_tries_ = 0;
  bool sanitizes_ = false;
  bool missed_sanitizers_ = false;
  bool samples_coverage_ = false;
  std::optional<double> closing_since_;
  double closes_at_ = kForever;

  // Of the turn in hand.
  Request request_;
  std::vector<std::string_view> texts_;
  std::string_view in_hand_;
  uint64_t reserved_ = 0;  ///< of a counted run's cases, and not yet judged
  double wasted_ = 0;
  double suspected_at_ = 0;
  bool engine_timed_out_ = false;
};

}  // namespace

// libFuzzer's thread outlives the search, which is therefore never destroyed.
void run_search_worker(const WorkerContext& context) {
  static SearchWorker* const worker = new SearchWorker(context);
  worker->run();
}

}  // namespace lockstep::fuzz
