// A case may be short and yet cost much, through fields that count repetitions.
#pragma once

#include "spec/case.hpp"
#include "spec/spec.hpp"

namespace lockstep::generators {

/// Keeps such cases to about half of a search's work.
class Ration {
 public:
  /// A case of up to this many repetitions is always admitted.
  static constexpr int kLight = 400;

  explicit Ration(const spec::Spec& spec);

  spec::Int repetitions(const spec::Case& input) const;
  /// To be asked of every case, since the light ones pay for the others.
  bool admits(const spec::Case& input);

 private:
  std::vector<int> cells_;  ///< per node: the cell that counts repetitions, or kNone; empty if there is none
  spec::Int credit_ = 0;
};

}  // namespace lockstep::generators
