#include "testset/audit/problem.hpp"

#include <algorithm>

#include "runner/files.hpp"

namespace lockstep::testset::audit {
namespace {

struct PackageReader {
  const char* mark;
  Problem (*read)(const Path& root);
};

constexpr PackageReader kReaders[] = {{"problem.xml", read_polygon},
                                      {"problem.yaml", read_kattis},
                                      // Every key of a legacy problem.yaml has a default.
                                      {"data/secret", read_kattis}};

const PackageReader* reader_for(const Path& folder) {
  const auto* found =
      std::ranges::find_if(kReaders, [&](const PackageReader& row) { return is_taken(folder / row.mark); });
  return found == std::end(kReaders) ? nullptr : found;
}

}  // namespace

std::string Problem::read(const Path& file) const {
  std::string text = file.empty() ? "" : runner::read_file(file);
  if (!reads_crlf) return text;
  size_t kept = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i];
  }
  text.resize(kept);
  return text;
}

std::vector<size_t> Problem::counted_tests() const {
  std::vector<size_t> counted;
  for (size_t i = 0; i < tests.size(); ++i) {
    if (!scored || !groups[tests[i].group].sample) counted.push_back(i);
  }
  return counted;
}

bool is_package(const Path& folder) { return !folder.empty() && reader_for(folder) != nullptr; }

Problem read_package(const Path& folder) {
  if (std::error_code unreadable; !std::filesystem::is_directory(folder, unreadable)) {
    throw std::runtime_error(folder.string() + (!is_taken(folder)              ? ": no such folder"
                                                : folder.extension() == ".zip" ? ": unpack the package first"
                                                                               : ": a package is a folder"));
  }
  const PackageReader* reader = reader_for(folder);
  if (reader == nullptr)
    throw std::runtime_error(folder.string() + " is no package: it has neither problem.yaml nor problem.xml");
  Problem problem = reader->read(std::filesystem::canonical(folder));
  problem.name = problem.root.has_filename() ? problem.root.filename().string() : "problem";
  return problem;
}

std::vector<Path> visible_entries(const Path& folder) {
  std::vector<Path> entries;
  if (std::error_code absent; !std::filesystem::is_directory(folder, absent)) return entries;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.') && !name.ends_with('~') && name != "__pycache__") entries.push_back(entry);
  }
  std::ranges::sort(entries);
  return entries;
}

bool is_taken(const Path& path) {
  std::error_code absent;
  return std::filesystem::exists(std::filesystem::symlink_status(path, absent));
}

}  // namespace lockstep::testset::audit
