#include "fuzz/search/scheduler.hpp"

namespace lockstep::fuzz {
namespace {

constexpr double kSliceSeconds = 0.01;
constexpr size_t kHeadStartCases = 24;
/// The costly tasks get this part of the budget at once, and then this many times what the cheap ones have
/// had.
constexpr double kOpeningShare = 1.0 / 6;
constexpr double kCostlyPerCheap = 6;
/// The first turns also start the programs and prove their fast paths, which is no task's cost.
constexpr size_t kWarmUpTurns = 3;
constexpr double kWarmUpDelay = 0.2;

}  // namespace

Scheduler::Scheduler(Clock clock, const std::vector<Claim>& claims, const Options& options)
    : clock_(std::move(clock)), options_(options) {
  for (const Claim& claim : claims) tasks_.push_back({claim});
}

bool Scheduler::is_due(const Task& task) const {
  const bool head_start = early_cases_ < kHeadStartCases;
  return hurried_ || (charged_ >= task.claim.delay && (task.claim.early || !head_start));
}

double Scheduler::allowance() const {
  return std::clamp(kOpeningShare * options_.budget, 0.5, 10.0) + kCostlyPerCheap * cheap_seconds_ -
         costly_seconds_;
}

std::optional<Turn> Scheduler::next(const std::function<bool(size_t)>& has_work) {
  Task* best = nullptr;
  Task* best_cheap = nullptr;
  const auto precedes = [&](const Task& task, const Task* other) {
    if (other == nullptr || is_due(task) != is_due(*other)) return other == nullptr || is_due(task);
    return task.finish_tag < other->finish_tag;
  };
  for (size_t index = 0; index < tasks_.size(); ++index) {
    Task& task = tasks_[index];
    // One that had no work, or was not due, does not get to catch up.
    task.finish_tag = std::max(task.finish_tag, pace_);
    if (task.claim.share == 0 || !has_work(index)) continue;
    if (precedes(task, best)) best = &task;
    if (task.claim.cheap && precedes(task, best_cheap)) best_cheap = &task;
  }
  if (best == nullptr) return {};
  pace_ = best->finish_tag;
  const bool limited = options_.cuts && !best->claim.cheap && best_cheap != nullptr && cheap_seconds_ > 0;
  // The task keeps its place while the cheap ones earn what it needs.
  if (limited && allowance() < std::max(best->needs, 10 * kSliceSeconds)) best = best_cheap;
  began_ = clock_();
  return Turn{static_cast<size_t>(best - tasks_.data()), best->batch,
              limited && !best->claim.cheap ? allowance() : kForever};
}

void Scheduler::finish(const Turn& turn, bool cut, double wasted) {
  Task& task = tasks_[turn.task];
  const double seconds = clock_() - began_;
  (task.claim.cheap ? cheap_seconds_ : costly_seconds_) += seconds;
  if (task.claim.early) early_cases_ += turn.cases;
  const bool warming =
      ++task.turns <= kWarmUpTurns && task.claim.delay < kWarmUpDelay && seconds < 25 * kSliceSeconds;
  const double cost = warming ? std::min(seconds, kSliceSeconds / 10) : seconds;
  charged_ += cost;
  task.finish_tag += (cost + 2 * std::min(wasted, cost)) / task.claim.share;
  task.needs = cut && turn.cases == 1 ? 2 * seconds : 0;
  task.batch = cut ? 1
                   : std::clamp<size_t>(seconds < kSliceSeconds ? 2 * task.batch : task.batch / 2, 1,
                                        options_.largest_batch);
}

}  // namespace lockstep::fuzz
