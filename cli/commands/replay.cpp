#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/format.hpp"
#include "cli/inputs.hpp"
#include "cli/replayer.hpp"
#include "runner/debugger.hpp"
#include "runner/files.hpp"
#include "runner/posix.hpp"

namespace lockstep::cli {
namespace {

using Shelf = fuzz::Corpus::Shelf;

constexpr Option kReplayOptions[] = {
    {"debug", "", "opens the first failing case in gdb, on a debug build, or in pdb"}};

std::vector<Replayed> files_to_replay(Invocation& call, const fuzz::Setup& setup) {
  std::vector<Replayed> files;
  const std::string problem = setup.spec ? setup.name : "";
  const std::filesystem::path& root = setup.corpus;
  // A mistyped --corpus must not pass for an empty one.
  if (call.args.positional.empty() &&
      (fuzz::Corpus::exists(root) || (call.args.is_flag("corpus") && !std::filesystem::is_directory(root)))) {
    add_shelves(call, fuzz::Corpus::open(root, problem), {Shelf::findings, Shelf::pending}, files);
  }
  for (const std::string& argument : call.args.positional) {
    if (fuzz::Corpus::exists(argument)) {
      add_shelves(call, fuzz::Corpus::open(argument, problem),
                  {Shelf::findings, Shelf::pending, Shelf::samples, Shelf::coverage}, files);
    } else if (std::filesystem::is_directory(argument)) {
      const bool is_shelf = fuzz::Corpus::exists(std::filesystem::path(argument) / "..");
      for (std::filesystem::path& path : inputs_in(argument)) {
        const bool finding = is_shelf && path.parent_path().filename() == "findings";
        files.push_back({std::move(path), is_shelf, finding});
      }
    } else {
      if (argument != "-" && !std::filesystem::exists(argument)) runner::read_file(argument);
      files.push_back({argument});
    }
  }
  return files;
}

/// The first case that fails; or the only one that was given.
void debug_case(Invocation& call, const fuzz::Setup& setup, const Replayer& replayer,
                const std::vector<Replayed>& files) {
  const std::optional<fuzz::Finding>& finding = replayer.first_failure;
  if (!finding && (files.size() > 1 || !runner::is_regular_file(files[0].path)))
    return call.note("no case fails, so there is nothing to debug; name one to open it");
  const fuzz::Failure failure = finding ? finding->failure : fuzz::Failure();
  const bool crashes = failure.verdict == fuzz::Verdict::crash && !failure.site.starts_with("exit ");
  call.note("opening " + (finding ? finding->path : files[0].path.string()) + " in the debugger");
  runner::debug(setup.engines[failure.engine], finding ? finding->input : runner::read_file(files[0].path),
                {{call.args.text("cxx").value_or(""), call.args.text("cxxflags").value_or("")},
                 setup.run.input_file,
                 failure.variant == runner::Variant::sanitized || failure.undefined,
                 crashes});
}

int run_replay(Invocation& call) {
  // Cases from a user's generator alone have no PROBLEM.
  fuzz::Setup setup = call.problem(!call.args.has("engine"));
  setup.introspects = true;
  call.add_programs(setup);
  const std::vector<Replayed> files = files_to_replay(call, setup);
  call.json()["fixed"] = nlohmann::ordered_json::array();
  if (files.empty()) {
    call.print("there is nothing to replay" +
               (call.args.positional.empty()
                    ? ": " + spec::printable(setup.corpus.string()) + " has no findings\n"
                    : "\n"));
    if (call.wants_json()) call.note("there is nothing to replay");
    return kFine;
  }
  // A mistyped input should not have to wait for the compiler.
  for (const Replayed& file : files) {
    if (!file.stored && setup.spec && std::filesystem::is_regular_file(file.path))
      read_input(call, *setup.spec, file.path);
  }
  const bool debugs = call.args.has("debug");
  if (debugs && (setup.interactor || call.wants_json()))
    throw UsageError(setup.interactor ? "--debug cannot hold a dialogue with an --interactor"
                                      : "--debug does not go with --json");
  for (const runner::Program& engine : debugs ? setup.engines : std::vector<runner::Program>())
    runner::require_debugger(engine);
  Replayer replayer(call, setup);
  replayer.run(files);
  const fuzz::Tally& tally = *setup.tally;
  call.json()["fixed"] = replayer.fixed;
  std::string text = replayer.failing > 0 ? "\n" : "";
  for (const std::string& path : replayer.fixed) text += "fixed   " + path + "\n";
  for (const std::string& path : replayer.open) text += "unsure  " + path + "\n";
  call.print(text +
             fmt::format("replayed {}: {} passed, {} failed{}\n", counted(tally.cases, "case"),
                         grouped(tally.cases - replayer.failing - replayer.open.size()),
                         grouped(replayer.failing),
                         replayer.open.empty() ? "" : ", " + grouped(replayer.open.size()) + " undecided"));
  if (debugs) debug_case(call, setup, replayer, files);
  return replayer.conclusion();
}

}  // namespace

const Command kReplay{"replay",
                      "PROBLEM [FILE|DIR...]",
                      "Runs saved cases (default: the corpus's findings), and says which are fixed.",
                      "replay candy --engine sol.cpp",
                      kReplayOptions,
                      true,
                      run_replay,
                      true};

}  // namespace lockstep::cli
