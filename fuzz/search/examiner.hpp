#pragma once

#include "fuzz/search/triage.hpp"

namespace lockstep::fuzz {

/// Judges batches of cases for a worker, and keeps the campaign's counts.
class Examiner {
 public:
  explicit Examiner(const Post& post);

  /// Returns how many were judged; the budget and the user's validator may leave some out.
  size_t examine(std::vector<std::string_view>& inputs, size_t source);
  /// Adds a coverage run's edges. A case with news is kept, and run under the sanitizers.
  bool note_coverage(size_t engine, std::string_view input, const runner::Outcome& outcome, bool stored);
  /// Whether the campaign has ended for this worker.
  bool done() const;

  Judge judge;
  Triage triage;
  /// Spent on sampling, which has a budget of its own.
  double sampling_seconds = 0;
  /// At most this much was spent on an oracle that gave no answer.
  double unanswered_seconds = 0;

 private:
  double oracle_seconds(size_t source) const;
  void count(std::span<const std::string_view> inputs, const Answer* answers, size_t source);
  void run_engine(size_t engine, runner::Variant variant, std::span<const std::string_view> inputs,
                  const runner::Limits& limits, size_t source);
  void sample(runner::Variant variant, std::span<const std::string_view> inputs, size_t source,
              double seconds);

  const Post& post_;
  std::vector<Answer> answers_;
  std::vector<runner::Outcome> outcomes_;
  std::vector<std::string> novel_;  ///< waiting for the sanitizers
  /// Per variant and source: seconds that sampling may still spend.
  std::array<std::array<double, kSourceCount>, 3> credit_{};
  double novel_credit_ = 0;
  std::array<bool, 3> started_{};
};

}  // namespace lockstep::fuzz
