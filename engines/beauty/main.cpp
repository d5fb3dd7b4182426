// The stand-alone beauty engine of lockstep: reads stdin, and prints the answers.
#include "engines/beauty/engine.hpp"
#include "engines/common/program.hpp"

int main() {
  using namespace lockstep::engines;
  return run_program("beauty", [](Reader& reader) { return beauty::solve(beauty::read_input(reader)); });
}
