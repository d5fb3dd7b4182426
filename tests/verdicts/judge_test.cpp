#include "fuzz/judge/judge.hpp"

#include "fuzz/judge/conclusion.hpp"
#include "fuzz/search/bred.hpp"
#include "fuzz/search/feedback.hpp"
#include "tests/verdicts/fakes.hpp"

namespace lockstep::fuzz {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Judging : public testing::Test {
 protected:
  Judging() {
    setup.clock = world.clock();
    setup.engines = {world.solver("engine")};
  }

  /// "agreed", a verdict or a doubt.
  std::string judged(size_t length, int value = 7) {
    if (!judge)
      judge.emplace(setup).journal.warn = [this](const std::string& text) { warnings.push_back(text); };
    const Judgement judgement = judge->judge(list_of(length, value), {.oracle_seconds = 0.1});
    if (judgement.failed()) return std::string(to_string(judgement.failures[0].verdict));
    return judgement.undecided ? std::string(to_string(judgement.undecided->doubt)) : "agreed";
  }

  World world;
  fuzz::Setup setup = setup_for("sum", spec::Spec::parse(kSumSpec));
  std::optional<Judge> judge;
  std::vector<std::string> warnings;
};

TEST_F(Judging, EachCaseIsCountedOnceAsAgreedFailedOrUndecided) {
  setup.engines.push_back(world.solver("engine 2", {Habit::wrong, 5}));
  setup.oracle = world.solver("oracle", {Habit::hanging, 9});
  EXPECT_EQ(judged(4), "agreed");
  EXPECT_EQ(judged(5), "wrong-answer");
  EXPECT_EQ(judged(9), "no-answer");
  EXPECT_EQ(setup.tally->cases, 3);
  EXPECT_EQ(setup.tally->compared, 2);
  EXPECT_EQ(setup.tally->undecided[static_cast<size_t>(Doubt::no_answer)], 1);
}

TEST_F(Judging, AnOracleThatIsSlowToStartIsWaitedFor) {
  setup.oracle = world.solver("oracle", {Habit::slow});
  for (size_t length = 10; length < 15; ++length) EXPECT_EQ(judged(length), "agreed");
}

TEST_F(Judging, AnOracleIsBrokenOnlyIfItFailsOnTheSmallestCases) {
  setup.oracle = world.solver("oracle", {Habit::crashing, 2});
  EXPECT_EQ(judged(30, 0), "trusted-failed");
  EXPECT_EQ(judged(2, 900), "trusted-failed");
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("its last words")));
  EXPECT_THROW(judged(2, 0), std::runtime_error);
}

TEST_F(Judging, AnOracleThatGivesUpBlamesNoOne) {
  setup.oracle = world.solver("oracle", {Habit::silent, 9});
  EXPECT_EQ(judged(40), "trusted-silent");
  EXPECT_EQ(judged(8), "agreed");
  EXPECT_EQ(why_unchecked(setup), "");
}

TEST_F(Judging, AnEngineThatPrintsWhereTheAnswerIsEmptyIsWrong) {
  setup.oracle = runner::Program::from_model("oracle", [](const runner::ModelRun& run) {
    return runner::Outcome{.output = run.input.ends_with("0\n") ? "" : "1\n"};
  });
  EXPECT_EQ(judged(40, 10), "wrong-answer");
}

TEST_F(Judging, AnOverflowingOracleLeavesADisagreementUnresolved) {
  setup.oracle = world.solver("oracle", {Habit::overflowing, 5});
  EXPECT_EQ(judged(1), "agreed");
  EXPECT_EQ(judged(5), "oracle-unsound");
  EXPECT_THAT(why_unchecked(setup), HasSubstr("fails under the sanitizers"));
}

TEST_F(Judging, AReferenceOverrulesAnOverflowingOracleButNotASoundOne) {
  setup.reference = world.solver("reference");
  setup.oracle = world.solver("oracle", {Habit::overflowing});
  EXPECT_EQ(judged(5), "agreed");
  judge.reset();
  setup.oracle = world.solver("oracle", {Habit::wrong});
  EXPECT_EQ(judged(5), "trusted-disagree");
}

