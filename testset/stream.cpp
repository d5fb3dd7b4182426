#include "testset/stream.hpp"

#include <set>

namespace lockstep::testset {

std::vector<std::string_view> Stream::batch(size_t position, size_t end, const Clock& clock) {
  // Short at first, since a slow program's batch cannot be cut off.
  end = std::min(end, position + std::min(kBatch, 8 + position));
  fuzz::Judge& judge = pool_.judge();
  while (inputs_.size() < end && !clock.expired()) {
    std::string input = spec::print(*pool_.groups()[group_].spec, recipes.small(drawn_++));
    if (!judge.admits(input)) continue;
    const runner::Outcome outcome = judge.engine(0).run(input, judge.setup().limits);
    ++pool_.cases;
    pool_.check(input, outcome);
    if (!outcome.ok()) continue;
    inputs_.push_back(std::move(input));
    answers_.push_back(outcome.output);
  }
  if (clock.expired() || position >= end) return {};
  return {inputs_.begin() + position, inputs_.begin() + end};
}

void Stream::audit(size_t count, const Clock& clock) {
  constexpr double kOracleSeconds = 0.2;
  std::vector<fuzz::Answer> trusted;
  for (size_t position = 0; pool_.judge().setup().oracle;) {
    const std::vector<std::string_view> inputs = batch(position, std::min(count, position + 32), clock);
    if (inputs.empty()) return;
    pool_.judge().answer(inputs, kOracleSeconds, trusted);
    for (size_t i = 0; i < inputs.size(); ++i)
      pool_.check(inputs[i], {.output = answers_[position++]}, trusted[i]);
  }
}

std::vector<size_t> Stream::cover(size_t count, const Clock& clock) {
  std::vector<size_t> added;
  std::set<uint32_t> seen;
  fuzz::Judge& judge = pool_.judge();
  for (size_t position = 0; pool_.counts_edges();) {
    const std::vector<std::string_view> inputs = batch(position, count, clock);
    if (inputs.empty()) break;
    const size_t ran = judge.engine(0, runner::Variant::coverage)
                           .run(inputs, judge.limits(runner::Variant::coverage), outcomes_);
    for (size_t i = 0; i < ran; ++i) {
      const size_t before = seen.size();
      for (const runner::Edge& edge : outcomes_[i].edges) seen.insert(edge.edge);
      if (seen.size() == before) continue;
      if (const auto index =
              pool_.add({std::string(inputs[i]), "small: runs further edges of the reference"}))
        added.push_back(*index);
    }
    position += ran;
  }
  return added;
}

std::optional<std::string> Stream::next_suspect(runner::Runner& program, const runner::Limits& limits,
                                                size_t& position, size_t end, const Clock& clock) {
  for (;;) {
    const std::vector<std::string_view> inputs = batch(position, end, clock);
    if (inputs.empty()) return std::nullopt;
    const size_t ran = program.run(inputs, limits, outcomes_);
    for (size_t i = 0; i < ran; ++i) {
      if (pool_.grade(inputs[i], answers_[position++], outcomes_[i])) return std::string(inputs[i]);
    }
  }
}

}  // namespace lockstep::testset
