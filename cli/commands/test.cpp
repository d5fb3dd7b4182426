#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/format.hpp"
#include "cli/replayer.hpp"

namespace lockstep::cli {
namespace {

constexpr Option kTestOptions[] = {
    {"watch", "", "runs again whenever a program, the spec or a sample is saved"}};

Samples samples_to_test(const Invocation& call) {
  Samples samples;
  for (const std::string& path : call.args.positional) add_samples(path, samples);
  if (!call.args.positional.empty()) return samples;
  samples = call.picks().samples;
  if (samples.all.empty() && !call.spec_file().empty())
    samples = own_samples(call.spec_file().parent_path(), call.spec_file().stem());
  if (samples.all.empty() && call.picks().name.empty())
    samples = shared_samples(call.spec_file().parent_path());
  return samples;
}

/// One line for the case, and its entry in the JSON.
void show_test(Invocation& call, const Replayed& file, const fuzz::Judgement& judgement,
               const runner::Outcome* outcome) {
  const std::string name = spec::printable(file.path.string());
  const bool unanswered = judgement.undecided && judgement.undecided->doubt == fuzz::Doubt::no_answer;
  const std::string_view verdict = judgement.failed()    ? to_string(judgement.failures[0].verdict)
                                   : unanswered          ? "no-answer"
                                   : judgement.undecided ? "undecided"
                                                         : "passed";
  const Ink ink = judgement.failed() ? Ink::bad : judgement.undecided ? Ink::mark : Ink::good;
  nlohmann::ordered_json& tests = call.json()["tests"];
  call.print(fmt::format("{}{}  {:>9}  {}\n", call.json()["findings"].empty() ? "" : "\n",
                         painted(ink, fmt::format("{:<12}", verdict)),
                         outcome != nullptr ? fmt::format("{:.3f} s", outcome->cpu_seconds) : "sanitized",
                         name));
  if (outcome == nullptr) {
    for (nlohmann::ordered_json& test : tests) {
      if (test["name"] == name) test["verdict"] = verdict;
    }
    return;
  }
  tests.push_back({{"name", name}, {"verdict", verdict}, {"seconds", outcome->cpu_seconds}});
  if (unanswered && !judgement.failed()) call.print(excerpt(outcome->output));
}

int run_test(Invocation& call) {
  fuzz::Setup setup = call.problem(false);
  setup.introspects = true;
  call.add_programs(setup);
  if (setup.engines.size() > 1) throw UsageError("test runs one program; replay and fuzz take several");
  const Samples samples = samples_to_test(call);
  std::vector<Replayed> files;
  for (const draft::Sample& sample : samples.all) {
    spec::Case input;
    const bool is_dialogue =
        setup.interactor && call.args.positional.empty() &&
        (samples.interactive ||
         (setup.spec && !spec::Reader(*setup.whole_spec()).try_read(sample.input, input)));
    if (is_dialogue)
      call.note(sample.name + " is left out: it is one side of a dialogue, and no input of the interactor's");
    if (!is_dialogue) files.push_back({.path = sample.name, .sample = &sample});
  }
  if (fuzz::Corpus::exists(setup.corpus)) {
    using Shelf = fuzz::Corpus::Shelf;
    add_shelves(call, fuzz::Corpus::open(setup.corpus, setup.spec ? setup.name : ""),
                {Shelf::samples, Shelf::findings, Shelf::pending}, files);
  }
  call.json()["tests"] = nlohmann::ordered_json::array();
  if (files.empty()) {
    throw std::runtime_error(
        "there is nothing to run: no samples and no saved findings. Samples are NAME.in with NAME.ans or "
        "NAME.out, beside "
        "the program or in test/, tests/ or data/sample/; in1.txt with ans1.txt; CPH's; or those of a "
        "statement. Name "
        "their folder after the program");
  }
  Replayer replayer(call, setup);
  replayer.judged = std::bind_front(show_test, std::ref(call));
  replayer.run(files);
  call.json()["fixed"] = replayer.fixed;
  const nlohmann::ordered_json& tests = call.json()["tests"];
  if (tests.empty()) throw std::runtime_error("none of the saved cases could be run");
  const auto passed = static_cast<size_t>(std::count_if(
      tests.begin(), tests.end(), [](const auto& test) { return test["verdict"] == "passed"; }));
  const size_t open = tests.size() - passed - replayer.failing;
  call.print(fmt::format("\n{}: {} passed, {} failed{}\n", counted(tests.size(), "case"), grouped(passed),
                         grouped(replayer.failing), open == 0 ? "" : ", " + grouped(open) + " not judged"));
  return replayer.conclusion();
}

}  // namespace

const Command kTest{"test",
                    "[PROBLEM] PROGRAM [SAMPLE|DIR...]",
                    "Runs a program on its samples and then on the saved findings. It needs no spec.",
                    "test a.cpp",
                    kTestOptions,
                    false,
                    run_test,
                    true};

}  // namespace lockstep::cli
