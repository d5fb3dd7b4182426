// A new input has no jury's answer, so the accepted submissions vote on one.
#include <fmt/ranges.h>

#include "fuzz/findings/filing.hpp"
#include "testset/audit/inquiry.hpp"

namespace lockstep::testset::audit {
namespace {

/// An accepted submission's run on a new input.
struct Ballot {
  Entrant* entrant = nullptr;
  std::string answer;  ///< the answer file that its run makes
  std::optional<fuzz::Failure> failure;
};

/// Fails only by what needs no answer: a crash, a limit, or an interactor's word.
Ballot cast(const Inquiry& inquiry, const Arena& arena, Entrant& entrant, const std::string& input) {
  fuzz::Setup setup = inquiry.setup_for(arena);
  const bool leaves_answer = !setup.interactor || setup.checker;
  setup.checker.reset();
  Tryout tryout(setup, entrant.program);
  Ballot ballot{&entrant};
  for (int runs = 0; runs < 2 && (runs == 0 || ballot.failure); ++runs) {
    ballot.failure = tryout.run(input, "").failure;
    if (ballot.failure && ballot.failure->verdict == fuzz::Verdict::wrong_answer && !setup.interactor)
      ballot.failure.reset();
  }
  if (leaves_answer) ballot.answer = tryout.output();
  return ballot;
}

class Poll {
 public:
  Poll(const Inquiry& inquiry, const Arena& arena, const std::string& input)
      : setup_(inquiry.setup_for(arena)), input_(input) {
    if (setup_.checker) checker_.emplace(*setup_.checker, setup_.convention);
  }

  /// How the voter fares if the other's output is the answer. A checker that fails finds that answer unfit.
  std::optional<fuzz::Failure> dissent(const Ballot& voter, const Ballot& answerer) {
    fuzz::Failure failure{.output = voter.answer};
    if (!checker_)
      return runner::compare_tokens(answerer.answer, voter.answer, setup_.matching) ? std::optional(failure)
                                                                                    : std::nullopt;
    try {
      const runner::Ruling ruling = checker_->check(input_, answerer.answer, voter.answer);
      if (ruling.accepted) return std::nullopt;
      failure.detail = ruling.message;
    } catch (const runner::ToolError& error) {
      failure.detail = error.what();
      unfit.insert(answerer.entrant);
    }
    return failure;
  }

  std::set<const Entrant*> unfit;

