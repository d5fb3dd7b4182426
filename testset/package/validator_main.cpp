// The main() of a package's input validator. The build joins it with lockstep's spec reader into one
// file, and validator.cpp appends the three constants.
#include <iostream>
#include <sstream>

#include "spec/text.hpp"
#include "testset/package/validator_arguments.hpp"

extern const char kSpecText[];
extern const int kExitValid;
extern const int kExitInvalid;

int main(int argc, char** argv) {
  try {
    lockstep::spec::Spec spec = lockstep::spec::Spec::parse(kSpecText);
    std::vector<std::string> subtasks;
    for (const lockstep::spec::Subtask& subtask : spec.subtasks()) subtasks.push_back(subtask.name);
    if (const std::string name = subtask_in(argc, argv, subtasks); !name.empty()) spec = spec.subtask(name);
    std::ios::sync_with_stdio(false);
    std::ostringstream text;
    text << std::cin.rdbuf();
    lockstep::spec::Case input;
    lockstep::spec::Reader(spec, true).read(text.str(), "input", input);
    return kExitValid;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return kExitInvalid;
  }
}
