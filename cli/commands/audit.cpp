#include <fmt/ranges.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/contest/package.hpp"
#include "cli/format.hpp"
#include "cli/outputs.hpp"
#include "runner/files.hpp"

namespace lockstep::cli {
namespace {

namespace audit = testset::audit;

constexpr Option kAuditOptions[] = {
    {"spec", "FILE", "describes the inputs (default: the package's problem.spec, or else a draft)"},
    {"time", "TIME", "how long to judge and search at most (default: 5m)"},
    {"mutants", "N",
     "how many faulty variants of an accepted submission to try (default: one per 2s of --time)"},
    {"add", "", "writes the fewest new tests that close the holes into the package"},
    {"output,o", "FILE", "also writes the report as an HTML page"},
};

/// The package says all this itself.
constexpr const char* kPackagesOwn[] = {
    "engine",     "oracle",       "reference",  "checker",     "interactor", "validator", "protocol",
    "full-score", "generator",    "problem",    "subtask",     "where",      "tolerance", "ignore-case",
    "compare",    "oracle-where", "input-file", "output-file", "cross-check"};

bool lies_within(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return *std::filesystem::weakly_canonical(std::filesystem::absolute(path))
              .lexically_relative(folder)
              .begin() != "..";
}

audit::Description description_for(const Invocation& call, const audit::Problem& problem) {
  const std::string file = call.args.text("spec").value_or(problem.root / "problem.spec");
  if (!call.args.has("spec") && !audit::is_taken(file)) return draft_description(problem);
  audit::Description description{
      std::make_shared<const spec::Spec>(spec::Spec::parse(runner::read_file(file), file))};
  // A saved draft is one until its marks are settled.
  for (const std::string_view line : runner::split_lines(description.spec->text())) {
    const size_t guess = line.find("# GUESS");
    if (guess != std::string_view::npos) description.guesses.emplace_back(line.substr(guess));
    description.drafted |= guess != std::string_view::npos || line.find("# TODO") != std::string_view::npos;
  }
  description.complete = !description.drafted;
  return description;
}

/// Keeps the holes' inputs in the corpus; or, where that would lie in the package, in a new temporary folder.
class HoleShelf {
 public:
  HoleShelf(Invocation& call, const audit::Problem& problem) : call_(call), problem_(problem) {}

  /// Empty if it could not be saved.
  std::string keep(const std::string& input) {
    try {
      if (folder_.empty()) folder_ = make_folder();
      const std::filesystem::path file = folder_ / (fuzz::content_id(input) + ".in");
      runner::save_file(file, input);
      return spec::printable(file.string());
    } catch (const std::runtime_error& error) {
      call_.warn(std::string("an input could not be saved: ") + error.what());
      return "";
    }
  }

 private:
  std::filesystem::path make_folder() const {
    const std::string name = spec::printable(problem_.name);
    const std::filesystem::path root = call_.args.text("corpus").value_or(fuzz::Corpus::default_root(name));
    if (!call_.args.is_flag("corpus") && lies_within(root, problem_.root)) {
      std::string folder = runner::temporary_directory() + "/holes-XXXXXX";
      if (mkdtemp(folder.data()) == nullptr) runner::throw_errno("make " + folder);
      return folder;
    }
    runner::make_directory(fuzz::Corpus::create(root, name).root() / "holes");
    return root / "holes";
  }

