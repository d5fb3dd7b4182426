// Row beauty in O(m log m) steps, offline. See docs/beauty.md.
//
// The paints become white runs with known lifetimes (timeline.hpp). Time is then halved again and again
// (halving.hpp): a period applies the runs that outlast it, and merges the rows that it cannot tell
// apart (period.hpp), until it is small enough for vector loops (leaf.hpp). No run is ever taken back,
// so there are no heaps, and memory is read in order.
#pragma once

#include <string>
#include <string_view>

#include "engines/beauty/halving.hpp"
#include "engines/beauty/input.hpp"
#include "engines/beauty/timeline.hpp"
#include "engines/common/writer.hpp"

namespace lockstep::engines::beauty {

// The input must be valid.
template <Blocks kBlocks = kDefaultBlocks>
Answers solve(const Input& input, Isa isa = Isa::kVector) {
  Timeline timeline;
  run_with(isa, [&](auto) LOCKSTEP_INLINE { timeline = make_timeline<kBlocks>(input); });
  Halving<kBlocks>(timeline, isa).solve();
  Answers answers;
  answers.reserve(timeline.queries.size());
  for (const Query& query : timeline.queries) {
    if (query.is_sum) answers.push_back(query.value);
  }
  return answers;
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
