#include "cli/replayer.hpp"

#include <fmt/format.h>

#include "cli/format.hpp"
#include "cli/inputs.hpp"
#include "fuzz/findings/explain.hpp"
#include "runner/files.hpp"

namespace lockstep::cli {
namespace {

/// Past this many, failing cases get a line each.
constexpr size_t kMostShownWhole = 10;

const fuzz::Setup& built(Invocation& call, const fuzz::Setup& setup) {
  call.build(setup);
  return setup;
}

}  // namespace

void add_shelves(Invocation& call, const fuzz::Corpus& corpus,
                 std::initializer_list<fuzz::Corpus::Shelf> shelves, std::vector<Replayed>& files) {
  using Shelf = fuzz::Corpus::Shelf;
  for (const Shelf shelf : shelves) {
    for (std::filesystem::path& path : corpus.list(shelf, call.warner()))
      files.push_back({std::move(path), true, shelf == Shelf::findings || shelf == Shelf::pending});
  }
}

Replayer::Replayer(Invocation& call, const fuzz::Setup& setup)
    : call_(call), setup_(built(call, setup)), judge_(setup) {
  call.listen_to(judge_.journal);
  if (setup.spec) reader_.emplace(*setup.spec);
}

void Replayer::run(const std::vector<Replayed>& files) {
  std::vector<runner::BuildJob> later;
  for (const runner::Program& engine : setup_.engines) {
    if (setup_.sanitize) later.push_back({engine, runner::Variant::sanitized});
  }
  const runner::BackgroundBuild builds(later);
  StatusLine status;
  for (const Replayed& file : files) {
    status.show(
        fmt::format("replaying: {} of {}", grouped(setup_.tally->cases), counted(files.size(), "case")));
    replay(file);
  }
  finish();
}

int Replayer::conclusion() {
  const fuzz::Tally& tally = *setup_.tally;
  if (unanswered_ > 0)
    call_.warn(counted(unanswered_, "case") +
               " had no trusted answer, so only crashes and limits were checked");
  if (failing > 0) return kFound;
  // A crash that is fixed on a case too large for the oracle is all that was asked.
  const bool only_crashes = fixed.size() == tally.cases && tally.compared + tally.checked == 0 &&
                            !tally.unresolved() && !tally.has(fuzz::Doubt::trusted_failed);
  if (tally.cases > 0 && !only_crashes) call_.require_checked(setup_);
  if (findings_ > 0 && decided_ == 0)
    throw std::runtime_error(fmt::format(
        "none of the findings ({}) could be run and judged, so none is known to be fixed", findings_));
  return kFine;
}

void Replayer::replay(const Replayed& file) {
  const std::optional<fuzz::Failure> before = recorded(file.path);
  findings_ += file.was_finding ? 1 : 0;
  const auto input = load(file);
  if (!input) return;
  judge_.journal.file = file.path;
  const bool is_answered = file.sample != nullptr && file.sample->answer && !setup_.interactor;
  const fuzz::Answer answer =
      is_answered ? fuzz::Answer{fuzz::Answer::Source::file, *file.sample->answer}
                  : trusted_answer(call_, judge_, *input, file.sample != nullptr ? "" : file.path);
  // A finding counts as fixed only in a fresh process; one recorded as flaky, only in many.
  const int fresh_runs = before && before->flaky ? 30 : file.was_finding || judged ? 1 : 0;
  const bool sanitized = sanitizers_are_ready();
  const fuzz::Judgement judgement =
      judge_.judge(*input, {.answers = {&answer, 1},
                            .fresh_runs = fresh_runs,
                            .sanitized = sanitized,
                            .ordinary = before && before->variant == runner::Variant::ordinary,
                            .contradicted = before ? &*before : nullptr});
  if (judged) judged(file, judgement, &judge_.last_outcome());
  if (!judgement.failed() && !sanitized) return unsanitized_.push_back({file, *input, judgement, before});
  conclude(file, *input, judgement, before);
}

void Replayer::finish() {
  if (!unsanitized_.empty()) call_.build(setup_, true);
  for (auto& [file, input, judgement, before] : unsanitized_) {
    judge_.journal.file = file.path;
    fuzz::Judgement second = judge_.sanitize(input, {});
    judgement.failures = std::move(second.failures);
    if (second.undecided) judgement.add(*second.undecided);
    if (judged && judgement.failed()) judged(file, judgement, nullptr);
    conclude(file, input, judgement, before);
  }
}

bool Replayer::sanitizers_are_ready() const {
  constexpr auto kSanitized = runner::Variant::sanitized;
  return !setup_.sanitize || std::ranges::all_of(setup_.engines, [](const runner::Program& engine) {
    return !engine.supports(kSanitized) || engine.ready(kSanitized) || engine.failure(kSanitized);
  });
}

void Replayer::conclude(const Replayed& file, const std::string& input, const fuzz::Judgement& judgement,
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
  unanswered_ += doubt == fuzz::Doubt::no_answer ? 1 : 0;
  if (doubt == fuzz::Doubt::no_answer && !needs_answer) return close(file, true);
  decided_ += file.was_finding && doubt == fuzz::Doubt::shared_limit ? 1 : 0;
  open.push_back(fmt::format("{} ({})", spec::printable(file.path.string()), to_string(doubt)));
}

std::optional<std::string> Replayer::load(const Replayed& file) {
  if (file.sample != nullptr) return file.sample->input;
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

std::optional<fuzz::Failure> Replayer::recorded(const std::filesystem::path& path) {
  const std::filesystem::path root = path.parent_path().parent_path();
  if (path.parent_path().filename() != "findings" || !fuzz::Corpus::exists(root)) return {};
  const auto [records, is_new] = records_.try_emplace(root);
  for (const fuzz::Finding& finding :
       is_new ? fuzz::Corpus::open(root).findings([](const std::string&) {}) : std::vector<fuzz::Finding>()) {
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

void Replayer::show(const Replayed& file, const std::string& input, const fuzz::Judgement& judgement) {
  for (size_t engine = 0; engine < setup_.engines.size(); ++engine) {
    const std::string& name = setup_.engines[engine].name();
    const auto failure = std::ranges::find(judgement.failures, engine, &fuzz::Failure::engine);
    if (failure != judgement.failures.end()) {
      fuzz::Finding finding = fuzz::make_finding(judge_, input, *failure);
      finding.path = file.path;
      if (!first_failure) first_failure = finding;
      const std::string lead = setup_.engines.size() > 1 ? " in " + spec::printable(finding.engine) : "";
      call_.report(finding, lead + (file.was_finding ? ": still fails" : ""), failing >= kMostShownWhole);
    } else if (call_.args.has("junit")) {
      const std::string why = judgement.undecided.value_or(fuzz::Undecided{}).why;
      call_.record({file.path, name, "", why, !why.empty()});
    }
  }
}

void Replayer::close(const Replayed& file, bool passed) {
  decided_ += file.was_finding ? 1 : 0;
  if (passed && file.was_finding) fixed.push_back(spec::printable(file.path.string()));
}

}  // namespace lockstep::cli
