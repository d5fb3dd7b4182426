#include "fuzz/search/triage.hpp"

#include <fmt/format.h>

namespace lockstep::fuzz {
namespace {

using Group = GroupTable::Group;

/// Of a worker's time, for failures that a known bug may explain.
constexpr double kRepeatShare = 0.2;
/// Builds and slow oracles may keep a worker silent for long while it has a failure in hand.
constexpr double kTriageSeconds = 120;

}  // namespace

bool Triage::known_to_hang(size_t engine) const {
  if (!post_.options.keep_going) return false;
  const Cause hang(Failure{engine, Verdict::time_limit});
  return post_.board.groups.find([&](const Group& group) { return group.cause.kind == hang.kind; }) !=
         nullptr;
}

/// A shallow bug fails most cases. One that lacks an ingredient of every known bug is always looked
/// at; the rest get a share of the time.
bool Triage::worth_a_look(std::string_view input, const Failure& suspicion) {
  const Cause cause(suspicion);
  const Group* alike =
      post_.board.groups.find([&](const Group& group) { return group.cause.kind == cause.kind; });
  if (alike == nullptr) return true;
  if (alike->cause.settled)
    return suspicion.verdict != Verdict::time_limit && GroupTable::size_of(input) < alike->least_size;
  if (seconds_on_repeats_ < kRepeatShare * (now() - post_.board.started)) return true;
  const spec::Spec& spec = *post_.setup.spec;
  const Ingredients ingredients(spec, spec::read(spec, input));
  return post_.board.groups.find([&](const Group& group) {
    return group.cause.kind == cause.kind && ingredients.includes(group.cause.ingredients);
  }) == nullptr;
}

std::vector<Finding> Triage::reduce(const std::string& input, const Failure& failure) {
  MinimiseOptions options{post_.options.minimise_seconds};
  options.heartbeat = [&] { post_.heartbeat(kTriageSeconds); };
  const uint64_t kind = Cause(failure).kind;
  GroupTable& groups = post_.board.groups;
  if (groups.find([&](const Group& group) { return group.cause.kind == kind; }) == nullptr) {
    double next_note = now() + 1;
    options.progress = [&](const std::string& smaller, size_t /*evaluations*/) {
      if (now() < next_note) return;
      next_note = now() + 2;
      post_.channel.send(Message::note, fmt::format("minimising: {} lines, {} bytes",
                                                    count_text_lines(smaller), smaller.size()));
    };
    return minimise(judge_, input, failure, options);
  }
  // The search near a stuck case would slide to the known bug, so first the passes alone say whether
  // this is another; if it is, the search keeps away from the known ones.
  const double search_seconds = std::exchange(options.search_seconds, 0);
  options.seconds /= 2;
  std::vector<Finding> findings = minimise(judge_, input, failure, options);
  const Cause cause(judge_, findings[0]);
  if (groups.find([&](const Group& group) { return cause.same_as(group.cause); }) != nullptr ||
      !findings[0].minimal)
    return findings;
  options.search_seconds = search_seconds;
  options.keeps = [&](const spec::Case& candidate) {
    return Ingredients(*post_.setup.spec, candidate) == cause.ingredients;
  };
  Finding polished = minimise(judge_, findings[0].input, findings[0].failure, options)[0];
  polished.original_lines = findings[0].original_lines;
  polished.evaluations += findings[0].evaluations;
  findings[0] = std::move(polished);
  return findings;
}

/// Saves and reports a finding if it is its group's first or smallest. Returns false if it is lost.
bool Triage::file(Finding& finding) {
  GroupTable& groups = post_.board.groups;
  const Cause cause(judge_, finding);
  Group* group = groups.find([&](const Group& known) { return cause.same_as(known.cause); });
  if (group != nullptr && GroupTable::size_of(finding.input) >= group->least_size) return true;
  if (group == nullptr) group = groups.add(cause, finding.input);
  if (group == nullptr) {
    post_.warn("there are too many groups of findings; further ones are not saved");
    return true;
  }
  group->least_size = GroupTable::size_of(finding.input);
  finding.cause = group->name.data();
  finding.seed = post_.options.seed;
  try {
    post_.corpus.save(finding);
  } catch (const std::runtime_error& error) {
    finding.save_error = error.what();
  }
  post_.channel.send(Message::finding, pack(finding));
  return finding.save_error.empty();
}

void Triage::handle(std::string_view suspect, const Failure& suspicion) {
  const bool keep_going = post_.options.keep_going;
  if (keep_going ? !worth_a_look(suspect, suspicion) : post_.board.claimed_failure.load()) return;
  const double start = now();
  const uint64_t cases = post_.board.cases();
  std::atomic<bool>& has_failure = post_.board.workers[post_.index].has_failure;
  const uint64_t kind = Cause(suspicion).kind;
  const bool repeat =
      post_.board.groups.find([&](const Group& group) { return group.cause.kind == kind; }) != nullptr;
  has_failure = !repeat;
  post_.heartbeat(kTriageSeconds);
  std::string input(suspect);
  // A hang that comes from a stray write is better shown, and far sooner minimised, as that write. A campaign
  // that goes on needs the hang's own group, to stop waiting for it.
  const auto cause = !keep_going && suspicion.verdict == Verdict::time_limit
                         ? judge_.diagnose(input, suspicion)
                         : std::nullopt;
  auto failure = cause ? judge_.confirm(input, *cause) : std::nullopt;
  if (!failure) failure = judge_.confirm(input, suspicion);
  if (failure && (keep_going || !post_.board.claimed_failure.exchange(true))) {
    post_.board.workers[post_.index].minimises = true;
    if (!keep_going) post_.board.stop = true;
    const std::string first = input;
    try {
      post_.corpus.add(Corpus::Shelf::pending, first);
    } catch (const std::runtime_error& error) {
      post_.warn(error.what());
    }
    if (find_shorter) find_shorter(input, *failure);
    bool saved = true;
    for (Finding& finding : reduce(input, *failure)) {
      finding.cases = cases;
      finding.seconds = start - post_.board.started;
      // A repeat that was cut short is no news, only unfinished.
      if (!repeat || finding.minimal || !runner::stop_requested()) saved &= file(finding);
    }
    if (saved) post_.corpus.remove(Corpus::Shelf::pending, first);
  }
  has_failure = post_.board.workers[post_.index].minimises = false;
  if (repeat) seconds_on_repeats_ += now() - start;
}

}  // namespace lockstep::fuzz
