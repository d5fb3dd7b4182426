#include "fuzz/search/worker.hpp"

#include <fmt/format.h>

#include <set>

#include "fuzz/search/guided.hpp"
#include "generators/rapidcheck.hpp"
#include "generators/reach.hpp"

namespace lockstep::fuzz {
namespace {

struct Plan {
  double share;  ///< of the time
  double delay;  ///< seconds of searching first: shallow bugs should show before any large case is built
};

/// The sizes from tiny to max; then coverage, the corpus and the user's generator.
constexpr std::array<Plan, kSourceCount> kPlans = {
    {{9, 0}, {18, 0}, {14, 0}, {9, 0.05}, {10, 0.1}, {6, 0.2}, {36, 0.8}, {24, 0}, {0, 0}, {30, 0}}};
constexpr size_t kFullSize = static_cast<size_t>(generators::Size::max);
/// For a worker that takes another's full-size cases too. It starts with a rush, for the first few of them
/// find most.
constexpr Plan kSpecialistPlan{120, 0.1};
constexpr double kRushSeconds = 10;
constexpr double kLargeDelay = 0.2;
constexpr double kSliceSeconds = 0.01;
constexpr size_t kLargestBatch = 512;
constexpr size_t kSavesBetweenReductions = 500;

class SearchWorker {
 public:
  explicit SearchWorker(const Post& post)
      : post_(post), setup_(post.setup), board_(post.board), examiner_(post) {
    // One full-size case can take seconds, so half of the workers take them all, and the rest stay quick.
    // A counted run may be over before those workers start, so there every worker takes its share.
    if (post.options.jobs > 1 && !post.options.counted())
      plans_[kFullSize] = post.index % 2 == 1 ? kSpecialistPlan : Plan{0, 0};
    if (setup_.generator) generator_.emplace(*setup_.generator);
    if (!setup_.spec) {
      examiner_.triage.find_shorter = [this](std::string& input, Failure& failure) {
        find_shorter(input, failure);
      };
      return;
    }
    random_.emplace(*setup_.spec, post.options.seed);
    reader_.emplace(*setup_.spec);
    builder_.emplace(*setup_.spec);
    // libFuzzer's thread outlives this object, so its search is never destroyed.
    if (post.options.strategy != Strategy::random) guided_ = new GuidedSearch(post, examiner_);
  }

  void run() {
    if (post_.index == 0) resume();
    examiner_.sampling_seconds = 0;
    for (size_t idle = 0; !examiner_.done();) {
      const size_t source = next_source();
      const double start = now();
      const size_t judged = source == kFromCoverage    ? explore()
                            : source == kFromGenerator ? use_generator()
                                                       : draw(source);
      const double seconds = now() - start - std::exchange(examiner_.sampling_seconds, 0);
      // The first slices also start the programs and prove their fast paths, which is no source's cost.
      const bool warming = ++slices_[source] <= 3 && kPlans[source].delay < kLargeDelay;
      const double cost = warming ? std::min(seconds, kSliceSeconds / 10) : seconds;
      spent_[source] += price(source, cost);
      searched_ += cost;
      batches_[source] = std::clamp<size_t>(
          seconds < kSliceSeconds ? 2 * batches_[source] : batches_[source] / 2, 1, largest_batch());
      idle = judged == 0 && board_.cases() == 0 ? idle + 1 : 0;
      if (idle > 50 && board_.rejected > 1000 && !examiner_.done()) {
        throw std::runtime_error(
            fmt::format("the validator {} rejected all of {} cases; check it, and --protocol",
                        setup_.validator->name(), board_.rejected.load()));
      }
    }
  }

 private:
  /// A short run is cut finely enough to reach every source.
  size_t largest_batch() const { return std::clamp<uint64_t>(post_.options.runs / 64, 1, kLargestBatch); }

  /// What a slice takes from its source's share. Waiting in vain for the oracle counts threefold, which
  /// leaves a slow oracle more time for the sizes that it can answer.
  double price(size_t source, double seconds) {
    const double in_vain = std::min(std::exchange(examiner_.unanswered_seconds, 0), seconds);
    if (source != kFullSize) return seconds + 2 * in_vain;
    const bool rushes =
        plans_[source].share == kSpecialistPlan.share && now() < board_.started + kRushSeconds;
    return rushes ? seconds / 2.5 : seconds;
  }

