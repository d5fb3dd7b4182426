#pragma once

#include "fuzz/findings/filing.hpp"
#include "fuzz/search/board.hpp"

namespace lockstep::fuzz {

/// Decides which of a worker's failures are news, and files those in their groups.
class Triage {
 public:
  explicit Triage(const WorkerContext& worker) : worker_(worker) {}

  /// Whether a finding, made or in the making, explains the suspicion well enough.
  bool is_known(std::string_view input, const Failure& suspicion) const;
  bool known_to_hang(size_t engine) const { return group_like({engine, Verdict::time_limit}) != nullptr; }
  /// `since` is when the failure was first suspected.
  void file(const std::string& input, const Failure& failure, Origin origin, double since);

 private:
  const GroupTable::Group* group_like(const Failure& failure) const;
  std::vector<Finding> reduce(const std::string& input, const Failure& failure, MinimiseOptions options);
  Finding shortest_generated(std::string input, Failure failure, double seconds);
  bool join_group(Finding& finding);

  const WorkerContext& worker_;
  double seconds_on_repeats_ = 0;
};

}  // namespace lockstep::fuzz
