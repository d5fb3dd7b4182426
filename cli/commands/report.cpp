#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "cli/outputs.hpp"
#include "fuzz/report/page.hpp"
#include "runner/files.hpp"
#include "spec/error.hpp"

namespace lockstep::cli {
namespace {

constexpr Option kReportOptions[] = {{"output,o", "FILE", "writes one self-contained HTML page"}};

std::vector<std::filesystem::path> roots_to_report(const Invocation& call) {
  if (!call.args.positional.empty()) return {call.args.positional.begin(), call.args.positional.end()};
  if (call.host.pair) return {call.corpus_root(*call.host.pair)};
  if (const auto root = call.args.text("corpus")) return {*root};

  const std::filesystem::path folder = fuzz::Corpus::default_root("any").parent_path();
  std::vector<std::filesystem::path> roots;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent))
    if (fuzz::Corpus::exists(entry.path())) roots.push_back(entry.path());
  if (roots.empty())
    throw UsageError("there is no corpus under " + folder.string() + "/: name one, or run `fuzz` first");
  std::sort(roots.begin(), roots.end());
  return roots;
}

std::string digest_text(const fuzz::Digest& digest) {
  const fuzz::Summary& total = digest.total;
  std::string text =
      fmt::format("{}: {}; {} in {} of {} in all\n", digest.problem, counted(digest.groups.size(), "finding"),
                  counted(total.progress.cases, "case"), counted(digest.runs.size(), "run"),
                  duration(total.progress.seconds));
  const auto row = [&](std::string_view label, const std::string& value) {
    text += fmt::format("  {:<16} {}\n", label, value);
  };
  if (!total.sources.empty()) {
    row("compared",
        fmt::format("{}, of up to {}; the largest case had {}", counted(total.progress.compared, "case"),
                    counted(total.largest_compared_lines, "line"), grouped(total.largest_lines)));
  }
  row("coverage",
      counted(total.progress.edges, "edge") + ", " + counted(digest.coverage_cases, "case") + " kept");
  for (const std::string& operation : total.missing_operations) row("never generated", operation);
  if (!total.missing_bounds.empty()) row("never reached", counted(total.missing_bounds.size(), "bound"));
  if (!total.unrun_lines.empty()) row("never run", counted(total.unrun_lines.size(), "line"));
  for (const auto& path : digest.pending) row("not minimised", path.string());
  return spec::printable(text);
}

void add_digest_to_json(nlohmann::ordered_json& json, const fuzz::Digest& digest) {
  const fuzz::Progress& total = digest.total.progress;
  json["cases"] = json.value("cases", uint64_t{0}) + total.cases;
  json["compared"] = json.value("compared", uint64_t{0}) + total.compared;
  json["problems"].push_back({{"problem", spec::printable(digest.problem)},
                              {"groups", digest.groups.size()},
                              {"pending", digest.pending.size()},
                              {"coverage", digest.coverage_cases},
                              {"edges", total.edges},
                              {"cases", total.cases},
                              {"runs", digest.runs.size()},
                              {"run_seconds", total.seconds}});
}

int run_report(Invocation& call) {
  if (call.args.is_flag("output"))
    refuse_to_replace_other(*call.args.text("output"), "<title>lockstep report", "a lockstep report");
  std::vector<fuzz::Corpus> corpora;
  for (const auto& root : roots_to_report(call)) corpora.push_back(fuzz::Corpus::open(root));
  const std::vector<fuzz::Digest> digests = fuzz::digest_corpora(corpora);
  if (digests.size() == 1) call.json()["problem"] = spec::printable(digests.front().problem);

  for (const fuzz::Digest& digest : digests) {
    for (const std::string& message : digest.skipped) call.warn(message);
    call.print((&digest == &digests.front() ? "" : "\n") + digest_text(digest));
    add_digest_to_json(call.json(), digest);
    for (const fuzz::FindingGroup& group : digest.groups) {
      const fuzz::Finding& finding = group.smallest;
      if (finding.engine.empty()) {
        call.warn(finding.path + " has no record, so its verdict is not known; `replay` can tell");
        continue;
      }
      if (call.json()["findings"].empty()) call.print("\n");
      call.report(finding, " in " + spec::printable(finding.engine) +
                               (group.size > 1 ? ", the smallest of " + counted(group.size, "case") : ""));
    }
    if (digest.groups.empty()) {
      call.record({.name = digest.problem,
                   .failure = digest.pending.empty() ? "" : "failing cases await minimising",
                   .skipped = digest.pending.empty() && digest.total.progress.cases == 0});
    }
  }

  if (call.args.is_flag("output")) {
    const std::string page = *call.args.text("output");
    runner::save_file(page, fuzz::report_page(digests));
    call.print("\nreport  " + spec::printable(page) + "\n");
    call.json()["output"] = spec::printable(page);
  }
  return kFine;
}

}  // namespace

const Command kReport = {
    .name = "report",
    .arguments = "[CORPUS...]",
    .summary = "Shows what campaigns found and how far they reached, as a summary or an HTML page.",
    .example = "report -o report.html",
    .options = kReportOptions,
    .serves_pairs = true,
    .run = run_report,
};

}  // namespace lockstep::cli
