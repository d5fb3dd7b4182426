// Specs and pairs in RapidCheck tests.
#pragma once

#include <rapidcheck/Gen.h>

#include "lockstep/pair.hpp"

namespace lockstep {

/// Valid cases, which shrink to valid cases. RapidCheck's size decides how near to `largest` they get.
/// The generator and its copies are for one thread at a time.
rc::Gen<Case> cases(const Spec& spec, Size largest = Size::medium);

/// For rc::check, or to call inside any property. It runs in this process: a disagreement or an exception
/// is shrunk and shown as calls, but a crash ends the process. lockstep::check survives that.
std::function<void()> property(const AnyPair& pair, Size largest = Size::medium);

}  // namespace lockstep
