#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "cli/inputs.hpp"
#include "fuzz/findings/explain.hpp"
#include "runner/files.hpp"

namespace lockstep::cli {
namespace {

using Shelf = fuzz::Corpus::Shelf;

/// Past this many, failing cases get a line each.
constexpr size_t kMostShownWhole = 10;

struct Replayed {
  std::filesystem::path path;
  bool stored = false;  ///< in a corpus, where a bad file is skipped rather than an error
  bool was_finding = false;
};

void add_shelves(Invocation& call, const fuzz::Corpus& corpus, std::initializer_list<Shelf> shelves,
                 std::vector<Replayed>& files) {
  for (const Shelf shelf : shelves) {
    for (std::filesystem::path& path : corpus.list(shelf, call.warner()))
      files.push_back({std::move(path), true, shelf == Shelf::findings || shelf == Shelf::pending});
  }
}

std::vector<Replayed> files_to_replay(Invocation& call, const fuzz::Setup& setup) {
  std::vector<Replayed> files;
  const std::string problem = setup.spec ? setup.name : "";
  const std::filesystem::path& root = setup.corpus;
  // A mistyped --corpus must not pass for an empty one.
  if (call.args.positional.empty() &&
      (fuzz::Corpus::exists(root) || (call.args.is_flag("corpus") && !std::filesystem::is_directory(root)))) {
    add_shelves(call, fuzz::Corpus::open(root, problem), {Shelf::findings, Shelf::pending}, files);
  }
  for (const std::string& argument : call.args.positional) {
    if (fuzz::Corpus::exists(argument)) {
      add_shelves(call, fuzz::Corpus::open(argument, problem),
                  {Shelf::findings, Shelf::pending, Shelf::samples, Shelf::coverage}, files);
    } else if (std::filesystem::is_directory(argument)) {
      const bool is_shelf = fuzz::Corpus::exists(std::filesystem::path(argument) / "..");
      for (std::filesystem::path& path : inputs_in(argument)) {
        const bool finding = is_shelf && path.parent_path().filename() == "findings";
        files.push_back({std::move(path), is_shelf, finding});
      }
    } else {
      if (argument != "-" && !std::filesystem::exists(argument)) runner::read_file(argument);
      files.push_back({argument});
    }
  }
  return files;
}

class Replayer {
 public:
  Replayer(Invocation& call, const fuzz::Setup& setup) : call_(call), setup_(setup), judge_(setup) {
    call.listen_to(judge_.journal);
    if (setup.spec) reader_.emplace(*setup.spec);
  }

  void replay(const Replayed& file) {
    const std::optional<fuzz::Failure> before = recorded(file.path);
    findings += file.was_finding ? 1 : 0;
    const auto input = load(file);
    if (!input) return;
    judge_.journal.file = file.path;
    const fuzz::Answer answer = trusted_answer(call_, judge_, *input, file.path);
    // A finding counts as fixed only in a fresh process; one recorded as flaky, only in many.
    const int fresh_runs = before && before->flaky ? 30 : file.was_finding ? 1 : 0;
    const bool sanitized = sanitizers_are_ready();
    const fuzz::Judgement judgement =
        judge_.judge(*input, {.answers = {&answer, 1},
                              .fresh_runs = fresh_runs,
                              .sanitized = sanitized,
                              .ordinary = before && before->variant == runner::Variant::ordinary});
    if (!judgement.failed() && !sanitized) return unsanitized_.push_back({file, *input, judgement, before});
    conclude(file, *input, judgement, before);
  }

  /// No case passes without the sanitizers.
  void finish() {
    if (!unsanitized_.empty()) call_.build(setup_, true);
    for (auto& [file, input, judgement, before] : unsanitized_) {
      judge_.journal.file = file.path;
      fuzz::Judgement second = judge_.sanitize(input, {});
      judgement.failures = std::move(second.failures);
      if (second.undecided) judgement.add(*second.undecided);
      conclude(file, input, judgement, before);
    }
  }

  size_t findings = 0;
  size_t decided = 0;  ///< of the findings
  size_t failing = 0;
  size_t unanswered = 0;
  std::vector<std::string> fixed;
  std::vector<std::string> open;

