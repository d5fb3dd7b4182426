// libFuzzer, embedded. Its driver never returns, so it lives on a thread of its own, which runs only
// while the worker waits for it. Another process's features reach it through its extra counters.
#include "fuzz/search/guided.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>
#include <thread>

#include "generators/libfuzzer.hpp"
#include "runner/trace_pc.hpp"

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv, int (*callback)(const uint8_t*, size_t));

namespace lockstep::fuzz {
namespace {

/// Signals, limits and artifacts are the worker's business.
constexpr const char* kLibFuzzerFlags[] = {"lockstep",
                                           "-verbosity=0",
                                           "-len_control=0",
                                           "-max_len=16000",
                                           "-timeout=0",
                                           "-rss_limit_mb=0",
                                           "-detect_leaks=0",
                                           "-handle_segv=0",
                                           "-handle_bus=0",
                                           "-handle_abrt=0",
                                           "-handle_ill=0",
                                           "-handle_fpe=0",
                                           "-handle_int=0",
                                           "-handle_term=0",
                                           "-handle_xfsz=0",
                                           "-handle_usr1=0",
                                           "-handle_usr2=0",
                                           "-print_funcs=0",
                                           "-mutate_depth=4",
                                           "-report_slow_units=1000000",
                                           "-exact_artifact_path=/dev/null"};

static_assert(Coverage::kLargestKept == 16'000, "-max_len must take every case that is kept");

class GuidedSearch : public Source {
 public:
  explicit GuidedSearch(const SourceContext& context);

  bool has_cases() override { return coverage_.ready(); }
  void draw(size_t count, CaseList& out) override;

 private:
  static int on_input(const uint8_t* data, size_t size);
  void start();
  /// Gives the turn to libFuzzer or to the worker, and waits until it comes back.
  void hand_over(bool to_fuzzer);
  void probe(std::string_view text);
  void read_corpus();

  // libFuzzer's callback takes no context.
  static inline GuidedSearch* instance = nullptr;

  const WorkerContext& worker_;
  Coverage& coverage_;
  const generators::Roles& roles_;
  generators::TextMutator mutator_;
  std::span<uint8_t> counters_ = runner::take_libfuzzer_counters();
  std::deque<std::string> offered_;
  std::set<std::string> read_;  ///< names on the coverage shelf
  double next_reading_ = 0;
  size_t reduced_size_ = 0;

  CaseList* out_ = nullptr;
  size_t wanted_ = 0;
  double turn_ends_ = 0;
  double typical_seconds_ = 0;
  spec::Int slow_dimensions_ = 20'000;
  double slow_credit_ = -0.05;
  std::exception_ptr error_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool fuzzer_runs_ = false;
};

GuidedSearch::GuidedSearch(const SourceContext& context)
    : worker_(context.worker),
      coverage_(context.coverage),
      roles_(context.generator->roles()),
      mutator_(*worker_.setup.spec),
      offered_(worker_.setup.seeds.begin(), worker_.setup.seeds.end()) {
  constexpr size_t kLargestGrown = 4096;
  mutator_.largest_grown = kLargestGrown;
  mutator_.inject = [this](std::string& text) {
    if (offered_.empty()) return false;
    text = std::move(offered_.front());
    offered_.pop_front();
    return true;
  };
}

void GuidedSearch::start() {
  // libFuzzer writes to stderr whatever its verbosity; a worker's own words go through its pipe.
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  dup2(nowhere, STDERR_FILENO);
  close(nowhere);
  instance = this;
  const uint64_t seed = spec::Random(worker_.options.seed + worker_.index).next() % INT32_MAX + 1;
  std::thread([this, seed] {
    std::vector<std::string> words(std::begin(kLibFuzzerFlags), std::end(kLibFuzzerFlags));
    words.push_back("-seed=" + std::to_string(seed));
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) pointers.push_back(word.data());
    int count = static_cast<int>(pointers.size());
    pointers.push_back(nullptr);
    char** arguments = pointers.data();
    {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return fuzzer_runs_; });
    }
    try {
      LLVMFuzzerRunDriver(&count, &arguments, on_input);
    } catch (const std::exception&) {
      error_ = std::current_exception();
    }
    while (true) hand_over(false);
  }).detach();
}

