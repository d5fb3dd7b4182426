#include "fuzz/search/coverage.hpp"

namespace lockstep::fuzz {

bool Coverage::ready() {
  for (size_t engine = 0; engine < worker_.setup.engines.size(); ++engine) {
    if (std::ranges::count(engines_, engine) == 0 && worker_.judge.has(engine, runner::Variant::coverage))
      engines_.push_back(engine);
  }
  return !engines_.empty();
}

std::span<const Feature> Coverage::run(std::string_view input, double seconds, bool stored) {
  all_.clear();
  for (const size_t engine : engines_) {
    const runner::Outcome& outcome =
        worker_.judge.engine(engine, runner::Variant::coverage).run(input, worker_.setup.lenient(seconds));
    learn(engine, input, outcome, stored);
    if (outcome.ok()) all_.insert(all_.end(), own_.begin(), own_.end());
  }
  return all_;
}

std::span<const runner::Operands> Coverage::trace(std::string_view input, double seconds) {
  all_operands_.clear();
  for (const size_t engine : engines_) {
    const runner::Outcome& outcome = worker_.judge.engine(engine, runner::Variant::coverage)
                                         .trace(input, worker_.setup.lenient(seconds), operands_);
    learn(engine, input, outcome, false);
    for (const auto& [site, left, right] : operands_) {
      if (outcome.ok())
        all_operands_.push_back({site + static_cast<uint32_t>(engine) * runner::kEdgeSlots, left, right});
    }
  }
  return all_operands_;
}

void Coverage::learn(size_t engine, std::string_view input, const runner::Outcome& outcome, bool stored) {
  observe(engine, outcome, own_);
  if (!worker_.board.feedback.add(own_)) return;
  worker_.board.last_growth = worker_.elapsed();
  if (outcome.ok() && input.size() <= kLargestKept) keep(input, stored);
}

void Coverage::keep(std::string_view input, bool stored) {
  constexpr size_t kMostNovel = 1000;
  if (worker_.setup.sanitize && novel.size() < kMostNovel) novel.emplace_back(input);
  try {
    if (!stored) worker_.corpus.add(Corpus::Shelf::coverage, input);
  } catch (const std::runtime_error&) {
    worker_.judge.journal.warn("cannot add to " + worker_.corpus.directory(Corpus::Shelf::coverage).string() +
                               "; the search goes on");
  }
}

}  // namespace lockstep::fuzz
