#pragma once

#include <array>
#include <atomic>

#include "fuzz/corpus.hpp"
#include "fuzz/judge.hpp"

namespace lockstep::fuzz {

/// The edges that have run, each with a bit per order of magnitude of its count. It may live in memory
/// that processes share.
class FeatureMap {
 public:
  struct Gain {
    size_t edges = 0;
    size_t features = 0;
  };

  /// Several engines share the slots, each at its own offset.
  static uint32_t slot(size_t engine, uint32_t edge) {
    return (edge + static_cast<uint32_t>(engine) * 7919) % runner::kEdgeSlots;
  }

  Gain add(size_t engine, const std::vector<runner::Edge>& edges);
  std::vector<uint32_t> edges_of(size_t engine) const;

 private:
  std::array<std::atomic<uint8_t>, runner::kEdgeSlots> buckets_{};
};

/// Deletes the coverage cases that add nothing to the shorter ones, for the engines whose coverage
/// build is ready. A case that is damaged, or that the spec rejects, is reported and left alone.
/// Returns how many were deleted.
size_t reduce_coverage(Judge& judge, const Corpus& corpus, const Warn& warn);

}  // namespace lockstep::fuzz
