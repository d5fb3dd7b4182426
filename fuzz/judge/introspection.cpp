#include "fuzz/judge/introspection.hpp"

#include <fmt/format.h>

#include "fuzz/judge/hint.hpp"
#include "fuzz/judge/judge.hpp"
#include "fuzz/judge/likeness.hpp"

namespace lockstep::fuzz {
namespace {

/// After so many cases on which an engine differs from itself, it is taken to be a randomised one.
constexpr int kMostUnsteady = 10;
/// The poisoned build is slow, so longer inputs than this get only a share of the time.
constexpr size_t kAlwaysPoisoned = 20'000;
constexpr double kLargeShare = 0.15;

struct CheckRow {
  std::string_view site;
  std::string_view own_title;
  std::string_view detail;
};

constexpr CheckRow kCheckRows[kCheckCount] = {
    {"depends on other tests", "all together",
     "The spec says that the tests are independent. Likely something is left over from one test to the "
     "next."},
    {"depends on order", "as given", "The spec says that this order does not matter."},
    {"depends on the build", "the plain build",
     "It has undefined behaviour on this case. Most likely it reads uninitialised memory: a variable or a "
     "heap block that it never set."},
    {"engines disagree", "", ""},
};

const CheckRow& row_for(Check check) { return kCheckRows[static_cast<size_t>(check)]; }

/// Either may be wrong, so each gets the whole tolerance.
bool engines_agree(std::string_view left, std::string_view right, runner::Matching matching) {
  matching.tolerance *= 2;
  return !runner::compare_tokens(left, right, matching);
}

Check check_behind(const Failure& contradiction) {
  const auto* const row = std::ranges::find(kCheckRows, contradiction.site, &CheckRow::site);
  return row == std::end(kCheckRows) ? Check::other_engines : static_cast<Check>(row - kCheckRows);
}

}  // namespace

bool was_checked_again(const Failure& failure, const Checks& checks) {
  return failure.is_contradiction() && checks[static_cast<size_t>(check_behind(failure))];
}

Checks possible_checks(const Setup& setup) {
  Checks checks;
  // Where several outputs are right, two of them may differ.
  if (!setup.introspects || setup.checker || setup.interactor || setup.pair_calls) return checks;
  const auto allow = [&](Check check, bool possible) { checks[static_cast<size_t>(check)] = possible; };
  allow(Check::tests_alone, setup.spec && Relatives::has_parts(*setup.spec));
  allow(Check::other_order, setup.spec && Relatives::has_reorderings(*setup.spec));
  allow(Check::other_build,
        setup.compares_builds() && std::ranges::any_of(setup.engines, [](const runner::Program& engine) {
          return engine.supports(runner::Variant::poisoned);
        }));
  allow(Check::other_engines, setup.engines.size() > 1 && (setup.cross_checks || !setup.compares()));
  return checks;
}

Introspection::Introspection(Judge& judge)
    : judge_(judge),
      setup_(judge.setup()),
      wanted_(possible_checks(setup_)),
      unsteady_(setup_.engines.size()),
      age_(setup_.clock) {
  if (setup_.introspects && setup_.spec) relatives_.emplace(*setup_.whole_spec());
}

Introspection::Probes Introspection::plan(Check check, size_t engine, std::string_view input, bool confirms) {
  Probes probes{{engine, runner::Variant::plain, std::string(row_for(check).own_title)}};
  if (check == Check::other_build) {
    const bool affordable =
        input.size() <= kAlwaysPoisoned || seconds_on_large_ <= kLargeShare * age_.spent();
    if (confirms ? setup_.engines[engine].supports(runner::Variant::poisoned)
                 : affordable && judge_.has(engine, runner::Variant::poisoned))
      probes.push_back({engine, runner::Variant::poisoned, "a build that fills unset memory"});
  } else if (check == Check::other_engines) {
    probes[0].title = setup_.engines[engine].name();
    for (size_t other = 0; other < setup_.engines.size(); ++other) {
      if (other != engine) probes.push_back({other, runner::Variant::plain, setup_.engines[other].name()});
    }
  } else if (relatives_ && relatives_->take(input)) {
    const bool splits = check == Check::tests_alone;
    for (Relative& relative : splits ? relatives_->parts() : relatives_->reorderings()) {
      if (judge_.admits(relative.input)) {
        probes.push_back({engine, runner::Variant::plain, std::move(relative.title),
                          std::move(relative.input), relative.rounds_before});
      } else if (splits) {
        probes.resize(1);
        break;
      }
    }
  }
  return probes;
}

std::optional<std::string> Introspection::run(const Probe& probe, std::string_view input, bool fresh) {
  runner::Runner& program = judge_.engine(probe.engine, probe.variant);
  judge_.journal.wait_for(probe.variant == runner::Variant::plain ? "engine" : "other build of",
                          program.program());
  runner::Limits limits = judge_.limits(probe.variant);
  if (fresh) limits.cpu_seconds = std::max(limits.cpu_seconds, setup_.patience());
  if (probe.input) input = *probe.input;
  // The caller may still hold the result of the runner's last single run.
  fresh ? void(outcomes_ = {program.run_fresh(input, limits)})
        : void(program.run({&input, 1}, limits, outcomes_));
  runner::Outcome& outcome = outcomes_[0];
  if (outcome.ok()) return std::move(outcome.output);
  // Another engine's crash is a finding of its own.
  const bool tells =
      outcome.status == runner::Status::crash && (probe.input || probe.variant != runner::Variant::plain);
  return tells ? std::optional("(crash: " + outcome.site + ")\n") : std::nullopt;
}

/// The engine is blamed if others outnumber those that agree with it. If none outnumber all the rest, the
/// first engine stands for all.
std::optional<Failure> Introspection::disagreement(const Probes& probes) const {
  std::vector<size_t> votes;
  size_t first = probes[0].engine;
  for (const Probe& probe : probes) {
    votes.push_back(std::ranges::count_if(probes, [&](const Probe& other) {
      return probe.output && other.output && engines_agree(*probe.output, *other.output, setup_.matching);
    }));
    if (probe.output) first = std::min(first, probe.engine);
  }
  const size_t most = std::ranges::max(votes);
  const bool has_majority = static_cast<size_t>(std::ranges::count(votes, most)) <= most;
  if (has_majority ? votes[0] == most : first != probes[0].engine) return {};
  Failure failure;
  failure.answered_by = has_majority ? Answer::Source::majority : Answer::Source::other_engines;
  failure.site = has_majority ? "outvoted" : row_for(Check::other_engines).site;
  failure.detail =
      has_majority
          ? "Most engines give another answer. That is likely the right one, but nothing vouches for it."
          : "There is no majority, so no engine is blamed; a further --engine or an --oracle would tell.";
  for (const Probe& probe : probes) {
    if (!probe.output) continue;
    failure.runs.push_back({probe.title, {}, *probe.output});
    if (failure.hint.empty() && !engines_agree(*probe.output, failure.runs[0].output, setup_.matching))
      failure.hint = hint_for(setup_, *probe.output, failure.runs[0].output);
  }
  return failure;
}

std::optional<Failure> Introspection::contradiction(Check check, const Probes& probes) const {
  const std::string& own = probes[0].output.value();
  const auto others = std::span(probes).subspan(1);
  std::optional<Failure> failure;
  if (check == Check::other_engines) {
    failure = disagreement(probes);
  } else {
    std::span<const Probe> shown;
    if (check == Check::tests_alone) {
      std::string_view rest = own;
      const auto follows = [&](const Probe& part) {
        return take_like(rest, part.output.value(), setup_.matching, part.rounds_before);
      };
      if (std::ranges::all_of(others, [](const Probe& part) { return part.output.has_value(); }) &&
          !(std::ranges::all_of(others, follows) && is_blank(rest)))
        shown = others;
    } else {
      const auto odd = std::ranges::find_if(others, [&](const Probe& other) {
        return other.output && !are_alike(own, *other.output, setup_.matching);
      });
      if (odd != others.end()) shown = {odd, 1};
    }
    if (shown.empty()) return {};
    failure.emplace();
    failure->answered_by = Answer::Source::itself;
    std::tie(failure->site, failure->detail) = std::tie(row_for(check).site, row_for(check).detail);
    failure->undefined = check == Check::other_build;
    failure->runs.push_back({probes[0].title, {}, own});
    for (const Probe& probe : shown)
      failure->runs.push_back({probe.title, probe.input, probe.output.value()});
  }
  if (failure) std::tie(failure->engine, failure->output) = std::tie(probes[0].engine, own);
  return failure;
}

std::optional<Failure> Introspection::suspect(size_t engine, std::string_view input,
                                              const std::string& output) {
  if (unsteady_[engine] >= kMostUnsteady) return {};
  // Unset memory would explain any of the others.
  for (const Check check :
       {Check::other_build, Check::tests_alone, Check::other_order, Check::other_engines}) {
    const auto index = static_cast<size_t>(check);
    // One warning tells as much as many.
    const bool told =
        check == Check::other_engines && !setup_.cross_checks && setup_.tally->has(Doubt::engines_differ);
    Probes probes = wanted_[index] && !told ? plan(check, engine, input, false) : Probes();
    if (probes.size() < 2) continue;
    probes[0].output = output;
    const Timer timer(setup_.clock);
    for (Probe& probe : std::span(probes).subspan(1)) probe.output = run(probe, input, false);
    if (check == Check::other_build && input.size() > kAlwaysPoisoned) seconds_on_large_ += timer.spent();
    if (std::ranges::all_of(probes, [](const Probe& probe) { return probe.output.has_value(); }))
      checks_.set(index);
    if (std::optional<Failure> failure = contradiction(check, probes)) return failure;
  }
  return {};
}

Decision Introspection::recheck(size_t engine, std::string_view input, const Failure& earlier) {
  // Where that check is made anyway, or a checker has come to judge, there is nothing to add.
  const Check check = check_behind(earlier);
  if (earlier.answered_by != Answer::Source::itself || setup_.checker || setup_.interactor ||
      checks_[static_cast<size_t>(check)])
    return Agreed{};
  Failure suspicion = earlier;
  suspicion.engine = engine;
  Decision decision = confirm(input, suspicion);
  return std::holds_alternative<Failure>(decision) ? decision : Agreed{};
}

Decision Introspection::confirm(std::string_view input, const Failure& suspicion) {
  constexpr int kLeastRounds = 3;
  constexpr int kMostRounds = 12;
  const Check check = check_behind(suspicion);
  Probes probes = plan(check, suspicion.engine, input, true);
  // The runs take turns, so that a program that is seeded from the clock cannot seem steady in each.
  const Timer timer(setup_.clock, 0.1);
  std::string errors;
  for (int round = 0; round < kLeastRounds || (round < kMostRounds && !timer.expired()); ++round) {
    for (Probe& probe : probes) {
      const std::optional<std::string> output = run(probe, input, true);
      if (round == 0) probe.output = output;
      if (&probe == probes.data()) errors = outcomes_[0].errors;
      if (!output || !probe.output || are_alike(*output, *probe.output, setup_.matching)) continue;
      if (check == Check::other_build && probe.variant == runner::Variant::plain) continue;
      ++unsteady_[suspicion.engine];
      return Undecided{
          Doubt::engine_unsteady,
          setup_.engines[probe.engine].name() +
              " does not give the same output every time, so its outputs cannot be held against each "
              "other. It may depend on chance, the clock or unset memory"};
    }
  }
  std::optional<Failure> failure =
      probes[0].output && probes.size() > 1 ? contradiction(check, probes) : std::nullopt;
  if (!failure)
    return Undecided{Doubt::unrepeated, setup_.engines[suspicion.engine].name() +
                                            " seemed to be contradicted, but that would not repeat"};
  failure->errors = errors;
  if (check != Check::other_engines || setup_.cross_checks) return *failure;
  std::string words =
      "the engines disagree, and nothing says which is right; --cross-check makes that a finding";
  constexpr size_t kShown = 60;
  for (const ShownRun& shown : failure->runs) {
    const size_t end = std::min({shown.output.find('\n'), shown.output.size(), kShown});
    words += fmt::format("\n  {}: {}{}", shown.title, shown.output.substr(0, end),
                         is_blank(shown.output.substr(end)) ? "" : " ...");
  }
  return Undecided{Doubt::engines_differ, words + (failure->hint.empty() ? "" : "\n" + failure->hint)};
}

}  // namespace lockstep::fuzz
