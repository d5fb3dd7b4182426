#include "fuzz/search/scheduler.hpp"

#include <gtest/gtest.h>

namespace lockstep::fuzz {
namespace {

/// Runs tasks whose cases each take a fixed time.
struct Simulated {
  Simulated(const std::vector<Claim>& claims, std::vector<double> costs, double budget)
      : costs(std::move(costs)),
        spent(claims.size()),
        finished(claims.size()),
        scheduler([this] { return time; }, claims, {budget}) {}

  void run_until(double end) {
    while (time < end) {
      const Turn turn = scheduler.next([&](size_t task) { return costs[task] > 0; }).value_or(Turn{});
      const double wanted = costs[turn.task] * static_cast<double>(turn.cases);
      const double seconds = std::min({wanted, turn.seconds, end - time + 1e-9});
      time += seconds;
      spent[turn.task] += seconds;
      finished[turn.task] += seconds < wanted ? 0 : turn.cases;
      scheduler.finish(turn, seconds < wanted);
    }
  }

  double time = 0;
  std::vector<double> costs;  ///< 0 for a task with no work
  std::vector<double> spent;
  std::vector<size_t> finished;
  Scheduler scheduler;
};

constexpr Claim kCheap{.share = 1, .early = true, .cheap = true};

TEST(Scheduling, TasksGetTheirSharesOfTheTimeWhateverACaseCosts) {
  Simulated run({kCheap, {.share = 1}, {.share = 2}}, {1e-5, 0.001, 0.3}, 100);
  run.run_until(100);
  EXPECT_NEAR(run.spent[0], 25, 1);
  EXPECT_NEAR(run.spent[1], 25, 1);
  EXPECT_NEAR(run.spent[2], 50, 1);
}

TEST(Scheduling, CheapCasesKeepATenthOfAShortBudgetHoweverSlowTheRestAre) {
  for (const double cost : {1.0, 4.0, 20.0, 1000.0}) {
    Simulated run({kCheap, {.share = 1}, {.share = 1}, {.share = 1}, {.share = 4}},
                  {0.002, cost, cost, cost, cost}, 15);
    run.run_until(15);
    EXPECT_GT(run.spent[0], 1.5) << cost;
  }
}

TEST(Scheduling, ACaseThatWasCutOffGetsItsTimeInTheEnd) {
  Simulated run({kCheap, {.share = 1}, {.share = 3}}, {0.002, 12, 0.05}, 30);
  run.run_until(120);
  EXPECT_GE(run.finished[1], 1);
}

TEST(Scheduling, WhereFewRunsFitOnlyTheEarlyTasksRun) {
  Simulated run({{.share = 3, .early = true}, kCheap, {.share = 9}}, {2, 2, 2}, 30);
  run.run_until(30);
  EXPECT_GT(run.finished[0], 2 * run.finished[1]);
  EXPECT_EQ(run.spent[2], 0);
}

TEST(Scheduling, ATaskThatOpensLateDoesNotCatchUp) {
  Simulated run({kCheap, {.share = 1}}, {0.001, 0}, 100);
  run.run_until(50);
  run.costs[1] = 0.001;
  run.run_until(60);
  EXPECT_NEAR(run.spent[1], 5, 0.2);
}

TEST(Scheduling, ADelayedTaskWaitsUnlessNoOtherHasWork) {
  Simulated run({kCheap, {.share = 1, .delay = 5}}, {0.001, 0.001}, 100);
  run.run_until(4);
  EXPECT_EQ(run.spent[1], 0);
  run.costs[0] = 0;
  run.run_until(4.5);
  EXPECT_NEAR(run.spent[1], 0.5, 0.01);
  EXPECT_FALSE(run.scheduler.next([](size_t) { return false; }));
}

TEST(Scheduling, PatienceEndsAfterTimeoutsAndComesBackWithTime) {
  Patience patience;
  patience.note(true, 1);
  EXPECT_TRUE(patience.lasts(2));
  patience.note(true, 1);
  EXPECT_FALSE(patience.lasts(3));
  EXPECT_TRUE(patience.lasts(100));
}

}  // namespace
}  // namespace lockstep::fuzz
