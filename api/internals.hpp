// What lies behind the public types.
#pragma once

#include "generators/profile.hpp"
#include "lockstep/pair.hpp"

namespace lockstep {

struct Internals {
  static const std::shared_ptr<const spec::Spec>& of(const Spec& spec) { return spec.spec_; }
  static const spec::Case& of(const Case& input) { return *input.case_; }
  static const detail::Definition& of(const AnyPair& pair) { return pair.definition_; }
};

namespace api {

/// The last rung of the ladder that a public size takes in.
inline generators::Size top_rung(Size size) {
  using Rung = generators::Size;
  constexpr Rung kRungs[] = {Rung::tiny, Rung::values, Rung::wide, Rung::medium, Rung::large, Rung::max};
  return kRungs[static_cast<size_t>(size)];
}

}  // namespace api
}  // namespace lockstep
