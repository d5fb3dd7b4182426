#include "fuzz/search/guided.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <thread>

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv, int (*callback)(const uint8_t*, size_t));

namespace lockstep::fuzz {
namespace {

constexpr spec::Int kModestDimensions = 500;
constexpr size_t kCounters = 1 << 13;
__attribute__((section("__libfuzzer_extra_counters"), used, aligned(64))) uint8_t extra_counters[kCounters];

// libFuzzer's callback takes no context.
GuidedSearch* guided_search = nullptr;

/// Signals, limits and artifacts are the worker's business.
constexpr const char* kLibFuzzerFlags[] = {"lockstep",
                                           "-verbosity=0",
                                           "-len_control=0",
                                           "-max_len=4096",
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

}  // namespace

GuidedSearch::GuidedSearch(const Post& post, Examiner& examiner)
    : post_(post), examiner_(examiner), mutator_(*post.setup.spec), roles_(*post.setup.spec) {
  mutator_.inject = [this](std::string& text) {
    injected_stored_ = !offered_.empty() && offered_.front().stored;
    if (offered_.empty()) return false;
    text = std::move(offered_.front().text);
    offered_.pop_front();
    return true;
  };
}

bool GuidedSearch::ready() {
  for (size_t engine = 0; engine < post_.setup.engines.size(); ++engine) {
    if (std::ranges::count(engines_, engine) == 0 && examiner_.judge.has(engine, runner::Variant::coverage))
      engines_.push_back(engine);
  }
  return !engines_.empty();
}

void GuidedSearch::start() {
  // libFuzzer writes to stderr whatever its verbosity; a worker's own words go through its channel.
  const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  dup2(nowhere, STDERR_FILENO);
  close(nowhere);
  guided_search = this;
  const uint64_t seed = spec::Random(post_.options.seed + post_.index).next() % INT32_MAX + 1;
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

const std::vector<std::string>& GuidedSearch::explore(size_t cases, double seconds) {
  if (!std::exchange(started_, true)) start();
  tried_.clear();
  wanted_ = cases;
  deadline_ = now() + seconds;
  hand_over(true);
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
  return tried_;
}

int GuidedSearch::on_input(const uint8_t* data, size_t size) {
  GuidedSearch& search = *guided_search;
  try {
    search.probe({reinterpret_cast<const char*>(data), size});
  } catch (const std::exception&) {
    search.error_ = std::current_exception();
  }
  if (search.error_ || search.tried_.size() >= search.wanted_ || now() > search.deadline_)
    search.hand_over(false);
  return 0;
}

void GuidedSearch::probe(std::string_view text) {
  // With no feedback at all, libFuzzer gives up.
  extra_counters[0] = 1;
  if (!mutator_.made(text)) return;
  // Large dimensions make many programs slow, and a slow case breeds more, so they get a share of the time.
  const spec::Int dimensions = generators::dimensions_of(*post_.setup.spec, roles_, *mutator_.case_of(text));
  if ((dimensions >= slow_dimensions_ && slow_credit_ < 0) || !examiner_.judge.admits(text)) return;
  tried_.emplace_back(text);
  runner::Limits limits = examiner_.judge.limits(runner::Variant::coverage);
  limits.cpu_seconds = 0.1;
  for (const size_t engine : engines_) {
    const double start = now();
    const runner::Outcome& outcome =
        examiner_.judge.engine(engine, runner::Variant::coverage).run(text, limits);
    const double seconds = now() - start;
    examiner_.note_coverage(engine, text, outcome, injected_stored_);
    const bool slow = typical_seconds_ > 0 && seconds > 30 * typical_seconds_;
    if (slow && dimensions > kModestDimensions)
      slow_dimensions_ = std::min(slow_dimensions_, std::max(dimensions / 4, kModestDimensions));
    // Such a case is run again by the plain build and the oracle, and slows the next few too.
    slow_credit_ += dimensions >= slow_dimensions_ ? -8 * seconds : seconds;
    typical_seconds_ =
        typical_seconds_ == 0 ? seconds : typical_seconds_ * (seconds > typical_seconds_ ? 1.02 : 0.95);
    if (!outcome.ok()) continue;
    for (const auto& [edge, count] : outcome.edges) {
      extra_counters[1 + FeatureMap::slot(engine, edge) % (kCounters - 1)] =
          static_cast<uint8_t>(std::min(count, 255U));
    }
  }
  injected_stored_ = false;
}

}  // namespace lockstep::fuzz
