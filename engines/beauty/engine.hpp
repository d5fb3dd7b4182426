// Row beauty in O(m log m) steps, offline. See docs/beauty.md.
//
// The paints become white runs with known lifetimes (timeline.hpp). Time is then split again and again
// (splitter.hpp): a period applies the runs that outlast it, and merges the rows that it cannot tell
// apart (period.hpp), until it is small enough for vector loops (leaf.hpp). No run is ever taken back,
// so there are no heaps, and memory is read in order.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "engines/beauty/input.hpp"
#include "engines/beauty/splitter.hpp"
#include "engines/beauty/timeline.hpp"
#include "engines/common/writer.hpp"

namespace lockstep::engines::beauty {

template <Blocks kBlocks>
Timeline timeline_of(const Input& input, Isa isa) {
  Timeline timeline;
  run_with(isa, [&](auto) LOCKSTEP_INLINE { timeline = make_timeline<kBlocks>(input); });
  return timeline;
}

template <Blocks kBlocks>
Answers answer_queries(Timeline timeline, Isa isa) {
  Splitter<kBlocks>(timeline, isa).solve();
  Answers answers = std::move(timeline.queries.values);
  std::size_t sums = 0;
  for (std::size_t time = 0; time < answers.size(); ++time) {
    answers[sums] = answers[time];
    sums += timeline.queries.is_sum[time];
  }
  answers.resize(sums);
  return answers;
}

// The input must be valid.
template <Blocks kBlocks = kDefaultBlocks>
Answers solve(const Input& input, Isa isa = Isa::kVector) {
  return answer_queries<kBlocks>(timeline_of<kBlocks>(input, isa), isa);
}

// The same, with the input's memory given back before the peak.
template <Blocks kBlocks = kDefaultBlocks>
Answers solve(Input&& input, Isa isa = Isa::kVector) {
  Timeline timeline = timeline_of<kBlocks>(input, isa);
  input = Input();
  return answer_queries<kBlocks>(std::move(timeline), isa);
}

// Replaces `output` with the answers to the input `text`, or throws InputError.
template <Blocks kBlocks = kDefaultBlocks>
void solve_text(std::string_view text, std::string& output, Isa isa = Isa::kVector) {
  Reader reader(text, isa);
  const Answers answers = solve<kBlocks>(read_input(reader), isa);
  output.clear();
  write_answers(answers, [&](std::string_view piece) { output += piece; });
}

}  // namespace lockstep::engines::beauty
