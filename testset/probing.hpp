#pragma once

#include "testset/testset.hpp"

namespace lockstep::testset {

/// Runs the checker on every answer, and then on damaged ones and on garbage, which it warns about. Throws
/// std::runtime_error if an answer is rejected.
void probe_checker(const fuzz::Setup& setup, const TestSet& set, const Options& options);

}  // namespace lockstep::testset
