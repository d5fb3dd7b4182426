#include "testset/stream.hpp"

#include <set>

namespace lockstep::testset {
namespace {

std::set<std::string> answer_kind(std::string_view answer) {
  constexpr size_t kMostWords = 4;
  std::set<std::string> words;
  for (std::string_view token; !(token = runner::take_token(answer)).empty();) {
    const std::optional<double> number = runner::finite_number(std::string(token));
    words.insert(!number ? std::string(token) : *number < 0 ? "-" : *number > 0 ? "+" : "0");
    if (words.size() > kMostWords) return {};
  }
  return words;
}

}  // namespace

std::vector<std::string_view> Stream::batch(size_t position, size_t end, const Timer& timer) {
  constexpr double kOracleSeconds = 0.2;
  // Short at first, since a slow program's batch cannot be cut off.
  end = std::min(end, position + std::min(kBatch, 8 + position));
  fuzz::Judge& judge = pool_.judge();
  while (inputs_.size() < end && !timer.expired()) {
    std::string input = spec::print(*pool_.groups()[group_].spec, recipes.small(drawn_++));
    if (!judge.admits(input)) continue;
    if (!pool_.run_reference(input, {.oracle_seconds = inputs_.size() < audited_ ? kOracleSeconds : 0}))
      continue;
    answers_.push_back({fuzz::Answer::Source::reference, pool_.reference_answer(input)});
    inputs_.push_back(std::move(input));
  }
  if (timer.expired() || position >= end) return {};
  return {inputs_.begin() + position, inputs_.begin() + end};
}

void Stream::fill(size_t count, const Timer& timer) {
  while (!batch(inputs_.size(), count, timer).empty()) {
  }
}

void Stream::add_odd_answers() {
  constexpr size_t kEach = 4;
  constexpr size_t kMostKinds = 6;
  // An answer's kind is its words, with only the signs of its numbers.
  std::map<std::set<std::string>, std::vector<size_t>> by_kind;
  for (size_t i = 0; i < inputs_.size(); ++i) by_kind[answer_kind(answers_[i].text)].push_back(i);
  std::vector<std::vector<size_t>> kinds;
  kinds.reserve(by_kind.size());
  for (auto& entry : by_kind) kinds.push_back(std::move(entry.second));
  std::ranges::stable_sort(kinds, {}, &std::vector<size_t>::size);
  for (size_t kind = 0; kind < std::min(kinds.size(), kMostKinds) && kinds.size() > 1; ++kind) {
    std::vector<size_t>& cases = kinds[kind];
    std::ranges::stable_sort(cases, std::greater(), [&](size_t i) { return inputs_[i].size(); });
    for (size_t i = 0; i < kEach; ++i)
      pool_.add({inputs_[cases[i * cases.size() / kEach]], "small: one kind of answer", Family::small,
                 merit_at(16 + 4 * kind + 24 * i)});
  }
}

bool Stream::answers_are_short() const {
  const auto is_long = [](const fuzz::Answer& answer) { return std::ranges::count(answer.text, '\n') > 3; };
  return 10 * std::ranges::count_if(answers_, is_long) < std::ssize(answers_);
}

void Stream::audit(size_t count, const Timer& timer) {
  audited_ = count;
  if (pool_.judge().setup().oracle) fill(count, timer);
  audited_ = 0;
}

std::vector<size_t> Stream::cover(size_t count, const Timer& timer) {
  std::vector<size_t> added;
  std::set<uint32_t> seen;
  fuzz::Judge& judge = pool_.judge();
  for (size_t position = 0; pool_.counts_edges();) {
    const std::vector<std::string_view> inputs = batch(position, count, timer);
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

std::optional<std::string> Stream::next_suspect(fuzz::Judge& judge, fuzz::Request request, size_t& position,
                                                size_t end, const Timer& timer) {
  for (;;) {
    const std::vector<std::string_view> inputs = batch(position, end, timer);
    if (inputs.empty()) return std::nullopt;
    request.answers = std::span(answers_).subspan(position);
    const auto advance = [&](size_t /*index*/, const fuzz::Judgement&) { return ++position < end; };
    if (judge.judge(inputs, request, advance).failed()) return inputs_[position - 1];
  }
}

}  // namespace lockstep::testset
