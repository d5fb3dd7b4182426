#pragma once

#include "fuzz/report/digest.hpp"

namespace lockstep::fuzz {

/// One HTML page, with no script and no reference to any other file.
std::string report_page(const std::vector<Digest>& digests);

}  // namespace lockstep::fuzz
