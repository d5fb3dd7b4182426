// Finds what a package's tests miss. See docs/audit.md.
#pragma once

#include "testset/audit/programs.hpp"

namespace lockstep::testset::audit {

enum class HoleKind {
  accepted_fails,
  wrong_passes,
  validator_differs,
  mutant_passes,
  bound_unreached,
  checker_lax,
  thin_margin
};

/// "accepted-fails" and so on.
std::string_view to_string(HoleKind kind);

/// A valid input that would make a test, with its answer.
struct Witness {
  NewTest test;
  bool disputed = false;  ///< the accepted submissions are split on the answer
  /// An accepted submission fails on it, and the spec is an unfinished draft: the statement may well rule it
  /// out.
  bool suspect = false;

  bool is_sound() const { return !disputed && !suspect; }
};

struct Hole {
  HoleKind kind = HoleKind::accepted_fails;
  std::string message;
  std::string program;  ///< by its path in the package
  std::string group;
  std::string test;  ///< of the package, that shows it
  std::optional<std::string> input;
  std::optional<std::string> answer;
  std::optional<std::string> output;
  std::string diff;  ///< of a mutant
  bool fatal = false;
  std::string closed_by;  ///< a test that was added

  std::optional<Witness> witness;
};

/// How a submission did on the package's tests.
struct Standing {
  std::string name;
  std::string label;
  std::string verdict;  ///< "accepted", its first failure's, or empty if it was not judged in full
  std::string test;     ///< of that failure
  double seconds = 0;   ///< on its slowest test
  bool as_expected = true;
  std::vector<std::pair<std::string, std::string>> groups;  ///< each one's verdict, if they are subtasks
};

struct Report {
  double seconds = 0;  ///< the time limit
  std::vector<Standing> submissions;
  std::vector<Hole> holes;  ///< by kind
  std::vector<Gap> gaps;
  std::vector<std::string> added;
  uint64_t runs = 0;   ///< of submissions on the package's tests
  uint64_t cases = 0;  ///< further judgements, on new inputs
  size_t mutants = 0;
  size_t mutants_caught = 0;  ///< by the package's tests
  bool interrupted = false;

  bool judged() const {
    return std::ranges::any_of(submissions, [](const Standing& each) { return !each.verdict.empty(); });
  }
  bool fails() const { return std::ranges::any_of(holes, &Hole::fatal); }
};

/// The spec of a package's inputs, and how far it is believed.
struct Description {
  std::shared_ptr<const spec::Spec> spec;  ///< may be null
  std::string why_none;
  bool drafted = false;
  bool complete = true;  ///< a draft has nothing unread or guessed
  std::vector<std::string> guesses;
};

struct AuditOptions {
  double seconds = 300;  ///< building the package's programs is not counted
  uint64_t seed = 1;
  unsigned jobs = 1;
  bool adds = false;
  std::optional<size_t> mutants;
  runner::Clock clock = fuzz::now;

  std::function<void(const std::string&)> status = [](const std::string&) {};
  fuzz::Warn warn = [](const std::string&) {};
  /// Runs a step that builds programs.
  std::function<void(const std::function<void()>&)> building = [](const auto& step) { step(); };
};

/// Writes to the package only if `adds`. After runner::request_stop() it returns what it has, and adds
/// nothing. The process must have no other threads.
Report audit_package(const Problem& problem, PackagePrograms& programs, const Description& description,
                     const AuditOptions& options);

/// One HTML page that needs no other file.
std::string audit_page(const Problem& problem, const Report& report);
/// "2 holes, 1 warning", or words that say how little was checked.
std::string conclusion_of(const Report& report);

}  // namespace lockstep::testset::audit
