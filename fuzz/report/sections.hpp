// The parts of one problem's report.
#pragma once

#include "fuzz/report/digest.hpp"
#include "fuzz/report/html.hpp"

namespace lockstep::fuzz {

/// Each group's smallest case with both answers, and the cases that await minimising.
Html findings_section(const Digest& digest);
/// Coverage and speed over time, and the table of runs.
Html progress_section(const Digest& digest);
/// What was tried, how far answers were compared, and what was missed.
Html reach_section(const Digest& digest);

}  // namespace lockstep::fuzz
