#pragma once

#include <functional>

#include "cli/options.hpp"

namespace lockstep::cli {

/// Runs a command in a child process, and again whenever one of its files is saved, until it is interrupted.
void watch(const Arguments& args, const std::function<int()>& command);

}  // namespace lockstep::cli
