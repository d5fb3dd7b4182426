#pragma once

#include <cstdlib>

// Which deliberate mistake is switched on: SLIP=1 in the environment, or up to 5 for the segment tree.
inline int slip = std::getenv("SLIP") != nullptr ? std::atoi(std::getenv("SLIP")) : 0;
