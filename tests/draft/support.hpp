#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "draft/draft.hpp"
#include "draft/text.hpp"
#include "generators/generator.hpp"
#include "spec/text.hpp"

namespace lockstep::draft {

struct Problem {
  std::string legend;
  std::string constraints;
  std::string input;
  std::string sample;
  std::string output = "Print the answer.";
};

inline Draft draft_of(const Problem& problem) {
  const std::string limits =
      problem.constraints.empty() ? "" : "\n\n## Constraints\n\n" + problem.constraints;
  return make(
      {"a.md", concat("## Statement\n\n", problem.legend, limits, "\n\n## Input\n\n", problem.input,
                      "\n\n## Output\n\n", problem.output, "\n\n```input1\n", problem.sample, "\n```\n")});
}

/// The spec on one line, with " / " between its lines and no indentation.
inline std::string flat(const std::string& spec) {
  Strings lines;
  for (const std::string& line : split(replace(R"(([,;])\n)", spec, R"(\1)"), '\n')) {
    if (!trim(line).empty()) lines.push_back(join(words_of(line), " "));
  }
  return join(lines, " / ");
}

/// Every draft, complete or not, accepts its samples and generates cases that it accepts.
inline void expect_usable(const Draft& draft) {
  const auto spec = spec::Spec::parse(draft.spec);
  for (const Sample& sample : draft.samples) EXPECT_NO_THROW(spec::read(spec, sample.input)) << draft.spec;
  EXPECT_EQ(draft.accepted, draft.samples.size());
  EXPECT_EQ(draft.complete(), !has("TODO|GUESS", draft.spec)) << draft.spec;
  spec::Case input;
  generators::Generator(spec).generate(generators::Size::small, 1, 0, input);
  EXPECT_NO_THROW(spec::read(spec, spec::print(spec, input))) << draft.spec;
}

}  // namespace lockstep::draft
