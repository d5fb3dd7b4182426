#include "testset/audit/inquiry.hpp"

#include <fmt/format.h>

#include <numeric>

namespace lockstep::testset::audit {
namespace {

fuzz::Setup with_only(fuzz::Setup setup, const runner::Program& program) {
  setup.engines = {program};
  setup.validator.reset();
  setup.corpus.clear();
  return setup;
}

}  // namespace

Tryout::Tryout(fuzz::Setup setup, const runner::Program& program)
    : setup_(with_only(std::move(setup), program)), judge_(setup_) {}

Result Tryout::run(std::string_view input, const std::string& answer, std::optional<double> seconds) {
  const fuzz::Answer given{fuzz::Answer::Source::file, answer};
  fuzz::Judgement judgement = judge_.judge(
      input, {.rigour = fuzz::Request::Rigour::glance,
              .answers = {&given, 1},
              .engine_seconds = [&](size_t) { return seconds.value_or(setup_.limits.cpu_seconds); },
              .fresh_runs = 1});
  Result result{{}, judge_.last_outcome().cpu_seconds};
  if (judgement.failed()) result.failure = std::move(judgement.failures[0]);
  if (!judgement.failed() && judgement.undecided)
    throw std::runtime_error("a run was undecided: " + std::string(to_string(judgement.undecided->doubt)));
  // The judge takes an output that is the answer to be right, but an answer file need not be a right output.
  if (!result.failure && setup_.checker && !setup_.interactor && output() == answer) {
    if (const auto doubt = judge_.question(input, given))
      result.failure = fuzz::Failure{.detail = doubt->why, .output = answer};
  }
  return result;
}

double Entrant::slowest(const std::vector<size_t>& tests) const {
  double most = 0;
  for (const size_t test : tests) {
    if (const auto found = results.find(test); found != results.end())
      most = std::max(most, found->second.seconds);
  }
  return most;
}

double Entrant::slowest() const {
  double most = 0;
  for (const auto& [test, result] : results) most = std::max(most, result.seconds);
  return most;
}

Inquiry::Inquiry(const Problem& problem, PackagePrograms& programs, const Description& description,
                 const AuditOptions& options)
    : problem(problem), programs(programs), description(description), options(options) {
  report.gaps = problem.gaps;
  report.seconds = problem.seconds.value_or(0);
  for (const StoredTest& test : problem.tests) {
    inputs.push_back(problem.read(test.input));
    answers.push_back(problem.read(test.answer));
  }
}

fuzz::Setup Inquiry::setup_for(const Terms& terms) const {
  fuzz::Setup setup;
  setup.name = "audit";
  programs.equip(setup, terms);
  setup.limits.cpu_seconds = kMargin * report.seconds;
  setup.clock = options.clock;
  // A judge sees only what the plain build does, and knows of no other program.
  setup.sanitize = setup.excuses_shared_limits = false;
  return setup;
}

fuzz::Setup Inquiry::setup_for(const Arena& arena) const {
  fuzz::Setup setup = setup_for(problem.groups[arena.group].terms);
  setup.spec = arena.drawn;
  setup.corpus = scratch_.scratch() + "/" + std::to_string(arena.group);
  return setup;
}

runner::Ruling Inquiry::validate(std::string_view input, const Terms& terms) {
  auto known =
      std::ranges::find_if(validators_, [&](const auto& each) { return each.first.validates_like(terms); });
  if (known != validators_.end()) return known->second.validate(input);
  constexpr size_t kMostKept = 8;
  if (validators_.size() == kMostKept) validators_.pop_front();
  validators_.emplace_back(terms,
                           runner::Validator(setup_for(terms).validators(), problem.convention.protocol));
  return validators_.back().second.validate(input);
}

Entrant* Inquiry::reference() {
  // Times this close say nothing, and then the package's own order holds.
  constexpr double kNoticeable = 0.02;
  Entrant* best = nullptr;
  for (Entrant& entrant : entrants) {
    if (entrant.trusted() && (best == nullptr || 1.5 * entrant.slowest() + kNoticeable < best->slowest()))
      best = &entrant;
  }
  return best;
}

std::vector<size_t> Inquiry::by_size(std::vector<size_t> tests) const {
  std::erase_if(tests, [&](size_t test) { return invalid.contains(test); });
  std::ranges::stable_sort(tests, {}, [&](size_t test) { return inputs[test].size(); });
  return tests;
}

std::vector<size_t> Inquiry::all_tests() const {
  std::vector<size_t> all(problem.tests.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

size_t Inquiry::add(Hole hole) {
  hole.fatal = hole.kind <= HoleKind::wrong_passes ||
               (hole.kind == HoleKind::validator_differs && description.spec && !description.drafted);
  report.holes.push_back(std::move(hole));
  return report.holes.size() - 1;
}

void Inquiry::skip(std::string what, std::string why) {
  if (std::ranges::none_of(report.gaps, [&](const Gap& gap) { return gap.what == what && gap.why == why; }))
    report.gaps.push_back({std::move(what), std::move(why)});
}

bool Inquiry::attempt(const std::string& what, const Timer& timer, const std::function<void()>& step) {
  try {
    if (timer.expired()) throw runner::OutOfTime();
    const runner::Deadline deadline = timer.deadline(0);
    options.status(what);
    step();
    return true;
  } catch (const runner::OutOfTime&) {
    skip(what, "the time ran out; raise --time");
  } catch (const runner::Interrupted&) {
    throw;
  } catch (const std::runtime_error& error) {
    skip(what, one_line(error.what()));
  }
  return false;
}

std::string failure_words(const fuzz::Failure& failure) {
  switch (failure.verdict) {
    case fuzz::Verdict::wrong_answer:
      return failure.detail.empty() ? "is wrong" : "is wrong (" + one_line(failure.detail) + ")";
    case fuzz::Verdict::crash: return "crashes (" + failure.site + ")";
    case fuzz::Verdict::idle: return "waits for ever";
    case fuzz::Verdict::time_limit: return "takes over twice the time limit";
    case fuzz::Verdict::memory_limit: return "breaks the memory limit";
    case fuzz::Verdict::output_limit: return "breaks the output limit";
  }
  return {};
}

std::string one_line(std::string_view message) {
  constexpr size_t kLongest = 300;
  std::string line;
  for (std::string_view word; line.size() <= kLongest && !(word = runner::take_token(message)).empty();)
    line.append(line.empty() ? "" : " ").append(word);
  return line.size() > kLongest ? line.substr(0, kLongest) + " ..." : line;
}

}  // namespace lockstep::testset::audit
