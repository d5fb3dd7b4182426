#include "ordered_set_pair.hpp"

LOCKSTEP_MAIN(ordered_set_pair())
