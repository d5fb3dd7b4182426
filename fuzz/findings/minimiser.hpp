#pragma once

#include <functional>

#include "fuzz/findings/finding.hpp"
#include "fuzz/judge/judge.hpp"

namespace lockstep::fuzz {

struct MinimiseOptions {
  double seconds = 20;
  /// The search near a case that the passes cannot shrink ends after so many evaluations without a gain, or
  /// at the latest after this long; 0 leaves it out.
  size_t search_patience = 1800;
  double search_seconds = 1;
  /// If set, a case that it rejects does not count as the same failure.
  std::function<bool(const spec::Case&)> keeps;
  /// Told of each smaller failing case.
  std::function<void(const std::string& input, size_t evaluations)> progress;
};

/// Minimises a case with a confirmed failure. The first finding has the same kind of failure; any
/// others were met on the way. All are confirmed, and none is saved. When time runs out or a stop is
/// requested, they are the best so far, and the request stands.
std::vector<Finding> minimise(Judge& judge, const std::string& input, const Failure& failure,
                              const MinimiseOptions& options);

}  // namespace lockstep::fuzz
