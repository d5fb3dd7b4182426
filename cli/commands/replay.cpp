#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "cli/inputs.hpp"
#include "fuzz/minimiser.hpp"
#include "runner/files.hpp"

namespace lockstep::cli {
namespace {

using Shelf = fuzz::Corpus::Shelf;

/// Past this many, failing cases get a line each.
constexpr size_t kMostShownWhole = 10;

struct Replayed {
  std::filesystem::path path;
  bool stored = false;  ///< in a corpus, where a bad file is skipped rather than an error
  bool was_finding = false;
};

void add_shelves(Invocation& call, const fuzz::Corpus& corpus, std::initializer_list<Shelf> shelves,
                 std::vector<Replayed>& files) {
  for (const Shelf shelf : shelves) {
    for (std::filesystem::path& path : corpus.list(shelf, call.warner()))
      files.push_back({std::move(path), true, shelf == Shelf::findings || shelf == Shelf::pending});
  }
}

std::vector<Replayed> files_to_replay(Invocation& call, const fuzz::Setup& setup) {
  std::vector<Replayed> files;
  const std::string problem = setup.spec ? setup.name : "";
  const std::filesystem::path root = call.corpus_root(setup);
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

class Replayer {
 public:
  Replayer(Invocation& call, const fuzz::Setup& setup) : call_(call), setup_(setup), judge_(setup) {
    judge_.warn = call.warner();
    if (setup.spec) reader_.emplace(*setup.spec);
  }

  void replay(const Replayed& file) {
    const auto input = load(file);
    if (!input) return;
    const fuzz::Answer answer = trusted_answer(judge_, *input, file.path);
    ++cases;
    const size_t uncompared = judge_.uncompared();
    bool failed = false;
    for (size_t engine = 0; engine < setup_.engines.size(); ++engine) {
      const std::string& name = setup_.engines[engine].name();
      auto failure = judge_.judge(engine, *input, answer);
      if (!failure && file.was_finding) failure = retry(engine, *input, answer);
      const std::string lead = setup_.engines.size() > 1 ? " in " + spec::printable(name) : "";
      if (failure) {
        failed = true;
        fuzz::Finding finding = fuzz::make_finding(judge_, *input, std::move(*failure));
        finding.path = file.path;
        call_.report(finding, lead + (file.was_finding ? ": still fails" : ""), failing >= kMostShownWhole);
      } else if (call_.args.has("junit")) {
        call_.record({file.path, name});
      }
    }
    const bool by_pair = setup_.self_judging && judge_.uncompared() == uncompared;
    compared += by_pair || answer.source != fuzz::Answer::Source::none ? 1 : 0;
    failing += failed ? 1 : 0;
    if (!failed && file.was_finding) fixed.push_back(spec::printable(file.path.string()));
  }

  std::set<std::string> flaky;  ///< the ids of findings that failed only in some runs
  size_t cases = 0;
  size_t compared = 0;
  size_t failing = 0;
  std::vector<std::string> fixed;

 private:
  std::optional<std::string> load(const Replayed& file) {
    auto stored = file.stored ? fuzz::Corpus::load(file.path, call_.warner())
                              : fuzz::StoredCase{file.path, runner::read_file(file.path)};
    if (!stored || !reader_) return stored ? std::optional(std::move(stored->text)) : std::nullopt;
    try {
      reader_->read(stored->text, file.path, case_);
    } catch (const spec::InputError& error) {
      if (!file.stored) throw;
      call_.warn(std::string(error.what()) + "; left alone");
      call_.record({file.path, "lockstep", "", error.what(), true});
      return {};
    }
    if (!reader_->warning().empty()) call_.warn(reader_->warning());
    return spec::print(*setup_.spec, case_);
  }

  /// A finding counts as fixed only in a fresh process; one recorded as flaky, only in many.
  std::optional<fuzz::Failure> retry(size_t engine, const std::string& input, const fuzz::Answer& answer) {
    for (int tries = flaky.contains(fuzz::content_id(input)) ? 30 : 1; tries > 0; --tries) {
      const runner::Outcome outcome = judge_.engine(engine).run_fresh(input, setup_.limits);
      auto suspicion = judge_.assess(engine, runner::Variant::plain, input, outcome, answer);
      if (auto failure = suspicion ? judge_.confirm(input, *suspicion) : std::nullopt) return failure;
    }
    return {};
  }

  Invocation& call_;
  const fuzz::Setup& setup_;
  fuzz::Judge judge_;
  std::optional<spec::Reader> reader_;
  spec::Case case_;
};

int run_replay(Invocation& call) {
  // Cases from a user's generator alone have no PROBLEM.
  fuzz::Setup setup = call.problem(!call.args.has("engine"));
  call.add_programs(setup);
  const std::vector<Replayed> files = files_to_replay(call, setup);
  call.json()["fixed"] = nlohmann::ordered_json::array();
  if (files.empty()) {
    call.print("there is nothing to replay" +
               (call.args.positional.empty()
                    ? ": " + spec::printable(call.corpus_root(setup).string()) + " has no findings\n"
                    : "\n"));
    if (call.wants_json()) call.note("there is nothing to replay");
    return kFine;
  }
  // A mistyped input should not have to wait for the compiler.
  for (const Replayed& file : files) {
    if (!file.stored && setup.spec && std::filesystem::is_regular_file(file.path))
      read_input(call, *setup.spec, file.path);
  }
  call.build(setup, true);
  Replayer replayer(call, setup);
  if (const std::filesystem::path root = call.corpus_root(setup); call.args.positional.empty()) {
    for (const fuzz::Finding& finding : fuzz::Corpus::open(root).findings([](const std::string&) {})) {
      if (finding.failure.flaky) replayer.flaky.insert(fuzz::content_id(finding.input));
    }
  }
  StatusLine status;
  for (const Replayed& file : files) {
    status.show(fmt::format("replaying: {} of {}", grouped(replayer.cases), counted(files.size(), "case")));
    replayer.replay(file);
    call.json()["cases"] = replayer.cases;
    call.json()["compared"] = replayer.compared;
  }
  call.json()["fixed"] = replayer.fixed;
  std::string text = replayer.failing > 0 ? "\n" : "";
  for (const std::string& path : replayer.fixed) text += "fixed   " + path + "\n";
  call.print(text + fmt::format("replayed {}: {} passed, {} failed\n", counted(replayer.cases, "case"),
                                grouped(replayer.cases - replayer.failing), grouped(replayer.failing)));
  if (replayer.compared < replayer.cases && !setup.checker) {
    call.warn(counted(replayer.cases - replayer.compared, "case") +
              " had no trusted answer, so only crashes and limits were checked");
  }
  return replayer.failing > 0 ? kFound : kFine;
}

}  // namespace

const Command kReplay{"replay",
                      "PROBLEM [FILE|DIR...]",
                      "Runs saved cases (default: the corpus's findings), and says which are fixed.",
                      "replay candy --engine sol.cpp",
                      {},
                      true,
                      run_replay};

}  // namespace lockstep::cli
