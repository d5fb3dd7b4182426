#include "fuzz/report/merge.hpp"

#include <map>

#include "fuzz/report/stored_run.hpp"
#include "runner/files.hpp"

namespace lockstep::fuzz {
namespace {

using FilePath = std::filesystem::path;

void stay_silent(const std::string&) {}

/// An answer or a record, unless it is missing or damaged.
std::optional<std::string> load_companion(const FilePath& path, const Warn& warn) {
  try {
    if (!std::filesystem::is_regular_file(path)) return std::nullopt;
    std::string text = runner::read_file(path);
    if (path.extension() == ".json") from_record(text);
    return text;
  } catch (const std::runtime_error& damage) {
    warn("skipped " + path.string() + ": " + damage.what());
    return std::nullopt;
  }
}

void copy_companion(const FilePath& from, const FilePath& to, const Warn& warn) {
  const auto text = load_companion(from, warn);
  if (text && !load_companion(to, stay_silent)) runner::save_file(to, *text, true);
}

/// By the id of their case.
std::map<std::string, std::vector<FilePath>> records_in(const FilePath& folder) {
  std::map<std::string, std::vector<FilePath>> records;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent))
    if (entry.path().extension() == ".json") records[entry.path().stem().stem()].push_back(entry.path());
  return records;
}

/// Returns how many cases were new.
size_t merge_shelf(const Corpus& target, const Corpus& source, Corpus::Shelf shelf, const Warn& warn,
                   size_t& duplicates) {
  const std::vector<FilePath> cases = source.list(shelf, warn);
  if (cases.empty()) return 0;
  const FilePath folder = target.directory(shelf);
  runner::make_directory(folder);
  auto records = records_in(source.directory(shelf));

  // A file that a person added has any name, so two may share a text, or a name.
  std::map<std::string, FilePath> named;
  for (const FilePath& path : target.list(shelf, stay_silent)) {
    if (const auto stored = Corpus::load(path, stay_silent)) named[content_id(stored->text)] = path;
  }

  size_t added = 0;
  for (const FilePath& path : cases) {
    const auto stored = Corpus::load(path, warn);
    if (!stored) continue;
    const std::string id = content_id(stored->text);
    const FilePath namesake = folder / path.filename();
    const auto [place, is_new] =
        named.try_emplace(id, std::filesystem::exists(namesake) ? folder / (id + ".in") : namesake);
    const FilePath& copy = place->second;
    // The case goes last: where it is, so is all that belongs to it.
    for (const FilePath& record : records[path.stem()]) {
      const std::string key = record.stem().extension();
      copy_companion(record, FilePath(copy).replace_extension(key + ".json"), warn);
    }
    copy_companion(FilePath(path).replace_extension(".ans"), FilePath(copy).replace_extension(".ans"), warn);
    if (is_new) runner::save_file(copy, stored->text, shelf != Corpus::Shelf::coverage);
    ++(is_new ? added : duplicates);
  }
  return added;
}

size_t merge_runs(const Corpus& target, const Corpus& source, const Warn& warn) {
  size_t added = 0;
  for (const StoredRun& run : load_runs(source, warn)) {
    const auto known = load_run(target.root() / "runs" / (run.name + ".jsonl"), stay_silent);
    if (known && !is_later_copy(run.log, known->log)) continue;
    target.save_run(run.name, run.text);
    ++added;
  }
  return added;
}

}  // namespace

void merge_into(const Corpus& target, const Corpus& source, const Warn& warn, MergeCounts& counts) {
  // Pending cases go first: one that a running campaign takes away meanwhile is a finding by then.
  counts.pending += merge_shelf(target, source, Corpus::Shelf::pending, warn, counts.duplicates);
  counts.findings += merge_shelf(target, source, Corpus::Shelf::findings, warn, counts.duplicates);
  counts.samples += merge_shelf(target, source, Corpus::Shelf::samples, warn, counts.duplicates);
  counts.coverage += merge_shelf(target, source, Corpus::Shelf::coverage, warn, counts.duplicates);
  merge_shelf(target, source, Corpus::Shelf::undecided, warn, counts.duplicates);
  counts.runs += merge_runs(target, source, warn);
}

}  // namespace lockstep::fuzz
