// What a statement says about limits and about how outputs are judged.
#pragma once

#include "draft/statement/statement.hpp"

namespace lockstep::draft {

struct Judging {
  std::optional<double> seconds;
  std::optional<size_t> memory_bytes;
  std::string tolerance;
  bool ignores_case = false;
  bool needs_checker = false;
  bool needs_interactor = false;
  bool links_tests = false;  ///< a test's output depends on its number or on other tests
};

Judging read_judging(const Statement& statement);

}  // namespace lockstep::draft
