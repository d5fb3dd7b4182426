// The parts of options.hpp that are no templates.
#include "lockstep/options.hpp"

namespace lockstep {

Domain Domain::operator|(const Domain& other) const {
  Domain both = *this;
  if (!other.bounds.empty()) both.bounds = other.bounds;
  if (!other.numbers.empty()) both.numbers = other.numbers;
  if (!other.words.empty()) both.words = other.words;
  if (other.lengths) both.lengths = other.lengths;
  if (!other.letters.empty()) both.letters = other.letters;
  if (!other.members.empty()) both.members = other.members;
  both.no_nan |= other.no_nan;
  both.finite |= other.finite;
  return both;
}

Domain length(std::size_t least, std::size_t most) { return {.lengths = std::pair(least, most)}; }
Domain letters(std::string_view characters) { return {.letters = std::string(characters)}; }
Domain finite() { return {.finite = true}; }
Domain no_nan() { return {.no_nan = true}; }
Domain members(std::vector<Domain> domains) { return {.members = std::move(domains)}; }

}  // namespace lockstep
