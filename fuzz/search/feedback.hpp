// What a run shows, as features, and the decision to keep a case for them.
#pragma once

#include "fuzz/judge/judge.hpp"
#include "fuzz/store/corpus.hpp"

namespace lockstep::fuzz {

struct Feature {
  enum class Domain : uint8_t { edge };
  static constexpr size_t kDomains = 1;
  static constexpr uint32_t kIds = runner::kEdgeSlots;

  Domain domain = Domain::edge;
  uint32_t id = 0;     ///< below kIds
  uint32_t count = 1;  ///< at least 1
};

/// Replaces `features` with those of one engine's run.
void observe(size_t engine, const runner::Outcome& outcome, std::vector<Feature>& features);

/// Remembers every feature, with a bit per order of magnitude of its count. It may live in memory that
/// processes share.
class Feedback {
 public:
  /// Whether any of the features is new, so that the case is worth keeping.
  bool add(std::span<const Feature> features);

  uint64_t features() const { return features_; }
  uint64_t ids(Feature::Domain domain) const { return ids_[static_cast<size_t>(domain)]; }
  std::vector<uint32_t> edges_of(size_t engine) const;

 private:
  std::array<std::array<std::atomic<uint8_t>, Feature::kIds>, Feature::kDomains> seen_{};
  std::array<Count, Feature::kDomains> ids_{};
  Count features_{0};
};

/// Deletes the coverage cases that add nothing to the shorter ones, for the engines whose coverage
/// build is ready. A case that is damaged, or that the spec rejects, is reported and left alone.
/// Returns how many were deleted.
size_t reduce_coverage(Judge& judge, const Corpus& corpus, const Warn& warn);

}  // namespace lockstep::fuzz
