// The tiers, without the checks on them.
#pragma once

#include <memory>
#include <span>

#include "runner/language.hpp"
#include "runner/report.hpp"
#include "runner/runner.hpp"

namespace lockstep::runner {

// Larger inputs get a fresh process: it costs little beside them, and leaves no server bloated.
inline constexpr std::size_t kMaxServedInput = 2 << 20;

// Servers start with this stack, on which an endless recursion ends in milliseconds, not in tenths of a
// second. A program that really needs more gets the whole stack from then on.
inline constexpr std::uint64_t kShortStack = 8 << 20;

// The coverage variant's counters; for the other variants this holds nothing.
class EdgeCounters {
 public:
  EdgeCounters(Variant variant, SharedMemory::Reach reach);
  int fd() const { return memory_ ? memory_->fd() : -1; }
  protocol::Counters* get() const { return memory_ ? memory_->as<protocol::Counters>() : nullptr; }
  void drain(std::vector<Edge>& edges) const;

 private:
  std::optional<SharedMemory> memory_;
};

// What all executors of one Runner share. It outlives them.
struct Target {
  Artifact artifact;
  Function function;
  Variant variant;
  RunOptions options;
  Reporter reporter;
  EdgeCounters counters{variant, function ? SharedMemory::forks : SharedMemory::programs};

  // With the limits filled in, and the arguments after them.
  Words command(const Words& words, const Budget& budget) const;
  Words environment(char mode) const;
};

Budget budget_of(const Limits& limits, const Target& target);

class Executor {
 public:
  struct Result {
    std::size_t ran = 0;
    std::string refusal;          // why the next input cannot be run on this tier, if it cannot
    double start_up_seconds = 0;  // that each of these runs was spared
  };

  virtual ~Executor() = default;
  // Runs at least one input or refuses it, and stops after one that is not ok. After an exception the
  // executor can only be destroyed.
  virtual Result run(std::span<const std::string_view> inputs, const Budget& budget, Outcome* outcomes) = 0;
};

class FreshExecutor {
 public:
  virtual ~FreshExecutor() = default;
  virtual void run(std::string_view input, const Budget& budget, const Words& args, Outcome& outcome) = 0;
};

std::unique_ptr<Executor> make_snapshot(Target& target);
std::unique_ptr<Executor> make_fork_server(Target& target, const Words& command);
// `mode` is for the support inside the program; see protocol::kModeVariable.
std::unique_ptr<FreshExecutor> make_spawn(Target& target, char mode = '-');

std::unique_ptr<Executor> make_function_host(Target& target);
std::unique_ptr<FreshExecutor> make_fresh_function_host(Target& target);

}  // namespace lockstep::runner
