#include "lru_cache_pair.hpp"

LOCKSTEP_MAIN(lru_cache_pair())
