#pragma once

#include "testset/stream.hpp"

namespace lockstep::testset {

/// A program that candidates are tried on, and what came of each.
class Opponent {
 public:
  Opponent(Pool& pool, runner::Program given, Record::Role role, const std::string& own_name = {},
           std::string diff = {})
      : program(std::move(given)),
        role(role),
        name(own_name.empty() ? program.name() : own_name),
        diff(std::move(diff)),
        pool_(pool),
        setup_(pool.setup_for(program)) {}

  /// What each of several opponents does, until it has `wanted` defeats.
  struct Errand {
    std::vector<size_t> candidates;
    size_t wanted = 1;
    Stream* stream = nullptr;  ///< if set, then the cases that it has made so far
  };
  /// On every core, with an equal part of the time for each.
  static void send(const std::vector<Opponent*>& opponents, const Errand& errand, unsigned jobs,
                   const Timer& timer);

  /// In a fresh process, once per candidate.
  bool fails(size_t candidate);
  /// Tries the candidates in order, until it has this many defeats.
  void face(const std::vector<size_t>& candidates, size_t wanted, const Timer& timer);
  /// Goes on through a group's small cases, up to `end`, until it has this many defeats in that group.
  void search(Stream& stream, size_t group, size_t end, size_t wanted, const Timer& timer);
  /// Adds an input that was found against it to the pool, and tries it.
  void offer(std::string input, std::string origin, size_t group);
  /// Looks for a second defeat among mutations of its first.
  void defeat_again(uint64_t seed, const Timer& timer);
  /// Ends its processes, until it is next needed.
  void rest() { judge_.reset(); }

  Mark mark(size_t candidate) const;
  /// The candidates that it fails, other than samples.
  const std::vector<size_t>& defeats() const { return defeats_; }

  /// Whether few of the cases that it has met defeat it.
  bool is_elusive() const { return verdicts_.size() > 6 * defeats_.size(); }

  const runner::Program program;
  const Record::Role role;
  const std::string name;
  const std::string diff;
  std::vector<size_t> must_fail;  ///< groups
  double searched = 0;            ///< seconds of campaigns of its own

 private:
  fuzz::Judge& judge();
  void note(size_t candidate, std::optional<fuzz::Verdict> verdict);
  /// A worker's half of an errand, and its supervisor's.
  std::string run_errand(const Errand& errand, const Timer& timer);
  void end_errand(const Errand& errand, std::string_view report);
  fuzz::Request request(fuzz::Request::Rigour rigour, double reference_seconds) const;

  Pool& pool_;
  const fuzz::Setup setup_;
  std::optional<fuzz::Judge> judge_;
  std::map<size_t, std::optional<fuzz::Verdict>> verdicts_;
  std::vector<size_t> defeats_;
  std::map<size_t, size_t> positions_;  ///< in each group's stream
};

struct Assembly;
/// Runs a hunt, if it `hunts`, and then a campaign against one program, for this long each.
void pursue(Assembly& assembly, Opponent& opponent, size_t group, double seconds, uint64_t seed,
            bool hunts = true);

}  // namespace lockstep::testset