 private:
  const fuzz::Setup setup_;
  const std::string& input_;
  std::optional<runner::Checker> checker_;
};

struct Count {
  std::optional<Witness> witness;
  std::vector<Ballot> losers;
  std::vector<std::string> winners;
};

/// The trusted submissions vote, and the `accused` one with them.
Count count_votes(Inquiry& inquiry, const Arena& arena, const std::string& input,
                  const Entrant* accused = nullptr) {
  constexpr size_t kLongestForUntimed = 10'000;
  Count count;
  std::vector<Ballot> ballots;
  for (Entrant& entrant : inquiry.entrants) {
    const bool too_slow =
        entrant.untimed && &entrant != inquiry.reference() && input.size() > kLongestForUntimed;
    if (&entrant != accused && (!entrant.trusted() || too_slow)) continue;
    Ballot ballot = cast(inquiry, arena, entrant, input);
    if (ballot.failure && entrant.untimed && ballot.failure->verdict == fuzz::Verdict::time_limit) continue;
    (ballot.failure ? count.losers : ballots).push_back(std::move(ballot));
  }
  std::ranges::stable_sort(ballots, {},
                           [&](const Ballot& ballot) { return ballot.entrant != inquiry.reference(); });
  Poll poll(inquiry, arena, input);
  const Ballot* best = nullptr;
  size_t most = 0;
  for (const Ballot& answerer : ballots) {
    const auto votes = static_cast<size_t>(
        std::ranges::count_if(ballots, [&](const Ballot& voter) { return !poll.dissent(voter, answerer); }));
    if (votes > most && !poll.unfit.contains(answerer.entrant) && !poll.dissent(answerer, answerer))
      std::tie(best, most) = std::tuple(&answerer, votes);
    if (most == ballots.size()) break;
  }
  for (Ballot& voter : ballots) {
    voter.failure = poll.dissent(voter, best != nullptr ? *best : voter);
    voter.failure ? count.losers.push_back(voter) : count.winners.push_back(voter.entrant->name);
  }
  if (best == nullptr) return count;
  // Where the checker rejects an output on its own, there is nothing to dispute.
  const auto rivals = std::ranges::count_if(ballots, [&](const Ballot& voter) {
    return voter.failure && !poll.unfit.contains(voter.entrant) && !poll.dissent(voter, voter);
  });
  count.witness = {{arena.group, input, best->answer}, static_cast<size_t>(rivals) >= most};
  return count;
}

}  // namespace

std::string minimised(Inquiry& inquiry, const Entrant& entrant, const Arena& arena,
                      const std::string& input) {
  fuzz::Setup setup = inquiry.setup_for(arena);
  setup.spec = arena.spec;
  setup.corpus.clear();
  setup.engines = {entrant.program};
  for (const Entrant& other : inquiry.entrants) {
    if (other.trusted() && &other != &entrant && (!setup.reference || &other == inquiry.reference()))
      setup.reference = other.program;
  }
  const Timer timer(setup.clock, std::clamp(inquiry.options.seconds / 30, 1.0, 10.0));
  try {
    const runner::Deadline deadline = timer.deadline(setup.grace());
    fuzz::Judge judge(setup);
    const fuzz::Judgement judgement = judge.judge(input, {});
    if (!judgement.failed()) return input;
    const std::string smaller =
        fuzz::file_failure(judge, input, judgement.failures[0],
                           {.minimise = {.seconds = timer.left(), .search_seconds = 0.2}})[0]
            .input;
    return smaller.size() < input.size() && judge.admits(smaller, true) ? smaller : input;
  } catch (const std::runtime_error&) {
    if (runner::stop_requested()) throw runner::Interrupted();
    return input;
  }
}

void blame(Inquiry& inquiry, Entrant& entrant, const Arena* arena, Hole hole, const fuzz::Failure& failure) {
  entrant.blamed = true;
  hole.kind = HoleKind::accepted_fails;
  hole.program = entrant.name;
  hole.message = fmt::format("{} {} on {}{}", entrant.name, failure_words(failure),
                             hole.test.empty() ? "a valid input" : hole.test, hole.message);
  if (failure.verdict == fuzz::Verdict::wrong_answer) hole.output = failure.output;
  const size_t index = inquiry.add(hole);
  if (hole.witness && hole.witness->is_sound()) inquiry.closers[index] = fails_on(inquiry, entrant);
  if (arena == nullptr || !hole.input || failure.verdict == fuzz::Verdict::time_limit) return;

  const std::string input = minimised(inquiry, entrant, *arena, *hole.input);
  if (input == *hole.input) return;
  // The smaller input is shown only if the vote on it goes the same way.
  Count count;
  inquiry.attempt("a smaller input for " + entrant.name, Timer(inquiry.options.clock, fuzz::kForever),
                  [&] { count = count_votes(inquiry, *arena, input, &entrant); });
  const auto lost = std::ranges::find(count.losers, &entrant, &Ballot::entrant);
  if (lost == count.losers.end()) return;
  Hole& shown = inquiry.report.holes[index];
  shown.input = input;
  shown.answer = count.witness ? std::optional(count.witness->test.answer) : std::nullopt;
  if (shown.output) shown.output = lost->failure->output;
  if (shown.witness && shown.witness->is_sound() && count.witness && count.witness->is_sound())
    shown.witness = count.witness;
}

std::optional<Witness> vouch(Inquiry& inquiry, const Arena& arena, const std::string& input) {
  if (!inquiry.answers_are_outputs || !inquiry.validate(input, arena).accepted) return std::nullopt;
  Count count = count_votes(inquiry, arena, input);
  if (count.witness && !inquiry.description.complete) {
    const auto objects = [&](const Entrant& entrant) {
      return entrant.blamed && entrant.passes_tests() && fails_on(inquiry, entrant)(count.witness->test);
    };
    count.witness->suspect = !count.losers.empty() || std::ranges::any_of(inquiry.entrants, objects);
  }
  inquiry.disputed |= count.witness && count.witness->disputed;
  for (const Ballot& loser : count.losers) {
    Hole hole{.group = arena.name, .input = input, .witness = count.witness};
    if (count.witness) hole.answer = count.witness->test.answer;
    if (count.witness && count.witness->disputed && loser.failure->verdict == fuzz::Verdict::wrong_answer)
      hole.message = fmt::format(", or else {} is: no majority of the accepted submissions decides",
                                 fmt::join(count.winners, " with "));
    if (!inquiry.description.complete)
      hole.message += " (the validator accepts it; if the statement does not, the hole is the validator's)";
    blame(inquiry, *loser.entrant, &arena, std::move(hole), *loser.failure);
  }
  return count.witness;
}

std::function<bool(const NewTest&)> fails_on(const Inquiry& inquiry, const Entrant& entrant) {
  return [&inquiry, &entrant](const NewTest& test) {
    return Tryout(inquiry.setup_for(inquiry.problem.groups[test.group].terms), entrant.program)
        .run(test.input, test.answer)
        .failure.has_value();
  };
}

}  // namespace lockstep::testset::audit
