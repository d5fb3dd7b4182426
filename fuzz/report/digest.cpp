#include "fuzz/report/digest.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "fuzz/report/stored_run.hpp"

namespace lockstep::fuzz {
namespace {

std::vector<FindingGroup> group_by_cause(std::vector<Finding> findings) {
  const auto order = [](const Finding& finding) {
    return std::tuple<const std::string&, bool, size_t, size_t, const std::string&>(
        finding.engine, finding.failure.flaky, count_text_lines(finding.input), finding.input.size(),
        finding.input);
  };
  std::stable_sort(findings.begin(), findings.end(),
                   [&](const Finding& a, const Finding& b) { return order(a) < order(b); });

  std::vector<FindingGroup> groups;
  std::map<std::tuple<std::string, Verdict, std::string>, std::pair<size_t, std::set<std::string>>> known;
  for (Finding& finding : findings) {
    const std::string id = content_id(finding.input);
    // Without a cause, nothing says that two cases belong together.
    auto& [index, members] =
        known[{finding.engine, finding.failure.verdict, finding.cause.empty() ? id : finding.cause}];
    if (members.empty()) {
      index = groups.size();
      groups.push_back({std::move(finding)});
    }
    members.insert(id);
    groups[index].size = members.size();
  }
  return groups;
}

void add_counts(Summary& total, const Summary& run) {
  total.progress.seconds += run.progress.seconds;
  total.progress.cases += run.progress.cases;
  total.progress.compared += run.progress.compared;
  total.progress.sanitized += run.progress.sanitized;
  total.progress.edges = std::max(total.progress.edges, run.progress.edges);
  total.largest_lines = std::max(total.largest_lines, run.largest_lines);
  total.largest_compared_lines = std::max(total.largest_compared_lines, run.largest_compared_lines);
  for (const SourceTally& source : run.sources) {
    auto sum = std::find_if(total.sources.begin(), total.sources.end(),
                            [&](const SourceTally& known) { return known.name == source.name; });
    if (sum == total.sources.end()) sum = total.sources.insert(sum, {source.name});
    sum->cases += source.cases;
    sum->by_oracle += source.by_oracle;
    sum->by_reference += source.by_reference;
  }
  for (const auto& operation : run.operations) {
    auto sum = std::find_if(total.operations.begin(), total.operations.end(),
                            [&](const auto& known) { return known.first == operation.first; });
    if (sum == total.operations.end()) sum = total.operations.insert(sum, {operation.first, 0});
    sum->second += operation.second;
  }
}

void keep_common(std::vector<std::string>& kept, const std::vector<std::string>& other) {
  std::erase_if(kept,
                [&](const std::string& item) { return std::count(other.begin(), other.end(), item) == 0; });
}

void add_reach(Digest& digest, const RunLog& run) {
  Summary& total = digest.total;
  if (digest.reach_known) {
    keep_common(total.missing_bounds, run.summary.missing_bounds);
    keep_common(total.missing_operations, run.summary.missing_operations);
  } else {
    total.missing_bounds = run.summary.missing_bounds;
    total.missing_operations = run.summary.missing_operations;
    digest.reach_known = true;
  }
  total.warnings = run.summary.warnings;
  // A run that stops at a finding lists no lines.
  const Progress& end = run.summary.progress;
  if (end.edges == 0 || (end.findings > 0 && run.summary.unrun_lines.empty())) return;
  digest.lines_known = true;
  std::erase_if(total.unrun_lines, [&](const UnrunLine& line) {
    return std::count(run.engines.begin(), run.engines.end(), line.engine) > 0;
  });
  total.unrun_lines.insert(total.unrun_lines.end(), run.summary.unrun_lines.begin(),
                           run.summary.unrun_lines.end());
}

/// A recorded command names the corpus that the finding was first saved in. Once it has been merged or
/// moved, the command must name its file.
void aim_replay(Finding& finding, const Corpus& corpus) {
  const std::string command = finding.replay + " ";
  if (command.find(" replay ") == command.npos) return;
  std::filesystem::path root = corpus.root().lexically_normal();
  if (!root.has_filename()) root = root.parent_path();
  const bool at_home = command.find(" --corpus ") == command.npos
                           ? root == Corpus::default_root(corpus.problem())
                           : command.find(" --corpus " + shell_word(root.string()) + " ") != command.npos;
  if (!at_home) finding.replay = command + shell_word(finding.path);
}

Digest digest_problem(const std::vector<const Corpus*>& corpora) {
  Digest digest;
  digest.problem = corpora.front()->problem();
  const Warn warn = [&](const std::string& message) { digest.skipped.push_back(message); };
  std::vector<Finding> findings;
  std::map<std::string, RunLog> runs;
  std::set<std::string> coverage, pending;
  for (const Corpus* corpus : corpora) {
    digest.corpora.push_back(corpus->root());
    for (Finding& finding : corpus->findings(warn)) {
      aim_replay(finding, *corpus);
      findings.push_back(std::move(finding));
    }
    for (const auto& path : corpus->list(Corpus::Shelf::coverage, warn)) coverage.insert(path.filename());
    for (const auto& path : corpus->list(Corpus::Shelf::pending, warn))
      if (Corpus::load(path, warn) && pending.insert(path.filename()).second) digest.pending.push_back(path);
    for (StoredRun& run : load_runs(*corpus, warn))
      if (!runs.contains(run.name) || is_later_copy(run.log, runs[run.name]))
        runs[run.name] = std::move(run.log);
  }
  digest.groups = group_by_cause(std::move(findings));
  digest.coverage_cases = coverage.size();

  for (auto& named : runs) digest.runs.push_back(std::move(named.second));
  std::stable_sort(digest.runs.begin(), digest.runs.end(),
                   [](const RunLog& a, const RunLog& b) { return a.started < b.started; });
  for (const RunLog& run : digest.runs) {
    add_counts(digest.total, run.summary);
    if (run.finished && !run.summary.sources.empty()) add_reach(digest, run);
  }
  return digest;
}

}  // namespace

std::vector<Digest> digest_corpora(const std::vector<Corpus>& corpora) {
  std::map<std::string, std::vector<const Corpus*>> by_problem;
  for (const Corpus& corpus : corpora) by_problem[corpus.problem()].push_back(&corpus);
  std::vector<Digest> digests;
  digests.reserve(by_problem.size());
  for (const auto& problem : by_problem) digests.push_back(digest_problem(problem.second));
  return digests;
}

}  // namespace lockstep::fuzz
