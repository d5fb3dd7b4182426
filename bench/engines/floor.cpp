// The cost of an engine with nothing to solve: floor PROBLEM ANSWERS DIGITS reads and checks stdin as
// the engine does, and prints so many numbers of so many digits.
#include <string>

#include "engines/beauty/input.hpp"
#include "engines/candy/input.hpp"
#include "engines/common/program.hpp"
#include "engines/rotation/input.hpp"

int main(int argc, char** argv) {
  using namespace lockstep::engines;
  if (argc != 4) return 2;
  return run_program("floor", [&](Reader& reader) {
    const std::string problem = argv[1];
    if (problem == "rotation") rotation::read_input(reader);
    if (problem == "candy") candy::read_input(reader);
    if (problem == "beauty") beauty::read_input(reader);
    return Answers(std::stoul(argv[2]), std::stoull(std::string(std::stoul(argv[3]), '1')));
  });
}
