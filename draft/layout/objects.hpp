// What a sentence says that a line holds: "two integers n and k", "a binary string s of length n".
#pragma once

#include "draft/reading.hpp"

namespace lockstep::draft {

/// A sentence, with what stood in brackets set apart.
struct Wording {
  std::string text;
  Strings asides;
};

Wording wording_of(const std::string& text);

/// Where the things that a line holds begin in a sentence's text, or npos.
size_t find_objects(const std::string& text);

/// Adds the fields that `text` starts with to the layout's last line, and gives clauses for the other words.
std::optional<std::vector<Clause>> add_objects(Layout& layout, std::string text, const Wording& sentence);

}  // namespace lockstep::draft
