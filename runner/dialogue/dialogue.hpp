// A program and its interactor, each reading what the other prints.
#pragma once

#include "runner/executor.hpp"

namespace lockstep::runner {

// The target's options name the interactor. Both get a new process for each case, and are overheard.
std::unique_ptr<FreshExecutor> make_fresh_dialogue(Target& target);
// The interactor gets the same tier, or the next one down that it can have.
std::unique_ptr<Executor> make_served_dialogue(Target& target, Tier tier);

}  // namespace lockstep::runner
