#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "fuzz/findings/filing.hpp"
#include "fuzz/judge/conclusion.hpp"
#include "fuzz/judge/hint.hpp"
#include "fuzz/judge/introspection.hpp"
#include "fuzz/search/campaign.hpp"
#include "fuzz/search/sources.hpp"

namespace lockstep::cli {
namespace {

constexpr Option kFuzzOptions[] = {
    {"time", "TIME", "how long to search: 90s, 10m, 8h or forever (default: 30s)"},
    {"runs", "N", "stops after this many cases, and lifts the default time"},
    {"keep-going", "", "goes on after a finding, and groups findings by cause"},
    {"strategy", "NAME", "both (default), random or coverage"},
    {"without", "SOURCES", "leaves out these sources of cases, such as max,comparisons"},
    {"minimise-time", "TIME", "the most to spend on minimising one finding (default: 10s)"},
    {"lines", "", "lists the engine's lines that never ran"},
    {"watch", "", "starts again whenever a program or the spec is saved"},
};

std::string status_text(const fuzz::Progress& progress, const fuzz::CampaignOptions& options) {
  std::string text = std::isfinite(options.seconds)
                         ? duration(std::max(options.seconds - progress.seconds, 0.0)) + " left"
                         : duration(progress.seconds);
  text += fmt::format(", {} cases/s",
                      grouped(static_cast<uint64_t>(static_cast<double>(progress.cases) / progress.seconds)));
  if (progress.edges > 0)
    text += fmt::format(", {} (grew {} ago)", counted(progress.edges, "edge"),
                        duration(progress.seconds - progress.last_growth));
  return text + ", " + counted(progress.findings, "finding");
}

constexpr std::string_view kCheckWords[fuzz::kCheckCount] = {"with their tests alone", "in another order",
                                                             "with a build that fills unset memory",
                                                             "between the engines"};

void warn_of_no_oracle(Invocation& call, const fuzz::Setup& setup) {
  const fuzz::Checks checks = fuzz::possible_checks(setup);
  std::vector<std::string_view> ways;
  for (size_t check = 0; check < fuzz::kCheckCount; ++check) {
    if (checks[check]) ways.push_back(kCheckWords[check]);
  }
  call.warn(fmt::format("there is no --oracle, so only crashes and limits are checked{}{}",
                        ways.empty() ? "" : ", and whether outputs stay the same: ", fmt::join(ways, ", ")));
}

/// What judged the outputs.
std::string judged_text(const fuzz::Setup& setup, const fuzz::Summary& summary) {
  const fuzz::Tally& tally = *setup.tally;
  std::string text;
  if (setup.interactor) {
    text = fmt::format("checked    {}, by the interactor\n", counted(tally.checked + tally.compared, "case"));
  } else if (tally.checked > 0) {
    return fmt::format("checked    {}, by the checker alone\n", counted(tally.checked, "case"));
  } else if (tally.compared > 0) {
    text = fmt::format("compared   {}, of up to {}\n", counted(tally.compared, "case"),
                       counted(summary.largest_compared_lines, "line"));
  } else {
    text = "compared   no answers: only crashes and limits were checked\n";
  }
  if (setup.checker)
    text += fmt::format("checked    {}, by the checker{}\n", counted(tally.rulings, "output"),
                        tally.compared == 0 ? " alone" : "");
  return text;
}

/// How far the search went, which is what a clean run is worth.
std::string extent_text(const Invocation& call, const fuzz::Setup& setup, const fuzz::Summary& summary) {
  const fuzz::Tally& tally = *setup.tally;
  const fuzz::Progress& progress = summary.progress;
  std::vector<std::string> unanswered;
  for (const fuzz::SourceTally& source : summary.sources) {
    if (2 * (source.by_oracle + source.by_reference) < source.cases) unanswered.push_back(source.name);
  }
  std::string text = judged_text(setup, summary);
  if (progress.compared > 0 && !unanswered.empty()) {
    std::string sizes = unanswered.back();
    unanswered.pop_back();
    if (!unanswered.empty()) sizes = fmt::format("{} and {}", fmt::join(unanswered, ", "), sizes);
    text += fmt::format("           the oracle cannot answer most {} cases (up to {}), so those {}\n", sizes,
                        counted(summary.largest_lines, "line"),
                        setup.interactor ? "were not run" : "check only crashes and limits");
  }
  for (size_t check = 0; check < fuzz::kCheckCount; ++check) {
    if (const uint64_t cases = tally.introspected[check]; cases > 0)
      text += fmt::format("{:<11}{} {}\n", "tried", counted(cases, "case"), kCheckWords[check]);
  }
  std::vector<std::string> open;
  for (size_t index = 0; index < fuzz::kDoubtCount; ++index) {
    const auto doubt = static_cast<fuzz::Doubt>(index);
    if (tally.undecided[index] > 0 && weight_of(doubt) != fuzz::Weight::quiet)
      open.push_back(fmt::format("{} ({})", counted(tally.undecided[index], "case"), to_string(doubt)));
  }
  if (!open.empty()) text += fmt::format("undecided  {}\n", fmt::join(open, ", "));
  if (progress.sanitized > 0) text += fmt::format("sanitized  {}\n", counted(progress.sanitized, "case"));
  if (progress.edges > 0) {
    text += "coverage   " + counted(progress.edges, "edge");
    // An empty list may only mean that there is no line data, as with a library's pair.
    if (!summary.unrun_lines.empty()) {
      text += fmt::format("; {} never ran{}", counted(summary.unrun_lines.size(), "line"),
                          call.args.has("lines") ? "" : " (see --lines)");
    }
    text += "\n";
  }
  for (const fuzz::UnrunLine& line :
       call.args.has("lines") ? summary.unrun_lines : std::vector<fuzz::UnrunLine>()) {
    text += spec::printable(fmt::format("  {}:{}: {}\n", line.engine, line.number, line.text));
  }
  if (!summary.missing_bounds.empty())
    text += fmt::format("unreached  {}\n", fmt::join(summary.missing_bounds, ", "));
  return text;
}

void add_to_json(nlohmann::ordered_json& json, const fuzz::Summary& summary) {
  json["sanitized"] = summary.progress.sanitized;
  json["edges"] = summary.progress.edges;
  json["largest_lines"] = summary.largest_lines;
  json["largest_compared_lines"] = summary.largest_compared_lines;
  json["sources"] = nlohmann::ordered_json::object();
  for (const fuzz::SourceTally& source : summary.sources) {
    json["sources"][source.name] = {
        {"cases", source.cases}, {"by_oracle", source.by_oracle}, {"by_reference", source.by_reference}};
  }
  json["missing_operations"] = summary.missing_operations;
  json["missing_bounds"] = summary.missing_bounds;
  json["unrun_lines"] = nlohmann::ordered_json::array();
  for (const fuzz::UnrunLine& line : summary.unrun_lines)
    json["unrun_lines"].push_back({{"engine", line.engine}, {"line", line.number}, {"text", line.text}});
  json["interrupted"] = summary.interrupted;
}

fuzz::CampaignOptions campaign_options(const Invocation& call) {
  fuzz::CampaignOptions options;
  const Arguments& args = call.args;
  options.runs = args.number("runs", 1, uint64_t{1} << 62).value_or(options.runs);
  const bool lifted =
      args.has("runs") && (!args.has("time") || (args.is_flag("runs") && !args.is_flag("time")));
  options.seconds = lifted ? INFINITY : args.seconds("time").value_or(30);
  options.seed = call.seed();
  options.jobs = call.jobs();
  options.keep_going = args.has("keep-going");
  options.strategy =
      static_cast<fuzz::Strategy>(args.choice("strategy", {"both", "random", "coverage"}).value_or(0));
  options.minimise_seconds = args.seconds("minimise-time").value_or(10);
  std::vector<std::string_view> sources;
  for (const fuzz::SourceKind& kind : fuzz::source_kinds()) sources.push_back(kind.name);
  std::istringstream names(args.text("without").value_or(""));
  for (std::string name; std::getline(names, name, ',');) {
    if (std::ranges::count(sources, options.without.emplace_back(name)) == 0)
      throw UsageError(fmt::format("--without: '{}' is none of {}", name, fmt::join(sources, ", ")));
  }
  return options;
}

/// Where no program vouches for an answer, the sample's own does. Returns whether an engine fails it.
bool fails_sample(Invocation& call, const fuzz::Setup& setup, const draft::Sample& sample) {
  fuzz::Judge judge(setup);
  call.listen_to(judge.journal);
  judge.journal.file = sample.name;
  const fuzz::Answer answer{fuzz::Answer::Source::file, sample.answer.value()};
  const fuzz::Judgement judgement = judge.judge(sample.input, {.answers = {&answer, 1}});
  for (const fuzz::Failure& failure : judgement.failures)
    call.report(fuzz::file_failure(judge, sample.input, failure, {{"sample"}, call.seed(), 0, {0}})[0],
                " on the sample " + spec::printable(sample.name));
  return judgement.failed();
}

/// The samples are the first cases, and the first test of the spec and of the trusted programs. Returns
/// whether there is a finding already.
bool take_samples(Invocation& call, fuzz::Setup& setup) {
  const std::vector<draft::Sample>& samples = call.picks().samples.all;
  if (samples.empty() || setup.interactor) return false;
  fuzz::Setup trial = setup;
  trial.tally = fuzz::make_shared_between_processes<fuzz::Tally>();
  fuzz::Judge judge(trial);
  for (const draft::Sample& sample : samples) {
    spec::Case input;
    if (setup.spec && !spec::Reader(*setup.whole_spec()).try_read(sample.input, input)) {
      call.warn("the spec rejects the sample " + sample.name + "; `validate` says why");
      continue;
    }
    setup.seeds.push_back(
        setup.samples.emplace_back(setup.spec ? spec::print(*setup.spec, input) : sample.input));
    const fuzz::Answer own = sample.answer ? judge.answer(sample.input, 1) : fuzz::Answer();
    if (sample.answer && !own && fails_sample(call, trial, sample)) return true;
    const auto failure =
        !own ? std::nullopt
             : fuzz::failure_in(judge.assess(0, runner::Variant::plain, sample.input, {.output = own.text},
                                             {fuzz::Answer::Source::file, sample.answer.value_or("")}));
    if (!failure) continue;
    const std::string hint =
        failure->difference ? fuzz::hint_for(setup, sample.answer.value_or(""), own.text) : "";
    call.add_caveat(
        fmt::format("The {} differs from the answer of {}, so it may be the one that is wrong. {}",
                    to_string(own.source), sample.name, hint));
  }
  return false;
}

int run_fuzz(Invocation& call) {
  fuzz::Setup setup = call.problem(!call.args.has("generator"));
  call.expect_positional(0, 0, "");
  fuzz::CampaignOptions options = campaign_options(call);
  setup.introspects = true;
  call.add_programs(setup);
  if (!setup.compares()) warn_of_no_oracle(call, setup);
  const bool guidable = setup.spec && std::ranges::any_of(setup.engines, [](const runner::Program& engine) {
                          return engine.supports(runner::Variant::coverage);
                        });
  if (options.strategy == fuzz::Strategy::coverage && !guidable) {
    call.warn("coverage needs a spec and a C or C++ source file; using the random search");
    options.strategy = fuzz::Strategy::random;
  }
  fuzz::Corpus::create(setup.corpus, setup.name);
  // A search for a while takes up the other builds as they come; one that could end first waits for them.
  const bool waits = options.keep_going || options.strategy == fuzz::Strategy::coverage ||
                     options.seconds <= 5 || call.args.has("runs");
  call.build(setup, waits, waits && guidable && options.strategy != fuzz::Strategy::random);
  if (take_samples(call, setup)) return kFound;
  call.note(
      fmt::format("fuzzing {} with seed {} on {}", setup.name, options.seed, counted(options.jobs, "core")));

  StatusLine status;
  fuzz::Observer observer;
  observer.tick = [&](const fuzz::Progress& progress) { status.show(status_text(progress, options)); };
  observer.note = call.noter();
  observer.warn = call.warner();
  observer.found = [&](const fuzz::Finding& finding) {
    if (options.keep_going)
      call.note(fmt::format("{} in {}, {}: {}", headline(finding.failure), finding.engine,
                            counted(fuzz::count_text_lines(finding.input), "line"), finding.path));
  };
  const fuzz::Summary summary = fuzz::run_campaign(setup, options, observer);
  call.count_as_building(summary.build_seconds);

  add_to_json(call.json(), summary);
  for (const fuzz::Finding& finding : summary.findings) {
    const std::string engine = setup.engines.size() > 1 ? " in " + spec::printable(finding.engine) : "";
    call.report(finding, fmt::format("{} after {} ({})", engine, counted(finding.cases, "case"),
                                     duration(finding.seconds)));
  }
  if (summary.findings.empty() && (!summary.interrupted || setup.tally->unresolved())) {
    call.require_checked(setup);
    if (setup.spec && setup.spec->text().find("# GUESS") != std::string::npos)
      call.warn(
          "the spec has lines marked GUESS, so the search may have left out valid inputs; put them right");
    for (const std::string& weakness : fuzz::weaknesses_of_search(setup, options.runs)) call.warn(weakness);
  }
  if (summary.findings.empty() || options.keep_going) {
    if (!summary.missing_operations.empty() && summary.progress.cases > 1000)
      call.warn(fmt::format("never generated: {}", fmt::join(summary.missing_operations, ", ")));
    call.print(
        fmt::format("{}{} in {} ({}, seed {})\n\n{}", summary.findings.empty() ? "" : "\n",
                    summary.findings.empty() ? "no finding" : counted(summary.findings.size(), "finding"),
                    counted(summary.progress.cases, "case"), duration(summary.progress.seconds), options.seed,
                    extent_text(call, setup, summary)));
  }
  return !summary.findings.empty() ? kFound : summary.interrupted ? kInterrupted : kFine;
}

}  // namespace

const Command kFuzz{"fuzz",
                    "PROBLEM [PROGRAM [ORACLE]]",
                    "Searches for a case on which an engine fails, minimises it and saves it.",
                    "fuzz my.spec --engine sol.cpp --oracle brute.cpp",
                    kFuzzOptions,
                    true,
                    run_fuzz,
                    true};

}  // namespace lockstep::cli
