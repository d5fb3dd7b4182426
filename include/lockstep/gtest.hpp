// Pairs in GoogleTest.
#pragma once

#include <gtest/gtest.h>

#include "lockstep/pair.hpp"

namespace lockstep {

/// lockstep::check, for EXPECT_TRUE.
inline testing::AssertionResult agrees(const AnyPair& pair, const CheckOptions& options = {}) {
  const CheckResult result = check(pair, options);
  for (const std::string& warning : result.warnings) GTEST_LOG_(WARNING) << warning;
  return result ? testing::AssertionSuccess() : testing::AssertionFailure() << "\n" << result.failure;
}

}  // namespace lockstep

/// LOCKSTEP_TEST(Suite, Name, pair) or LOCKSTEP_TEST(Suite, Name, pair, {.corpus = "..."}).
#define LOCKSTEP_TEST(suite, name, ...)                                      \
  TEST(suite, name) {                                                        \
    const testing::AssertionResult agrees = ::lockstep::agrees(__VA_ARGS__); \
    EXPECT_TRUE(agrees);                                                     \
  }
