#include "draft/reading.hpp"
namespace lockstep::draft {
std::optional<Reading> read_prose(const Statement&) { return std::nullopt; }
}