  Invocation& call_;
  const audit::Problem& problem_;
  std::filesystem::path folder_;
};

nlohmann::ordered_json text_or_null(const std::string& text) {
  return text.empty() ? nlohmann::ordered_json() : nlohmann::ordered_json(spec::printable(text));
}

/// A name from the package cannot start a line of its own.
std::string on_one_line(const std::string& text) {
  std::string safe;
  for (const char c : spec::printable(text)) safe += c == '\n' ? "\\x0a" : std::string(1, c);
  return safe;
}

void report_standings(Invocation& call, const audit::Report& report) {
  size_t width = 0;
  for (const audit::Standing& standing : report.submissions)
    width = std::max(width, on_one_line(standing.name).size());
  for (const audit::Standing& standing : report.submissions) {
    nlohmann::ordered_json groups = nlohmann::ordered_json::object();
    std::string marks;
    for (const auto& [group, verdict] : standing.groups) {
      groups[spec::printable(group)] = text_or_null(verdict);
      marks += verdict.empty()         ? '?'
               : verdict == "accepted" ? '.'
                                       : static_cast<char>(std::toupper(verdict[0]));
    }
    call.json()["submissions"].push_back({{"name", spec::printable(standing.name)},
                                          {"expected", spec::printable(standing.label)},
                                          {"verdict", text_or_null(standing.verdict)},
                                          {"as_expected", standing.as_expected && !standing.verdict.empty()},
                                          {"test", text_or_null(standing.test)},
                                          {"seconds", std::round(standing.seconds * 1000) / 1000},
                                          {"groups", groups}});
    call.print(fmt::format("{} {:<{}}  {:>6.2f} s  {}{}{}\n", standing.as_expected ? ' ' : '!',
                           on_one_line(standing.name), width, standing.seconds,
                           marks.empty() ? "" : marks + "  ",
                           standing.verdict.empty() ? "not finished" : standing.verdict,
                           standing.test.empty() ? "" : " on " + on_one_line(standing.test)));
  }
}

void report_hole(Invocation& call, const audit::Hole& hole, HoleShelf& shelf) {
  constexpr size_t kLongestInJson = 4096;
  const std::string kind(to_string(hole.kind));
  const std::string path = hole.input ? shelf.keep(*hole.input) : "";
  nlohmann::ordered_json entry{{"kind", kind},
                               {"fatal", hole.fatal},
                               {"message", spec::printable(hole.message)},
                               {"program", text_or_null(hole.program)},
                               {"group", text_or_null(hole.group)},
                               {"test", text_or_null(hole.test)},
                               {"input", text_or_null(path)},
                               {"closed_by", text_or_null(hole.closed_by)}};
  std::string body = hole.diff.empty() ? "" : excerpt(hole.diff);
  if (!hole.diff.empty()) entry["diff"] = spec::printable(hole.diff);
  for (const auto& [key, title, text] : {std::tuple{"text", "input", &hole.input},
                                         {"answer", "answer", &hole.answer},
                                         {"output", "output", &hole.output}}) {
    if (!*text) continue;
    if ((*text)->size() <= kLongestInJson) entry[key] = spec::printable(**text);
    if (hole.kind != audit::HoleKind::bound_unreached) body += fmt::format("{}\n{}", title, excerpt(**text));
  }
  if (hole.kind == audit::HoleKind::wrong_passes && !hole.input)
    body += "no input that defeats it was found\n";
  if (!path.empty()) body += "saved   " + path + "\n";
  if (!hole.closed_by.empty()) body += "closed  by " + on_one_line(hole.closed_by) + "\n";
  call.json()["holes"].push_back(std::move(entry));
  call.print(fmt::format("\n{}: {}\n{}", painted(hole.fatal ? Ink::bad : Ink::mark, kind),
                         on_one_line(hole.message), body));
  call.record({hole.message, hole.program, hole.fatal ? kind : "", body});
}

void report_audit(Invocation& call, const audit::Problem& problem, const audit::Description& description,
                  const audit::Report& report) {
  const char* const origin = !description.spec ? "none" : description.drafted ? "drafted" : "given";
  nlohmann::ordered_json& json = call.json();
  json.update({{"cases", report.runs + report.cases},
               {"compared", report.runs + report.cases},
               {"package",
                {{"format", problem.format},
                 {"tests", problem.tests.size()},
                 {"time_limit", report.seconds},
                 {"spec", origin}}},
               {"mutants", {{"built", report.mutants}, {"defeated", report.mutants_caught}}},
               {"complete", report.gaps.empty()}});
  for (const char* list : {"submissions", "holes", "unchecked", "added"})
    json[list] = nlohmann::ordered_json::array();
  call.print(fmt::format("{}: {} package, {}, time limit {} s{}, spec {}\n\n", on_one_line(problem.name),
                         problem.format, counted(problem.tests.size(), "test"), report.seconds,
                         problem.seconds ? "" : " (derived)", origin));
  report_standings(call, report);
  HoleShelf shelf(call, problem);
  for (const audit::Hole& hole : report.holes) report_hole(call, hole, shelf);
  call.print(report.gaps.empty() ? "\n" : "\nnot checked\n");
  for (const audit::Gap& gap : report.gaps) {
    json["unchecked"].push_back({{"what", spec::printable(gap.what)}, {"why", spec::printable(gap.why)}});
    call.print(fmt::format("  {}: {}\n{}", on_one_line(gap.what), on_one_line(gap.why),
                           &gap == &report.gaps.back() ? "\n" : ""));
    call.record({.name = gap.what, .detail = gap.why, .skipped = true});
  }
  call.print(fmt::format("judged   {} on the tests, and {} on new inputs (seed {})\n",
                         counted(report.runs, "run"), grouped(report.cases), call.seed()));
  if (report.mutants > 0)
    call.print(fmt::format("mutants  the tests catch {} of {}\n", report.mutants_caught, report.mutants));
  for (const std::string& path : report.added) {
    json["added"].push_back(spec::printable(path));
    call.print("added    " + on_one_line(path) + "\n");
  }
  if (report.holes.empty() && report.judged()) call.record({"audit", problem.name});
  call.print("result   " + audit::conclusion_of(report) + "\n");
}

int run_audit(Invocation& call) {
  call.expect_positional(1, 1, "a PACKAGE: a folder with problem.yaml or problem.xml");
  for (const std::string option : kPackagesOwn) {
    if (call.args.is_flag(option))
      throw UsageError(fmt::format("audit judges as the package says, and takes no --{}", option));
  }
  StatusLine status;
  audit::AuditOptions options{
      call.args.seconds("time").value_or(300), call.seed(),    call.jobs(), call.args.is_flag("add"),
      call.args.number("mutants", 0, 100'000), call.host.clock};
  if (!std::isfinite(options.seconds)) call.args.reject("time", "a time that ends, such as 5m");
  options.status = [&](const std::string& text) { status.show(on_one_line(text)); };
  options.warn = call.warner();
  options.building = [&](const std::function<void()>& step) { call.building(step); };
  // In lockstep.conf, these may be meant for another command.
  for (const char* option : {"output", "time-limit", "memory-limit", "output-limit"})
    call.args.forget_default(option);
  const std::optional<std::string> page = call.args.text("output");
  if (page) {
    refuse_to_replace_other(*page, "<title>lockstep audit", "a page that audit wrote");
    if (const auto folder = std::filesystem::absolute(*page).parent_path();
        !std::filesystem::is_directory(folder) || std::filesystem::is_directory(*page))
      call.args.reject("output", "a file in a folder that exists");
  }

  audit::Problem problem = audit::read_package(call.args.positional[0]);
  call.json()["problem"] = spec::printable(problem.name);
  if (call.args.has("time-limit")) problem.seconds = call.args.seconds("time-limit");
  if (problem.seconds.value_or(0) > 86400) throw UsageError("the time limit may be a day at most");
  problem.limits.memory_bytes = call.args.bytes("memory-limit").value_or(problem.limits.memory_bytes);
  problem.limits.output_bytes = call.args.bytes("output-limit").value_or(problem.limits.output_bytes);
  const audit::Description description = description_for(call, problem);
  std::optional<audit::PackagePrograms> programs;
  call.building([&] {
    programs.emplace(problem, runner::BuildOptions{call.args.text("cxx").value_or(""),
                                                   call.args.text("cxxflags").value_or("")});
  });

  const audit::Report report = audit::audit_package(problem, *programs, description, options);
  report_audit(call, problem, description, report);
  if (page) runner::save_file(*page, audit::audit_page(problem, report));
  if (report.fails()) return kFound;
  if (report.interrupted) return kInterrupted;
  if (!report.judged())
    throw std::runtime_error(
        "no submission could be judged on every test that matters; see what was not checked");
  return kFine;
}

}  // namespace

const Command kAudit{"audit",
                     "PACKAGE",
                     "Finds what the tests of a Kattis, ICPC or Polygon package miss.",
                     "audit problems/bridges --time 2m --add",
                     kAuditOptions,
                     false,
                     run_audit};

}  // namespace lockstep::cli
