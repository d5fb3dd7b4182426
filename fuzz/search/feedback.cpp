#include "fuzz/search/feedback.hpp"

#include <algorithm>
#include <bit>

namespace lockstep::fuzz {
namespace {

/// Several engines share the ids, each at its own offset.
uint32_t edge_id(size_t engine, uint32_t edge) {
  return (edge + static_cast<uint32_t>(engine) * 7919) % Feature::kIds;
}

}  // namespace

void observe(size_t engine, const runner::Outcome& outcome, std::vector<Feature>& features) {
  features.clear();
  for (const auto& [edge, count] : outcome.edges)
    features.push_back({Feature::Domain::edge, edge_id(engine, edge), count});
}

bool Feedback::add(std::span<const Feature> features) {
  bool news = false;
  for (const auto& [domain, id, count] : features) {
    const auto bit =
        static_cast<uint8_t>(1U << std::min<unsigned>(count <= 3 ? count - 1 : std::bit_width(count), 7));
    std::atomic<uint8_t>& seen = seen_[static_cast<size_t>(domain)][id];
    if ((seen.load(std::memory_order_relaxed) & bit) != 0) continue;
    const uint8_t before = seen.fetch_or(bit);
    if (before == 0) ++ids_[static_cast<size_t>(domain)];
    if ((before & bit) != 0) continue;
    ++features_;
    news = true;
  }
  return news;
}

std::vector<uint32_t> Feedback::edges_of(size_t engine) const {
  std::vector<uint32_t> edges;
  for (uint32_t edge = 0; edge < runner::kEdgeSlots; ++edge) {
    if (seen_[static_cast<size_t>(Feature::Domain::edge)][edge_id(engine, edge)] != 0) edges.push_back(edge);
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
  const auto feedback = std::make_unique<Feedback>();
  std::vector<Feature> features;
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
    judge.journal.heartbeat();
    bool useful = false;
    for (const size_t engine : engines) {
      const runner::Outcome& outcome =
          judge.engine(engine, kCoverage).run(stored->text, judge.limits(kCoverage));
      observe(engine, outcome, features);
      useful |= feedback->add(features) || !outcome.ok();
    }
    std::error_code kept;
    if (!useful && std::filesystem::remove(stored->path, kept)) ++deleted;
  }
  return deleted;
}

}  // namespace lockstep::fuzz
