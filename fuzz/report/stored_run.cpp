#include "fuzz/report/stored_run.hpp"

#include "runner/files.hpp"

namespace lockstep::fuzz {

std::optional<StoredRun> load_run(const std::filesystem::path& path, const Warn& warn) {
  try {
    if (path.extension() != ".jsonl" || !std::filesystem::is_regular_file(path))
      throw std::runtime_error("not a run's log");
    std::string text = runner::read_file(path);
    RunLog log = from_lines(text);
    return StoredRun{path.stem(), std::move(text), std::move(log)};
  } catch (const std::runtime_error& damage) {
    warn("skipped " + path.string() + ": " + damage.what());
    return std::nullopt;
  }
}

std::vector<StoredRun> load_runs(const Corpus& corpus, const Warn& warn) {
  const std::filesystem::path folder = corpus.root() / "runs";
  std::vector<StoredRun> runs;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().filename().string().starts_with('.')) continue;  // still being written
    if (auto run = load_run(entry.path(), warn)) runs.push_back(std::move(*run));
  }
  if (error && error != std::errc::no_such_file_or_directory)
    warn("skipped " + folder.string() + ": " + error.message());
  return runs;
}

bool is_later_copy(const RunLog& a, const RunLog& b) {
  return std::pair(a.finished, a.summary.progress.seconds) >
         std::pair(b.finished, b.summary.progress.seconds);
}

}  // namespace lockstep::fuzz
