// lockstep::check: a fixed, seeded list of cases, for a test suite.
#include "api/hosting.hpp"
#include "api/internals.hpp"
#include "cli/format.hpp"
#include "fuzz/findings/explain.hpp"
#include "fuzz/findings/filing.hpp"
#include "fuzz/store/corpus.hpp"
#include "generators/generator.hpp"
#include "generators/ration.hpp"
#include "runner/posix.hpp"

namespace lockstep {
namespace {

fuzz::Setup setup_of(const std::shared_ptr<api::Driver>& driver, const CheckOptions& options) {
  fuzz::Setup setup = api::host(driver, false);
  setup.corpus =
      options.corpus.empty() ? fuzz::Corpus::default_root(setup.name) : std::filesystem::path(options.corpus);
  return setup;
}

class Check {
 public:
  Check(const AnyPair& pair, const CheckOptions& options)
      : options_(options),
        driver_(std::make_shared<api::Driver>(pair)),
        setup_(setup_of(driver_, options)),
        judge_(setup_),
        generator_(*driver_->spec()) {
    judge_.journal.warn = [this](const std::string& text) { result_.warnings.push_back(text); };
  }

  CheckResult run() {
    try {
      replay();
      if (result_) search();
    } catch (const std::runtime_error& error) {
      if (!setup_.tally->has(fuzz::Doubt::trusted_broken)) throw;
      result_.failure = spec::printable(error.what());
    }
    if (result_) own_up();
    return result_;
  }

 private:
  static constexpr uint64_t kBatch = 256;
  static constexpr double kSecondsOfLoops = 4;

  /// What the process that runs the batches has not done.
  struct Omissions {
    fuzz::Count uncompared{0};
    fuzz::Count loops{0};
    double loop_seconds = 0;
  };

  void own_up() {
    if (omitted_->uncompared > 0 || setup_.tally->undecided[static_cast<size_t>(fuzz::Doubt::no_answer)] > 0)
      result_.warnings.emplace_back("some cases took too long to be compared to the end");
    if (omitted_->loops > 0)
      result_.warnings.push_back("there was no time for " + cli::counted(omitted_->loops, "case") +
                                 " with long loops; the program's `fuzz` tries more");
  }

  void replay() {
    if (!fuzz::Corpus::exists(setup_.corpus)) return;
    using Shelf = fuzz::Corpus::Shelf;
    const fuzz::Corpus corpus = fuzz::Corpus::open(setup_.corpus, setup_.name);
    const fuzz::Warn& warn = judge_.journal.warn;
    spec::Reader reader(*driver_->spec());
    size_t findings = 0;
    for (const Shelf shelf : {Shelf::findings, Shelf::pending, Shelf::samples, Shelf::coverage}) {
      if (shelf == Shelf::samples && findings > 0 && result_.replayed == 0) {
        result_.failure =
            "none of the findings in " + spec::printable(setup_.corpus.string()) +
            " could be read, so none is known to be fixed. Update or delete them; or if they are "
            "another pair's, give this one a corpus of its own with named()\n";
        return;
      }
      for (const std::filesystem::path& path : corpus.list(shelf, warn)) {
        ++findings;
        const std::optional<fuzz::StoredCase> stored = fuzz::Corpus::load(path, warn);
        if (!stored) continue;
        try {
          reader.read(stored->text, path, case_);
        } catch (const spec::InputError& error) {
          warn(std::string("skipped: ") + error.what());
          continue;
        }
        ++result_.replayed;
        if (fails(stored->text, shelf == Shelf::findings ? path.string() : "")) return;
      }
    }
  }