  bool is_open(size_t source) {
    if (source == kFromGenerator) return generator_.has_value();
    if (!setup_.spec || source == kFromCorpus) return false;
    const bool guided = guided_ != nullptr && guided_->ready();
    if (source == kFromCoverage) return guided;
    const bool due = searched_ >= plans_[source].delay ||
                     (post_.options.counted() && board_.claimed_cases >= post_.options.runs / 2);
    if (plans_[source].share == 0) return false;
    return due && (post_.options.strategy != Strategy::coverage || (!guided && source == 0));
  }

  /// The open source that is furthest behind its share.
  size_t next_source() {
    size_t next = kSourceCount;
    for (size_t source = 0; source < kSourceCount; ++source) {
      if (!is_open(source)) {
        // One that opens late does not get to catch up.
        spent_[source] = std::max(spent_[source], pace_ * plans_[source].share);
      } else if (next == kSourceCount ||
                 spent_[source] / plans_[source].share < spent_[next] / plans_[next].share) {
        next = source;
      }
    }
    pace_ = spent_[next] / plans_[next].share;
    return next;
  }

  size_t examine(std::span<const std::string> texts, size_t source) {
    views_.assign(texts.begin(), texts.end());
    return examiner_.examine(views_, source);
  }

  size_t draw(size_t source) {
    const size_t count = batches_[source];
    const uint64_t first = board_.tallies[source].next.fetch_add(count);
    generators::Generator& generator = random_->generator();
    if (texts_.size() < count) texts_.resize(count);
    for (size_t i = 0; i < count; ++i) {
      const spec::Case input = random_->draw(static_cast<generators::Size>(source), first + i);
      spec::print(*setup_.spec, input, texts_[i]);
      if (first + i < (input.items() > 100'000 ? 2 : 256) || (first + i) % 64 == 0) note_reach(input);
    }
    board_.repairs += std::exchange(generator.attempts, 0);
    board_.give_ups += std::exchange(generator.give_ups, 0);
    return examine({texts_.data(), count}, source);
  }

  void note_reach(const spec::Case& input) {
    generators::Reach reach(*setup_.spec);
    reach.add(*builder_, input);
    for (size_t node = 0; node < reach.rows.size(); ++node) board_.rows[node] += reach.rows[node];
    for (size_t field = 0; field < reach.bounds.size(); ++field) board_.bounds[field] |= reach.bounds[field];
  }

  size_t explore() {
    if (now() > next_sync_) sync_coverage();
    const std::vector<std::string>& tried = guided_->explore(batches_[kFromCoverage], kSliceSeconds);
    if (spec::Case input; !tried.empty() && reader_->try_read(tried[0], input)) note_reach(input);
    return examine(tried, kFromCoverage);
  }

  /// Offers libFuzzer the cases that earlier runs and other workers have kept.
  void sync_coverage() {
    const double start = now();
    const bool first = next_sync_ == 0;
    const Warn warn = [&](const std::string& text) {
      if (first && post_.index == 0) post_.warn(text);
    };
    std::vector<std::filesystem::path> paths = post_.corpus.list(Corpus::Shelf::coverage, warn);
    if (post_.index == 0 && paths.size() > 2 * reduced_size_ + kSavesBetweenReductions) {
      post_.heartbeat(static_cast<double>(paths.size()) / 10);
      reduced_size_ =
          paths.size() - reduce_coverage(examiner_.judge, post_.corpus, [](const std::string&) {});
    }
    std::set<std::string> present;
    for (const std::filesystem::path& path : paths) {
      present.insert(path.filename());
      if (synced_.contains(path.filename())) continue;
      if (auto text = valid_text(path, warn)) guided_->offer(std::move(*text), true);
    }
    synced_ = std::move(present);
    for (const std::string& seed : first ? setup_.seeds : std::vector<std::string>())
      guided_->offer(seed, true);
    next_sync_ = now() + 2 + 50 * (now() - start);
  }

  /// A stored case in canonical form, if the spec, with any narrowing, accepts it.
  std::optional<std::string> valid_text(const std::filesystem::path& path, const Warn& warn) {
    auto stored = Corpus::load(path, warn);
    if (!stored) return {};
    try {
      return canonical(stored->text, path);
    } catch (const spec::InputError& error) {
      warn(std::string(error.what()) + "; left alone");
      return {};
    }
  }

  /// Nothing if only the narrowing rejects the text. Throws if the problem itself does.
  std::optional<std::string> canonical(const std::string& text, const std::string& name) {
    if (!setup_.spec) return text;
    if (spec::Case input; reader_->try_read(text, input)) return spec::print(*setup_.spec, input);
    spec::read(*setup_.whole_spec(), text, name);
    return {};
  }

  /// What failed before is the likeliest to fail again.
  void resume() {
    const Warn warn = [&](const std::string& text) { post_.warn(text); };
    for (const Corpus::Shelf shelf :
         {Corpus::Shelf::findings, Corpus::Shelf::pending, Corpus::Shelf::samples}) {
      std::vector<std::filesystem::path> paths = post_.corpus.list(shelf, warn);
      std::error_code gone;
      std::ranges::stable_sort(paths, {}, [&](const std::filesystem::path& path) {
        return std::filesystem::file_size(path, gone);
      });
      for (const std::filesystem::path& path : paths) {
        if (examiner_.done()) return;
        if (const auto text = valid_text(path, warn)) examine({&*text, 1}, kFromCorpus);
      }
    }
    if (guided_ == nullptr) {
      for (const std::filesystem::path& path : post_.corpus.list(Corpus::Shelf::coverage, warn))
        valid_text(path, warn);
    }
  }

  std::string generated() {
    const uint64_t seed =
        spec::Random(post_.options.seed).below(1'000'000'000) + board_.tallies[kFromGenerator].next++;
    last_seed_ = seed;
    return generator_->generate(seed);
  }

  size_t use_generator() {
    texts_.clear();
    for (size_t i = 0; i < batches_[kFromGenerator]; ++i) {
      const std::string text = generated();
      if (auto valid =
              canonical(text, fmt::format("the output of {} {}", setup_.generator->name(), last_seed_)))
        texts_.push_back(std::move(*valid));
    }
    return examine(texts_, kFromGenerator);
  }

  /// Goes on generating for a moment, and judges only the cases that are shorter than the one in hand.
  void find_shorter(std::string& input, Failure& failure) {
    constexpr double kPatience = 1.5;
    Judge& judge = examiner_.judge;
    const double limit = now() + post_.options.minimise_seconds;
    try {
      for (double end = now() + kPatience; now() < std::min(end, limit);) {
        std::string text = generated();
        if (GroupTable::size_of(text) >= GroupTable::size_of(input) || !judge.admits(text)) continue;
        auto shorter = judge.judge(failure.engine, text, judge.answer(text, judge.oracle_patience()));
        if (!shorter || !shorter->same_kind(failure)) continue;
        input = std::move(text);
        failure = std::move(*shorter);
        end = now() + kPatience;
      }
    } catch (const runner::Interrupted&) {
      // The shortest so far stands.
    }
  }

  const Post& post_;
  const Setup& setup_;
  Board& board_;
  Examiner examiner_;
  std::optional<generators::RandomCases> random_;
  std::optional<spec::Reader> reader_;
  std::optional<spec::Builder> builder_;
  std::optional<runner::Generator> generator_;
  GuidedSearch* guided_ = nullptr;
  std::array<double, kSourceCount> spent_{};
  std::vector<size_t> batches_ = std::vector<size_t>(kSourceCount, 1);
  std::array<size_t, kSourceCount> slices_{};
  std::array<Plan, kSourceCount> plans_ = kPlans;
  double searched_ = 0;
  double pace_ = 0;
  std::vector<std::string> texts_;
  std::vector<std::string_view> views_;
  std::set<std::string> synced_;
  double next_sync_ = 0;
  size_t reduced_size_ = 0;
  uint64_t last_seed_ = 0;
};

}  // namespace

void run_search_worker(const Post& post) { SearchWorker(post).run(); }

}  // namespace lockstep::fuzz
