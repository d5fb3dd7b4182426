#include "tests/runner/support.hpp"

namespace lockstep::runner {
namespace {

// "name:line" of the fixture's line that has this text.
std::string place_of(const std::string& name, const std::string& text) {
  const std::string source = read_file(fixture(name).source_path());
  return name + ":" +
         std::to_string(1 + std::count(source.begin(), source.begin() + source.find(text), '\n'));
}

class OnEachTier : public testing::TestWithParam<Tier> {
 protected:
  // The runner must also have recovered afterwards.
  Outcome run(std::string_view input, const Limits& limits = kRoomy) {
    Outcome outcome = runner_.run(input, limits);
    EXPECT_EQ(runner_.run("echo 8", kRoomy).output, "8\n");
    EXPECT_EQ(runner_.tier(), std::max(GetParam(), kFastest)) << runner_.demotion_reason();
    return outcome;
  }

  Runner runner_{fixture("actor.c"), Variant::plain, {GetParam()}};
};

TEST_P(OnEachTier, ACrashHasASiteFreeOfValues) {
  EXPECT_EQ(run("segfault 8").site, "SIGSEGV");
  EXPECT_EQ(run("assert 1").site, "assertion at " + place_of("actor.c", "assert(number"));
  const Outcome exited = run("exit 3");
  EXPECT_EQ(exited.status, Status::crash);
  EXPECT_EQ(exited.site, "exit 3");
  EXPECT_EQ(exited.exit_code, 3);
  EXPECT_EQ(exited.detail, "giving up");
  EXPECT_EQ(Runner(fixture("streams.cpp"), Variant::plain, {GetParam()}).run("throw 1", kRoomy).site,
            "uncaught std::out_of_range");
}

TEST_P(OnEachTier, AnEndlessRecursionIsACrashNotABrokenMemoryLimit) {
  EXPECT_EQ(run("deep -1", {.cpu_seconds = 20, .memory_bytes = 32 << 20}).site, "SIGSEGV");
}

TEST_P(OnEachTier, ABatchEndsAtItsFirstFailure) {
  const std::vector<std::string_view> inputs{"echo 1", "echo 2", "echo 3", "echo 4",
                                             "echo 5", "spin",   "spin"};
  std::vector<Outcome> outcomes;
  ASSERT_EQ(runner_.run(inputs, {.cpu_seconds = 0.05}, outcomes), 6);
  EXPECT_EQ(outcomes[4].output, "5\n");
  EXPECT_EQ(outcomes[5].status, Status::time_limit);
  EXPECT_GT(outcomes[5].cpu_seconds, 0.05);
}

TEST_P(OnEachTier, TheTimeLimitIsForEachCaseAndNotForTheBatch) {
  const std::vector<std::string_view> inputs(8, "clock 15000");
  std::vector<Outcome> outcomes;
  EXPECT_EQ(runner_.run(inputs, {.cpu_seconds = 0.08}, outcomes), 8);
  EXPECT_EQ(run("clock 23000", {.cpu_seconds = 0.02}).status, Status::time_limit);
}

TEST_P(OnEachTier, MemoryIsJudgedByWhatIsResident) {
  const Limits limits{.cpu_seconds = 20, .memory_bytes = 32 << 20};
  EXPECT_EQ(run("hoard 24", limits).status, Status::ok);
  EXPECT_EQ(run("hoard 40", limits).status, Status::memory_limit);
  EXPECT_EQ(run("hoard 1500", limits).status, Status::memory_limit);
}

TEST_P(OnEachTier, OutputIsLimitedToTheByte) {
  const Limits limits{.cpu_seconds = 20, .output_bytes = 5000};
  EXPECT_EQ(run("print 5000", limits).output.size(), 5000);
  EXPECT_EQ(run("print 5001", limits).status, Status::output_limit);
  EXPECT_EQ(run("flood", limits).status, Status::output_limit);
}

INSTANTIATE_TEST_SUITE_P(, OnEachTier,
                         testing::Values(Tier::automatic, Tier::snapshot, Tier::fork_server, Tier::spawn),
                         [](const auto& info) {
                           std::string name(to_string(info.param));
                           std::erase(name, '-');
                           return name;
                         });

TEST(Limits, ASleepingProgramBreaksTheTimeLimit) {
  for (const Tier tier : {Tier::automatic, Tier::fork_server}) {
    Runner runner(fixture("actor.c"), Variant::plain, {tier});
    const Outcome& outcome = runner.run("sleep", {.cpu_seconds = 0.02});
    EXPECT_EQ(outcome.status, Status::time_limit);
    EXPECT_THAT(outcome.detail, HasSubstr("asleep"));
  }
}

TEST(FreshRuns, PeakMemoryIsTheProgramsOwnWhateverTheSizeOfTheCaller) {
  const std::string ballast(100 << 20, 'x');
  Runner runner(fixture("actor.c"));
  EXPECT_LT(runner.run_fresh("echo 1", kRoomy).peak_memory, 10 << 20);
  EXPECT_THAT(runner.run_fresh("hoard 20", kRoomy).peak_memory,
              testing::AllOf(testing::Gt(19 << 20), testing::Lt(30 << 20)));
  EXPECT_GE(runner.run_fresh("clock 20000", kRoomy).cpu_seconds, 0.019);
  EXPECT_EQ(ballast.find('y'), std::string::npos);
}

TEST(FreshRuns, AChildsCpuTimeCountsToo) {
  Runner runner(Program::from_argument("sh -c '(while :; do :; done); true'"));
  const Outcome outcome = runner.run_fresh("", {.cpu_seconds = 0.05});
  EXPECT_EQ(outcome.status, Status::time_limit);
  EXPECT_THAT(outcome.detail, Not(HasSubstr("asleep")));
}

TEST(Sanitizers, AReportIsCutDownToTheErrorAndTheUsersLine) {
  const auto at = [](const std::string& word) { return " at " + place_of("unsafe.cpp", "is(\"" + word); };
  for (const char* compiler : {"g++", "clang++"}) {
    SCOPED_TRACE(compiler);
    if (!find_executable(compiler)) continue;
    Runner runner(fixture("unsafe.cpp", {compiler}), Variant::sanitized);
    const Outcome heap = runner.run("heap 4", kRoomy);
    EXPECT_EQ(heap.site, "heap-buffer-overflow" + at("heap"));
    EXPECT_THAT(heap.detail, StartsWith(heap.site + "\nWRITE of size 4, 0 bytes "));
    EXPECT_THAT(heap.detail, EndsWith("16-byte region"));
    const Outcome vector = runner.run("vector 4", kRoomy);
    EXPECT_EQ(vector.site, "assertion" + at("vector"));
    EXPECT_THAT(vector.detail, HasSubstr("size()"));
    EXPECT_EQ(runner.run("member 5", kRoomy).site, "index-out-of-bounds" + at("member"));
    EXPECT_EQ(runner.run("overflow 99999", kRoomy).site, "signed-integer-overflow" + at("overflow"));
    EXPECT_EQ(runner.run_fresh("assert 1", kRoomy).site, "assertion" + at("assert"));
    EXPECT_EQ(runner.run("heap 3", kRoomy).output, "3\n");
    EXPECT_EQ(runner.tier(), Tier::fork_server) << runner.demotion_reason();
  }
}

TEST(Sanitizers, TheirOwnNeedsAreNotTheProgramsFault) {
  Runner runner(fixture("unsafe.cpp", {"g++"}), Variant::sanitized);
  const Limits limits{.cpu_seconds = 20, .memory_bytes = 16 << 20};
  EXPECT_EQ(runner.run("leak 100", limits).status, Status::ok);
  EXPECT_EQ(runner.run("touch 30", limits).status, Status::ok);
  EXPECT_EQ(runner.run("deep 450000", limits).output, "450000\n");
  EXPECT_EQ(runner.run("deep 99999999", limits).site, "stack-overflow");
}

}  // namespace
}  // namespace lockstep::runner
