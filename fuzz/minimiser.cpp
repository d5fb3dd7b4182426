#include "fuzz/minimiser.hpp"

#include <fmt/format.h>

#include "fuzz/clock.hpp"
#include "fuzz/query.hpp"
#include "generators/shrink/shrinker.hpp"

namespace lockstep::fuzz {
namespace {

struct OutOfTime {};

constexpr size_t kShortInput = 4000;
constexpr size_t kMostOtherFailures = 3;
constexpr int kFlakyRuns = 12;
/// A case over a limit is shrunk only while it stays this far over.
constexpr double kWellOver = 1.5;

struct Failing {
  std::string input;
  Failure failure;
};

class Minimiser {
 public:
  Minimiser(Judge& judge, Failing start, const MinimiseOptions& options)
      : judge_(judge),
        spec_(*judge.setup().spec),
        options_(options),
        start_(std::move(start)),
        best_(start_.input),
        deadline_(now() + options.seconds) {}

  /// Shrinks on the fast path and confirms the result. If that misled, starts again in fresh processes.
  Failing run() {
    for (const bool careful : {false, true}) {
      if (!careful && start_.failure.flaky) continue;
      careful_ = careful;
      best_ = start_.input;
      shrink();
      if (best_ == start_.input) return start_;
      const auto confirmed = uninterrupted([&]() -> std::optional<Failure> {
        const auto suspicion = suspect(best_, judge_.answer(best_, final_patience()));
        return suspicion ? judge_.confirm(best_, *suspicion) : std::nullopt;
      });
      if (confirmed && confirmed->same_kind(start_.failure)) return {best_, *confirmed};
      if (runner::stop_requested()) break;
    }
    minimal = false;
    return start_;
  }

  /// A stop request waits for this step, and then stands again.
  template <class Step>
  static std::invoke_result_t<Step> uninterrupted(const Step& step) {
    for (bool stopped = runner::stop_requested();; stopped = true) {
      runner::clear_stop();
      try {
        auto result = step();
        if (stopped) runner::request_stop();
        return result;
      } catch (const runner::Interrupted&) {
        continue;
      }
    }
  }

  std::vector<Failing> others;
  size_t evaluations = 0;
  bool minimal = false;

 private:
  Verdict verdict() const { return start_.failure.verdict; }

  void shrink() {
    spec::Case input = spec::read(spec_, start_.input);
    std::optional<generators::Shrinker> shrinker;
    minimal = false;
    last_gain_ = now();
    size_at_last_gain_ = start_.input.size();
    try {
      if (!set_limits()) return;
      if (start_.input.size() > kShortInput) {
        auto query = find_wrong_query(judge_, input, start_.failure);
        spec::Builder narrowed(spec_);
        if (query && narrowed.repair(query->prefix) &&
            fails(query->prefix, spec::print(spec_, query->prefix)))
          input = std::move(query->prefix);
      }
      shrinker.emplace(spec_, input, [&](const spec::Case& candidate, const std::string& text) {
        return fails(candidate, text);
      });
      shrinker->checkpoint = [&] { watch_clock(); };
      shrinker->shrink();
      minimal = true;
      if (!careful_ && options_.search_seconds > 0 &&
          (verdict() == Verdict::wrong_answer || verdict() == Verdict::crash)) {
        search_end_ = now() + options_.search_seconds;
        shrinker->search(options_.search_patience);
      }
    } catch (const OutOfTime&) {
    } catch (const runner::Interrupted&) {
    }
    search_end_ = 0;
    if (shrinker) best_ = spec::print(spec_, shrinker->best());
  }

  /// Returns false if the case is too close to its limit to be shrunk.
  bool set_limits() {
    limits_ = judge_.limits(start_.failure.variant);
    if (verdict() == Verdict::memory_limit) {
      limits_.memory_bytes = static_cast<uint64_t>(static_cast<double>(limits_.memory_bytes) * kWellOver);
    } else if (verdict() == Verdict::time_limit) {
      // A short case that runs out of time usually never ends, and a moment tells as much.
      const bool hangs = !careful_ && start_.input.size() <= kShortInput;
      limits_.cpu_seconds = hangs ? std::min(limits_.cpu_seconds, 0.05) : limits_.cpu_seconds * kWellOver;
    } else {
      const double start = now();
      program().run(start_.input, limits_);
      limits_.cpu_seconds = std::min(limits_.cpu_seconds, 0.1 + 10 * (now() - start));
      return true;
    }
    const bool over = !program().run_fresh(start_.input, limits_).ok();
    last_gain_ = now();
    return over;
  }

  runner::Runner& program() { return judge_.engine(start_.failure.engine, start_.failure.variant); }

  void watch_clock() const {
    const double time = now();
    // A case that must stay large would eat the whole budget for a few bytes.
    const bool stalled = best_.size() > kShortInput && time > last_gain_ + options_.seconds / 4;
    if (time > deadline_ || stalled || (search_end_ > 0 && time > search_end_)) throw OutOfTime();
    if (runner::stop_requested()) throw runner::Interrupted();
  }

  Answer answer_for(const std::string& text) {
    if (verdict() != Verdict::wrong_answer && (verdict() != Verdict::crash || text.size() > kShortInput))
      return {};
    const bool has_reference = judge_.setup().reference.has_value();
    const double patience = has_reference                                    ? (slow_answers_ < 2 ? 0.1 : 0)
                            : search_end_ > 0 || verdict() == Verdict::crash ? 0.1
                                                                             : judge_.oracle_patience();
    Answer answer = judge_.answer(text, patience);
    slow_answers_ += answer.source == Answer::Source::reference && text.size() <= kShortInput ? 1 : 0;
    return answer;
  }

