#pragma once

#include <string>
#include <vector>

#include "spec/builder.hpp"

namespace lockstep::generators {

/// Which operations some cases have used, and which bounds they have touched.
struct Reach {
  static constexpr uint8_t kLow = 1;
  static constexpr uint8_t kHigh = 2;

  explicit Reach(const spec::Spec& spec) : rows(spec.nodes.size()), bounds(spec.fields.size()) {}

  std::vector<uint64_t> rows;   ///< per node
  std::vector<uint8_t> bounds;  ///< per field

  void add(spec::Builder& builder, const spec::Case& input);
  void add(const Reach& other);
  std::vector<std::string> missing_operations(const spec::Spec& spec) const;
  /// Such as "the upper bound of sum's r".
  std::vector<std::string> missing_bounds(const spec::Spec& spec) const;
};

}  // namespace lockstep::generators
