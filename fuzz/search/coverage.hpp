#pragma once

#include "fuzz/search/board.hpp"

namespace lockstep::fuzz {

/// Runs a worker's coverage builds, and keeps the cases that the feedback wants.
class Coverage {
 public:
  static constexpr size_t kLargestKept = 16'000;

  explicit Coverage(const WorkerContext& worker) : worker_(worker) {}

  /// Whether some engine's coverage build is there.
  bool ready();
  /// Returns the features of the runs that ended well. A `stored` case is in the corpus already.
  std::span<const Feature> run(std::string_view input, double seconds, bool stored = false);
  /// The same, but returns what those runs compared.
  std::span<const runner::Operands> trace(std::string_view input, double seconds);

  /// Kept cases that the sanitizers have yet to see.
  std::vector<std::string> novel;

 private:
  void learn(size_t engine, std::string_view input, const runner::Outcome& outcome, bool stored);
  void keep(std::string_view input, bool stored);

  const WorkerContext& worker_;
  std::vector<size_t> engines_;
  std::vector<Feature> own_;
  std::vector<Feature> all_;
  std::vector<runner::Operands> operands_;
  std::vector<runner::Operands> all_operands_;
};

}  // namespace lockstep::fuzz
