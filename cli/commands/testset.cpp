#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "fuzz/judge/conclusion.hpp"
#include "runner/files.hpp"
#include "runner/language.hpp"
#include "testset/package/package.hpp"

namespace lockstep::cli {
namespace {

using testset::Record;
using testset::TestSet;

constexpr Option kTestsetOptions[] = {
    {"output,o", "DIR", "where the tests go: a new directory, or one that lockstep wrote"},
    {"format", "NAME", "plain (default), kattis, icpc-2025, polygon, hydro, luogu or oj"},
    {"wrong", "PROGRAM",
     "must fail some test; a folder is each source in it; slow.cpp:2,3 must fail those subtasks", true},
    {"generator-args", "FILE", "each line is the arguments of one call of --generator, and makes one test"},
    {"sample", "FILE", "a sample input; an .ans or .out file beside it is checked", true},
    {"mutants", "N",
     "how many faulty variants of the reference to defeat (default: as many as --time allows)"},
    {"max-tests", "N", "samples included (default: 40, and one for each line of --generator-args)"},
    {"time", "TIME", "how long to search at most (default: 5m)"},
};

/// Those of --sample; or else the corpus's, and sample*.in beside a problem.spec.
std::vector<testset::Sample> find_samples(Invocation& call, const fuzz::Setup& setup,
                                          const fuzz::Corpus& corpus) {
  namespace fs = std::filesystem;
  std::vector<fs::path> files;
  for (const std::string& file : call.args.list("sample")) files.emplace_back(file);
  if (files.empty()) {
    files = corpus.list(fuzz::Corpus::Shelf::samples, call.warner());
    const fs::path spec = setup.spec ? setup.spec->document->source->name : "";
    if (spec.filename() == "problem.spec") {
      for (const auto& entry : fs::directory_iterator(fs::absolute(spec).parent_path())) {
        if (entry.path().filename().string().starts_with("sample") && entry.path().extension() == ".in")
          files.push_back(spec.parent_path() / entry.path().filename());
      }
    }
    std::ranges::sort(files);
  }
  std::vector<testset::Sample> samples;
  samples.reserve(files.size());
  for (const fs::path& file : files) samples.push_back({file, runner::read_file(file), answer_beside(file)});
  if (samples.empty() && call.builtin() != nullptr) {
    for (std::string& input : call.builtin()->samples())
      samples.push_back({fmt::format("{} of the statement", samples.size() + 1), std::move(input)});
  }
  return samples;
}

void plan_mutants(Invocation& call, const std::vector<testset::SourceFile>& reference,
                  const std::string& path, testset::Options& options) {
  constexpr double kSecondsPerMutant = 0.5;
  const std::optional<uint64_t> asked = call.args.number("mutants", 0, 100'000);
  options.mutants = asked.value_or(static_cast<size_t>(std::min(options.seconds / kSecondsPerMutant, 500.0)));
  const runner::Language* language = reference.empty() ? nullptr : runner::language_of(reference[0].name);
  if (language == nullptr || !language->abilities.mutants) {
    if (asked.value_or(0) > 0)
      throw UsageError("--mutants needs a --reference that is a C, C++ or Python source file");
    options.mutants = 0;
    return;
  }
  options.insists_on_mutants = asked.has_value();
  options.mutated_name = reference[0].name;
  options.mutated_source = reference[0].text;
  if (path.empty()) return;
  options.mutant_build = {call.args.text("cxx").value_or(""), call.args.text("cxxflags").value_or(""),
                          std::filesystem::path(path).parent_path()};
}

/// The sources in a folder and below it; or else the argument itself.
std::vector<std::string> programs_in(const std::string& argument) {
  namespace fs = std::filesystem;
  if (std::error_code unreadable; !fs::is_directory(argument, unreadable)) return {argument};
  std::vector<std::string> files;
  for (auto entry = fs::recursive_directory_iterator(argument); entry != fs::end(entry); ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file() && runner::language_of(entry->path()) != nullptr) {
      files.push_back(entry->path());
    }
  }
  if (files.empty()) throw UsageError("--wrong " + argument + " holds no source file");
  std::ranges::sort(files);
  return files;
}

void plan_wrong_programs(Invocation& call, const fuzz::Setup& setup, testset::Options& options) {
  for (std::string argument : call.args.list("wrong")) {
    std::vector<std::string> subtasks;
    // A command line may have a colon of its own.
    if (const size_t colon = argument.rfind(':'); colon != std::string::npos && !runner::exists(argument) &&
                                                  runner::exists(argument.substr(0, colon))) {
      if (!setup.spec || !options.subtasks)
        throw UsageError("--wrong " + argument + " names subtasks, but these tests have none");
      std::istringstream names(argument.substr(colon + 1));
      for (std::string name; std::getline(names, name, ',');) {
        if (std::ranges::count(setup.spec->subtasks(), name, &spec::Subtask::name) == 0)
          throw UsageError(
              fmt::format("--wrong {}: no subtask is named {}", argument, spec::quoted_token(name)));
        subtasks.push_back(name);
      }
      argument.resize(colon);
    }
    for (const std::string& program : programs_in(argument)) {
      options.must_fail[options.wrong.size()] = subtasks;
      options.wrong.push_back(call.program_from(program));
    }
  }
}

std::vector<testset::Order> read_orders(Invocation& call) {
  const std::optional<std::string> file = call.args.text("generator-args");
  if (!file) return {};
  if (!call.args.has("generator")) throw UsageError("--generator-args needs a --generator PROGRAM");
  std::string text = read_text(*file);
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::vector<testset::Order> orders;
  size_t number = 0;
  for (std::string_view line : runner::split_lines(text)) {
    ++number;
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (!line.empty() && !line.starts_with('#'))
      orders.push_back({fmt::format("{}:{}", *file, number), std::string(line)});
  }
  if (orders.empty()) throw std::runtime_error(*file + " has no line of arguments");
  return orders;
}

const testset::Format& chosen_format(Invocation& call, const fuzz::Setup& setup,
                                     const std::filesystem::path& directory) {
  std::vector<std::string_view> names;
  for (const testset::Format& format : testset::formats()) names.push_back(format.name);
  const testset::Format& format = testset::formats()[call.args.choice("format", names).value_or(0)];
  if ((setup.checker || setup.interactor) && format.protocol &&
      *format.protocol != setup.convention.protocol) {
    throw UsageError(fmt::format("--format {} needs {} that speaks --protocol {}", format.name,
                                 setup.interactor ? "an interactor" : "a checker",
                                 format.protocol == runner::Protocol::kattis ? "kattis" : "testlib"));
  }
  const std::string name =
      (std::filesystem::absolute(directory) / "").lexically_normal().parent_path().filename();
  if (format.needs_plain_name &&
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789") != std::string::npos)
    call.warn("the judge wants a directory named with a-z and 0-9 only, not " + name);
  return format;
}

char mark_letter(const testset::Mark& mark) {
  return mark.failure ? "WCITMO"[static_cast<int>(*mark.failure)] : mark.ran ? '.' : '?';
}

std::string test_list(const TestSet& set) {
  std::string text;
  for (size_t i = 0; i < set.tests.size(); ++i) {
    const testset::Test& test = set.tests[i];
    const std::string group =
        !set.has_subtasks()
            ? ""
            : fmt::format("{:<11}", test.group ? "subtask " + set.groups[*test.group].name : "");
    const auto cut = [](std::string words, size_t width) {
      const size_t end = words.find(' ', width);
      return spec::printable(end == std::string::npos ? words
                                                      : words.replace(end, std::string::npos, " ..."));
    };
    const std::string origin =
        cut(test.origin, 70) + (test.holds.empty() ? "" : "  [" + cut(test.holds, 30) + "]");
    text += fmt::format("{}  {}{:>12}  {}\n", testset::test_number(set, i), spec::printable(group),
                        grouped(test.input.size()) + " B", origin);
  }
  return text;
}

/// A column per test, numbered downwards, with a gap between groups.
std::string matrix(const TestSet& set) {
  const auto row = [&](auto cell) {
    std::string text;
    for (size_t i = 0; i < set.tests.size(); ++i)
      text += std::string(i > 0 && set.tests[i].group != set.tests[i - 1].group ? " " : "") + cell(i);
    return text;
  };
  std::string body;
  for (const Record& record : set.records) {
    if (record.role == Record::Role::mutant) continue;
    const std::string score = set.has_subtasks()       ? fmt::format("{:>5}", set.score(record))
                              : record.failures() == 0 ? "passes"
                                                       : "fails ";
    body += fmt::format("{}  {}  {}\n", row([&](size_t i) { return mark_letter(record.marks[i]); }), score,
                        spec::printable(record.name));
  }
  if (body.empty()) return "";
  std::string head = "\n";
  for (size_t digit = 0; digit < testset::test_number(set, 0).size(); ++digit)
    head += row([&](size_t i) { return testset::test_number(set, i)[digit]; }) + "\n";
  if (set.has_subtasks()) head.insert(head.size() - 1, "  score");
  return head + body + "(. passed, W wrong answer, C crash, I idle, T time, M memory, O output, ? not run)\n";
}

/// Returns whether a wrong program passes what it must fail.
bool report_programs(Invocation& call, const TestSet& set) {
  bool undefeated = false;
  size_t mutants = 0;
  auto survivors = nlohmann::ordered_json::array();
  std::string diffs;
  call.json()["programs"] = nlohmann::ordered_json::array();
  for (const Record& record : set.records) {
    const std::string name = spec::printable(record.name);
    const bool passes = record.failures() == 0;
    if (record.role == Record::Role::mutant) {
      ++mutants;
      if (!passes) continue;
      const auto untried = static_cast<size_t>(std::ranges::count(record.marks, false, &testset::Mark::ran));
      survivors.push_back({{"name", name},
                           {"diff", spec::printable(record.diff)},
                           {"untried", untried},
                           {"searched", record.searched}});
      diffs += fmt::format("\nsurvivor: {}{}\n{}", name,
                           untried > 0           ? fmt::format(" (no time for {})", counted(untried, "test"))
                           : record.searched > 0 ? fmt::format(" (and {:.1f} s of fuzzing)", record.searched)
                                                 : " (not fuzzed)",
                           spec::printable(record.diff));
      continue;
    }
    const bool wrong = record.role == Record::Role::wrong;
    std::string marks;
    for (const testset::Mark& mark : record.marks) marks += mark_letter(mark);
    call.json()["programs"].push_back({{"name", name},
                                       {"role", wrong ? "wrong" : "engine"},
                                       {"marks", marks},
                                       {"failed_tests", record.failures()},
                                       {"score", set.score(record)},
                                       {"spared", record.spared}});
    const std::string escape = !wrong   ? ""
                               : passes ? "passes every test"
                               : record.spared.empty()
                                   ? ""
                                   : fmt::format("passes subtask {}", fmt::join(record.spared, ", "));
    if (wrong || passes) call.record({wrong ? "fails some test" : "passes every test", record.name, escape});
    if (!escape.empty())
      diffs.insert(0, fmt::format("\nnot defeated: {} {}\n", name, spec::printable(escape)));
    undefeated |= !escape.empty();
  }
  call.json()["mutants"] = {
      {"built", mutants}, {"defeated", mutants - survivors.size()}, {"survivors", survivors}};
  call.print(diffs + "\n");
  if (mutants > 0)
    call.print(fmt::format("mutants  {} of {} defeated\n", mutants - survivors.size(), mutants));
  if (!survivors.empty())
    call.warn(counted(survivors.size(), "mutant") +
              " passed every test; a survivor may be as correct as the reference");
  return undefeated;
}

int report_tests(Invocation& call, const TestSet& set, const std::filesystem::path& directory,
                 const std::vector<std::string>& paths) {
  call.print((set.findings.empty() ? "" : "\n") + test_list(set) + matrix(set));
  const bool undefeated = report_programs(call, set);
  for (size_t i = 0; i < set.tests.size(); ++i) {
    const testset::Test& test = set.tests[i];
    call.json()["tests"].push_back({{"input", paths[i]},
                                    {"sample", !test.group},
                                    {"origin", spec::printable(test.origin)},
                                    {"holds", spec::printable(test.holds)}});
    if (test.group && set.has_subtasks())
      call.json()["tests"].back()["subtask"] = spec::printable(set.groups[*test.group].name);
  }
  const auto audited = std::ranges::count(set.tests, true, &testset::Test::oracle_agrees);
  call.json()["output"] = spec::printable(directory.string());
  call.record({"testset", "reference"});
  call.print(call.args.has("interactor") ? "checked  the interactor accepts the reference on every test\n"
             : audited > 0               ? fmt::format("oracle   confirmed {} of the answers\n", audited)
                                         : "oracle   confirmed no answer, so all rest on the reference\n");
  call.print(fmt::format("written  {} of {} to {} (seed {})\n", set.tests.size(),
                         counted(set.candidates, "candidate"), spec::printable(directory.string()),
                         call.seed()));
  for (const auto& [name, why] : set.lost) {
    call.print(spec::printable(fmt::format("left out subtask {}: {}\n", name, why)));
    call.json()["lost_subtasks"].push_back(spec::printable(name));
    call.record({"has tests", "subtask " + name, why});
  }
  return undefeated || !set.findings.empty() || !set.lost.empty() ? kFound : kFine;
}

int run_testset(Invocation& call) {
  fuzz::Setup setup = call.problem(!call.args.has("generator"));
  call.expect_positional(0, 0, "");
  const std::filesystem::path directory = call.args.text("output").value_or("");
  if (directory.empty()) throw UsageError("testset needs a directory for the tests: give -o DIR");
  testset::Options options{call.args.seconds("time").value_or(300), call.seed(), call.jobs()};
  if (!std::isfinite(options.seconds)) call.args.reject("time", "a time that ends, such as 5m");
  options.orders = read_orders(call);
  options.max_tests =
      call.args.number("max-tests", 1, 1000).value_or(options.max_tests + options.orders.size());
  options.subtasks = !call.args.has("subtask");
  call.add_programs(setup, false);
  if (!setup.reference)
    throw UsageError("testset needs a correct program for the answers: give --reference PROGRAM");
  std::vector<testset::SourceFile> reference = testset::sources_of(setup.reference->source_path());
  if (call.builtin() != nullptr && !call.args.has("reference")) {
    // As a source, it has coverage, and its memory is not lockstep's.
    reference = {{setup.name + ".cpp", std::string(call.builtin()->engine_source)}};
    setup.reference = runner::Program::from_source("built-in " + setup.name + " engine", reference[0].text);
  }
  plan_mutants(call, reference, setup.reference->source_path(), options);
  const testset::Format& format = chosen_format(call, setup, directory);
  options.needs_sample = format.needs_sample;
  options.max_bytes = format.max_bytes;
  options.measures_margins = format.lay_out == testset::lay_out_icpc_2025;
  if (format.max_seconds > 0 && !call.args.has("max-tests")) {
    options.max_tests = std::clamp<size_t>(
        static_cast<size_t>(format.max_seconds / setup.limits.cpu_seconds),
        std::min(options.max_tests, (setup.spec ? setup.spec->subtasks().size() : 0) + 4), options.max_tests);
  }
  plan_wrong_programs(call, setup, options);
  const std::vector<std::filesystem::path> given = given_files(call);
  for (const std::string& name : testset::check_destination(directory))
    refuse_to_replace_given(given, directory / name);
  const fuzz::Corpus corpus = fuzz::Corpus::create(setup.corpus, setup.name);
  options.samples = find_samples(call, setup, corpus);

  fuzz::Setup everything = setup;
  everything.engines.insert(everything.engines.end(), options.wrong.begin(), options.wrong.end());
  call.build(everything, false, false);
  everything.engines = {*setup.reference};
  call.build(everything, false, true);
  call.note(fmt::format("building tests for {} with seed {}", setup.name, options.seed));

  StatusLine status;
  options.status = [&](const std::string& text) { status.show(spec::printable(text)); };
  options.warn = call.warner();
  options.note = call.noter();
  // A built-in reference is what `replay` runs when it is given no engine.
  options.reference_replay = call.replay_command(true);
  if (const auto name = call.args.text("reference"))
    options.reference_replay += fuzz::shell_option("engine", *name);
  const TestSet set = testset::build_tests(setup, options);
  for (const fuzz::Finding& finding : set.findings)
    call.report(finding,
                (set.tests.empty() ? " in the reference " : " in ") + spec::printable(finding.engine));
  if (set.tests.empty()) {
    call.print("\nno tests were written\n");
    return kFound;
  }
  if (const std::string why = fuzz::why_unsound(setup); !why.empty()) throw std::runtime_error(why);
  for (const std::string& weakness : fuzz::weaknesses(setup)) call.warn(weakness);
  return report_tests(
      call, set, directory,
      testset::write_package({setup, set, reference, options.seed}, format, directory, options.warn));
}

}  // namespace

const Command kTestset{
    "testset",
    "[PROBLEM] -o DIR",
    "Builds a judge's tests, chosen to defeat wrong programs and mutants of the reference.",
    "testset my.spec --reference good.cpp --wrong slow.cpp -o tests",
    kTestsetOptions,
    false,
    run_testset};

}  // namespace lockstep::cli
