#include "cli/contest/package.hpp"

#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "runner/files.hpp"
#include "spec/text.hpp"

namespace lockstep::cli {
namespace {

using testset::audit::Description;
using testset::audit::Problem;

/// The samples, or as many of all the tests as a draft takes: the shortest, and the longest that still fit.
std::vector<draft::Sample> examples_of(const Problem& problem, bool samples_only) {
  constexpr size_t kShortTests = 30;
  std::vector<std::pair<uintmax_t, const testset::audit::StoredTest*>> tests;
  for (const auto& test : problem.tests) {
    if (test.sample || !samples_only) tests.emplace_back(std::filesystem::file_size(test.input), &test);
  }
  std::ranges::sort(tests);
  if (tests.size() > kShortTests) std::reverse(tests.begin() + kShortTests, tests.end());
  std::vector<draft::Sample> examples;
  size_t room = draft::kMostSampleBytes * 3 / 4;
  for (const auto& [bytes, test] : tests) {
    if (bytes > room) continue;
    room -= bytes;
    examples.push_back({test->name, problem.read(test->input)});
    if (test->sample && !test->answer.empty()) examples.back().answer = problem.read(test->answer);
  }
  return examples;
}

size_t count_accepted(const Problem& problem, const spec::Spec& spec) {
  spec::Reader reader(spec);
  spec::Case scratch;
  return std::ranges::count_if(
      problem.tests, [&](const auto& test) { return reader.try_read(problem.read(test.input), scratch); });
}

}  // namespace

Description draft_description(const Problem& problem) {
  std::vector<draft::Request> requests;
  const std::vector<draft::Sample> tests = examples_of(problem, false);
  // An interactive problem's statement tells what a submission reads, which is not what a test holds.
  for (size_t i = 0; i < std::min<size_t>(problem.statements.size(), 2) && !problem.interactor; ++i) {
    const std::filesystem::path& file = problem.statements[i];
    const std::string text = with_constants(problem, runner::try_read_file(file).value_or(""));
    requests.push_back({problem.relative(file), text, examples_of(problem, true)});
    requests.push_back({problem.relative(file), text, tests});
  }
  requests.push_back({"", "", tests});

  Description best{.drafted = true};
  std::pair<size_t, double> best_merit;
  for (const draft::Request& request : requests) {
    runner::throw_if_stopped();
    try {
      const draft::Draft made = draft::make(request);
      auto spec =
          std::make_shared<const spec::Spec>(spec::Spec::parse(made.spec, "the draft for " + problem.name));
      // An unread sentence is no worse than one that was never looked at.
      const std::pair merit(count_accepted(problem, *spec),
                            -static_cast<double>(made.guesses.size()) - (made.complete() ? 0 : 0.5));
      if (best.spec && merit <= best_merit) continue;
      best = {std::move(spec), "", true, made.complete(), made.guesses};
      best_merit = merit;
      if (made.complete() && merit.first == problem.tests.size()) break;
    } catch (const std::runtime_error& error) {
      if (best.why_none.empty()) best.why_none = error.what();
    }
  }
  return best;
}

const testset::audit::Terms& OpenPackage::terms() const {
  const testset::audit::TestGroup* widest = nullptr;
  const auto is_bare = [](const auto* group) { return group != nullptr && group->terms.validates_like({}); };
  for (const auto& group : problem.groups) {
    if (!group.sample && (is_bare(&group) || !is_bare(widest))) widest = &group;
  }
  static const testset::audit::Terms none;
  return widest != nullptr ? widest->terms : none;
}

fuzz::Setup Invocation::package_problem(const std::filesystem::path& folder, bool required) {
  package_ = std::make_shared<OpenPackage>(folder);
  const Problem& problem = package_->problem;
  for (draft::Sample& sample : examples_of(problem, true)) picks_.samples.add(std::move(sample));
  const Description description = draft_description(problem);
  if (!description.spec && required) {
    throw std::runtime_error(fmt::format("{}: no spec could be drafted ({}); write one as {}",
                                         folder.string(), description.why_none,
                                         (folder / "problem.spec").string()));
  }
  fuzz::Setup setup = description.spec ? fuzz::setup_for("", *description.spec) : fuzz::Setup();
  setup.name = spec::printable(problem.name);
  setup.limits.cpu_seconds = problem.seconds.value_or(spec::JudgeLimits().seconds);
  note(description.spec ? fmt::format("drafted a spec from the package {}{}", folder.string(),
                                      description.complete ? "" : ", with parts unread or guessed")
                        : "going on without a spec: " + description.why_none);
  return setup;
}

void Invocation::add_package_programs(fuzz::Setup& setup, bool needs_reference) const {
  const Problem& problem = package_->problem;
  auto& programs = package_->programs;
  if (!programs)
    programs.emplace(problem,
                     runner::BuildOptions{args.text("cxx").value_or(""), args.text("cxxflags").value_or("")});
  programs->equip(setup, package_->terms());
  if (args.has("validator")) {
    setup.validator_args.clear();
    setup.further_validators.clear();
  }
  if (args.has("checker") || args.has("interactor")) setup.convention.args.clear();
  const std::string protocol = problem.convention.protocol == runner::Protocol::kattis ? "kattis" : "testlib";
  if (args.text("protocol").value_or(protocol) != protocol)
    throw UsageError("the package's own programs speak --protocol " + protocol + ", so yours must too");
  for (const auto& submission : problem.submissions) {
    if (!needs_reference || !submission.accepted || setup.reference) continue;
    // A program under test is no reference for itself.
    const auto is_it = [&](const std::string& engine) {
      std::error_code absent;
      return std::filesystem::equivalent(engine, submission.program.path, absent);
    };
    if (std::ranges::any_of(args.list("engine"), is_it)) continue;
    setup.reference = programs->build(submission.program);
    if (setup.reference) note("the reference is " + submission.program.name);
  }
  for (const auto& gap : std::exchange(programs->gaps, {}))
    note(fmt::format("going on without {}: {}", gap.what, gap.why));
}

}  // namespace lockstep::cli