 private:
  struct Waiting {
    Replayed file;
    std::string input;
    fuzz::Judgement judgement;
    std::optional<fuzz::Failure> before;
  };

  bool sanitizers_are_ready() const {
    constexpr auto kSanitized = runner::Variant::sanitized;
    return !setup_.sanitize || std::ranges::all_of(setup_.engines, [](const runner::Program& engine) {
      return !engine.supports(kSanitized) || engine.ready(kSanitized) || engine.failure(kSanitized);
    });
  }

  void conclude(const Replayed& file, const std::string& input, const fuzz::Judgement& judgement,
                const std::optional<fuzz::Failure>& before) {
    show(file, input, judgement);
    failing += judgement.failed() ? 1 : 0;
    if (judgement.failed() || !judgement.undecided) return close(file, !judgement.failed());

    // Where no answer was ever wrong, a run that ends well shows a fix.
    const fuzz::Doubt doubt = judgement.undecided->doubt;
    // So does, for a contradiction, the same check.
    const bool needs_answer = before ? before->verdict == fuzz::Verdict::wrong_answer &&
                                           !fuzz::was_checked_again(*before, judgement.checks)
                                     : file.was_finding && setup_.compares();
    unanswered += doubt == fuzz::Doubt::no_answer ? 1 : 0;
    if (doubt == fuzz::Doubt::no_answer && !needs_answer) return close(file, true);
    decided += file.was_finding && doubt == fuzz::Doubt::shared_limit ? 1 : 0;
    open.push_back(fmt::format("{} ({})", spec::printable(file.path.string()), to_string(doubt)));
  }

  std::optional<std::string> load(const Replayed& file) {
    auto stored = file.stored ? fuzz::Corpus::load(file.path, call_.warner())
                              : fuzz::StoredCase{file.path, runner::read_file(file.path)};
    if (!stored || !reader_) return stored ? std::optional(std::move(stored->text)) : std::nullopt;
    try {
      reader_->read(stored->text, file.path, case_);
    } catch (const spec::InputError& error) {
      if (!file.stored) throw;
      call_.warn(std::string(error.what()) + "; left alone");
      call_.record({file.path, "lockstep", "", error.what(), true});
      return {};
    }
    warn_of_reading(call_, *setup_.spec, *reader_, case_);
    return spec::print(*setup_.spec, case_);
  }

  /// How the case failed, if it is a finding of a corpus. Of several records, a wrong answer counts.
  std::optional<fuzz::Failure> recorded(const std::filesystem::path& path) {
    const std::filesystem::path root = path.parent_path().parent_path();
    if (path.parent_path().filename() != "findings" || !fuzz::Corpus::exists(root)) return {};
    const auto [records, is_new] = records_.try_emplace(root);
    for (const fuzz::Finding& finding : is_new ? fuzz::Corpus::open(root).findings([](const std::string&) {})
                                               : std::vector<fuzz::Finding>()) {
      if (finding.engine.empty()) continue;
      fuzz::Failure& known =
          records->second.try_emplace(std::filesystem::path(finding.path).filename(), finding.failure)
              .first->second;
      if (finding.failure.verdict < known.verdict)
        std::tie(known.verdict, known.answered_by, known.site) =
            std::tie(finding.failure.verdict, finding.failure.answered_by, finding.failure.site);
      known.variant = std::max(known.variant, finding.failure.variant);
      known.flaky |= finding.failure.flaky;
    }
    const auto found = records->second.find(path.filename());
    return found == records->second.end() ? std::nullopt : std::optional(found->second);
  }

  void show(const Replayed& file, const std::string& input, const fuzz::Judgement& judgement) {
    for (size_t engine = 0; engine < setup_.engines.size(); ++engine) {
      const std::string& name = setup_.engines[engine].name();
      const auto failure = std::ranges::find(judgement.failures, engine, &fuzz::Failure::engine);
      if (failure != judgement.failures.end()) {
        fuzz::Finding finding = fuzz::make_finding(judge_, input, *failure);
        finding.path = file.path;
        const std::string lead = setup_.engines.size() > 1 ? " in " + spec::printable(finding.engine) : "";
        call_.report(finding, lead + (file.was_finding ? ": still fails" : ""), failing >= kMostShownWhole);
      } else if (call_.args.has("junit")) {
        const std::string why = judgement.undecided.value_or(fuzz::Undecided{}).why;
        call_.record({file.path, name, "", why, !why.empty()});
      }
    }
  }

