// Building Java.
#pragma once

#include "runner/language.hpp"

namespace lockstep::runner {

// Empty if it has none.
std::string public_class_of(std::string_view source);

Words build_java(const Build& build);
Artifact describe_java(const Source& source, const std::string& directory, const Cache& cache);

Words build_jar(const Build& build);
Artifact describe_jar(const Source& source, const std::string& directory, const Cache& cache);

}  // namespace lockstep::runner
