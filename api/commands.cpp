// A pair as a program with lockstep's commands.
#include <cstdio>

#include "api/hosting.hpp"
#include "cli/command.hpp"

namespace lockstep {

int run_commands(int argc, const char* const* argv, const AnyPair& pair, bool instrumented) {
  cli::Host host;
  try {
    host.pair = api::host(std::make_shared<api::Driver>(pair), instrumented);
  } catch (const std::runtime_error& error) {
    std::fprintf(stderr, "lockstep: %s\n", error.what());
    return cli::kFailed;
  }
  return cli::run(argc, argv, host);
}

}  // namespace lockstep
