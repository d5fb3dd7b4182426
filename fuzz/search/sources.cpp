#include "fuzz/search/sources.hpp"

#include <fmt/format.h>

#include "fuzz/search/bred.hpp"
#include "fuzz/search/guided.hpp"

namespace lockstep::fuzz {
namespace {

using generators::Size;

/// Numbered cases from the spec alone.
class RandomSource : public Source {
 public:
  RandomSource(const SourceContext& context, const generators::Series& series, Size size, uint64_t most)
      : context_(context), series_(series), size_(size), most_(most) {}

  bool has_cases() override {
    const bool replaced = context_.worker.options.strategy == Strategy::coverage && context_.coverage.ready();
    return !replaced && context_.counts.next < most_;
  }

  void draw(size_t count, CaseList& out) override {
    const WorkerContext& worker = context_.worker;
    generators::Generator& generator = *context_.generator;
    const uint64_t first = context_.counts.next.fetch_add(count);
    for (uint64_t number = first; number < std::min(first + count, most_); ++number) {
      TestCase& test = out.add();
      generator.generate(series_, size_, worker.options.seed, number, test.input);
      spec::print(generator.spec(), test.input, test.text);
    }
    worker.board.repairs += std::exchange(generator.attempts, 0);
    worker.board.give_ups += std::exchange(generator.give_ups, 0);
  }

  void restart() override {
    if (!context_.counts.restarted.exchange(true)) context_.counts.next = 0;
  }

 private:
  SourceContext context_;
  const generators::Series& series_;
  Size size_;
  uint64_t most_;
};

template <Size size>
std::unique_ptr<Source> make_random(const SourceContext& context) {
  if (context.generator == nullptr) return nullptr;
  return std::make_unique<RandomSource>(context, generators::search_series(size), size, UINT64_MAX);
}

std::unique_ptr<Source> make_bounds(const SourceContext& context) {
  constexpr uint64_t kCases = 64;
  static const generators::Series kBounds{{}, {generators::Style::bounds}};
  if (context.generator == nullptr) return nullptr;
  return std::make_unique<RandomSource>(context, kBounds, Size::tiny, kCases);
}

/// What failed before is the likeliest to fail again.
class StoredSource : public Source {
 public:
  explicit StoredSource(const WorkerContext& worker) : worker_(worker) {
    for (const Corpus::Shelf shelf :
         {Corpus::Shelf::findings, Corpus::Shelf::pending, Corpus::Shelf::samples}) {
      std::vector<std::filesystem::path> paths = worker.corpus.list(shelf, worker.judge.journal.warn);
      std::error_code gone;
      std::ranges::stable_sort(paths, {},
                               [&](const auto& path) { return std::filesystem::file_size(path, gone); });
      paths_.insert(paths_.end(), paths.begin(), paths.end());
    }
    if (worker.setup.spec && worker.options.strategy != Strategy::random) return;
    TestCase unused;
    for (const auto& path : worker.corpus.list(Corpus::Shelf::coverage, worker.judge.journal.warn))
      load_case(worker.setup, path, worker.judge.journal.warn, unused);
  }

  bool has_cases() override { return next_ < worker_.setup.samples.size() + paths_.size(); }
  void draw(size_t /*count*/, CaseList& out) override {
    const Setup& setup = worker_.setup;
    const size_t index = next_++;
    const bool read =
        index < setup.samples.size()
            ? read_case(setup, setup.samples[index], "a sample", out.add())
            : load_case(setup, paths_[index - setup.samples.size()], worker_.judge.journal.warn, out.add());
    if (!read) out.clear();
  }
  void restart() override { next_ = 0; }

 private:
  const WorkerContext& worker_;
  std::vector<std::filesystem::path> paths_;
  size_t next_ = 0;
};

std::unique_ptr<Source> make_stored(const SourceContext& context) {
  return context.worker.index == 0 ? std::make_unique<StoredSource>(context.worker) : nullptr;
}

class GeneratorSource : public Source {
 public:
  GeneratorSource(const WorkerContext& worker, const runner::Program& program)
      : worker_(worker), name_(program.name()), generator_(program) {}

