// Building Java.
#pragma once

#include "runner/language.hpp"

namespace lockstep::runner {

Words build_java(const Build& build);
Artifact describe_java(const Source& source, const std::string& directory, const Cache& cache);

Words build_jar(const Build& build);
Artifact describe_jar(const Source& source, const std::string& directory, const Cache& cache);

}  // namespace lockstep::runner
