// The corpus store. docs/corpus.md describes the format.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "fuzz/findings/finding.hpp"

namespace lockstep::fuzz {

struct StoredCase {
  std::filesystem::path path;
  std::string text;
};

/// Any number of processes may use one corpus at once.
class Corpus {
 public:
  static constexpr int kFormat = 1;

  enum class Shelf {
    findings,
    pending,  ///< failing cases whose minimisation has not ended
    coverage,
    samples,
    undecided,  ///< cases that a doubt was raised about
  };

  /// Opens a corpus for writing, and makes it if need be. Throws std::runtime_error if it cannot be
  /// written, or is another problem's or of a newer format.
  static Corpus create(const std::filesystem::path& root, const std::string& problem);
  /// Opens one that exists, and writes nothing. An empty `problem` accepts any.
  static Corpus open(const std::filesystem::path& root, const std::string& problem = {});
  static bool exists(const std::filesystem::path& root);
  static std::filesystem::path default_root(const std::string& problem);

  const std::filesystem::path& root() const { return root_; }
  const std::string& problem() const { return problem_; }
  std::filesystem::path directory(Shelf shelf) const;

  /// A shelf's .in files, by name. A foreign file is reported and skipped.
  std::vector<std::filesystem::path> list(Shelf shelf, const Warn& warn) const;
  /// Nothing if the file is gone, or damaged, which is reported.
  static std::optional<StoredCase> load(const std::filesystem::path& path, const Warn& warn);
  /// Every finding with its input and answer, one per record. A case with no record has no engine.
  std::vector<Finding> findings(const Warn& warn) const;

  std::filesystem::path add(Shelf shelf, std::string_view text) const;
  /// Sets the finding's path. The .in file is written last.
  void save(Finding& finding) const;
  /// Not for findings, which are never deleted.
  void remove(Shelf shelf, std::string_view text) const;
  /// Writes or replaces runs/<name>.jsonl.
  void save_run(const std::string& name, std::string_view lines) const;

 private:
  Corpus(std::filesystem::path root, std::string problem)
      : root_(std::move(root)), problem_(std::move(problem)) {}

  std::filesystem::path root_;
  std::string problem_;
};

}  // namespace lockstep::fuzz
