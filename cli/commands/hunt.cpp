#include "testset/hunt/hunt.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "cli/outputs.hpp"
#include "fuzz/findings/filing.hpp"
#include "runner/files.hpp"

namespace lockstep::cli {
namespace {

constexpr Option kHuntOptions[] = {
    {"time", "TIME", "how long to search (default: 60s); it ends early once the limit is clearly broken"},
    {"output,o", "FILE", "gets the slowest input"},
    {"memory", "", "hunts for peak memory instead of time"},
    {"queries", "", "hunts for the input on which the engine asks the --interactor most"},
};

using testset::Quarry;

std::string cost_text(double cost, Quarry quarry) {
  if (quarry == Quarry::queries)
    return fmt::format("{} {}", grouped(static_cast<uint64_t>(std::max(cost, 0.0))),
                       cost == 1 ? "query" : "queries");
  return quarry == Quarry::memory ? fmt::format("{:.1f} MB", cost / (1 << 20))
                                  : fmt::format("{:.3f} s", cost);
}

std::string growth_text(const testset::Hunt& hunt) {
  const std::string size = grouped(static_cast<uint64_t>(hunt.probe_volume));
  if (!hunt.forecast) return "not measured";
  if (hunt.forecast->overran) return "costly already at size " + size;
  constexpr const char* kMeterNames[] = {"edge counts", "CPU time", "peak memory"};
  return fmt::format("size^{:.1f}, by {} up to size {}", hunt.forecast->growth,
                     kMeterNames[static_cast<int>(hunt.meter)], size);
}

/// The limit is the interactor's secret, and to pass it is a wrong answer.
void print_query_hunt(Invocation& call, const std::string& name, const testset::Hunt& hunt, double seconds) {
  const auto asked = [](const testset::Trial& trial) {
    return cost_text(cost_of(trial.outcome, Quarry::queries), Quarry::queries);
  };
  call.print(fmt::format("{}{}: {} after {} ({}, seed {})\n\nmost     {}\nrandom   {}\n\n{}",
                         call.json().contains("hunts") ? "\n" : "", name,
                         hunt.mishap ? "failed" : "accepted every time", counted(hunt.patterns, "case"),
                         duration(seconds), call.seed(), asked(hunt.worst), asked(hunt.random),
                         excerpt(hunt.worst.input)));
  call.json()["cases"] = call.json().value("cases", uint64_t{0}) + hunt.patterns;
  call.json()["hunts"].push_back({{"engine", name},
                                  {"unit", "queries"},
                                  {"worst", hunt.worst.outcome.queries},
                                  {"random", hunt.random.outcome.queries},
                                  {"limit", nullptr},
                                  {"broken", hunt.mishap.has_value()},
                                  {"growth", nullptr},
                                  {"pattern", hunt.worst.pattern}});
}

void print_hunt(Invocation& call, const fuzz::Setup& setup, size_t engine, const testset::Hunt& hunt,
                double seconds) {
  const bool memory = hunt.meter == testset::Meter::memory;
  const Quarry quarry = memory ? Quarry::memory : Quarry::time;
  const std::string name = spec::printable(setup.engines[engine].name());
  const double limit = memory ? static_cast<double>(setup.limits.memory_bytes) : setup.limits.cpu_seconds;
  const auto measured = [&](const testset::Trial& trial) {
    const bool stopped =
        trial.outcome.status == (memory ? runner::Status::memory_limit : runner::Status::time_limit);
    return (stopped ? "stopped at " : "") + cost_text(cost_of(trial.outcome, quarry), quarry);
  };
  call.print(
      fmt::format("{}{}: {} the limit after {} ({}, seed {})\n\n{}  {}\nrandom   {}\nlimit    {}\ngrowth   "
                  "{}\npattern  {}\n",
                  engine > 0 ? "\n" : "", name, hunt.broken ? "over" : "within",
                  counted(hunt.patterns, "pattern"), duration(seconds), call.seed(),
                  memory ? "largest" : "slowest", measured(hunt.worst), measured(hunt.random),
                  cost_text(limit, quarry), growth_text(hunt), spec::printable(hunt.worst.pattern)));
  const bool grew = hunt.forecast && !hunt.forecast->overran;
  call.json()["cases"] = call.json().value("cases", uint64_t{0}) + hunt.patterns;
  call.json()["hunts"].push_back(
      {{"engine", name},
       {"unit", memory ? "bytes" : "seconds"},
       {"worst", cost_of(hunt.worst.outcome, quarry)},
       {"random", cost_of(hunt.random.outcome, quarry)},
       {"limit", limit},
       {"broken", hunt.broken},
       {"growth", grew ? nlohmann::ordered_json(hunt.forecast->growth) : nlohmann::ordered_json()},
       {"pattern", spec::printable(hunt.worst.pattern)}});
}

void report_trial(Invocation& call, fuzz::Judge& judge, const testset::Trial& trial,
                  const fuzz::Failure& failure) {
  call.print("\n");
  call.report(fuzz::file_failure(judge, trial.input, failure, {{trial.pattern}, call.seed(), 0, {0}})[0], "",
              failure.dialogue.empty());
}

/// Returns whether there was a finding.
bool report_findings(Invocation& call, fuzz::Judge& judge, size_t engine, const testset::Hunt& hunt) {
  const bool memory = hunt.meter == testset::Meter::memory;
  if (hunt.broken)
    report_trial(call, judge, hunt.worst,
                 {engine, memory ? fuzz::Verdict::memory_limit : fuzz::Verdict::time_limit});
  std::optional<fuzz::Failure> other;
  if (hunt.mishap)
    other = fuzz::failure_in(
        judge.assess(engine, runner::Variant::plain, hunt.mishap->input, hunt.mishap->outcome, {}));
  if (other) report_trial(call, judge, *hunt.mishap, *other);
  if (!hunt.broken && !other) call.record({"hunt", judge.setup().engines[engine].name()});
  return hunt.broken || other;
}

int run_hunt(Invocation& call) {
  fuzz::Setup setup = call.problem();
  call.expect_positional(0, 0, "");
  const double seconds = call.args.seconds("time").value_or(60);
  if (call.args.has("memory") && call.args.has("queries"))
    throw UsageError("give either --memory or --queries");
  if (call.args.has("queries") && !call.args.has("interactor"))
    throw UsageError("--queries needs an --interactor");
  const Quarry quarry = call.args.has("queries")  ? Quarry::queries
                        : call.args.has("memory") ? Quarry::memory
                                                  : Quarry::time;
  // In lockstep.conf, the name may be meant for another command.
  const std::optional<std::string> output =
      call.args.is_flag("output") ? call.args.text("output") : std::nullopt;
  if (output) refuse_to_replace_given(given_files(call), *output);
  call.add_programs(setup);
  for (auto* unused : {&setup.reference, &setup.checker, &setup.generator}) unused->reset();
  // It makes an interactor's answer file.
  if (!setup.interactor) setup.oracle.reset();
  setup.overhears = quarry == Quarry::queries;
  setup.sanitize = false;
  call.build(setup, false, quarry == Quarry::time);
  call.note(fmt::format("hunting on {} with seed {}", setup.name, call.seed()));

  fuzz::Judge judge(setup);
  call.listen_to(judge.journal);
  const fuzz::Timer timer(setup.clock, seconds);
  StatusLine status;
  bool found = false;
  bool interrupted = false;
  double worst = -1;
  std::string worst_input;
  // A device or a pipe must get one input, and a file the best so far in case of a kill.
  std::error_code unknown;
  bool rewritable = output && !std::filesystem::is_other(*output, unknown) && !output->starts_with("/dev/");
  for (size_t engine = 0; engine < setup.engines.size() && !interrupted; ++engine) {
    const fuzz::Timer own = timer.share(1.0 / static_cast<double>(setup.engines.size() - engine));
    const double to_beat = worst;
    testset::HuntOptions options{own.left(), call.seed(), quarry};
    options.improved = [&](const testset::Trial& trial) {
      if (cost_of(trial.outcome, quarry) <= to_beat) return;
      worst = cost_of(trial.outcome, quarry);
      worst_input = trial.input;
      try {
        if (rewritable) runner::save_file(*output, worst_input);
      } catch (const std::runtime_error&) {
        rewritable = false;  // the last attempt, after the findings, reports it
      }
    };
    options.tick = [&](uint64_t patterns) {
      status.show(fmt::format("{}, {}, worst {}", duration(timer.spent()), counted(patterns, "pattern"),
                              cost_text(worst, quarry)));
    };
    const testset::Hunt hunt = testset::hunt(judge, engine, options);
    interrupted = hunt.interrupted;
    quarry == Quarry::queries
        ? print_query_hunt(call, spec::printable(setup.engines[engine].name()), hunt, own.spent())
        : print_hunt(call, setup, engine, hunt, own.spent());
    found |= report_findings(call, judge, engine, hunt);
  }
  if (output) {
    if (!rewritable) runner::save_file(*output, worst_input);
    call.json()["output"] = spec::printable(*output);
    call.print("written  " + spec::printable(*output) + "\n");
  }
  if (setup.tally->validator_crash.claimed()) call.warn(setup.tally->validator_crash.text());
  return found ? kFound : interrupted ? kInterrupted : kFine;
}

}  // namespace

const Command kHunt{"hunt",
                    "PROBLEM",
                    "Searches for the valid input on which an engine is slowest.",
                    "hunt my.spec --engine sol.cpp -o slow.in",
                    kHuntOptions,
                    false,
                    run_hunt,
                    true};

}  // namespace lockstep::cli
