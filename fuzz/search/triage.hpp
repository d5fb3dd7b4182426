#pragma once

#include "fuzz/minimiser.hpp"
#include "fuzz/search/board.hpp"

namespace lockstep::fuzz {

/// Takes a suspicion to a saved finding: confirm, store, minimise, group, save, report.
class Triage {
 public:
  Triage(const Post& post, Judge& judge) : post_(post), judge_(judge) {}

  void handle(std::string_view suspect, const Failure& suspicion);
  /// Whether the engine is already known to run out of time.
  bool known_to_hang(size_t engine) const;

  /// Without a spec, failing cases cannot be edited; this looks for a shorter one instead.
  std::function<void(std::string& input, Failure& failure)> find_shorter;

 private:
  bool worth_a_look(std::string_view input, const Failure& suspicion);
  std::vector<Finding> reduce(const std::string& input, const Failure& failure);
  bool file(Finding& finding);

  const Post& post_;
  Judge& judge_;
  double seconds_on_repeats_ = 0;
};

}  // namespace lockstep::fuzz
