// The one way from a confirmed failure to saved findings.
#pragma once

#include "fuzz/findings/minimiser.hpp"

namespace lockstep::fuzz {

/// The origin of a finding that stands beside a large one.
inline constexpr std::string_view kLookalike = "lookalike";

struct Filing {
  Origin origin;
  uint64_t seed = 0;
  double found_after = 0;  ///< seconds
  /// With 0 seconds, the case is filed as it is.
  MinimiseOptions minimise;
  /// If set, is called in place of minimise().
  std::function<std::vector<Finding>(const std::string& input, const Failure&, const MinimiseOptions&)>
      reduce;
  /// If set, a finding that it turns down is dropped. It may change the finding's cause.
  std::function<bool(Finding&)> is_news;
  /// If the case stays large, a new small one that fails in the same way becomes the second finding.
  bool seeks_lookalike = false;
};

/// Stores the case as pending, minimises it, and saves the findings in the setup's corpus. Neither a corpus
/// that cannot be written nor a program that breaks down loses the failure.
std::vector<Finding> file_failure(Judge& judge, const std::string& input, const Failure& failure,
                                  const Filing& filing);

}  // namespace lockstep::fuzz
