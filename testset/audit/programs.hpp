// From a package's files and folders to programs that run.
#pragma once

#include <list>

#include "fuzz/setup.hpp"
#include "runner/keeper.hpp"
#include "testset/audit/problem.hpp"

namespace lockstep::testset::audit {

/// It keeps a reference to the problem, and must outlive the programs that it makes.
class PackagePrograms {
 public:
  /// Builds the validators, and the checker or the interactor. Throws std::runtime_error if outputs cannot be
  /// judged.
  PackagePrograms(const Problem& problem, runner::BuildOptions options);

  /// Nothing if it cannot be built, and then `gaps` says why.
  std::optional<runner::Program> build(const StoredProgram& program);
  /// Under which its source, or a mutant of that, is compiled.
  runner::BuildOptions options_for(const StoredProgram& program) const;
  /// The limits apart from the time, the comparison and the jury's programs, with these arguments.
  void equip(fuzz::Setup& setup, const Terms& terms) const;
  bool validates() const { return !validators_.empty(); }
  void drop_validators() { validators_.clear(); }
  /// Whether a validator's source mentions the word.
  bool validator_mentions(std::string_view word) const;

  std::vector<Gap> gaps;

 private:
  runner::Program load(const StoredProgram& program);
  runner::Program load_scripted(const StoredProgram& program);

  const Problem& problem_;
  runner::BuildOptions options_;
  std::list<runner::ToolRunner> copies_;  ///< of folders that build themselves
  std::vector<std::pair<Path, runner::Program>> validators_;
  std::optional<runner::Program> checker_;
  std::optional<runner::Program> interactor_;
};

/// Puts the package's constants in place of {{name}}.
std::string with_constants(const Problem& problem, std::string text);

}  // namespace lockstep::testset::audit
