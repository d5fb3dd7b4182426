#include "fuzz/coverage.hpp"

#include <algorithm>
#include <bit>

namespace lockstep::fuzz {

FeatureMap::Gain FeatureMap::add(size_t engine, const std::vector<runner::Edge>& edges) {
  Gain gain;
  for (const auto& [edge, count] : edges) {
    const auto bit =
        static_cast<uint8_t>(1U << std::min<unsigned>(count <= 3 ? count - 1 : std::bit_width(count), 7));
    std::atomic<uint8_t>& bucket = buckets_[slot(engine, edge)];
    if ((bucket.load(std::memory_order_relaxed) & bit) != 0) continue;
    const uint8_t before = bucket.fetch_or(bit);
    gain.edges += before == 0 ? 1 : 0;
    gain.features += (before & bit) == 0 ? 1 : 0;
  }
  return gain;
}

std::vector<uint32_t> FeatureMap::edges_of(size_t engine) const {
  std::vector<uint32_t> edges;
  for (uint32_t edge = 0; edge < runner::kEdgeSlots; ++edge) {
    if (buckets_[slot(engine, edge)] != 0) edges.push_back(edge);
  }
  return edges;
}

size_t reduce_coverage(Judge& judge, const Corpus& corpus, const Warn& warn) {
  constexpr auto kCoverage = runner::Variant::coverage;
  std::vector<size_t> engines;
  for (size_t engine = 0; engine < judge.setup().engines.size(); ++engine) {
    if (judge.has(engine, kCoverage)) engines.push_back(engine);
  }
  if (engines.empty()) return 0;
  std::vector<std::pair<uintmax_t, std::filesystem::path>> files;
  for (const auto& path : corpus.list(Corpus::Shelf::coverage, warn)) {
    std::error_code gone;
    files.emplace_back(std::filesystem::file_size(path, gone), path);
  }
  std::ranges::sort(files);
  const spec::Spec* spec = judge.setup().whole_spec();
  const auto features = std::make_unique<FeatureMap>();
  size_t deleted = 0;
  for (const auto& file : files) {
    const auto stored = Corpus::load(file.second, warn);
    if (!stored) continue;
    try {
      if (spec != nullptr) spec::read(*spec, stored->text, stored->path);
    } catch (const spec::InputError& error) {
      warn(std::string(error.what()) + "; left alone");
      continue;
    }
    bool useful = false;
    for (const size_t engine : engines) {
      const runner::Outcome& outcome =
          judge.engine(engine, kCoverage).run(stored->text, judge.limits(kCoverage));
      useful |= features->add(engine, outcome.edges).features > 0 || !outcome.ok();
    }
    std::error_code kept;
    if (!useful && std::filesystem::remove(stored->path, kept)) ++deleted;
  }
  return deleted;
}

}  // namespace lockstep::fuzz
