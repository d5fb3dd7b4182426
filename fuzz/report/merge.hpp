#pragma once

#include "fuzz/store/corpus.hpp"

namespace lockstep::fuzz {

/// What a merge added, in cases and logs.
struct MergeCounts {
  size_t findings = 0;
  size_t pending = 0;
  size_t samples = 0;
  size_t coverage = 0;
  size_t runs = 0;
  size_t duplicates = 0;  ///< cases that the target had already
};

/// Copies what `target` lacks, byte for byte, and adds to `counts`. A damaged file is reported and
/// skipped; in the target, a whole copy replaces it. Either corpus may be in use meanwhile.
void merge_into(const Corpus& target, const Corpus& source, const Warn& warn, MergeCounts& counts);

}  // namespace lockstep::fuzz
