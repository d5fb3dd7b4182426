// A test set in a judge's layout. A format is one entry in formats.cpp's table.
#pragma once

#include <deque>
#include <set>
#include <span>

#include "testset/testset.hpp"

namespace lockstep::testset {

struct SourceFile {
  std::string name;  ///< without a folder
  std::string text;
};

/// A program's source, and then the headers beside it that it includes. Empty if it has no source file.
std::vector<SourceFile> sources_of(const std::string& path);

/// All that a format may draw on.
struct Package {
  const fuzz::Setup& setup;
  const TestSet& set;
  std::vector<SourceFile> reference;
  uint64_t seed = 0;
};

/// It may refer to the package's tests, which are too large to copy.
class Layout {
 public:
  struct File {
    std::string path;
    std::string_view content;
    bool editable = false;  ///< the setter is expected to change it
  };

  void add(std::string path, std::string content, bool editable = false) {
    files.push_back({std::move(path), owned_.emplace_back(std::move(content)), editable});
  }
  /// The next test of the set.
  void add_test(const Test& test, std::string input_path, std::string answer_path) {
    test_paths.push_back(input_path);
    files.push_back({std::move(input_path), test.input});
    files.push_back({std::move(answer_path), test.answer});
  }

  std::vector<File> files;
  std::vector<std::string> test_paths;  ///< of each test's input
  std::vector<std::string> warnings;

 private:
  std::deque<std::string> owned_;
};

struct Format {
  std::string_view name;
  void (*lay_out)(const Package&, Layout&);
  std::optional<runner::Protocol> protocol;  ///< that the judge's checkers speak
  bool needs_sample = false;
  bool needs_plain_name = false;  ///< the directory's name must be [a-z0-9]+
  size_t max_bytes = SIZE_MAX;    ///< of the tests together
  double max_seconds = 0;         ///< of all the tests' time limits together; 0 if there is no such limit
};

std::span<const Format> formats();

void lay_out_kattis(const Package& package, Layout& layout);
void lay_out_icpc_2025(const Package& package, Layout& layout);
void lay_out_polygon(const Package& package, Layout& layout);
void lay_out_hydro(const Package& package, Layout& layout);
void lay_out_luogu(const Package& package, Layout& layout);

/// Hydro's own default.
inline constexpr double kHydroSeconds = 60;

/// 01-sample, 02-subtask1
std::string test_stem(const TestSet& set, size_t index);
void add_flat_tests(const TestSet& set, Layout& layout);
int64_t time_limit_in_ms(const Package& package);

/// A checker's or an interactor's files, the first under the name of its role. Warns if it has none.
std::vector<SourceFile> jury_sources(const std::optional<runner::Program>& program, const std::string& role,
                                     Layout& layout);
/// The same for the user's checker; or else, if it is `needed` or tokens need not be equal, one that compares
/// them.
std::vector<SourceFile> checker_sources(const Package& package, Layout& layout, bool needed = false);
/// Leaves out a header that is there already, as one that a checker and an interactor share.
void add_sources(std::vector<SourceFile> sources, const std::string& folder, Layout& layout);

/// Adds solutions under names that every judge takes, each with its headers.
class Solutions {
 public:
  explicit Solutions(Layout& layout) : layout_(layout) {}
  /// Returns the path of its main file. `sources` must not be empty.
  std::string add(const std::string& folder, std::vector<SourceFile> sources);

 private:
  Layout& layout_;
  std::set<std::string> taken_;
};

/// From 01, with as many digits as the last test needs.
std::string test_number(const TestSet& set, size_t index);
/// A group's name, fit for a file's.
std::string group_label(const TestSet& set, size_t group);

/// One C++17 file that reads an input from stdin as `validate --strict` does, and exits as the protocol
/// asks. It takes `--subtask NAME` or `--group NAME`.
std::string validator_source(const spec::Spec& given, runner::Protocol protocol);

/// Throws std::runtime_error unless write_package could use the directory without losing anything.
/// Returns the files of an earlier package there, which would be replaced.
std::set<std::string> check_destination(const std::filesystem::path& directory);
/// Writes the layout and manifest.json, in place of an earlier package's files. Other files stay, and so
/// do editable ones that were edited. Returns the path of each test's input.
std::vector<std::string> write_package(const Package& package, const Format& format,
                                       const std::filesystem::path& directory, const fuzz::Warn& warn);

}  // namespace lockstep::testset
