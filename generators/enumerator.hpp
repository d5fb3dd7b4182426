#pragma once

#include <functional>

#include "generators/roles.hpp"
#include "spec/builder.hpp"

namespace lockstep::generators {

/// Walks through every valid case exactly once. It is an odometer over the builder's choices, so it
/// knows no construct. It keeps a reference to the spec.
class Enumerator : spec::Chooser {
 public:
  enum class Step { found, dead_end, done };

  /// The shards of one count share out the cases between them.
  explicit Enumerator(const spec::Spec& spec, uint64_t shard = 0, uint64_t shards = 1);

  /// One attempt, so that a caller can watch the clock even where valid cases are rare.
  Step step(spec::Case& out);
  /// False at the end.
  bool next(spec::Case& out);
  /// How many attempts the whole walk takes, roughly, from random descents (Knuth's estimator).
  double estimate(uint64_t seed, int probes);
  /// Whether a case was left out only for being larger than max_items().
  bool skipped_large() const { return skipped_large_; }
  size_t& max_items() { return builder_.max_items; }

  /// If set, the only values that are tried for a field; the walk is then no longer exhaustive.
  std::function<void(const spec::Field&, const spec::Range&, std::vector<Int>& values)> pool;

 private:
  struct Choice {
    Int taken = 0;
    Int count = 0;
  };

  Int choose(Int count);
  bool is_mine();
  size_t operation(spec::Walk& walk, const spec::Node& repeat) override;
  Int value(spec::Walk& walk, const spec::Field& field, const spec::Offer& offer, int attempt) override;
  size_t pick(spec::Walk& walk, const spec::Field& field, size_t count) override;
  void text(spec::Walk& walk, const spec::Field& field, char* out, size_t length, int attempt) override;

  spec::Builder builder_;
  uint64_t shard_;
  uint64_t shards_;
  std::vector<Choice> path_;
  size_t depth_ = 0;
  bool done_ = false;
  bool skipped_large_ = false;
  spec::Random* probe_ = nullptr;
  std::vector<Int> values_;
};

/// Conditions that keep every field within `level` steps of its simplest value, as a --where string.
/// Empty once they would cut nothing.
std::string bounds_at_level(const spec::Spec& spec, Int level);

}  // namespace lockstep::generators