void GuidedSearch::hand_over(bool to_fuzzer) {
  std::unique_lock lock(mutex_);
  fuzzer_runs_ = to_fuzzer;
  changed_.notify_one();
  changed_.wait(lock, [&] { return fuzzer_runs_ != to_fuzzer; });
}

/// Offers libFuzzer the cases that earlier runs and other workers have kept.
void GuidedSearch::read_corpus() {
  constexpr size_t kSavesBetweenReductions = 500;
  const Timer timer(worker_.setup.clock);
  const Warn silent = [](const std::string&) {};
  const Warn& warn = next_reading_ == 0 && worker_.index == 0 ? worker_.judge.journal.warn : silent;
  const std::vector<std::filesystem::path> paths = worker_.corpus.list(Corpus::Shelf::coverage, warn);
  if (worker_.index == 0 && paths.size() > 2 * reduced_size_ + kSavesBetweenReductions) {
    reduced_size_ = paths.size();
    reduced_size_ -= reduce_coverage(worker_.judge, worker_.corpus, silent);
  }
  std::set<std::string> present;
  TestCase test;
  for (const std::filesystem::path& path : paths) {
    present.insert(path.filename());
    if (!read_.contains(path.filename()) && load_case(worker_.setup, path, warn, test))
      offered_.push_back(test.text);
  }
  read_ = std::move(present);
  next_reading_ = worker_.setup.clock() + 2 + 50 * timer.spent();
}

void GuidedSearch::draw(size_t count, CaseList& out) {
  constexpr double kTurnSeconds = 0.01;
  if (worker_.setup.clock() > next_reading_) read_corpus();
  if (instance == nullptr) start();
  out_ = &out;
  wanted_ = count;
  turn_ends_ = worker_.setup.clock() + kTurnSeconds;
  hand_over(true);
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

int GuidedSearch::on_input(const uint8_t* data, size_t size) {
  GuidedSearch& search = *instance;
  try {
    search.probe({reinterpret_cast<const char*>(data), size});
  } catch (const std::exception&) {
    search.error_ = std::current_exception();
  }
  if (search.error_ || search.out_->size() >= search.wanted_ ||
      search.worker_.setup.clock() > search.turn_ends_)
    search.hand_over(false);
  return 0;
}

void GuidedSearch::probe(std::string_view text) {
  constexpr spec::Int kModestDimensions = 500;
  constexpr double kProbeSeconds = 0.1;
  // With no feedback at all, libFuzzer gives up.
  counters_[0] = 1;
  if (!mutator_.made(text)) return;
  // Large dimensions make many programs slow, and a slow case breeds more, so they get a share of the time.
  const spec::Case& input = *mutator_.case_of(text);
  const spec::Int dimensions = generators::dimensions_of(*worker_.setup.spec, roles_, input);
  if ((dimensions >= slow_dimensions_ && slow_credit_ < 0) || !worker_.judge.admits(text)) return;
  TestCase& test = out_->add();
  test.input = input;
  test.text = text;
  test.mutations = mutator_.mutations();
  test.probed = true;

  const double start = worker_.setup.clock();
  for (const auto& [domain, id, count] : coverage_.run(text, kProbeSeconds, mutator_.injected()))
    counters_[1 + (id + static_cast<size_t>(domain) * Feature::kIds) % (counters_.size() - 1)] =
        static_cast<uint8_t>(std::min(count, 255U));
  const double seconds = worker_.setup.clock() - start;
  const bool slow = typical_seconds_ > 0 && seconds > 30 * typical_seconds_;
  if (slow && dimensions > kModestDimensions)
    slow_dimensions_ = std::min(slow_dimensions_, std::max(dimensions / 4, kModestDimensions));
  // Such a case is run again by the plain build and the oracle, and slows the next few too.
  slow_credit_ += dimensions >= slow_dimensions_ ? -8 * seconds : seconds;
  typical_seconds_ =
      typical_seconds_ == 0 ? seconds : typical_seconds_ * (seconds > typical_seconds_ ? 1.02 : 0.95);
}

}  // namespace

std::unique_ptr<Source> make_guided(const SourceContext& context) {
  if (context.generator == nullptr || context.worker.options.strategy == Strategy::random) return nullptr;
  return std::make_unique<GuidedSearch>(context);
}

}  // namespace lockstep::fuzz