  double final_patience() const {
    return verdict() == Verdict::wrong_answer && !judge_.setup().reference ? judge_.oracle_patience() : 0.5;
  }

  std::optional<Failure> suspect(const std::string& text, const Answer& answer) {
    const Failure& model = start_.failure;
    const bool fresh = careful_ || verdict() == Verdict::memory_limit;
    std::optional<Failure> failure;
    for (int tries = model.flaky ? kFlakyRuns : 1; tries > 0 && !failure; --tries) {
      failure =
          fresh ? judge_.assess(model.engine, model.variant, text, program().run_fresh(text, limits_), answer)
                : judge_.assess(model.engine, model.variant, text, program().run(text, limits_), answer);
    }
    if (failure) failure->flaky = model.flaky;
    return failure;
  }

  bool fails(const spec::Case& candidate, const std::string& text) {
    if (options_.heartbeat) options_.heartbeat();
    if ((options_.keeps && !options_.keeps(candidate)) || !judge_.admits(text)) return false;
    ++evaluations;
    const Failure& model = start_.failure;
    std::optional<Failure> failure = suspect(text, answer_for(text));
    if (!failure) return false;
    if (!failure->same_kind(model)) {
      note_other(text, std::move(*failure));
      return false;
    }
    if (careful_ && verdict() == Verdict::wrong_answer && !model.flaky && !judge_.confirm(text, *failure))
      return false;
    if (text.size() <= best_.size()) {
      best_ = text;
      if (options_.progress) options_.progress(text, evaluations);
    }
    if (text.size() < size_at_last_gain_ - size_at_last_gain_ / 20) {
      last_gain_ = now();
      size_at_last_gain_ = text.size();
    }
    return true;
  }

  void note_other(const std::string& text, Failure failure) {
    const auto known =
        std::ranges::find_if(others, [&](const Failing& other) { return other.failure.same_kind(failure); });
    if (known == others.end() && others.size() < kMostOtherFailures) {
      others.push_back({text, std::move(failure)});
    } else if (known != others.end() && text.size() < known->input.size()) {
      *known = {text, std::move(failure)};
    }
  }

  Judge& judge_;
  const spec::Spec& spec_;
  const MinimiseOptions& options_;
  const Failing start_;
  std::string best_;
  runner::Limits limits_;
  bool careful_ = false;
  int slow_answers_ = 0;
  double deadline_;
  double search_end_ = 0;
  double last_gain_ = 0;
  size_t size_at_last_gain_ = 0;
};

}  // namespace

Finding make_finding(Judge& judge, std::string input, Failure failure) {
  const Setup& setup = judge.setup();
  const runner::Program& engine = setup.engines[failure.engine];
  Finding finding{std::move(input), std::move(failure), engine.name(), engine.build_id()};
  finding.original_lines = count_text_lines(finding.input);
  finding.cause =
      content_id(fmt::format("{} {}", to_string(finding.failure.verdict), finding.failure.site)).substr(0, 8);
  finding.replay =
      setup.replay_command + (setup.replay_names_engine ? shell_option("engine", engine.name()) : "");
  if (!setup.spec) return finding;
  if (setup.calls && finding.failure.verdict != Verdict::wrong_answer) {
    std::string& detail = finding.failure.detail;
    const std::string calls = setup.calls(finding.input);
    detail.insert(0, calls + (calls.empty() || detail.empty() ? "" : "\n"));
  }
  finding.spec_hash = content_id(setup.spec->text());
  try {
    const auto query =
        find_wrong_query(judge, spec::read(*setup.whole_spec(), finding.input), finding.failure);
    finding.query_line = query ? query->line : 0;
    Failure& own = finding.failure;
    const bool explained = own.verdict <= Verdict::crash && !own.detail.empty();
    if (const auto cause = explained ? std::nullopt : judge.diagnose(finding.input, own))
      own.detail += (own.detail.empty() ? "" : "\n") + cause->detail;
  } catch (const runner::Interrupted&) {
    // The finding is whole without these remarks.
  }
  return finding;
}

std::vector<Finding> minimise(Judge& judge, const std::string& input, const Failure& failure,
                              const MinimiseOptions& options) {
  if (!judge.setup().spec) return {make_finding(judge, input, failure)};
  std::vector<Finding> findings;
  const auto reduce = [&](const Failing& start, const MinimiseOptions& own) {
    Minimiser minimiser(judge, start, own);
    Failing least = minimiser.run();
    Finding& finding =
        findings.emplace_back(make_finding(judge, std::move(least.input), std::move(least.failure)));
    finding.original_lines = count_text_lines(start.input);
    finding.evaluations = minimiser.evaluations;
    finding.minimal = minimiser.minimal;
    return std::move(minimiser.others);
  };
  MinimiseOptions briefly{options.seconds / 4, options.search_seconds / 2, options.search_patience};
  briefly.heartbeat = options.heartbeat;
  for (const Failing& other : reduce({input, failure}, options)) {
    try {
      const auto confirmed = judge.confirm(other.input, other.failure);
      const auto known = [&](const Finding& finding) { return finding.failure.same_kind(*confirmed); };
      if (confirmed && std::ranges::none_of(findings, known)) reduce({other.input, *confirmed}, briefly);
    } catch (const runner::Interrupted&) {
      break;
    }
  }
  return findings;
}

}  // namespace lockstep::fuzz
