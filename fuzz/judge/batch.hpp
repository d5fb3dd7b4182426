#pragma once

#include "fuzz/clock.hpp"
#include "runner/runner.hpp"

namespace lockstep::fuzz {

/// One program's outcomes on a list of cases. It runs ahead of the one that is asked for, up to a run that is
/// not ok.
class Batch {
 public:
  void clear() { first_ = end_ = 0; }
  /// `index` must not fall between two calls to clear().
  runner::Outcome& at(size_t index, std::span<const std::string_view> inputs, runner::Runner& program,
                      const runner::Limits& limits, const Clock& clock) {
    if (holds(index)) return outcomes_[index - first_];
    const double start = clock();
    const size_t ran = program.run(inputs.subspan(index), limits, outcomes_);
    first_ = index;
    end_ = index + ran;
    if (outcomes_[0].ok())
      least_seconds = std::min(least_seconds, (clock() - start) / static_cast<double>(ran));
    return outcomes_[0];
  }
  bool holds(size_t index) const { return index < end_; }

  /// The least time that a run which ended well has taken.
  double least_seconds = kForever;

 private:
  std::vector<runner::Outcome> outcomes_;
  size_t first_ = 0;
  size_t end_ = 0;
};

}  // namespace lockstep::fuzz
