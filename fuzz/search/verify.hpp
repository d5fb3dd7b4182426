// Proof on small cases: every valid case, once.
#pragma once

#include "fuzz/search/campaign.hpp"

namespace lockstep::fuzz {

struct VerifyOptions {
  double seconds = 30;
  unsigned jobs = 1;
  /// Raise the bounds until time runs out, instead of taking the setup's spec as it is.
  bool rising = true;
  double minimise_seconds = 10;
  uint64_t seed = 0;
};

/// One set of bounds whose every case was tried.
struct Proof {
  std::string where;  ///< beyond the setup's own narrowing; empty if that is all of it
  uint64_t cases = 0;
};

struct Verification {
  std::optional<Proof> proof;     ///< the widest
  bool complete = false;          ///< the proof covers the setup's whole spec
  std::vector<Finding> findings;  ///< minimised and saved
  bool interrupted = false;
};

struct VerifyObserver {
  std::function<void(const Proof&)> proved = [](const Proof&) {};
  /// The cases done within some bounds, and roughly how many there are.
  std::function<void(const std::string& where, uint64_t done, double estimate)> tick =
      [](const std::string&, uint64_t, double) {};
  Warn note = [](const std::string&) {};
  Warn warn = [](const std::string&) {};
};

/// The setup must be built. Throws std::runtime_error at once if the space is hopelessly large and the
/// bounds are not rising; and if a case is undecided.
Verification verify(const Setup& setup, const VerifyOptions& options, const VerifyObserver& observer = {});

}  // namespace lockstep::fuzz