TEST_F(Judging, TheCheckerJudgesTheTrustedOutputToo) {
  setup.engines = {runner::Program::from_model(
      "engine", [](const runner::ModelRun&) { return runner::Outcome{.output = "37\n"}; })};
  setup.oracle = world.solver("oracle", {Habit::wrong});
  setup.checker = world.checker();
  EXPECT_EQ(judged(5), "answer-rejected");
}

TEST_F(Judging, ALimitThatTheReferenceBreaksTooHidesNoWrongAnswer) {
  setup.limits.cpu_seconds = 0.1;
  setup.reference = world.solver("reference", {Habit::slow});
  setup.engines = {runner::Program::from_model("engine", [](const runner::ModelRun& run) {
    return runner::Outcome{run.limits.cpu_seconds < 0.4 ? runner::Status::time_limit : runner::Status::ok,
                           "35\n"};
  })};
  EXPECT_EQ(judged(5), "shared-limit");
  EXPECT_EQ(judged(6), "wrong-answer");
  setup.excuses_shared_limits = false;
  EXPECT_EQ(judged(5), "time-limit");
}

TEST_F(Judging, AFailureThatWillNotRepeatIsAWarning) {
  setup.oracle = world.solver("oracle");
  setup.engines = {runner::Program::from_model("engine", [runs = 0](const runner::ModelRun&) mutable {
    return runner::Outcome{.output = ++runs == 1 ? "0\n" : "35\n"};
  })};
  EXPECT_EQ(judged(5), "unrepeated");
  EXPECT_THAT(warnings, Contains(HasSubstr("would not repeat")));
}

TEST_F(Judging, AWeakSearchSaysWhy) {
  setup.oracle = world.solver("oracle");
  judged(1, 0);
  EXPECT_THAT(weaknesses_of_search(setup, UINT64_MAX), testing::ElementsAre(HasSubstr("so few cases")));
  for (int repeat = 0; repeat < 300; ++repeat) judged(1 + repeat % 3, 0);
  EXPECT_THAT(weaknesses_of_search(setup, UINT64_MAX),
              testing::ElementsAre(HasSubstr("only 3 of the 301 cases were distinct"),
                                   HasSubstr("nearly always the same")));
  for (int value = 1; value < 100; ++value) judged(1, value);
  EXPECT_THAT(weaknesses_of_search(setup, UINT64_MAX), testing::IsEmpty());
}

TEST(Constants, AreReadAsProgramsSpellThem) {
  std::vector<spec::Int> values = constants_in("x9 = 1e9 + 7; y = 0xFFu; z = 1LL << 40; 10**5; 1'000; 2_500");
  std::erase_if(values, [](spec::Int value) { return value <= 40; });
  EXPECT_EQ(std::vector<int64_t>(values.begin(), values.end()),
            (std::vector<int64_t>{255, 1000, 2500, 100'000, 1'000'000'000, 1'000'000'007, int64_t{1} << 40}));
}

TEST(Constants, IncludeQuotedWords) {
  EXPECT_THAT(words_in("if (s == \"open sesame\\n\") put('x'); // it's here\nt = 'b\\'cd' + name"),
              testing::ElementsAre("cd", "open", "sesame"));
}

TEST(Feedback, KeepsANewIdOrANewOrderOfMagnitude) {
  const auto feedback = std::make_unique<Feedback>();
  const auto is_new = [&](uint32_t id, uint32_t count) {
    return feedback->add(std::vector<Feature>{{Feature::Domain::edge, id, count}});
  };
  EXPECT_TRUE(is_new(5, 8));
  EXPECT_FALSE(is_new(5, 15));
  EXPECT_TRUE(is_new(5, 16));
  EXPECT_TRUE(is_new(6, 16));
  EXPECT_EQ(feedback->ids(Feature::Domain::edge), 2);
  EXPECT_EQ(feedback->features(), 3);
}

}  // namespace
}  // namespace lockstep::fuzz
