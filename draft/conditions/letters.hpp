#pragma once

#include <string>

namespace lockstep::draft {

/// Characters as a class of the spec, such as "[a-z?]".
std::string class_of(const std::string& letters);

/// The characters from `first` to `last`.
std::string letters_between(char first, char last);

}  // namespace lockstep::draft
