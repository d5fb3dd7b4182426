// Runs one build of a program on many inputs, in the fastest way that gives a fresh process's results.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runner/outcome.hpp"
#include "runner/program.hpp"
#include "runner/stop.hpp"

namespace lockstep::runner {

// From fastest to most faithful. A function's long-lived child is its `snapshot`, and a fork for each
// case its `spawn`.
enum class Tier { automatic, snapshot, fork_server, spawn };

// "auto", "snapshot", "fork-server" and "spawn".
std::string_view to_string(Tier tier);
std::optional<Tier> parse_tier(std::string_view name);

enum class Protocol { testlib, kattis };

// How a checker or an interactor is called, and how its ending is read.
struct Convention {
  Protocol protocol = Protocol::testlib;
  std::optional<double> full_score;  // the least of testlib's scores that passes
  std::vector<std::string> args;     // after the files
};

// The other side of a dialogue. A run's input is then the file that it reads.
struct Interactor {
  Program program;
  Convention convention;
  // The answer file that goes with an input, or nothing if it cannot be had.
  std::function<std::optional<std::string>(std::string_view input)> answer = [](std::string_view) {
    return std::string();
  };
  bool overheard = false;  // on the fast tier too, and not only in fresh processes
};

struct RunOptions {
  // Any other value names the tier to start on (or the next one down that the program has) and turns
  // the cross-checks off. A program that the tier cannot run at all still moves down.
  Tier tier = Tier::automatic;
  std::string input_file;         // the input is in this file of the working directory, not on stdin
  std::string output_file;        // the output is read from this file, not from stdout
  std::vector<std::string> args;  // for every run, before those of run_fresh()
  bool either_way = false;        // stdin has the input too, and stdout counts if that file is not made
  std::optional<Interactor> interactor;
};

// Use a Runner only in the process that made it, from one thread at a time. Its processes and scratch
// files go with it, also when this process is killed.
class Runner {
 public:
  // Builds the variant if need be. Throws std::invalid_argument for one that is not supported.
  explicit Runner(const Program& program, Variant variant = Variant::plain, const RunOptions& options = {});
  ~Runner();
  Runner(Runner&&) noexcept;
  Runner& operator=(Runner&&) noexcept;

  // Runs the inputs in order, up to and including the first that is not ok, and returns how many ran.
  // `outcomes` grows to inputs.size() and never shrinks, so that its buffers are reused. Limits may
  // change from call to call; changing the memory limit restarts the program's server.
  std::size_t run(std::span<const std::string_view> inputs, const Limits& limits,
                  std::vector<Outcome>& outcomes);
  // A batch of one. The result is valid until the next call.
  const Outcome& run(std::string_view input, const Limits& limits);
  // The same on the coverage variant, which then also tells what it compared.
  const Outcome& trace(std::string_view input, const Limits& limits, std::vector<Operands>& operands);

  // A new, ordinary process, with its own CPU time and peak resident memory.
  Outcome run_fresh(std::string_view input, const Limits& limits, const std::vector<std::string>& args = {});
  // Whether the result changes with what the stack and the heap hold before the program writes to them.
  // False for a program without lockstep's support. The result must repeat by itself.
  bool reads_unset_memory(std::string_view input, const Limits& limits);
  // Why the build ends before any code of the program's own has run, if it does.
  std::optional<std::string> start_failure();

  const Program& program() const;
  Variant variant() const;
  Tier tier() const;
  // Moves one tier down; false if there is none.
  bool demote(const std::string& reason);
  // Why the program is on a slower tier than its language has; empty if it is not.
  const std::string& demotion_reason() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace lockstep::runner
