// What a command is given, and what all commands share. A command is one file in commands/ and one
// entry in cli.cpp's table.
#pragma once

#include <chrono>
#include <nlohmann/json_fwd.hpp>

#include "cli/cli.hpp"
#include "cli/contest/picks.hpp"
#include "fuzz/judge/journal.hpp"
#include "fuzz/store/corpus.hpp"

namespace lockstep::cli {

enum Exit { kFine = 0, kFound = 1, kFailed = 2, kInterrupted = 130 };

/// One line of a JUnit report.
struct TestResult {
  std::string name;
  std::string engine;
  std::string failure;  ///< a few words; empty if it passed
  std::string detail;
  bool skipped = false;
};

struct OpenPackage;

class Invocation {
 public:
  Invocation(const Host& host, std::string program, std::string command, Arguments arguments);
  ~Invocation();

  const Host& host;
  const std::string program;  ///< what to type in order to run this program
  const std::string command;
  Arguments args;

  /// Takes programs off the positional arguments, with the files that bear their name, and says what it
  /// picked.
  void pick();
  /// The problem's name and samples, once pick() and problem() have run.
  const Picks& picks() const { return picks_; }
  /// Takes PROBLEM off the positional arguments (or from lockstep.conf), and reads its spec, narrowed
  /// by --subtask and --where. Unless `required`, there may be none. A statement's spec is drafted.
  fuzz::Setup problem(bool required = true);
  /// The built-in problem that problem() found, or null.
  const fuzz::Builtin* builtin() const { return builtin_; }
  /// The file that problem() read, if it read one.
  const std::filesystem::path& spec_file() const { return spec_file_; }
  /// Adds the programs and limits that the options name, and a built-in problem's defaults. The default
  /// engine is added only if `needs_engine`, which otherwise makes a missing engine an error.
  void add_programs(fuzz::Setup& setup, bool needs_engine = true) const;
  /// A further PROGRAM, built with --cxx and --cxxflags.
  runner::Program program_from(const std::string& argument) const;
  /// The --validator, built, for a command that needs no other program.
  std::optional<runner::Validator> validator();
  /// Runs a build step with a word on stderr if it is slow, and counts its time as building.
  void building(const std::function<void()>& step);
  double build_seconds() const { return build_seconds_; }
  void count_as_building(double seconds) { build_seconds_ += seconds; }
  /// Builds the setup's programs; and the engines' checking builds and coverage builds, where they build.
  void build(const fuzz::Setup& setup, bool checking = false, bool coverage = false);
  /// Throws UsageError unless that many positional arguments are left.
  void expect_positional(size_t least, size_t most, const std::string& what) const;
  std::filesystem::path corpus_root(const fuzz::Setup& setup) const;
  /// --seed, or a random one; the same on every call.
  uint64_t seed() const { return seed_; }
  unsigned jobs() const;

  /// With --json, stdout is this object, printed when the command ends. It starts with the keys that
  /// every command has; strings put into it must be UTF-8, as spec::printable makes them.
  nlohmann::ordered_json& json() { return *json_; }
  bool wants_json() const { return args.has("json"); }
  /// A result for people, on stdout; dropped with --json. The text must already be safe for a terminal.
  void print(std::string_view text) const;
  /// Progress on stderr, made safe.
  void note(std::string_view text) const;
  /// On stderr, and in the JSON's "warnings". A repeated one is dropped.
  void warn(const std::string& text);
  /// A warning that every finding repeats.
  void add_caveat(std::string text);
  fuzz::Warn warner();
  fuzz::Warn noter() const;
  void listen_to(fuzz::Journal& journal);
  /// For a command without a finding: throws unless the tally shows what was asked, and warns if that is
  /// little.
  void require_checked(const fuzz::Setup& setup);
  /// Prints a finding, and adds it to the JSON and to --junit. `lead` follows the verdict in its first line.
  void report(const fuzz::Finding& finding, const std::string& lead = {}, bool briefly = false);
  /// For --junit.
  void record(TestResult result) { results_.push_back(std::move(result)); }

  /// Refuses a --junit file that must not be replaced.
  void begin();
  /// Writes the JSON object, with the counts of every judge of problem()'s setup, and --junit.
  void finish(const std::string& error);

  /// The command that replays a finding, before "--engine". `reference_on_trial` leaves out --reference.
  std::string replay_command(bool reference_on_trial = false) const;

 private:
  fuzz::Setup read_problem(const std::string& argument, bool required);
  fuzz::Setup draft_problem(const std::filesystem::path& statement, bool required);
  fuzz::Setup package_problem(const std::filesystem::path& folder, bool required);
  fuzz::Setup no_problem(bool required);
  void add_package_programs(fuzz::Setup& setup, bool needs_reference) const;

  Picks picks_;
  std::vector<std::string> caveats_;  ///< for every finding
  const fuzz::Builtin* builtin_ = nullptr;
  std::shared_ptr<OpenPackage> package_;  ///< if PROBLEM is one
  std::string problem_argument_;
  std::filesystem::path spec_file_;
  uint64_t seed_;
  std::shared_ptr<fuzz::Tally> tally_ = fuzz::make_shared_between_processes<fuzz::Tally>();
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  double build_seconds_ = 0;
  std::unique_ptr<nlohmann::ordered_json> json_;
  std::vector<TestResult> results_;
  std::optional<std::string> junit_;  ///< the file, while it is still to be written
};

/// The keys that every command's JSON has.
nlohmann::ordered_json blank_json();

struct Command {
  std::string_view name;
  std::string_view arguments;  ///< such as "PROBLEM [FILE...]"
  std::string_view summary;    ///< one sentence
  std::string_view example;    ///< the words after the program's name
  std::span<const Option> options;
  bool serves_pairs = false;  ///< a library's pair has it too
  /// Returns the exit code. An exception means exit 2, and runner::Interrupted 130.
  int (*run)(Invocation&);
  bool picks_files = false;  ///< a program may stand among its arguments
};

extern const Command kFuzz, kMinimise, kReplay, kVerify, kValidate, kGenerate, kSolve, kHunt, kTestset,
    kReport, kMerge, kInit, kTest, kDraft, kListen, kAudit;

std::span<const Command* const> commands();

}  // namespace lockstep::cli
