#include "fuzz/findings/filing.hpp"

#include "fuzz/findings/explain.hpp"
#include "fuzz/findings/lookalike.hpp"
#include "fuzz/store/corpus.hpp"
#include "generators/generator.hpp"

namespace lockstep::fuzz {
namespace {

constexpr double kLookalikeShare = 0.12;  ///< of the time

std::optional<Failure> fails_ordinarily(Judge& judge, size_t engine, const std::string& input) {
  constexpr auto kOrdinary = runner::Variant::ordinary;
  const runner::Outcome outcome = judge.engine(engine, kOrdinary).run_fresh(input, judge.limits(kOrdinary));
  auto suspicion = failure_in(judge.assess(engine, kOrdinary, input, outcome, judge.answer(input, 0.1)));
  return suspicion && !suspicion->is_limit() ? failure_in(judge.confirm(input, *suspicion)) : std::nullopt;
}

/// Undefined behaviour meets other memory in the user's own build than in ours, so the case may pass there.
void prefer_ordinary_case(Judge& judge, Finding& finding, const std::string& original,
                          MinimiseOptions options, const Timer& timer) {
  const Setup& setup = judge.setup();
  const size_t engine = finding.failure.engine;
  if (!setup.engines[engine].supports(runner::Variant::ordinary) ||
      fails_ordinarily(judge, engine, finding.input))
    return;
  const std::string cause = finding.failure.detail;
  finding.failure.detail += "\nAn ordinary build may get this case right by luck.";
  if (!setup.spec) return;
  generators::Generator generator(*setup.spec);
  const Timer searching(setup.clock, std::min(3.0, timer.left() / 2));
  std::string input = original;
  spec::Case made;
  for (uint64_t number = 0; !searching.expired(); ++number) {
    if (const auto failure = judge.admits(input) ? fails_ordinarily(judge, engine, input) : std::nullopt) {
      options.seconds = timer.left();
      finding = minimise(judge, input, *failure, options)[0];
      if (!std::exchange(finding.failure.undefined, true)) finding.failure.detail += cause;
      return;
    }
    generator.generate(static_cast<generators::Size>(number % 5), 1, number, made);
    input = spec::print(*setup.spec, made);
  }
}

void add_lookalike(Judge& judge, std::vector<Finding>& findings, const Filing& filing, const Timer& timer) {
  constexpr size_t kStillLarge = 200;
  constexpr double kBriefSeconds = 2;
  const size_t bytes = findings[0].input.size();
  if (bytes <= kStillLarge || timer.expired()) return;
  // A longer case may well shrink to less.
  const auto found = find_lookalike(judge, findings[0].failure, 10 * bytes, filing.seed,
                                    std::min(kBriefSeconds, timer.left() / 2));
  if (!found) return;
  Finding small = minimise(judge, found->input, found->failure, {timer.left()})[0];
  if (small.input.size() >= bytes) return;
  small.origin.source = kLookalike;
  findings[0].minimal = findings[0].cut_short = false;
  findings.insert(findings.begin() + 1, std::move(small));
}

std::vector<Finding> reduce(Judge& judge, const std::string& input, const Failure& failure,
                            const Filing& filing) {
  const Timer timer(judge.setup().clock, filing.minimise.seconds);
  const runner::Deadline deadline = timer.deadline(judge.setup().grace());
  std::vector<Finding> findings;
  try {
    if (timer.expired()) {
      findings.push_back(make_finding(judge, input, failure));
      findings[0].cut_short = true;
      return findings;
    }
    MinimiseOptions options = filing.minimise;
    if (filing.seeks_lookalike) options.seconds *= 1 - kLookalikeShare;
    findings =
        filing.reduce ? filing.reduce(input, failure, options) : minimise(judge, input, failure, options);
    if (filing.seeks_lookalike) add_lookalike(judge, findings, filing, timer);
    if (findings[0].failure.undefined && failure.verdict == Verdict::wrong_answer &&
        !findings[0].failure.is_contradiction())
      prefer_ordinary_case(judge, findings[0], input, filing.minimise, timer);
  } catch (const std::runtime_error& error) {
    if (dynamic_cast<const runner::Interrupted*>(&error) == nullptr)
      judge.journal.warn(std::string("minimising was cut short: ") + error.what());
    if (findings.empty()) findings.push_back(make_finding(judge, input, failure));
  }
  return findings;
}

}  // namespace

std::vector<Finding> file_failure(Judge& judge, const std::string& input, const Failure& failure,
                                  const Filing& filing) {
  const Setup& setup = judge.setup();
  const uint64_t cases = setup.tally->cases;
  const auto write = [&](const auto& step) -> std::string {
    try {
      if (!setup.corpus.empty()) step(Corpus::create(setup.corpus, setup.name));
      return "";
    } catch (const std::runtime_error& error) {
      return error.what();
    }
  };
  const std::string unsafe = write([&](const Corpus& corpus) { corpus.add(Corpus::Shelf::pending, input); });
  std::vector<Finding> findings = reduce(judge, input, failure, filing);
  for (auto finding = findings.begin(); filing.is_news && finding != findings.end();)
    finding = filing.is_news(*finding) ? finding + 1 : findings.erase(finding);
  bool saved = true;
  for (Finding& finding : findings) {
    if (finding.origin.source.empty()) finding.origin = filing.origin;
    std::tie(finding.seed, finding.cases, finding.seconds) = std::tie(filing.seed, cases, filing.found_after);
    finding.save_error = write([&](const Corpus& corpus) { corpus.save(finding); });
    saved = saved && finding.save_error.empty();
  }
  if (saved && !unsafe.empty()) judge.journal.warn(unsafe);
  if (saved) write([&](const Corpus& corpus) { corpus.remove(Corpus::Shelf::pending, input); });
  return findings;
}

}  // namespace lockstep::fuzz
