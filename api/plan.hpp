// A pair's handlers, matched to its spec.
#pragma once

#include "lockstep/pair.hpp"
#include "spec/spec.hpp"

namespace lockstep::api {

/// It points into the definition.
struct Plan {
  /// Throws Error for a missing handler, an unknown label or field, or parameters that do not fit.
  Plan(const detail::Definition& pair, const spec::Spec& spec);

  /// An operation's fields, with those of its further lines, have consecutive places.
  struct Call {
    const detail::Operation* handler = nullptr;
    int first_place = 0;
    int field_count = 0;
  };

  enum class Use : char { none, direct, gathered };

  std::vector<Call> calls;     ///< by node
  std::vector<Use> uses;       ///< by field
  std::vector<size_t> places;  ///< by field that has a use: where its value is kept
  size_t value_count = 0;
  std::vector<int> constructor_fields;
  /// The repeat whose every round starts with new sides; kNone if they last for the whole case.
  int test_repeat = spec::kNone;
};

}  // namespace lockstep::api
