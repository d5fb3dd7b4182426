#pragma once

#include "testset/testset.hpp"

namespace lockstep::testset {

/// A kind of damaged answer that a checker takes too often, or crashes on.
struct Laxity {
  std::string_view damage;  ///< such as "an empty output"
  size_t test = 0;          ///< the first that shows it
  std::string output;       ///< that it was given there
  std::string crash;        ///< empty if it accepted
  size_t accepted = 0;
  size_t tried = 0;
};

/// Gives the setup's checker damaged answers to the shortest tests, and garbage. Only the first crash is
/// told.
std::vector<Laxity> find_laxities(const fuzz::Setup& setup, const TestSet& set);

/// Runs the checker on every answer, and then on damaged ones and on garbage, which it warns about. Throws
/// std::runtime_error if an answer is rejected.
void probe_checker(const fuzz::Setup& setup, const TestSet& set, const Options& options);

}  // namespace lockstep::testset
