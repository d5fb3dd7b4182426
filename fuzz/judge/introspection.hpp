// With no trusted answer, an engine can still contradict itself, or the other engines.
#pragma once

#include "fuzz/judge/journal.hpp"
#include "fuzz/judge/relatives.hpp"

namespace lockstep::fuzz {

class Judge;

class Introspection {
 public:
  /// It keeps a reference to the judge, whose programs it runs.
  explicit Introspection(Judge& judge);

  /// Makes every check that applies, on the fast paths. `output` is the plain build's.
  std::optional<Failure> suspect(size_t engine, std::string_view input, const std::string& output);
  /// A contradiction stands if each of its runs gives the same output again and again, in fresh processes.
  Decision confirm(std::string_view input, const Failure& suspicion);
  /// Makes the check again that an earlier contradiction came from, if the engine alone took part in it.
  Decision recheck(size_t engine, std::string_view input, const Failure& earlier);

  /// The checks that were made since the last call.
  Checks take_checks() { return std::exchange(checks_, {}); }

 private:
  /// One run to make.
  struct Probe {
    size_t engine = 0;
    runner::Variant variant = runner::Variant::plain;
    std::string title;
    std::optional<std::string> input;  ///< if it is not the case itself
    size_t rounds_before = 0;
    std::optional<std::string> output;  ///< none if it broke a limit
  };
  /// The runs that must agree. The first is the engine's own.
  using Probes = std::vector<Probe>;

  Probes plan(Check check, size_t engine, std::string_view input, bool confirms);
  std::optional<std::string> run(const Probe& probe, std::string_view input, bool fresh);
  std::optional<Failure> contradiction(Check check, const Probes& probes) const;
  std::optional<Failure> disagreement(const Probes& probes) const;

  Judge& judge_;
  const Setup& setup_;
  Checks wanted_;
  std::vector<int> unsteady_;  ///< per engine, on how many cases
  Timer age_;
  double seconds_on_large_ = 0;
  std::optional<Relatives> relatives_;
  std::vector<runner::Outcome> outcomes_;
  Checks checks_;
};

/// The checks that the setup allows, where a case has no trusted answer.
Checks possible_checks(const Setup& setup);
/// Whether the failure is a contradiction, and the check that showed it is among these.
bool was_checked_again(const Failure& failure, const Checks& checks);

}  // namespace lockstep::fuzz
