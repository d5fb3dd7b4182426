// The limits that docs/language.md states.
#pragma once

#include <cstddef>

namespace lockstep::spec {

constexpr size_t kMaxSpecBytes = size_t{256} << 10;
constexpr size_t kMaxStatementTokens = 1000;
constexpr size_t kMaxStatements = 1000;
constexpr size_t kMaxFields = 1000;
constexpr size_t kMaxSubtasks = 64;
/// Single conditions, after lists and chains are expanded and each is placed on its lines.
constexpr size_t kMaxConditions = 20'000;
constexpr int kMaxNesting = 32;
constexpr int kMaxDecimals = 18;
constexpr int kMaxBigDigits = 2'000'000;
constexpr size_t kMaxPatternStates = 2000;
/// Each pair of them must be looked at.
constexpr int kMaxNoncollinear = 20'000;
/// Of a repeat whose `rounds` has no upper bound.
constexpr int kMostDrawnRounds = 100;

constexpr size_t kMaxInputBytes = size_t{256} << 20;
/// Lines and values of one case, together.
constexpr size_t kMaxCaseItems = 50'000'000;

}  // namespace lockstep::spec
