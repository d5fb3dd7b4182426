// The spec of a pair that has none, made from its handlers' parameters.
#pragma once

#include "api/layout.hpp"
#include "lockstep/pair.hpp"

namespace lockstep::api {

/// It points into the definition.
struct Schema {
  /// Throws Error for parameters that the sides do not share, or a domain that does not suit its own.
  explicit Schema(const detail::Definition& pair);

  /// One operation of the spec.
  struct Entry {
    const detail::Operation* operation = nullptr;  ///< null for the one that makes a further instance
    std::string label;
    bool loops = false;  ///< its line ends in a count and a step
    int cells = 0;       ///< on its line
    std::vector<Layout> layouts;
  };

  std::string text;
  bool has_instances = false;  ///< each call's line then starts with the one that it goes to
  std::vector<Layout> constructor;
  std::vector<Entry> entries;
};

/// The label as a word of C++, and of a spec.
std::string as_word(std::string_view label);

}  // namespace lockstep::api
