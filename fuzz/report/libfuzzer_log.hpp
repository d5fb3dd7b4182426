// Runs of stand-alone libFuzzer targets, which know nothing of corpora, brought into one.
#pragma once

#include "fuzz/report/merge.hpp"

namespace lockstep::fuzz {

/// Adds the run that `log` (the target's stderr) tells of, and the input that it crashed on, if any, as
/// a finding. Throws std::runtime_error if the file is no such log, or names an input that is gone.
void merge_libfuzzer_log(const Corpus& corpus, const std::filesystem::path& target,
                         const std::filesystem::path& log, MergeCounts& counts);

}  // namespace lockstep::fuzz
