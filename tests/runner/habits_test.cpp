// What real programs do must give a fresh process's result on every tier, case after case.
#include "tests/runner/support.hpp"

namespace lockstep::runner {
namespace {

struct Habit {
  const char* name;
  const char* program;
  std::string input;
  std::string output;
  Tier fastest = kFastest;
};

void PrintTo(const Habit& habit, std::ostream* out) { *out << habit.name; }

class AProgramMay : public testing::TestWithParam<Habit> {};

TEST_P(AProgramMay, OnEveryTier) {
  const Habit& habit = GetParam();
  const Program program = fixture(habit.program);
  for (const Tier tier : {Tier::automatic, Tier::snapshot, Tier::fork_server, Tier::spawn}) {
    SCOPED_TRACE(to_string(tier));
    Runner runner(program, Variant::plain, {tier});
    const std::vector<std::string_view> inputs(tier == Tier::spawn ? 1 : 3, habit.input);
    std::vector<Outcome> outcomes;
    ASSERT_EQ(runner.run(inputs, kRoomy, outcomes), inputs.size()) << outcomes[0].site;
    for (const Outcome& outcome : outcomes) {
      EXPECT_EQ(to_string(outcome.status), "ok") << outcome.site;
      EXPECT_EQ(outcome.output, habit.output);
    }
    EXPECT_EQ(runner.tier(), std::max(tier, habit.fastest)) << runner.demotion_reason();
  }
}

INSTANTIATE_TEST_SUITE_P(
    , AProgramMay,
    testing::Values(Habit{"ReadNothing", "actor.c", "", ""},
                    Habit{"ChangeItsGlobalsHeapAndLibraryState", "actor.c", "state 99999",
                          "5 9 7 0 0 1804289383\n"},
                    Habit{"SweepThroughHugeGlobals", "actor.c", "sweep 20000", "0\n"},
                    Habit{"ScatterWritesOverHugeGlobals", "actor.c", "scatter 3000", "0\n"},
                    Habit{"RecurseAMillionDeep", "actor.c", "deep 1000000", "1000000\n"},
                    Habit{"PrintAtExit", "actor.c", "atexit", "bye\n"},
                    Habit{"MapItsInput", "actor.c", "map 12", "map 12"},
                    Habit{"PrintMuchDebuggingText", "actor.c", "debug 12000", "done\n"},
                    Habit{"WatchItsOwnCpuClock", "actor.c", "clock 30000", "1\n"},
                    Habit{"ChangeTheRoundingMode", "actor.c", "rounding", "1\n"},
                    Habit{"CloseItsStreams", "actor.c", "close", "closed\n"},
                    Habit{"LookForALocalInputFile", "actor.c", "probe", "judge\n"},
                    Habit{"SetItsStackLimit", "actor.c", "setrlimit", "0\n"},
                    Habit{"StartAThread", "actor.c", "thread 4", "4\n", Tier::fork_server},
                    Habit{"ReadBeforeMainAndWriteAfterIt", "streams.cpp", "plain 20", "41\n"},
                    Habit{"CatchAnException", "streams.cpp", "catch 1", "thrown 3\n"}),
    [](const auto& info) { return info.param.name; });

TEST(Habits, NamedFilesCarryTheInputAndTheOutput) {
  const Program program = Program::from_source("files.c", R"(#include <stdio.h>
int main(void) {
  const int named = fgetc(fopen("task.in", "r")), standard = getchar();
  printf("stdout ");
  fflush(stdout);
  fprintf(named == 'f' ? fopen("task.out", "w") : stdout, "%c %c", named, standard < 0 ? '-' : standard);
})");
  for (const Tier tier : kTiers) {
    Runner either(program, Variant::plain, {tier, "task.in", "task.out", {}, true});
    Runner files(program, Variant::plain, {tier, "task.in", "task.out"});
    EXPECT_EQ(either.run("f", kRoomy).output, "f f");
    EXPECT_EQ(either.run("s", kRoomy).output, "stdout s s");
    EXPECT_EQ(files.run("f", kRoomy).output, "f -");
    EXPECT_EQ(files.run("s", kRoomy).output, "") << "neither stdout nor the last case's file";
    for (const Runner* runner : {&either, &files})
      EXPECT_EQ(runner->tier(), std::max(tier, kFastest)) << runner->demotion_reason();
  }
  EXPECT_THROW(Runner(fixture("actor.c"), Variant::plain, {.input_file = "../task.in"}),
               std::invalid_argument);
}

TEST(Habits, MemoryIsCleanAfterAnyMixOfSmallAndLargeCases) {
  Runner runner(fixture("actor.c"), Variant::plain, {Tier::snapshot});
  const Limits limits{.cpu_seconds = 20, .memory_bytes = 1 << 30};
  unsigned state = 1;
  for (int i = 0; i < 600; ++i) {
    state = state * 1103515245 + 12345;
    // One case is large enough to make the snapshot give its pages back.
    const unsigned size = i == 300 ? 150'000 : 1 + (state >> 8) % (state >> 28 == 0 ? 3000 : 20);
    const std::string input = (i % 3 == 1 ? "scatter " : "sweep ") + std::to_string(size);
    ASSERT_EQ(runner.run(input, limits).output, "0\n") << i << ": " << input;
    ASSERT_EQ(runner.run("state " + std::to_string(size), limits).output, "5 9 7 0 0 1804289383\n") << i;
  }
  EXPECT_EQ(runner.tier(), kFastest);
}

TEST(Habits, InputsAndOutputsOfAnySizeKeepTheirOrderInOneBatch) {
  Runner runner(fixture("actor.c"));
  std::vector<std::string> texts;
  std::vector<std::string> expected;
  for (int i = 0; i < 700; ++i) {
    const std::size_t size = i == 400 ? 30'000'000 : i % 100 == 7 ? 900'000 : i;
    texts.push_back(i % 2 == 0 || i == 107 ? "count 0" + std::string(size, ' ')
                                           : "print " + std::to_string(size));
    expected.push_back(texts.back()[0] == 'c' ? std::to_string(size) + "\n"
                                              : std::string(size - 1, ' ') + "1");
  }
  const std::vector<std::string_view> inputs(texts.begin(), texts.end());
  std::vector<Outcome> outcomes;
  ASSERT_EQ(runner.run(inputs, kRoomy, outcomes), inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) ASSERT_TRUE(outcomes[i].output == expected[i]) << i;
  EXPECT_EQ(runner.tier(), kFastest);
}

TEST(Tiers, AProgramThatDiffersOnAFastTierMovesDownAndGetsTheFreshResult) {
  if (kFastest != Tier::snapshot) GTEST_SKIP();
  EXPECT_EQ(Runner(fixture("actor.c"), Variant::plain, {Tier::snapshot}).run("tell", kRoomy).output, "1\n");
  Runner runner(fixture("actor.c"));
  EXPECT_EQ(runner.run("tell", kRoomy).output, "0\n");
  EXPECT_EQ(runner.tier(), Tier::fork_server);
  EXPECT_THAT(runner.demotion_reason(), HasSubstr("output on the snapshot tier differs"));
}

TEST(Tiers, ADifferenceThatBeginsAfterTheFirstCasesIsCaughtByTheSample) {
  if (kFastest != Tier::snapshot) GTEST_SKIP();
  Runner runner(fixture("actor.c"));
  for (int i = 0; i < 10; ++i) runner.run("echo 1", kRoomy);
  const std::vector<std::string_view> inputs(200, "tell");
  std::vector<Outcome> outcomes;
  for (int i = 0; i < 100'000 && runner.tier() == Tier::snapshot; ++i) runner.run(inputs, kRoomy, outcomes);
  EXPECT_EQ(runner.tier(), Tier::fork_server);
}

TEST(Tiers, ARandomOrCrashingProgramKeepsItsTier) {
  Runner runner(fixture("actor.c"));
  for (int i = 0; i < 6; ++i) {
    EXPECT_TRUE(runner.run("random", kRoomy).ok());
    EXPECT_EQ(runner.run(i % 2 ? "segfault 0" : "assert 1", kRoomy).status, Status::crash);
  }
  EXPECT_EQ(runner.tier(), kFastest) << runner.demotion_reason();
}

TEST(Tiers, DemotionGoesDownToASpawnAndNoFurther) {
  Runner runner(fixture("actor.c"), Variant::plain, {Tier::fork_server});
  EXPECT_TRUE(runner.demote("asked"));
  EXPECT_FALSE(runner.demote("again"));
  EXPECT_EQ(runner.tier(), Tier::spawn);
  EXPECT_EQ(runner.demotion_reason(), "asked");
  EXPECT_EQ(runner.run("echo 3", kRoomy).output, "3\n");
  for (const Tier tier : kTiers) EXPECT_EQ(parse_tier(to_string(tier)), tier);
  EXPECT_EQ(parse_tier("fast"), std::nullopt);
}

}  // namespace
}  // namespace lockstep::runner
