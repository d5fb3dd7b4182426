// Cases at a field's bounds, and just outside a spec's conditions.
#pragma once

#include <optional>

#include "spec/text.hpp"

namespace lockstep::testset::audit {

/// The case with one value of the field, or one string's length, as near to `value` as the spec allows.
std::optional<spec::Case> with_value(const spec::Spec& spec, spec::Case input, const spec::Field& field,
                                     spec::Int value);

struct NearMiss {
  std::string input;
  const spec::Field* field = nullptr;  ///< that was changed
};

/// Inputs that differ from a valid case in one way. Some are still valid.
std::vector<NearMiss> near_misses(const spec::Spec& spec, const spec::Case& input);
/// The same, with one bound loosened by a step and the rest of the case made to fit. They may be of full
/// size.
std::vector<NearMiss> past_bounds(const spec::Spec& spec, const spec::Case& input, const spec::Field& field);

}  // namespace lockstep::testset::audit
