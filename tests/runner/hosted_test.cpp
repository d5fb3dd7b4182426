#include <sched.h>

#include "runner/one_core.hpp"
#include "tests/runner/hosted_subject.hpp"
#include "tests/runner/support.hpp"

namespace lockstep::runner {
namespace {

long descend(long depth) {
  volatile char frame[64] = {1};
  return depth == 0 ? 0 : descend(depth - 1) + frame[0];
}

void act(std::string_view in, std::string& out) {
  if (in == "throw") throw std::out_of_range("too far");
  if (in == "abort") std::abort();
  if (in == "exit") std::exit(0);
  if (in == "overflow") out = std::to_string(square(100'000));
  if (in == "deep") out = std::to_string(descend(1'000'000));
  if (in == "endless") out = std::to_string(descend(1'000'000'000));
  if (in == "flood") out.assign(9000, 'x');
  if (in == "sleep") pause();
  for (volatile bool spins = in == "spin"; spins;) continue;
  for (std::vector<std::string> hoard; in == "hoard" && hoard.size() < 1500;)
    hoard.emplace_back(1 << 20, 'x');
  if (out.empty()) out = std::to_string(count_letters(in.data(), in.size()));
}

TEST(HostedFunctions, EveryWayToFailIsAnOutcomeAndTheNextCaseRuns) {
  for (const Tier tier : {Tier::automatic, Tier::spawn}) {
    Runner runner(Program::from_function("act", act), Variant::plain, {tier});
    const auto run = [&](std::string_view input, double cpu_seconds = 20) {
      Outcome outcome = runner.run(input, {cpu_seconds, 32 << 20, 8000});
      EXPECT_EQ(runner.run(std::string_view("a\0b", 3), kRoomy).output, "2") << "after " << input;
      return outcome;
    };
    EXPECT_EQ(run("throw").site, "uncaught std::out_of_range");
    EXPECT_THAT(run("throw").detail, HasSubstr("too far"));
    EXPECT_EQ(run("abort").site, "SIGABRT");
    EXPECT_EQ(run("exit").site, "exit 0");
    EXPECT_EQ(run("overflow").site, "signed-integer-overflow at hosted_subject.cpp:11");
    EXPECT_EQ(run("endless").site, "SIGSEGV");
    EXPECT_EQ(run("flood").status, Status::output_limit);
    EXPECT_EQ(run("spin", 0.02).status, Status::time_limit);
    EXPECT_EQ(run("hoard").status, Status::memory_limit);
    EXPECT_EQ(runner.demotion_reason(), "");
  }
}

TEST(OneCore, HoldsTheCallerAndItsServersOnlyWhileItLasts) {
  const auto cores = [] {
    cpu_set_t own{};
    sched_getaffinity(0, sizeof own, &own);
    return std::to_string(CPU_COUNT(&own));
  };
  const std::string all = cores();
  Runner runner(Program::from_function("cores", [&](std::string_view, std::string& out) { out = cores(); }),
                Variant::plain, {Tier::snapshot});
  EXPECT_EQ(runner.run("", kRoomy).output, all);
  {
    const OneCore one_core;
    EXPECT_EQ(cores(), "1");
    EXPECT_EQ(runner.run("", kRoomy).output, "1");
  }
  EXPECT_EQ(cores(), all);
  EXPECT_EQ(runner.run("", kRoomy).output, all);
}

TEST(HostedFunctions, ASleepingOneBreaksTheTimeLimit) {
  EXPECT_EQ(Runner(Program::from_function("act", act)).run("sleep", {.cpu_seconds = 0.02}).status,
            Status::time_limit);
}

TEST(HostedFunctions, DeepRecursionLargeInputsAndALargeCallerAreWithinTheLimits) {
  Runner runner(Program::from_function("act", act));
  EXPECT_EQ(runner.run("deep", kRoomy).output, "1000000");
  const std::string large(40 << 20, 'a');
  const Limits tight{.cpu_seconds = 20, .memory_bytes = 16 << 20};
  EXPECT_EQ(runner.run(large, tight).output, std::to_string(large.size()));
  EXPECT_EQ(runner.run_fresh("abc", tight).output, "3");
  EXPECT_EQ(runner.tier(), Tier::snapshot);
}

TEST(HostedFunctions, OneThatKeepsStateGetsAProcessForEachCase) {
  Runner runner(Program::from_function(
      "counter", [calls = 0](std::string_view, std::string& out) mutable { out = std::to_string(++calls); }));
  for (int i = 0; i < 5; ++i) EXPECT_EQ(runner.run("", kRoomy).output, "1");
  EXPECT_EQ(runner.tier(), Tier::spawn);
}

TEST(HostedFunctions, InstrumentedCodeGivesItsEdges) {
  EXPECT_FALSE(Program::from_function("act", act).supports(Variant::coverage));
  Runner runner(Program::from_function("act", act, true), Variant::coverage);
  const std::vector<Edge> digits = runner.run(std::string(1000, '1'), kRoomy).edges;
  EXPECT_THAT(digits, testing::Contains(testing::Field(&Edge::count, 1000)));
  EXPECT_GT(runner.run("1a", kRoomy).edges.size(), digits.size());
  EXPECT_EQ(runner.run_fresh(std::string(1000, '1'), kRoomy).edges, digits);
}

}  // namespace
}  // namespace lockstep::runner
