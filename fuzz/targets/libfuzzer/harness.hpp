// What the libFuzzer targets share.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "spec/builder.hpp"
#include "spec/text.hpp"

namespace lockstep::fuzz {

/// With LOCKSTEP_CANARY set, each target spoils what it checks, to prove that its harness can fail.
inline bool canary() {
  static const bool set = std::getenv("LOCKSTEP_CANARY") != nullptr;
  return set;
}

inline void require(bool holds, const char* what, std::string_view text) {
  if (holds) return;
  std::fprintf(stderr, "\nlockstep: expected that %s\n\n%s\n", what, spec::printable(text).c_str());
  std::abort();
}

/// A valid case prints canonically, reads back as itself, and is left alone by repair.
inline void require_round_trip(const spec::Spec& spec, const spec::Case& input) {
  std::string text = spec::print(spec, input);
  if (canary() && input.rows.size() > 2) text += "0\n";
  spec::Case again;
  require(spec::Reader(spec, true).try_read(text, again), "a printed case is valid and canonical", text);
  require(spec::print(spec, again) == text, "a case reads back as itself", text);
  require(spec::Builder(spec).repair(again), "repair accepts a valid case", text);
  require(spec::print(spec, again) == text, "repair leaves a valid case alone", text);
}

}  // namespace lockstep::fuzz
