// The built-in problem LOCKSTEP_PROBLEM, with the structure-aware mutator.
#include "fuzz/targets/libfuzzer/problems.hpp"

using lockstep::fuzz::LOCKSTEP_PROBLEM;

LOCKSTEP_MAIN(LOCKSTEP_PROBLEM.pair(LOCKSTEP_PROBLEM.spec()))
