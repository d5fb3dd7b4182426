#pragma once

#include "fuzz/search/board.hpp"

namespace lockstep::fuzz {

/// One worker's whole life. The process must end with _exit.
void run_search_worker(const WorkerContext& context);

}  // namespace lockstep::fuzz
