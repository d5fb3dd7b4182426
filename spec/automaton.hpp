// A regular expression as a deterministic automaton. std::regex would overflow the stack on a long string,
// and cannot say which character may come next.
#pragma once

#include <array>
#include <vector>

#include "spec/syntax/tree.hpp"

namespace lockstep::spec {

struct Automaton {
  static constexpr uint16_t kDead = 0;
  static constexpr uint16_t kStart = 1;

  /// From a term in quotes. Throws SpecError.
  explicit Automaton(const Term& pattern);

  uint16_t after(uint16_t state, char c) const {
    return static_cast<unsigned char>(c) < 128 ? next[state][static_cast<unsigned char>(c)] : kDead;
  }

  std::vector<std::array<uint16_t, 128>> next;
  std::vector<bool> accepts;
  CharacterSet characters;  ///< that it names, apart from a space that only a dot stands for
};

}  // namespace lockstep::spec
