// The candidates for tests, each valid and with the reference's answer.
#pragma once

#include <deque>
#include <unordered_map>

#include "fuzz/judge/judge.hpp"
#include "testset/testset.hpp"

namespace lockstep::testset {

/// `ordered` is one that the setter asked for.
enum class Family { sample, small, crowded, finding, full_size, ordered };

struct Candidate {
  std::string input;
  std::string origin;
  Family family = Family::small;
  double merit = 0;   ///< what it is worth before anything is known to fail on it
  size_t recipe = 0;  ///< its number, if a full-size one past the first made it

  std::string answer;
  std::vector<size_t> groups;        ///< in which it may stand
  std::vector<spec::Range> reached;  ///< per field: its least and greatest value, or length
  std::vector<runner::Edge> edges;   ///< of the reference; not for large inputs
  double seconds = 0;
  uint64_t memory = 0;
  bool oracle_agrees = false;
  size_t kin = 0;  ///< the first candidate whose input is nearly the same

  bool is_large() const { return family == Family::full_size || input.size() > (size_t{512} << 10); }
};

/// The merit of the full-size recipe with this number.
inline double merit_at(size_t rank) { return 600.0 / static_cast<double>(rank + 2); }

/// A candidate that is yet to be answered, and the group that it was made for.
using Proposal = std::optional<std::pair<Candidate, std::optional<size_t>>>;

/// Ends the building of tests.
struct ReferenceFault : std::runtime_error {
  ReferenceFault(std::string input, fuzz::Failure failure)
      : std::runtime_error("the reference is at fault"),
        input(std::move(input)),
        failure(std::move(failure)) {}

  std::string input;
  fuzz::Failure failure;
};

/// Whatever runs the reference throws ReferenceFault; or std::runtime_error, if its answers are in doubt.
class Pool {
 public:
  Pool(const fuzz::Setup& setup, std::vector<Group> groups, const Options& options);
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  /// Makes the input canonical. Nothing if it is invalid, or fits no group. A large input that was made
  /// for a group stays in that one.
  std::optional<size_t> add(Candidate candidate, std::optional<size_t> home = {});
  /// Makes and adds the proposals 0 .. count - 1 on every core. Returns how many there was time for.
  size_t add_all(size_t count, const Timer& timer, const std::function<Proposal(size_t)>& propose);
  /// Compares the reference's answer with the oracle's, if that comes in time.
  void audit(size_t index);
  /// Judges the reference on a case. False if it gave no output to build on.
  bool run_reference(std::string_view input, fuzz::Request request);
  /// The content of an answer file, for the case that it has just been run on.
  std::string reference_answer(std::string_view input);

  const Candidate& operator[](size_t index) const { return candidates_[index]; }
  size_t size() const { return candidates_.size(); }
  size_t bytes() const { return bytes_; }
  const std::vector<Group>& groups() const { return groups_; }
  /// The group with the fewest conditions.
  size_t widest() const { return widest_; }
  /// Its one engine is the reference, whose output is its last_outcome().
  fuzz::Judge& judge() { return judge_; }
  bool counts_edges() const;
  /// For a judge of another program, against the reference's answers.
  fuzz::Setup setup_for(const runner::Program& program) const;

 private:
  /// Finds its groups. False if it has none.
  bool place(Candidate& candidate, std::optional<size_t> home) const;
  /// Runs the validator and the reference. False if it is of no use.
  bool examine(Candidate& candidate);
  size_t keep(Candidate candidate);

  const fuzz::Setup& given_;
  const Options& options_;
  fuzz::Setup setup_;
  fuzz::Judge judge_;
  fuzz::Judgement last_;
  std::vector<Group> groups_;
  size_t widest_ = 0;
  std::deque<Candidate> candidates_;
  std::unordered_map<std::string_view, size_t> by_input_;
  size_t bytes_ = 0;
};

}  // namespace lockstep::testset
