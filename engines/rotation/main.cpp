// The stand-alone rotation engine of lockstep: reads stdin, and prints the answers.
#include "engines/common/program.hpp"
#include "engines/rotation/engine.hpp"

int main() {
  using namespace lockstep::engines;
  return run_program("rotation",
                     [](Reader& reader) { return rotation::solve(rotation::read_input(reader)); });
}
