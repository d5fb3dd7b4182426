#pragma once

#include "fuzz/search/board.hpp"

namespace lockstep::fuzz {

/// One worker's whole life. It shares its time between the sources of cases.
void run_search_worker(const Post& post);

}  // namespace lockstep::fuzz
