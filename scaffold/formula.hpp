// A spec's expression as code that gives the same exact integer.
#pragma once

#include "scaffold/plan.hpp"

namespace lockstep::scaffold {

/// It can stand after `<`, or as an argument. `at` is blamed if it reads what a program does not have.
std::string formula(const Plan& plan, int expression, const spec::Location& at);

}  // namespace lockstep::scaffold
