// A problem and its programs: all that is needed to judge a case.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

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
  std::vector<std::string> seeds;  ///< cases to start from, besides the corpus's

  std::vector<runner::Program> engines;
  std::optional<runner::Program> oracle;
  std::optional<runner::Program> reference;
  std::optional<runner::Program> checker;
  std::optional<runner::Program> validator;
  std::optional<runner::Program> generator;
  /// The engine is a library's pair, which compares its two sides itself: it prints nothing if they
  /// agree, and otherwise the calls that led to the disagreement.
  bool self_judging = false;
  /// What a pair prints if its oracle was too slow, and its engine ran to the end alone.
  static constexpr std::string_view kUncompared = "uncompared";
  /// Of a pair: a case's calls, worked out without running them, to show beside a crash or a hang.
  std::function<std::string(std::string_view input)> calls;

  runner::Protocol protocol = runner::Protocol::testlib;
  runner::Limits limits;
  double tolerance = 0;
  runner::RunOptions run;
  bool sanitize = true;

  /// The command that replays this corpus, before "--engine", for findings to record.
  std::string replay_command;
  bool replay_names_engine = false;  ///< not for a default engine

  /// The spec without any narrowing: what makes a stored case valid.
  const spec::Spec* whole_spec() const { return spec && spec->whole ? spec->whole.get() : spec.get(); }
  /// Builds every program's plain variant, on all cores. Throws CompileError.
  void build() const;
  /// The variants that the search wants later, for a BackgroundBuild.
  std::vector<runner::BuildJob> later_builds(bool coverage) const;
};

/// Takes the name, the spec and its limits.
Setup setup_for(std::string name, spec::Spec spec);

}  // namespace lockstep::fuzz
