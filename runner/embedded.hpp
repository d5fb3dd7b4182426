// The products of runner/runtime, compiled into the library.
#pragma once

#include <string_view>

namespace lockstep::embedded {
std::string_view runner_keeper();
std::string_view runner_runtime();
std::string_view runner_allocation();
std::string_view runner_preload();
std::string_view runner_fork_server();
std::string_view runner_first_read();
std::string_view runner_debug();
std::string_view runner_java_host();
}  // namespace lockstep::embedded
