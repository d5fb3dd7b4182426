// A setter's package, as it lies on disk: the same few things whatever its format.
#pragma once

#include <filesystem>
#include <map>

#include "runner/checker.hpp"
#include "runner/posix.hpp"

namespace lockstep::testset::audit {

using Path = std::filesystem::path;
using runner::Words;
using runner::operator+;

/// A file or a folder.
struct StoredProgram {
  std::string name;  ///< its path in the package
  Path path;
  std::string dialect;  ///< what the package says of its language, if anything
  std::string entry;    ///< of a folder: the file to start from, if the package names one
};

/// The arguments under which a test is validated and judged.
struct Terms {
  Words validator_args;
  std::map<std::string, Words> args_by_validator;  ///< by a validator's file name, or its stem
  Words output_args;

  bool validates_like(const Terms& other) const {
    return validator_args == other.validator_args && args_by_validator == other.args_by_validator;
  }
  bool operator==(const Terms&) const = default;
};

struct StoredTest {
  std::string name;
  Path input;
  Path answer;  ///< empty if the main solution gives it, or the interactor needs none
  size_t group = 0;
  Terms terms;
  bool sample = false;
};

struct TestGroup {
  std::string name;
  Path folder;  ///< for new tests, which get these terms
  Terms terms;
  bool sample = false;
  bool sums_points = false;   ///< a further test would change what it is worth
  std::vector<size_t> tests;  ///< with those of the groups that it depends on
};

/// A set of ways to fail.
enum Faults : unsigned { kNoFault = 0, kWrong = 1, kSlow = 2, kCrash = 4, kAnyFault = 7 };

/// A submission must fail one of these tests; or, with kNoFault, pass them all.
struct Demand {
  std::string place;  ///< a group's name or a pattern; empty for the whole package
  std::vector<size_t> tests;
  unsigned faults = kAnyFault;
};

struct Submission {
  StoredProgram program;
  std::string label;  ///< its folder or its tag
  bool accepted = false;
  std::vector<Demand> demands;  ///< of one that is not accepted
};

/// Something that was not looked at.
struct Gap {
  std::string what;
  std::string why;
};

struct NewTest {
  size_t group = 0;
  std::string input;
  std::string answer;
};

struct Problem {
  Path root;
  std::string name;
  std::string format;

  std::optional<double> seconds;
  /// Where there is no stated limit: how the judge makes one from the slowest accepted submission.
  double time_multiplier = 5;
  double time_resolution = 1;
  runner::Limits limits;  ///< apart from the time
  runner::RunOptions run;
  runner::Convention convention;

  bool scored = false;        ///< its groups are subtasks
  bool gives_scores = false;  ///< an output that passes may still lose points
  bool lacks_tests = false;   ///< some are not on disk, so to pass the others shows nothing
  std::vector<TestGroup> groups;
  std::vector<StoredTest> tests;
  std::vector<StoredTest> invalid_tests;  ///< that a validator must reject

  std::vector<StoredProgram> validators;
  std::optional<StoredProgram> checker;
  std::optional<StoredProgram> interactor;
  std::optional<runner::Matching> standard_checker;  ///< what the checker does, if it is a well-known one
  std::vector<Submission> submissions;               ///< the main solution first
  std::vector<Path> header_folders;
  std::map<std::string, std::string> constants;  ///< written {{name}} in sources
  std::vector<Path> statements;                  ///< the likeliest to be understood first

  bool reads_crlf = false;  ///< its judge turns CRLF into LF
  std::vector<Gap> gaps;
  /// Writes the tests, changing no existing one, and returns their inputs' paths in the package.
  std::vector<std::string> (*add_tests)(const Problem&, const std::vector<NewTest>&) = nullptr;

  /// A test's file. An empty path gives an empty text.
  std::string read(const Path& file) const;
  std::string relative(const Path& file) const { return file.lexically_relative(root); }
  /// Those that decide a submission's verdict.
  std::vector<size_t> counted_tests() const;
};

bool is_package(const Path& folder);
/// Builds and runs nothing. Throws std::runtime_error, naming the file and the cause.
Problem read_package(const Path& folder);

// For the formats.

Problem read_kattis(const Path& root);
/// Needs the problem's tests and groups.
void read_kattis_submissions(Problem& problem, bool any_group_accepts);
Problem read_polygon(const Path& root);
/// The comparison that these flags ask of Kattis's default output validator. Throws std::runtime_error.
runner::Matching kattis_matching(const Words& flags);

/// By name, without hidden ones; none if there is no such folder.
std::vector<Path> visible_entries(const Path& folder);
/// Whether anything has that name, a broken link included.
bool is_taken(const Path& path);

}  // namespace lockstep::testset::audit
