// Each language has two writers: one of the statements that read the input, and one of the frame around them.
#pragma once

#include "scaffold/plan.hpp"

namespace lockstep::scaffold {

inline bool is_judge(Role role) { return role == Role::checker || role == Role::interactor; }
/// The comment that a file starts with. `mark` starts a comment.
std::string title(const Plan& plan, Role role, std::string_view mark);
/// What the author of an engine or an oracle has left to do.
std::string_view work_of(Role role);

/// What the frame wants among the statements, as whole lines.
struct Inserts {
  std::string test_start;  ///< first in each test, if a file holds several
  std::string work;        ///< where one test has been read
};

/// The body of a function that has `read`, and `inp` unless Plan::needs_only_tokens.
std::string python_reading(const Plan& plan, const Inserts& inserts);
std::string python_program(const Plan& plan, Role role);

/// The body of a function. Unless Plan::needs_only_tokens, `stream` must be able to seek.
std::string cpp_reading(const Plan& plan, const Inserts& inserts, const std::string& stream);
/// The structs that the body keeps operations in.
std::string cpp_records(const Plan& plan);
std::string cpp_program(const Plan& plan, Role role);

}  // namespace lockstep::scaffold
