#include "segment_tree_pair.hpp"

LOCKSTEP_MAIN(segment_tree_pair())