  void draw(size_t count, CaseList& out) override {
    for (size_t made = 0; made < count; ++made) {
      const uint64_t seed = next_generator_seed(worker_);
      std::string text = generator_.generate(seed);
      if (!read_case(worker_.setup, std::move(text), fmt::format("the output of {} {}", name_, seed),
                     out.add()))
        out.remove(out.size() - 1);
    }
  }

 private:
  const WorkerContext& worker_;
  std::string name_;
  runner::UserGenerator generator_;
};

std::unique_ptr<Source> make_generated(const SourceContext& context) {
  const auto& program = context.worker.setup.generator;
  return program ? std::make_unique<GeneratorSource>(context.worker, *program) : nullptr;
}

using Bulk = SourceKind::Bulk;

// Shallow bugs should show before any large case is built, hence the delays.
constexpr SourceKind kSources[] = {
    {.name = "corpus",
     .claim = {.share = 1000, .early = true},
     .oracle_seconds = kForever,
     .beside_reference = 0.25,
     .sanitized = true,
     .make = make_stored},
    {.name = "bounds", .claim = {.share = 30, .early = true}, .make = make_bounds},
    {.name = "tiny", .claim = {.share = 9, .early = true, .cheap = true}, .make = make_random<Size::tiny>},
    {.name = "small", .claim = {.share = 18, .cheap = true}, .make = make_random<Size::small>},
    {.name = "values", .claim = {.share = 14}, .make = make_random<Size::values>},
    {.name = "wide", .claim = {.share = 9, .delay = 0.05}, .make = make_random<Size::wide>},
    {.name = "medium", .claim = {.share = 10, .delay = 0.1}, .make = make_random<Size::medium>},
    {.name = "large",
     .claim = {.share = 6, .delay = 0.2},
     .bulk = Bulk::large,
     .oracle_seconds = 0.25,
     .beside_reference = 0,
     .make = make_random<Size::large>},
    {.name = "max",
     .claim = {.share = 44, .delay = 0.8},
     .bulk = Bulk::full,
     .oracle_seconds = 0.75,
     .beside_reference = 0,
     .sanitized = true,
     .make = make_random<Size::max>},
    {.name = "coverage", .claim = {.share = 24}, .make = make_guided},
    {.name = "comparisons", .claim = {.share = 8, .delay = 0.1}, .make = make_comparisons},
    {.name = "constants", .claim = {.share = 4, .delay = 0.1}, .make = make_constants},
    {.name = "rare-answers", .claim = {.share = 12, .delay = 0.05}, .make = make_rare_answers},
    {.name = "accepted", .claim = {.share = 60}, .make = make_accepted},
    {.name = "generator",
     .claim = {.share = 30, .early = true},
     .oracle_seconds = kForever,
     .beside_reference = 0.25,
     .make = make_generated},
};
static_assert(std::size(kSources) <= kMostSources);

}  // namespace

std::span<const SourceKind> source_kinds() { return kSources; }

bool read_case(const Setup& setup, std::string text, const std::string& name, TestCase& out) {
  out.text = std::move(text);
  if (!setup.spec) return true;
  if (!spec::Reader(*setup.spec).try_read(out.text, out.input)) {
    spec::read(*setup.whole_spec(), out.text, name);
    return false;
  }
  spec::print(*setup.spec, out.input, out.text);
  return true;
}

bool load_case(const Setup& setup, const std::filesystem::path& path, const Warn& warn, TestCase& out) {
  std::optional<StoredCase> stored = Corpus::load(path, warn);
  try {
    return stored && read_case(setup, std::move(stored->text), path, out);
  } catch (const spec::InputError& error) {
    warn(std::string(error.what()) + "; left alone");
    return false;
  }
}

uint64_t next_generator_seed(const WorkerContext& worker) {
  return spec::Random(worker.options.seed).below(1'000'000'000) + worker.board.generator_runs++;
}

}  // namespace lockstep::fuzz
