// The beginning of a C++ source that can be precompiled.
#pragma once

#include <string>
#include <string_view>

namespace lockstep::runner {

// The header followed by the rest means what the source does.
struct Prologue {
  std::string header;  // the directives up to bits/stdc++.h; empty if there is anything else before it
  std::string rest;    // the source, with blank lines where the header includes and defines
};

Prologue split_prologue(std::string_view source);

}  // namespace lockstep::runner