  /// A batch is generated where it runs, with no text between. Only one that fails is made again here.
  void search() {
    const auto run_batch = [this](std::string_view first, std::string& verdict) {
      const uint64_t begin = std::stoull(std::string(first));
      for (uint64_t number = begin; number < batch_end(begin) && verdict.empty(); ++number) {
        const spec::Case& input = generate(number);
        const bool is_long = ration_.repetitions(input) > generators::Ration::kLight;
        if (is_long && omitted_->loop_seconds > kSecondsOfLoops) {
          ++omitted_->loops;
          continue;
        }
        const double start = is_long ? fuzz::now() : 0;
        if (!api::passes_watched(*driver_, input)) verdict = "failed";
        if (is_long) omitted_->loop_seconds += fuzz::now() - start;
        if (!driver_->compared()) ++omitted_->uncompared;
      }
    };
    runner::Runner batches(runner::Program::from_function(setup_.name, run_batch));
    while (result_.generated < options_.cases) {
      const uint64_t end = batch_end(result_.generated);
      const runner::Outcome& outcome = batches.run(std::to_string(result_.generated), setup_.limits);
      if (outcome.ok() && outcome.output.empty()) {
        setup_.tally->cases += end - result_.generated;
        result_.generated = end;
      }
      while (result_.generated < end) {
        if (fails(spec::print(*driver_->spec(), generate(result_.generated++)))) return;
      }
      // Many cases may together be over a limit that each one keeps.
      if (setup_.tally->has(fuzz::Doubt::trusted_failed)) continue;
      if (outcome.status == runner::Status::crash || (outcome.ok() && !outcome.output.empty())) {
        result_.failure =
            "a case fails after others in the same process, but not alone: the pair keeps state "
            "between cases, or is not deterministic\n" +
            spec::printable(outcome.detail);
        return;
      }
    }
  }

  uint64_t batch_end(uint64_t begin) const { return begin + std::min(kBatch, options_.cases - begin); }

  /// The larger a size, the rarer its cases.
  const spec::Case& generate(uint64_t number) {
    using Rung = generators::Size;
    constexpr std::pair<Rung, uint64_t> kPeriods[] = {
        {Rung::max, 4096}, {Rung::large, 512}, {Rung::medium, 32}, {Rung::wide, 7},
        {Rung::values, 3}, {Rung::small, 2},   {Rung::tiny, 1}};
    for (const auto& [rung, period] : kPeriods) {
      if (rung > api::top_rung(options_.largest) || (number + 1) % period != 0) continue;
      generator_.generate(rung, options_.seed, number / period, case_);
      break;
    }
    return case_;
  }

  /// A finding that is `saved_as` a file already is shown as it is.
  bool fails(const std::string& text, const std::string& saved_as = {}) {
    const fuzz::Judgement judgement = judge_.judge(text, {});
    if (!judgement.failed()) return false;
    const fuzz::Failure& failure = judgement.failures[0];
    fuzz::Filing filing{{"check"}, options_.seed};
    filing.is_news = [first = true](fuzz::Finding&) mutable { return std::exchange(first, false); };
    fuzz::Finding finding = saved_as.empty() ? fuzz::file_failure(judge_, text, failure, filing)[0]
                                             : fuzz::make_finding(judge_, text, failure);
    if (!saved_as.empty()) finding.path = saved_as;
    result_.failure =
        cli::headline(finding.failure) + "\n\n" + cli::describe(finding, false) +
        (finding.path.empty() ? "\nnot saved: " + finding.save_error : "\nsaved   " + finding.path) + "\n";
    return true;
  }

  const CheckOptions& options_;
  const std::shared_ptr<api::Driver> driver_;
  const fuzz::Setup setup_;
  fuzz::Judge judge_;
  generators::Generator generator_;
  const generators::Ration ration_{*driver_->spec()};
  const std::shared_ptr<Omissions> omitted_ = fuzz::make_shared_between_processes<Omissions>();
  spec::Case case_;
  CheckResult result_;
};

}  // namespace

CheckResult check(const AnyPair& pair, const CheckOptions& options) {
  runner::reserve_standard_descriptors();
  return Check(pair, options).run();
}

}  // namespace lockstep
