// What the steps of an audit share.
#pragma once

#include <deque>
#include <set>

#include "fuzz/judge/judge.hpp"
#include "testset/audit/audit.hpp"

namespace lockstep::testset::audit {

using fuzz::Timer;

/// Machines differ, so a time is a verdict only if it is this many times over the limit, or under it.
inline constexpr double kMargin = 2;

struct Result {
  std::optional<fuzz::Failure> failure;
  double seconds = 0;
};

/// One program in fresh processes, judged as the package's judge would under these terms.
class Tryout {
 public:
  Tryout(fuzz::Setup setup, const runner::Program& program);
  /// Throws std::runtime_error if the checker or the interactor breaks down.
  Result run(std::string_view input, const std::string& answer, std::optional<double> seconds = {});
  /// Of the last run.
  const std::string& output() const { return judge_.last_outcome().output; }

 private:
  const fuzz::Setup setup_;
  fuzz::Judge judge_;
};

/// A submission that was built, or a mutant.
struct Entrant {
  std::string name;
  runner::Program program;
  const Submission* submission = nullptr;  ///< null for a mutant
  std::string diff;

  std::map<size_t, Result> results;  ///< by test
  bool finished = false;             ///< it was run on every test that matters
  bool blamed = false;               ///< it is accepted, and has a hole of its own
  bool untimed = false;              ///< its judge may run it much faster

  bool accepted() const { return submission != nullptr && submission->accepted; }
  /// Whether its outputs may serve as answers.
  bool trusted() const { return accepted() && finished && !blamed; }
  double slowest(const std::vector<size_t>& tests) const;
  double slowest() const;
  /// Those that it was run on.
  bool passes_tests() const {
    return std::ranges::none_of(results, [](const auto& each) { return each.second.failure.has_value(); });
  }
};

/// A group for which it is known which inputs belong, so that new ones can be made.
struct Arena {
  size_t group = 0;
  std::string name;           ///< empty if it stands for the whole package
  std::vector<size_t> tests;  ///< that count for it
  std::shared_ptr<const spec::Spec> spec;
  bool is_subtask = false;  ///< of the spec
  /// To draw cases from: the spec, less the values that the validator was seen to refuse.
  std::shared_ptr<const spec::Spec> drawn;
};

/// A program that should fail somewhere, and does not.
struct Escape {
  Entrant* entrant = nullptr;
  std::vector<size_t> arenas;  ///< in which a new test would catch it, the widest first
  std::optional<size_t> hole;  ///< a mutant has one only once it is shown to be wrong
  bool may_be_slow = true;     ///< otherwise no time is spent on its slowest input
  bool caught = false;
};

struct Inquiry {
  Inquiry(const Problem& problem, PackagePrograms& programs, const Description& description,
          const AuditOptions& options);

  const Problem& problem;
  PackagePrograms& programs;
  const Description& description;
  const AuditOptions& options;
  Report report;

  std::deque<Entrant> entrants;
  std::vector<std::string> inputs;   ///< per test
  std::vector<std::string> answers;  ///< per test
  std::set<size_t> invalid;          ///< the tests that the validator rejects
  std::vector<Arena> arenas;         ///< the widest first
  std::deque<Escape> escapes;
  bool answers_are_outputs = true;  ///< so an accepted submission can make more of them
  bool disputed =
      false;  ///< the accepted submissions were split on an input, so the reference may be the wrong one
  std::set<size_t> searched;  ///< the arenas in which new inputs were judged
  std::set<size_t> searched_at_full_size;
  std::set<const Entrant*> pursued;  ///< by a hunt and a campaign of its own
  /// By hole: whether a new test would close it.
  std::map<size_t, std::function<bool(const NewTest&)>> closers;

  /// With the time limit lifted by kMargin, and a tally of its own.
  fuzz::Setup setup_for(const Terms& terms) const;
  fuzz::Setup setup_for(const Arena& arena) const;
  /// A fresh process's ruling. With no validator, everything is valid.
  runner::Ruling validate(std::string_view input, const Terms& terms);
  runner::Ruling validate(std::string_view input, const Arena& arena) {
    return validate(input, problem.groups[arena.group].terms);
  }
  /// The fastest trusted submission; null if there is none.
  Entrant* reference();
  /// Valid ones, the shortest first.
  std::vector<size_t> by_size(std::vector<size_t> tests) const;
  std::vector<size_t> all_tests() const;

  size_t add(Hole hole);
  void skip(std::string what, std::string why);
  /// Runs a step up to the timer's end, and names it in the report if it breaks down or is cut off.
  bool attempt(const std::string& what, const Timer& timer, const std::function<void()>& step);
  /// Ends their processes.
  void rest() { validators_.clear(); }

 private:
  std::deque<std::pair<Terms, runner::Validator>> validators_;
  runner::Keeper scratch_{runner::Keeper::Setup{}};
};

/// "is wrong", "crashes (SIGSEGV)", "takes over twice the time limit"
std::string failure_words(const fuzz::Failure& failure);
/// A tool's message, cut to one short line.
std::string one_line(std::string_view message);

/// The subtask that bears the group's name or number, or else the whole spec.
std::shared_ptr<const spec::Spec> spec_of(const Inquiry& inquiry, const TestGroup& group);

// The steps, in order.

/// Holds the package's tests against the validator and the spec.
void validate_tests(Inquiry& inquiry);
/// Finds the time limit, and runs every submission on the tests.
void judge_submissions(Inquiry& inquiry, const Timer& timer);
void try_checker(Inquiry& inquiry);
void find_arenas(Inquiry& inquiry);
/// Reports the submissions that pass what they should fail, or nearly so.
void find_escapes(Inquiry& inquiry);
void compare_validator(Inquiry& inquiry);
void find_unreached_bounds(Inquiry& inquiry, size_t arena);
/// Makes an escape of each mutant that passes every test.
void try_mutants(Inquiry& inquiry, const Timer& timer);
/// Looks for inputs that catch the escapes, or an accepted submission. A `thorough` search hunts and fuzzes
/// too.
void search(Inquiry& inquiry, const Timer& timer, bool thorough);
/// Gives a valid input the answer that the accepted submissions agree on, and reports any that fails on it.
std::optional<Witness> vouch(Inquiry& inquiry, const Arena& arena, const std::string& input);
/// Reports that an accepted submission fails, on a minimised input if that can be had.
void blame(Inquiry& inquiry, Entrant& entrant, const Arena* arena, Hole hole, const fuzz::Failure& failure);
/// The same failure on a smaller valid input; or else the input itself.
std::string minimised(Inquiry& inquiry, const Entrant& entrant, const Arena& arena, const std::string& input);
/// Tells whether a new test would catch the program.
std::function<bool(const NewTest&)> fails_on(const Inquiry& inquiry, const Entrant& entrant);
void close_holes(Inquiry& inquiry, const Timer& timer);

}  // namespace lockstep::testset::audit
