// A problem and its programs: all that is needed to judge a case.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/clock.hpp"
#include "fuzz/judge/tally.hpp"
#include "runner/checker.hpp"
#include "runner/runner.hpp"
#include "spec/spec.hpp"

namespace lockstep::fuzz {

struct Setup {
  std::string name;
  /// With any subtask and --where. Null if cases come from a user's generator alone.
  std::shared_ptr<const spec::Spec> spec;
  /// If set, the oracle is asked only about cases that this narrower spec accepts.
  std::shared_ptr<const spec::Spec> oracle_domain;
  std::vector<std::string> seeds;    ///< cases to start from, besides the corpus's
  std::vector<std::string> samples;  ///< valid cases that a search judges first

  std::vector<runner::Program> engines;
  std::optional<runner::Program> oracle;
  std::optional<runner::Program> reference;
  std::optional<runner::Program> checker;
  std::optional<runner::Program> interactor;
  std::optional<runner::Program> validator;
  std::vector<std::string> validator_args;
  std::vector<runner::ValidatorCall> further_validators;  ///< asked only beside `validator`
  std::optional<runner::Program> generator;
  /// Set if the engine is a library's pair, which compares its two sides itself and prints a pair_report().
  /// It gives a case's calls up to its failure.
  std::function<std::string(std::string_view input, const runner::Limits&)> pair_calls;
  /// If a pair has crashed or broken a limit: why that may be its oracle's doing.
  std::function<std::optional<Undecided>(std::string_view input, const Failure&, const runner::Limits&)>
      pair_doubt;

  runner::Convention convention;  ///< of the checker, the interactor and the validator
  runner::Limits limits;
  runner::Matching matching;
  runner::RunOptions run;
  bool sanitize = true;
  /// Where no trusted program answers, an engine is held against itself and the other engines.
  bool introspects = false;
  bool cross_checks = false;  ///< engines that disagree are a finding, and not only a warning
  bool overhears = false;     ///< every dialogue's queries are counted
  /// A limit that the reference breaks too is no fault of an engine.
  bool excuses_shared_limits = true;

  Clock clock = now;
  /// Where findings and undecided cases are saved; empty if they are not.
  std::filesystem::path corpus;
  /// Every judge of this setup and of its copies counts here, also after a fork.
  std::shared_ptr<Tally> tally = make_shared_between_processes<Tally>();

  /// The command that replays this corpus, before "--engine", for findings to record.
  std::string replay_command;
  bool replay_names_engine = false;  ///< not for a default engine

  /// The spec without any narrowing: what makes a stored case valid.
  const spec::Spec* whole_spec() const { return spec && spec->whole ? spec->whole.get() : spec.get(); }
  /// Whether anything judges outputs.
  bool compares() const { return oracle || reference || checker || interactor || pair_calls; }
  /// Whether an engine's builds are held against each other.
  bool compares_builds() const { return introspects && !compares(); }
  /// How long a run that began in time may go on after a budget's end.
  double grace() const { return limits.cpu_seconds + 0.5; }
  /// How long a program may take when its answer matters more than its speed.
  double patience() const { return std::max(5.0, 2 * limits.cpu_seconds); }
  /// For a program that is not held to the problem's limits.
  runner::Limits lenient(double seconds) const {
    return {seconds, std::max<uint64_t>(limits.memory_bytes, uint64_t{2} << 30), limits.output_bytes, true};
  }
  std::vector<runner::ValidatorCall> validators() const;
  /// Builds every program's plain variant, on all cores. Throws CompileError.
  void build() const;
  /// The engines' further builds without which nothing passes.
  std::vector<runner::BuildJob> checking_builds() const;
  /// The variants that the search wants later, for a BackgroundBuild.
  std::vector<runner::BuildJob> later_builds(bool coverage) const;
};

/// Takes the name, the spec and its limits.
Setup setup_for(std::string name, spec::Spec spec);

}  // namespace lockstep::fuzz