  void close(const Replayed& file, bool passed) {
    decided += file.was_finding ? 1 : 0;
    if (passed && file.was_finding) fixed.push_back(spec::printable(file.path.string()));
  }

  Invocation& call_;
  const fuzz::Setup& setup_;
  fuzz::Judge judge_;
  std::optional<spec::Reader> reader_;
  spec::Case case_;
  std::vector<Waiting> unsanitized_;
  std::map<std::string, std::map<std::string, fuzz::Failure>> records_;  ///< by corpus and file
};

int run_replay(Invocation& call) {
  // Cases from a user's generator alone have no PROBLEM.
  fuzz::Setup setup = call.problem(!call.args.has("engine"));
  setup.introspects = true;
  call.add_programs(setup);
  const std::vector<Replayed> files = files_to_replay(call, setup);
  call.json()["fixed"] = nlohmann::ordered_json::array();
  if (files.empty()) {
    call.print("there is nothing to replay" +
               (call.args.positional.empty()
                    ? ": " + spec::printable(setup.corpus.string()) + " has no findings\n"
                    : "\n"));
    if (call.wants_json()) call.note("there is nothing to replay");
    return kFine;
  }
  // A mistyped input should not have to wait for the compiler.
  for (const Replayed& file : files) {
    if (!file.stored && setup.spec && std::filesystem::is_regular_file(file.path))
      read_input(call, *setup.spec, file.path);
  }
  call.build(setup);
  std::vector<runner::BuildJob> later;
  for (const runner::Program& engine : setup.engines) {
    if (setup.sanitize) later.push_back({engine, runner::Variant::sanitized});
  }
  const runner::BackgroundBuild builds(later);
  Replayer replayer(call, setup);
  const fuzz::Tally& tally = *setup.tally;
  StatusLine status;
  for (const Replayed& file : files) {
    status.show(fmt::format("replaying: {} of {}", grouped(tally.cases), counted(files.size(), "case")));
    replayer.replay(file);
  }
  replayer.finish();
  call.json()["fixed"] = replayer.fixed;
  std::string text = replayer.failing > 0 ? "\n" : "";
  for (const std::string& path : replayer.fixed) text += "fixed   " + path + "\n";
  for (const std::string& path : replayer.open) text += "unsure  " + path + "\n";
  call.print(text +
             fmt::format("replayed {}: {} passed, {} failed{}\n", counted(tally.cases, "case"),
                         grouped(tally.cases - replayer.failing - replayer.open.size()),
                         grouped(replayer.failing),
                         replayer.open.empty() ? "" : ", " + grouped(replayer.open.size()) + " undecided"));
  if (replayer.unanswered > 0)
    call.warn(counted(replayer.unanswered, "case") +
              " had no trusted answer, so only crashes and limits were checked");
  if (replayer.failing > 0) return kFound;
  // A crash that is fixed on a case too large for the oracle is all that was asked.
  const bool only_crashes = replayer.fixed.size() == tally.cases && tally.compared + tally.checked == 0 &&
                            !tally.unresolved() && !tally.has(fuzz::Doubt::trusted_failed);
  if (tally.cases > 0 && !only_crashes) call.require_checked(setup);
  if (replayer.findings > 0 && replayer.decided == 0)
    throw std::runtime_error(
        fmt::format("none of the findings ({}) could be run and judged, so none is known to be fixed",
                    replayer.findings));
  return kFine;
}

}  // namespace

const Command kReplay{"replay",
                      "PROBLEM [FILE|DIR...]",
                      "Runs saved cases (default: the corpus's findings), and says which are fixed.",
                      "replay candy --engine sol.cpp",
                      {},
                      true,
                      run_replay};

}  // namespace lockstep::cli
