// A fake clock, and fake programs for one problem: print the sum of a list.
#pragma once

#include <gmock/gmock.h>

#include <iterator>
#include <numeric>
#include <sstream>

#include "fuzz/setup.hpp"
#include "runner/files.hpp"

namespace lockstep::fuzz {

inline constexpr const char* kSumSpec = "n where 1 <= n <= 150\na[n] where 0 <= a <= 999\ntime_limit 1s\n";

enum class Habit { sound, wrong, slow, flaky, silent, crashing, hanging, overflowing };
inline constexpr const char* kHabitNames[] = {"sound",  "wrong",    "slow",    "flaky",
                                              "silent", "crashing", "hanging", "overflowing"};

/// A habit that shows on lists of at least this length.
struct Fault {
  Habit habit = Habit::sound;
  size_t from = 1;
};

/// What the fake programs share, also across a fork.
class World {
 public:
  /// Each reading takes a moment, so that a loop which runs no program ends too.
  Clock clock() const {
    return [state = state_] { return static_cast<double>(++state->microseconds) * 1e-6; };
  }
  void pass(double seconds) const { state_->microseconds += static_cast<uint64_t>(seconds * 1e6); }

  /// Whether the engine crashed, or was wrong on a case that a trusted program or the checker had the truth
  /// of.
  bool saw_disagreement() const { return state_->disagreed; }

  runner::Program solver(const std::string& name, Fault fault = {}) const {
    return runner::Program::from_model(
        name, [*this, fault, engine = name.starts_with("engine")](const runner::ModelRun& run) {
          const std::vector<long> list = list_in(run.input);
          const Habit habit = habit_on(list, fault);
          runner::Outcome outcome = behave(habit, run);
          const bool off =
              habit == Habit::wrong || habit == Habit::overflowing || (habit == Habit::flaky && by_chance());
          if (habit != Habit::silent)
            outcome.output = std::to_string(sum_of(list) + (off ? 1 + !engine : 0)) + "\n";
          const bool right = !off && habit != Habit::silent;
          if (!right) slip(run.input, outcome.output) = true;
          if (engine && outcome.status == runner::Status::crash) state_->disagreed = true;
          if (outcome.ok() && run.variant == runner::Variant::plain && engine != right)
            mark(run.input, engine);
          return outcome;
        });
  }

  runner::Program checker(Fault fault = {}) const {
    return runner::Program::from_model("checker", [*this, fault](const runner::ModelRun& run) {
      const std::string input = runner::read_file(run.args[0]);
      const std::vector<long> list = list_in(input);
      const Habit habit = habit_on(list, fault);
      const std::string output = runner::read_file(run.args[1]);
      const bool right = output == std::to_string(sum_of(list)) + "\n";
      runner::Outcome outcome = behave(habit, run);
      // lockstep also tries a checker on outputs of its own making.
      if (outcome.ok() && !right && slip(input, output)) state_->disagreed = true;
      return outcome.ok() && (!right || (habit == Habit::flaky && by_chance())) ? exit_with(1) : outcome;
    });
  }

  runner::Program validator(Fault fault) const {
    return runner::Program::from_model("validator", [*this, fault](const runner::ModelRun& run) {
      const Habit habit = habit_on(list_in(run.input), fault);
      const runner::Outcome outcome = behave(habit, run);
      return habit == Habit::wrong || (habit == Habit::flaky && by_chance()) ? exit_with(1) : outcome;
    });
  }

 private:
  struct State {
    Count microseconds{0};
    Count draws{0};
    std::atomic<bool> disagreed{false};
    std::array<std::array<std::atomic<size_t>, 1 << 12>, 2>
        cases{};  ///< answered rightly; failed by the engine
    std::array<std::atomic<bool>, 1 << 16> slips{};
  };

  static std::vector<long> list_in(std::string_view input) {
    std::istringstream words{std::string(input.substr(input.find('\n')))};
    return {std::istream_iterator<long>(words), {}};
  }
  static long sum_of(const std::vector<long>& list) { return std::accumulate(list.begin(), list.end(), 0L); }
  static Habit habit_on(const std::vector<long>& list, Fault fault) {
    return list.size() >= fault.from ? fault.habit : Habit::sound;
  }
  static runner::Outcome exit_with(int code) {
    return {.status = runner::Status::crash, .site = "exit " + std::to_string(code), .exit_code = code};
  }

  bool by_chance() const { return spec::Random(++state_->draws).one_in(4); }

  /// Whether a solver gave this wrong output.
  std::atomic<bool>& slip(std::string_view input, const std::string& output) const {
    return state_->slips[std::hash<std::string>()(std::string(input) + output) % state_->slips.size()];
  }

  void mark(std::string_view input, bool failed) const {
    const size_t hash = std::hash<std::string_view>()(input);
    auto& cases = state_->cases;
    cases[failed][hash % cases[0].size()] = hash;
    if (cases[!failed][hash % cases[0].size()] == hash) state_->disagreed = true;
  }

  /// Takes the run's time, in steps between which a deadline can end it.
  runner::Outcome behave(Habit habit, const runner::ModelRun& run) const {
    constexpr double kStep = 0.05;
    const double wanted = habit == Habit::hanging ? kForever : habit == Habit::slow ? 0.4 : 0.001;
    runner::Outcome outcome{.cpu_seconds = std::min(wanted, run.limits.cpu_seconds)};
    for (int steps = 0; steps * kStep < outcome.cpu_seconds; ++steps) {
      pass(std::min(kStep, outcome.cpu_seconds - steps * kStep));
      runner::throw_if_stopped();
    }
    if (wanted > run.limits.cpu_seconds) outcome.status = runner::Status::time_limit;
    if (habit == Habit::crashing ||
        (habit == Habit::overflowing && run.variant == runner::Variant::sanitized))
      outcome = {
          .status = runner::Status::crash, .site = "SIGSEGV", .detail = "its last words", .exit_code = 139};
    return outcome;
  }

  std::shared_ptr<State> state_ = make_shared_between_processes<State>();
};

inline std::string list_of(size_t length, int value = 7) {
  std::string text = std::to_string(length) + "\n";
  for (size_t index = 1; index <= length; ++index)
    text += std::to_string(value) + (index < length ? " " : "\n");
  return text;
}

}  // namespace lockstep::fuzz
