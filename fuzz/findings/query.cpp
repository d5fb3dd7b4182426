#include "fuzz/findings/query.hpp"

#include "generators/draft.hpp"

namespace lockstep::fuzz {

std::optional<WrongQuery> find_wrong_query(Judge& judge, const spec::Case& input, const Failure& failure) {
  if (!failure.difference || !failure.answer || failure.difference->expected.empty()) return {};
  const spec::Spec& spec = *judge.setup().whole_spec();
  std::vector<generators::Run> runs = generators::runs_of(spec, input);
  std::erase_if(runs, [&](const generators::Run& run) {
    return spec.nodes[run.repeat].parent != 0 || run.rounds() == 0;
  });
  if (runs.empty()) return {};
  const generators::Run& run = runs.back();
  const size_t all_lines = count_text_lines(*failure.answer);
  if (spec.nodes[run.repeat].operations.empty() && all_lines < run.rounds()) return {};

  spec::Builder builder(spec);
  const auto cut = [&](size_t rounds) -> std::optional<spec::Case> {
    spec::Case prefix = input;
    generators::erase_rounds(prefix, run, rounds, run.rounds() - rounds);
    return builder.repair(prefix) ? std::optional(std::move(prefix)) : std::nullopt;
  };
  // The answer to `low` rounds ends before the wrong line, and that to `high` rounds reaches it.
  size_t low = 0;
  size_t low_lines = 0;
  size_t high = run.rounds();
  size_t high_lines = all_lines;
  while (high - low > 1) {
    const size_t middle = (low + high) / 2;
    const auto prefix = cut(middle);
    if (!prefix) return {};
    const std::string text = spec::print(spec, *prefix);
    const Answer answer = judge.admits(text) ? judge.answer(text, 1) : Answer{};
    if (!answer) return {};
    const size_t lines = count_text_lines(answer.text);
    (lines < failure.difference->line ? std::tie(low, low_lines) : std::tie(high, high_lines)) =
        std::tie(middle, lines);
  }
  auto prefix = cut(high);
  if (!prefix) return {};
  const auto is_line = [&](const spec::Row& row) { return spec.nodes[row.node].is_printed(); };
  // An operation is marked at its label's line, and a test of several lines at its last.
  const size_t end = spec.nodes[run.repeat].operations.empty() ? run.starts[high] : run.starts[high - 1] + 1;
  const size_t line = std::count_if(input.rows.begin(), input.rows.begin() + end, is_line);
  return WrongQuery{std::move(*prefix), high_lines == low_lines + 1 ? line : 0};
}

}  // namespace lockstep::fuzz
