#include "fuzz/findings/explain.hpp"

#include <fmt/ranges.h>

#include "fuzz/findings/query.hpp"
#include "fuzz/judge/hint.hpp"

namespace lockstep::fuzz {
namespace {

void add_line(std::string& detail, const std::string& line) { detail += (detail.empty() ? "" : "\n") + line; }

void look_for_undefined_behaviour(Judge& judge, const std::string& input, Failure& failure) {
  const bool wrong = failure.verdict == Verdict::wrong_answer;
  if ((failure.verdict == Verdict::crash && !failure.detail.empty()) ||
      (failure.undefined && failure.is_contradiction()) ||
      failure.answered_by == Answer::Source::other_engines)
    return;
  if (const auto cause = judge.diagnose(input, failure)) {
    add_line(failure.detail,
             wrong ? "It has undefined behaviour on this case: " + cause->detail : cause->detail);
    failure.undefined = true;
  } else if (wrong && judge.setup().engines[failure.engine].supports(runner::Variant::ordinary) &&
             judge.engine(failure.engine).reads_unset_memory(input, judge.limits(failure))) {
    add_line(failure.detail,
             "It has undefined behaviour on this case: its result depends on uninitialised memory.");
    failure.undefined = true;
  }
}

/// A finding is of little use without them, so neither a deadline nor an earlier stop request ends this run.
void add_calls(Judge& judge, const std::string& input, Failure& failure) {
  const runner::Deadline::Pause pause;
  const bool stopped = runner::stop_requested();
  runner::clear_stop();
  const std::string report =
      std::exchange(failure.detail, judge.setup().pair_calls(input, judge.limits(failure)));
  if (!report.empty()) failure.detail += "\n" + report;
  failure.has_calls = true;
  if (stopped) runner::request_stop();
}

}  // namespace

Finding make_finding(Judge& judge, std::string input, Failure failure) {
  const Setup& setup = judge.setup();
  const runner::Program& engine = setup.engines[failure.engine];
  Finding finding{std::move(input), std::move(failure), engine.name(), engine.build_id()};
  Failure& own = finding.failure;
  finding.original_lines = count_text_lines(finding.input);
  finding.cause = content_id(fmt::format("{} {}", to_string(own.verdict), own.site)).substr(0, 8);
  finding.replay = setup.replay_command;
  std::vector<std::string> names;
  for (const runner::Program& each : setup.engines) {
    if (&each == &engine || own.answered_by >= Answer::Source::majority) names.push_back(each.name());
  }
  for (const std::string& name : setup.replay_names_engine ? names : std::vector<std::string>())
    finding.replay += shell_option("engine", name);
  if (own.answered_by == Answer::Source::other_engines)
    finding.engine = fmt::format("{}", fmt::join(names, " or "));
  if (own.difference && own.answer) own.hint = hint_for(setup, *own.answer, own.output);
  if (setup.spec) finding.spec_hash = content_id(setup.spec->text());
  try {
    if (setup.pair_calls) add_calls(judge, finding.input, own);
    look_for_undefined_behaviour(judge, finding.input, own);
    const auto query = setup.spec
                           ? find_wrong_query(judge, spec::read(*setup.whole_spec(), finding.input), own)
                           : std::nullopt;
    finding.query_line = query ? query->line : 0;
  } catch (const std::runtime_error&) {
    return finding;  // it is whole without these remarks
  }
  return finding;
}

}  // namespace lockstep::fuzz
