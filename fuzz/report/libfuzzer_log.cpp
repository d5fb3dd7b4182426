#include "fuzz/report/libfuzzer_log.hpp"

#include <fmt/chrono.h>
#include <sys/stat.h>

#include <algorithm>
#include <charconv>

#include "fuzz/store/run_log.hpp"
#include "runner/files.hpp"
#include "runner/report.hpp"

namespace lockstep::fuzz {
namespace {

struct TargetRun {
  RunLog log;
  bool seeded = false;
  std::string artifact;  ///< the failing input's file
  std::string summary;   ///< of a crash, in libFuzzer's or a sanitizer's words
  std::string report;    ///< what follows the last line of progress
};

std::string_view text_after(std::string_view line, std::string_view label) {
  const size_t at = line.find(label);
  if (at == line.npos) return {};
  return line.substr(std::min(line.find_first_not_of(' ', at + label.size()), line.size()));
}

uint64_t number_after(std::string_view line, std::string_view label) {
  const std::string_view rest = text_after(line, label);
  uint64_t number = 0;
  std::from_chars(rest.data(), rest.data() + rest.size(), number);
  return number;
}

/// libFuzzer prints no clock, but its speed is the mean since it started.
void advance_run(Progress& progress, uint64_t cases, uint64_t speed) {
  progress.cases = cases;
  if (speed > 0)
    progress.seconds = std::max(progress.seconds, static_cast<double>(cases) / static_cast<double>(speed));
}

TargetRun parse_target_run(std::string_view text) {
  TargetRun run;
  Progress& now = run.log.summary.progress;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.starts_with("INFO: Seed: ")) {
      run.seeded = true;
      run.log.seed = number_after(line, "Seed:");
    } else if (line.starts_with('#') && !text_after(line, "exec/s:").empty()) {
      const double before = now.seconds;
      advance_run(now, number_after(line, "#"), number_after(line, "exec/s:"));
      if (number_after(line, " ft:") > now.features) now.last_growth = now.seconds;
      now.edges = number_after(line, " cov:");
      now.features = number_after(line, " ft:");
      if (now.seconds >= before + 0.5) run.log.add(now);
      run.report.clear();
    } else if (line.starts_with("stat::number_of_executed_units:")) {
      now.cases = number_after(line, "units:");
    } else if (line.starts_with("stat::average_exec_per_sec:")) {
      advance_run(now, now.cases, number_after(line, "sec:"));
      run.log.finished = true;
    } else if (line.starts_with("Done ")) {
      run.log.finished = true;
    } else if (const std::string_view file = text_after(line, "Test unit written to"); !file.empty()) {
      if (file.find("slow-unit-") == file.npos) run.artifact = file;
    } else if (line.starts_with("SUMMARY: ")) {
      run.summary = text_after(line, "SUMMARY:");
    } else if (!line.starts_with("INFO: ") && run.summary.empty()) {
      (run.report += line) += '\n';
    }
  }
  return run;
}

Finding finding_of(const TargetRun& run) {
  Finding finding;
  Failure& failure = finding.failure;
  finding.input = runner::read_file(run.artifact);
  failure.verdict = run.summary.starts_with("libFuzzer: timeout")         ? Verdict::time_limit
                    : run.summary.starts_with("libFuzzer: out-of-memory") ? Verdict::memory_limit
                                                                          : Verdict::crash;
  if (failure.verdict == Verdict::crash) {
    runner::Outcome crash;
    runner::Reporter("", "").read_crash(run.report + "SUMMARY: " + run.summary, crash);
    failure.site = crash.site.empty() ? run.summary : crash.site;
  }
  failure.detail = run.report;
  finding.cause = std::string(to_string(failure.verdict)) + " " + failure.site;
  finding.cases = run.log.summary.progress.cases;
  finding.seconds = run.log.summary.progress.seconds;
  finding.seed = run.log.seed;
  return finding;
}

}  // namespace

void merge_libfuzzer_log(const Corpus& corpus, const std::filesystem::path& target,
                         const std::filesystem::path& log, MergeCounts& counts) {
  const std::string text = runner::read_file(log);
  TargetRun run = parse_target_run(text);
  if (!run.seeded)
    throw std::runtime_error(log.string() + " is not a libFuzzer log: it has no \"INFO: Seed:\" line");

  if (!run.artifact.empty()) {
    Finding finding = finding_of(run);
    const auto path = corpus.directory(Corpus::Shelf::findings) / (content_id(finding.input) + ".in");
    finding.engine = target.filename();
    finding.replay = shell_word(target.string()) + " " + shell_word(path.string());
    ++(std::filesystem::exists(path) ? counts.duplicates : counts.findings);
    corpus.save(finding);
  }

  struct stat status {};
  const std::time_t ended = stat(log.c_str(), &status) == 0 ? status.st_mtime : std::time(nullptr);
  const auto length = static_cast<std::time_t>(std::min<double>(run.log.summary.progress.seconds, ended));
  run.log.started = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(ended - length));
  run.log.problem = corpus.problem();
  run.log.jobs = 1;
  run.log.engines = {target.filename()};
  corpus.save_run("libfuzzer-" + content_id(text), to_lines(run.log));
  ++counts.runs;
}

}  // namespace lockstep::fuzz
