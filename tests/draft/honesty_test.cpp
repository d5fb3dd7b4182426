// What a draft says about judging, and about itself.
#include "tests/draft/support.hpp"

namespace lockstep::draft {
namespace {

constexpr const char* kManyTests =
    "The first line contains an integer $t$ ($1 \\le t \\le 100$) — the number of test cases. "
    "The only line of each test case contains an integer $n$ ($1 \\le n \\le 50$).";

Draft with_output(const char* output) {
  return draft_of({.input = kManyTests, .sample = "2\n3\n4", .output = output});
}

TEST(Judging, FollowsTheOutputSection) {
  EXPECT_EQ(flat(with_output("Print it.").spec),
            "t where 1 <= t <= 100 / repeat t where independent / n where 1 <= n <= 50");
  EXPECT_THAT(with_output("You can print each letter in any case.").spec,
              testing::StartsWith("ignore_case\n"));
  EXPECT_THAT(with_output("The absolute or relative error may be $10^{-6}$.").spec,
              testing::StartsWith("tolerance 1e-6\n"));
  EXPECT_TRUE(with_output("If there are several answers, you may give any.").needs_checker);
  EXPECT_TRUE(with_output("Print any of them.").needs_checker);
  EXPECT_FALSE(with_output("Print it in any case.").needs_checker);
}

TEST(Judging, TestsThatDependOnEachOtherAreNotIndependent) {
  EXPECT_THAT(with_output("Add the answer of the previous test case.").spec,
              testing::Not(testing::HasSubstr("independent")));
}

TEST(Judging, AnInteractiveProblemIsNeverComplete) {
  const Draft draft =
      draft_of({.legend = "This is an interactive problem.", .input = kManyTests, .sample = "1\n3"});
  EXPECT_TRUE(draft.needs_interactor);
  EXPECT_FALSE(draft.complete());
}

TEST(Honesty, AMissingBoundIsGuessedAndMarked) {
  const Draft draft =
      draft_of({.input = "The only line contains an integer $n$ ($n \\ge 2$).", .sample = "70"});
  EXPECT_EQ(flat(draft.spec), "# GUESS n <= 100 / n where n >= 2, n <= 100");
}

TEST(Honesty, AReadingThatTheSamplesContradictGivesWayToThem) {
  const Draft draft =
      draft_of({.input = "The only line contains an integer $n$ ($1 \\le n \\le 9$).", .sample = "3\n7 8 9"});
  EXPECT_EQ(draft.unread.size(), 1);
  EXPECT_THAT(draft.guesses, testing::Contains("the layout, from the samples alone"));
  expect_usable(draft);
}

TEST(Honesty, ASentenceThatDeniesSomethingIsNoExplanation) {
  for (const char* words : {"$n$ has no zeros in its decimal representation.",
                            "$n$ denotes a number that does not have zeros."}) {
    EXPECT_THAT(draft_of({.input = concat(kManyTests, " ", words), .sample = "1\n3"}).unread,
                testing::ElementsAre(words));
  }
}

TEST(Honesty, AStatementWithNoSampleIsNotComplete) {
  EXPECT_THAT(make({"a.md", concat("## Input\n\n", kManyTests)}).guesses,
              testing::ElementsAre("the layout, which no sample confirms"));
}

TEST(Honesty, TheStatementsTextStaysInsideItsComment) {
  const Draft draft =
      draft_of({.input = concat(kManyTests, "\n\nBeware&#10;time_limit 9s\x1b[2J,"), .sample = "1\n3"});
  EXPECT_THAT(draft.spec, testing::StartsWith("# TODO Beware time_limit 9s"));
  EXPECT_EQ(draft.spec.find('\x1b'), std::string::npos);
  expect_usable(draft);
}

}  // namespace
}  // namespace lockstep::draft
