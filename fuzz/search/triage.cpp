#include "fuzz/search/triage.hpp"

#include <fmt/format.h>

#include "fuzz/findings/explain.hpp"
#include "fuzz/search/sources.hpp"

namespace lockstep::fuzz {
namespace {

using Group = GroupTable::Group;

/// Of a worker's time, for failures that a known bug may explain.
constexpr double kRepeatShare = 0.2;

}  // namespace

const Group* Triage::group_like(const Failure& failure) const {
  if (worker_.board.groups.empty()) return nullptr;
  return worker_.board.groups.find(
      [kind = Cause(failure).kind](const Group& group) { return group.cause.kind == kind; });
}

/// A shallow bug fails most cases. One that lacks an ingredient of every known bug is always looked
/// at; the rest get a share of the time.
bool Triage::is_known(std::string_view input, const Failure& suspicion) const {
  if (!worker_.options.keep_going) return worker_.board.claimed[suspicion.is_limit()];
  const Group* alike = group_like(suspicion);
  if (alike == nullptr) return false;
  if (alike->cause.settled)
    return suspicion.verdict == Verdict::time_limit || GroupTable::size_of(input) >= alike->least_size;
  if (seconds_on_repeats_ < kRepeatShare * worker_.elapsed()) return false;
  const spec::Spec& spec = *worker_.setup.spec;
  const Ingredients ingredients(spec, spec::read(spec, input));
  return worker_.board.groups.find([&](const Group& group) {
    return group.cause.kind == alike->cause.kind && ingredients.includes(group.cause.ingredients);
  }) != nullptr;
}

/// Without a spec, a case cannot be edited. This goes on generating for a moment, and judges only the shorter
/// cases.
Finding Triage::shortest_generated(std::string input, Failure failure, double seconds) {
  constexpr double kPatience = 1.5;
  const Setup& setup = worker_.setup;
  Judge& judge = worker_.judge;
  try {
    const runner::Deadline deadline(setup.clock, setup.clock() + seconds);
    runner::UserGenerator generator(setup.generator.value());
    for (Timer timer(setup.clock, kPatience); !timer.expired();) {
      std::string text = generator.generate(next_generator_seed(worker_));
      if (GroupTable::size_of(text) >= GroupTable::size_of(input) || !judge.admits(text)) continue;
      for (Failure& shorter : judge
                                  .judge(text, {.oracle_seconds = setup.patience(),
                                               .sanitized = failure.variant == runner::Variant::sanitized})
                                  .failures) {
        if (shorter.engine != failure.engine || !shorter.same_kind(failure)) continue;
        input = text;
        failure = std::move(shorter);
        timer = Timer(setup.clock, kPatience);
      }
    }
  } catch (const runner::Interrupted&) {
    // The shortest so far stands.
  }
  return make_finding(judge, std::move(input), std::move(failure));
}

std::vector<Finding> Triage::reduce(const std::string& input, const Failure& failure,
                                    MinimiseOptions options) {
  Judge& judge = worker_.judge;
  if (!worker_.setup.spec) return {shortest_generated(input, failure, options.seconds)};
  if (group_like(failure) == nullptr) {
    Timer quiet(worker_.setup.clock, 1);
    options.progress = [&](const std::string& smaller, size_t /*evaluations*/) {
      if (!quiet.expired()) return;
      quiet = Timer(worker_.setup.clock, 2);
      judge.journal.note(
          fmt::format("minimising: {} lines, {} bytes", count_text_lines(smaller), smaller.size()));
    };
    return minimise(judge, input, failure, options);
  }
  // The search near a stuck case would slide to the known bug, so first the passes alone say whether
  // this is another; if it is, the search keeps away from the known ones.
  const double search_seconds = std::exchange(options.search_seconds, 0);
  options.seconds /= 2;
  std::vector<Finding> findings = minimise(judge, input, failure, options);
  const Cause cause(judge, findings[0]);
  if (worker_.board.groups.find([&](const Group& group) { return cause.same_as(group.cause); }) != nullptr ||
      !findings[0].minimal)
    return findings;
  options.search_seconds = search_seconds;
  options.keeps = [&](const spec::Case& candidate) {
    return Ingredients(*worker_.setup.spec, candidate) == cause.ingredients;
  };
  Finding polished = minimise(judge, findings[0].input, findings[0].failure, options)[0];
  polished.original_lines = findings[0].original_lines;
  polished.evaluations += findings[0].evaluations;
  findings[0] = std::move(polished);
  return findings;
}

/// Returns whether the finding is its group's first or smallest.
bool Triage::join_group(Finding& finding) {
  GroupTable& groups = worker_.board.groups;
  const Cause cause(worker_.judge, finding);
  Group* group = groups.find([&](const Group& known) { return cause.same_as(known.cause); });
  if (group != nullptr && GroupTable::size_of(finding.input) >= group->least_size) return false;
  if (group == nullptr) group = groups.add(cause, finding.input);
  if (group == nullptr) {
    worker_.judge.journal.warn("there are too many groups of findings; further ones are not saved");
    return false;
  }
  group->least_size = GroupTable::size_of(finding.input);
  finding.cause = group->name.data();
  return true;
}

void Triage::file(const std::string& input, const Failure& failure, Origin origin, double since) {
  const CampaignOptions& options = worker_.options;
  Board& board = worker_.board;
  if (!options.keep_going && board.claimed[failure.is_limit()].exchange(true)) return;
  worker_.self().minimises = true;
  // A broken limit may hide a wrong answer, which is the better finding.
  if (!options.keep_going)
    (failure.is_limit() && worker_.setup.compares() ? board.closing : board.stop) = true;
  const bool repeat = group_like(failure) != nullptr;
  const double left = board.started + options.seconds + options.minimise_seconds - worker_.setup.clock();
  // More of a known bug is not worth overrunning the budget for.
  const double seconds = std::min(options.minimise_seconds, left - (repeat ? options.minimise_seconds : 0));
  Filing filing{std::move(origin), options.seed, since - board.started, {std::max(seconds, 0.0)}};
  filing.reduce = std::bind_front(&Triage::reduce, this);
  filing.is_news = [&](Finding& finding) {
    // A repeat that was cut short is no news, only unfinished.
    const bool cut_short =
        !finding.minimal && (runner::stop_requested() || worker_.setup.clock() >= board.ends);
    return !(repeat && cut_short) && join_group(finding);
  };
  for (const Finding& finding : file_failure(worker_.judge, input, failure, filing))
    worker_.pipe.send(Message::finding, pack(finding));
  worker_.self().minimises = false;
  if (repeat) seconds_on_repeats_ += worker_.setup.clock() - since;
}

}  // namespace lockstep::fuzz
