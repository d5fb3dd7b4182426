// Building C and C++.
#pragma once

#include "runner/language.hpp"

namespace lockstep::runner {

Words build_native(const Build& build);
Artifact describe_native(const Source& source, const std::string& directory, const Cache& cache);

// The flags that lockstep adds to any variant, for the cache's key.
Words native_flags(const Source& source);

// Makes the precompiled header, if any, that the next build of such a source would use.
void precompile_header(const Source& source, Variant variant, const Cache& cache,
                       const std::string& plain_directory);

// Changes when the tool is replaced, also behind a launcher such as ccache, rustup or pyenv.
Id tool_identity(const Source& source);

}  // namespace lockstep::runner
