#include "fuzz/report/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "fuzz/report/libfuzzer_log.hpp"
#include "fuzz/search/feedback.hpp"
#include "spec/error.hpp"

namespace lockstep::cli {
namespace {

constexpr Option kMergeOptions[] = {
    {"output,o", "CORPUS", "the corpus to add to; it is made if need be"},
    {"libfuzzer", "TARGET", "takes logs of this libFuzzer program in place of corpora"},
};

/// All are opened before anything is written, so that a refusal changes nothing.
std::vector<fuzz::Corpus> open_sources(const std::vector<std::string>& roots) {
  std::vector<fuzz::Corpus> sources;
  for (const std::string& root : roots) {
    sources.push_back(fuzz::Corpus::open(root));
    if (sources.back().problem() != sources.front().problem()) {
      throw UsageError(fmt::format("cannot merge different problems: {} is of {}, and {} is of {}",
                                   roots.front(), sources.front().problem(), root, sources.back().problem()));
    }
  }
  return sources;
}

/// The engines whose coverage decides what to keep, if the options name any.
std::optional<fuzz::Setup> reducing_setup(Invocation& call, const std::string& name) {
  const auto& builtins = call.host.builtins;
  const auto is_builtin = [&](const std::string& problem) {
    return std::any_of(builtins.begin(), builtins.end(),
                       [&](const fuzz::Builtin& b) { return b.name == problem; });
  };
  if (!call.args.has("engine") && !(call.args.is_flag("problem") && is_builtin(*call.args.text("problem"))))
    return std::nullopt;

  if (!call.args.has("problem") && is_builtin(name)) call.args.positional = {name};
  fuzz::Setup setup = call.problem(false);
  if (setup.spec && setup.name != name)
    throw UsageError(fmt::format("the corpora are of {}, but --problem is {}", name, setup.name));
  setup.name = name;
  call.add_programs(setup);
  return setup;
}

size_t reduce_merged(Invocation& call, const fuzz::Setup& setup, const fuzz::Corpus& corpus) {
  std::vector<runner::BuildJob> builds;
  for (const runner::Program& engine : setup.engines) {
    if (!engine.supports(runner::Variant::coverage)) {
      call.warn(engine.name() + " gives no coverage, so every coverage case is kept");
      return 0;
    }
    builds.push_back({engine, runner::Variant::coverage});
  }
  call.building([&] { runner::build_all(builds); });
  fuzz::Judge judge(setup);
  return fuzz::reduce_coverage(judge, corpus, call.warner());
}

void show_merge(Invocation& call, const fuzz::Corpus& target, const fuzz::MergeCounts& added) {
  const std::string root = spec::printable(target.root().string());
  call.print(fmt::format("added to {}: {}, {}, {}, {} and {}; dropped {}\n", root,
                         counted(added.findings, "finding"), counted(added.pending, "pending case"),
                         counted(added.samples, "sample"), counted(added.coverage, "coverage case"),
                         counted(added.runs, "run"), counted(added.duplicates, "duplicate")));
  call.json()["problem"] = spec::printable(target.problem());
  call.json()["output"] = root;
  call.json()["added"] = {{"findings", added.findings},
                          {"pending", added.pending},
                          {"samples", added.samples},
                          {"coverage", added.coverage},
                          {"runs", added.runs}};
  call.json()["duplicates"] = added.duplicates;
}

int run_merge(Invocation& call) {
  if (!call.args.is_flag("output")) throw UsageError("merge needs -o CORPUS, the corpus to add to");
  if (call.args.positional.empty()) throw UsageError("merge needs at least one CORPUS to take from");
  const std::vector<std::string> inputs = std::exchange(call.args.positional, {});
  const std::string root = *call.args.text("output");
  fuzz::MergeCounts added;

  if (const auto program = call.args.text("libfuzzer")) {
    const auto target = fuzz::Corpus::create(root, std::filesystem::path(*program).filename());
    for (const std::string& log : inputs) fuzz::merge_libfuzzer_log(target, *program, log, added);
    show_merge(call, target, added);
    return kFine;
  }

  const std::vector<fuzz::Corpus> sources = open_sources(inputs);
  const auto setup = reducing_setup(call, sources.front().problem());
  const auto target = fuzz::Corpus::create(root, sources.front().problem());
  for (const fuzz::Corpus& source : sources) fuzz::merge_into(target, source, call.warner(), added);
  show_merge(call, target, added);
  if (setup) {
    const size_t removed = reduce_merged(call, *setup, target);
    call.print("removed " + counted(removed, "coverage case") + " that added nothing\n");
    call.json()["removed"] = removed;
  }
  return kFine;
}

}  // namespace

const Command kMerge = {
    .name = "merge",
    .arguments = "-o CORPUS CORPUS...",
    .summary = "Combines corpora, and with --engine keeps only the coverage cases that add something.",
    .example = "merge -o all monday tuesday --engine mine.cpp",
    .options = kMergeOptions,
    .run = run_merge,
};

}  // namespace lockstep::cli
