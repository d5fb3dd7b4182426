#include "fuzz/store/corpus.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <map>
#include <sstream>

#include "runner/files.hpp"
#include "spec/error.hpp"

namespace lockstep::fuzz {
namespace {

constexpr std::string_view kShelfNames[] = {"findings", "pending", "coverage", "samples", "undecided"};
constexpr std::string_view kFormatPrefix = "lockstep-corpus ";
constexpr std::string_view kProblemPrefix = "problem ";
constexpr std::string_view kDefaultParent = ".lockstep";
constexpr size_t kIdLength = 16;

bool is_id(std::string_view name) {
  return name.size() == kIdLength && name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

/// The names in a directory, in order, without hidden ones. A directory that is not there has none.
std::vector<std::string> names_in(const std::filesystem::path& directory, const Warn& warn) {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(directory, error), end; !error && entry != end;
       entry.increment(error)) {
    std::string name = entry->path().filename();
    if (name[0] == '.') continue;
    if (std::error_code gone; entry->is_regular_file(gone)) {
      names.push_back(std::move(name));
    } else if (!gone) {
      warn(fmt::format("{} is not a regular file; skipped", entry->path().string()));
    }
  }
  if (error == std::errc::not_a_directory) {
    warn(fmt::format("{} is not a directory; skipped", directory.string()));
  } else if (error && error != std::errc::no_such_file_or_directory) {
    throw std::runtime_error(fmt::format("cannot read {}: {}", directory.string(), error.message()));
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace

bool Corpus::exists(const std::filesystem::path& root) {
  return access((root / "FORMAT").c_str(), F_OK) == 0;
}

std::filesystem::path Corpus::default_root(const std::string& problem) {
  return std::filesystem::path(kDefaultParent) / problem;
}

Corpus Corpus::open(const std::filesystem::path& root, const std::string& problem) {
  if (!exists(root)) throw std::runtime_error(root.string() + " is not a corpus: it has no FORMAT file");
  std::string text = runner::read_file(root / "FORMAT");
  std::erase(text, '\r');
  if (text.starts_with("\ufeff")) text.erase(0, 3);
  std::istringstream lines(text);
  std::string format;
  std::string name;
  std::getline(std::getline(lines, format), name);
  for (std::string* line : {&format, &name}) line->erase(line->find_last_not_of(" \t") + 1);
  int number = 0;
  if (format.starts_with(kFormatPrefix))
    std::from_chars(&format[kFormatPrefix.size()], format.data() + format.size(), number);
  if (number > kFormat) {
    throw std::runtime_error(
        fmt::format("{} has the format {}, which is newer than this lockstep's ({}); upgrade lockstep",
                    root.string(), spec::quoted_token(format), kFormat));
  }
  if (number < 1 || !name.starts_with(kProblemPrefix)) {
    throw std::runtime_error(fmt::format(R"({} is damaged: it should hold the lines "{}{}" and "{}NAME")",
                                         (root / "FORMAT").string(), kFormatPrefix, kFormat, kProblemPrefix));
  }
  name.erase(0, kProblemPrefix.size());
  if (!problem.empty() && problem != name) {
    throw std::runtime_error(
        fmt::format("{} is a corpus of the problem {}, not of {}; choose another with --corpus",
                    root.string(), name, problem));
  }
  return {root, name};
}

Corpus Corpus::create(const std::filesystem::path& root, const std::string& problem) {
  runner::make_directory(root);
  if (!exists(root))
    runner::save_file(root / "FORMAT",
                      fmt::format("{}{}\n{}{}\n", kFormatPrefix, kFormat, kProblemPrefix, problem), true);
  Corpus corpus = open(root, problem);
  const std::filesystem::path ignore = root.parent_path() / ".gitignore";
  if (root.parent_path().filename() == kDefaultParent && !std::filesystem::exists(ignore))
    runner::save_file(ignore, "*\n");
  const std::filesystem::path findings = corpus.directory(Shelf::findings);
  runner::make_directory(findings);
  if (access(findings.c_str(), W_OK | X_OK) != 0)
    throw std::runtime_error(fmt::format("cannot write to {}: {}", findings.string(), std::strerror(errno)));
  return corpus;
}

std::filesystem::path Corpus::directory(Shelf shelf) const {
  return root_ / kShelfNames[static_cast<size_t>(shelf)];
}

std::vector<std::filesystem::path> Corpus::list(Shelf shelf, const Warn& warn) const {
  std::vector<std::filesystem::path> paths;
  const std::filesystem::path folder = directory(shelf);
  for (const std::string& name : names_in(folder, warn)) {
    const bool beside_case = name.ends_with(".ans") || (shelf == Shelf::findings && name.ends_with(".json"));
    if (name.ends_with(".in")) {
      paths.push_back(folder / name);
    } else if (!beside_case) {
      warn(fmt::format("{} is not a corpus file; skipped", (folder / name).string()));
    }
  }
  return paths;
}

std::optional<StoredCase> Corpus::load(const std::filesystem::path& path, const Warn& warn) {
  try {
    StoredCase stored{path, runner::read_file(path)};
    const std::string id = path.stem();
    if (!is_id(id) || content_id(stored.text) == id) return stored;
    // A checkout on Windows may have changed the line ends.
    std::erase(stored.text, '\r');
    if (content_id(stored.text) == id) return stored;
    warn(fmt::format("{} is damaged: its text does not match its name; skipped", path.string()));
  } catch (const std::runtime_error& error) {
    if (access(path.c_str(), F_OK) == 0) warn(std::string(error.what()) + "; skipped");
  }
  return {};
}

std::vector<Finding> Corpus::findings(const Warn& warn) const {
  const std::filesystem::path folder = directory(Shelf::findings);
  std::multimap<std::string, std::string> records;
  for (std::string& name : names_in(folder, [](const std::string&) {})) {
    if (name.ends_with(".json")) records.emplace(name.substr(0, name.find('.')), std::move(name));
  }
  std::vector<Finding> findings;
  for (const std::filesystem::path& path : list(Shelf::findings, warn)) {
    const auto stored = load(path, warn);
    if (!stored) continue;
    const size_t first = findings.size();
    for (auto [record, end] = records.equal_range(path.stem()); record != end; ++record) {
      try {
        findings.push_back(from_record(runner::read_file(folder / record->second)));
      } catch (const std::runtime_error& error) {
        warn(fmt::format("{} is damaged: {}; skipped", (folder / record->second).string(), error.what()));
      }
    }
    if (findings.size() == first) findings.emplace_back();
    const std::filesystem::path answer = std::filesystem::path(path).replace_extension(".ans");
    for (size_t i = first; i < findings.size(); ++i) {
      findings[i].input = stored->text;
      findings[i].path = path;
      if (std::filesystem::is_regular_file(answer)) findings[i].failure.answer = runner::read_file(answer);
    }
  }
  return findings;
}

std::filesystem::path Corpus::add(Shelf shelf, std::string_view text) const {
  runner::make_directory(directory(shelf));
  std::filesystem::path path = directory(shelf) / (content_id(text) + ".in");
  const bool whole = load(path, [](const std::string&) {}).has_value();
  if (!whole) runner::save_file(path, text, shelf == Shelf::findings);
  return path;
}

void Corpus::save(Finding& finding) const {
  const std::filesystem::path stem = directory(Shelf::findings) / content_id(finding.input);
  const std::string key =
      content_id(finding.engine + "\n" + std::string(to_string(finding.failure.verdict))).substr(0, 8);
  runner::make_directory(stem.parent_path());
  if (finding.failure.answer) runner::save_file(stem.string() + ".ans", *finding.failure.answer, true);
  runner::save_file(stem.string() + "." + key + ".json", to_record(finding), true);
  finding.path = add(Shelf::findings, finding.input);
}

void Corpus::remove(Shelf shelf, std::string_view text) const {
  if (shelf != Shelf::findings) unlink((directory(shelf) / (content_id(text) + ".in")).c_str());
}

void Corpus::save_run(const std::string& name, std::string_view lines) const {
  runner::make_directory(root_ / "runs");
  runner::save_file(root_ / "runs" / (name + ".jsonl"), lines);
}

}  // namespace lockstep::fuzz
