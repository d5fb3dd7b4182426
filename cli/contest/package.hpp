// A setter's package, as the commands take it.
#pragma once

#include "testset/audit/audit.hpp"

namespace lockstep::cli {

/// Drafts a spec from the statement and the tests: the one that accepts the most tests, and leaves the least
/// open.
testset::audit::Description draft_description(const testset::audit::Problem& problem);

/// A package that serves as PROBLEM.
struct OpenPackage {
  explicit OpenPackage(const std::filesystem::path& folder) : problem(testset::audit::read_package(folder)) {}

  /// Those of the group that is likeliest to take every valid input.
  const testset::audit::Terms& terms() const;

  const testset::audit::Problem problem;
  std::optional<testset::audit::PackagePrograms> programs;  ///< once they are needed
};

}  // namespace lockstep::cli
