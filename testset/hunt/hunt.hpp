// The search for the valid input on which a program is slowest or largest, or asks the most.
#pragma once

#include "testset/hunt/evolution.hpp"

namespace lockstep::testset {

/// A full-size input, and the plain build's run on it, without the output.
struct Trial {
  std::string input;
  std::string pattern;
  runner::Outcome outcome;
};

enum class Quarry { time, memory, queries };

struct HuntOptions {
  double seconds = 60;  ///< may be infinite
  uint64_t seed = 1;
  Quarry quarry = Quarry::time;  ///< queries need Setup::overhears
  /// Told of each input that is worse than all before it.
  std::function<void(const Trial&)> improved = [](const Trial&) {};
  std::function<void(uint64_t patterns)> tick = [](uint64_t) {};
};

struct Hunt {
  Trial random;
  Trial worst;
  bool broken = false;  ///< `worst` is over the limit that was hunted
  /// The first input on which the program crashed or broke another limit.
  std::optional<Trial> mishap;
  Meter meter = Meter::time;
  std::optional<Forecast> forecast;  ///< of `worst`, if the spec has sizes to grow
  double probe_volume = 0;
  uint64_t patterns = 0;
  uint64_t trials = 0;
  bool interrupted = false;
};

/// Seconds, bytes or queries.
double cost_of(const runner::Outcome& outcome, Quarry quarry);

/// Counts edges if the engine's coverage build is ready, and else measures it. Throws Interrupted or
/// OutOfTime only if nothing has been measured yet.
Hunt hunt(fuzz::Judge& judge, size_t engine, const HuntOptions& options);
/// What hunt() does for Quarry::queries.
Hunt hunt_queries(fuzz::Judge& judge, size_t engine, const HuntOptions& options);

}  // namespace lockstep::testset
