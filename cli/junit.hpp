#pragma once

#include "cli/command.hpp"

namespace lockstep::cli {

/// With no results, the job as a whole is one test, which `error` fails.
std::string to_junit(const std::string& suite, std::vector<TestResult> results, const std::string& error,
                     double seconds);

}  // namespace lockstep::cli
