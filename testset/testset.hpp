// Builds a judge's tests: gathers candidates, finds which faulty programs each defeats, and picks few.
#pragma once

#include <map>

#include "fuzz/setup.hpp"
#include "fuzz/store/corpus.hpp"
#include "testset/mutants.hpp"

namespace lockstep::testset {

using fuzz::Timer;

/// A subtask; or, with an empty name, the whole problem.
struct Group {
  std::string name;
  double points = 0;
  std::shared_ptr<const spec::Spec> spec;  ///< null if the tests come from a generator alone
};

/// A subtask that gets no tests.
struct LostGroup {
  std::string name;
  std::string why;
};

/// One per subtask, or else one in all. Those without points share what is left of 100. Those for which no
/// case can be made go to `lost`. Throws if that is all of them.
std::vector<Group> groups_of(const std::shared_ptr<const spec::Spec>& spec, bool subtasks,
                             std::vector<LostGroup>& lost);

struct Test {
  std::string input;
  std::string answer;
  std::string origin;
  std::optional<size_t> group;  ///< none for a sample
  bool oracle_agrees = false;   ///< false if it could not tell
  double seconds = 0;           ///< that the reference took
  std::string holds;            ///< such as "n=5 a=1..9"
};

/// One program on one test.
struct Mark {
  bool ran = false;
  std::optional<fuzz::Verdict> failure;
};

/// A row of the matrix.
struct Record {
  enum class Role { engine, wrong, mutant };

  Role role = Role::wrong;
  std::string name;
  std::string source_path;
  std::string diff;                 ///< of a mutant
  std::vector<Mark> marks;          ///< per test
  double seconds = 0;               ///< of one that passes, on the reference's slowest tests
  bool is_barely_slow = false;      ///< it breaks the time limit, but never by half as much again
  std::vector<std::string> spared;  ///< the subtasks that it must fail, and passes
  double searched = 0;              ///< seconds of campaigns against it

  size_t failures() const;
};

struct TestSet {
  std::vector<Group> groups;
  std::vector<Test> tests;  ///< samples first, then group by group from small to large
  std::vector<Record> records;
  /// Of the engines. If the reference is at fault there is only its finding, and no test.
  std::vector<fuzz::Finding> findings;
  uint64_t candidates = 0;
  std::vector<LostGroup> lost;

  bool has_subtasks() const { return !groups[0].name.empty(); }
  void drop_empty_groups();
  double total_points() const;
  /// The points of the groups in which it fails no test.
  double score(const Record& record) const;
};

struct Sample {
  std::string name;
  std::string input;
  std::optional<std::string> answer;
};

/// One call of the user's generator.
struct Order {
  std::string place;  ///< such as "args.txt:3"
  std::string line;
};

struct Options {
  double seconds = 300;
  uint64_t seed = 1;
  unsigned jobs = 1;
  size_t max_tests = 40;
  size_t max_bytes = SIZE_MAX;  ///< of all inputs and answers
  bool subtasks = true;
  std::vector<Sample> samples;
  bool needs_sample = false;  ///< make one up if there is none
  bool measures_margins = false;
  std::vector<runner::Program> wrong;
  std::map<size_t, std::vector<std::string>> must_fail;  ///< subtasks, by position in `wrong`
  std::vector<Order> orders;                             ///< in place of the generator's seeds

  /// Replays a finding of the reference, which is its engine.
  std::string reference_replay;

  size_t mutants = 0;
  bool insists_on_mutants = true;  ///< too little time for them all is worth a warning
  std::string mutated_name = "reference.cpp";
  std::string mutated_source;
  runner::BuildOptions mutant_build;

  std::function<void(const std::string&)> status = [](const std::string&) {};
  fuzz::Warn note = [](const std::string&) {};
  fuzz::Warn warn = [](const std::string&) {};
};

/// The setup needs a reference, and a spec or a generator. It and the wrong programs must be built. Findings
/// are saved in its corpus. The searches keep to the time; the last checks take what they need. Throws
/// Interrupted, and std::runtime_error if the answers are in doubt. The process must have no other threads.
TestSet build_tests(const fuzz::Setup& setup, const Options& options);

}  // namespace lockstep::testset
