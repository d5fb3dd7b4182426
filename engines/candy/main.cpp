// The stand-alone candy engine of lockstep: reads stdin, and prints the answers.
#include "engines/candy/engine.hpp"
#include "engines/common/program.hpp"

int main() {
  using namespace lockstep::engines;
  return run_program("candy", [](Reader& reader) { return candy::solve(candy::read_input(reader)); });
}
