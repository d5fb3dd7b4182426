// From PROBLEM to a Setup's spec.
#include <fmt/ranges.h>
#include <strings.h>

#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "runner/files.hpp"
#include "runner/posix.hpp"
#include "testset/audit/problem.hpp"

namespace lockstep::cli {
namespace {

constexpr const char* kFolderSpec = "problem.spec";

const fuzz::Builtin* find_builtin(const Host& host, const std::string& name) {
  const auto found = std::ranges::find(host.builtins, name, &fuzz::Builtin::name);
  return found == host.builtins.end() ? nullptr : &*found;
}

bool is_spec_name(const std::filesystem::path& path) {
  return strcasecmp(path.extension().c_str(), ".spec") == 0;
}

/// Where PROBLEM may be left out. A bare word that names no file is taken for a mistyped problem.
bool names_a_problem(const Host& host, const std::string& word) {
  std::error_code unreadable;
  const bool mistyped = word != "-" && word.find_first_of("./") == std::string::npos && !word.empty() &&
                        !std::filesystem::exists(word, unreadable);
  return mistyped || find_builtin(host, word) != nullptr || is_spec_name(word) ||
         is_named_as_statement(word) || testset::audit::is_package(word) ||
         std::filesystem::exists(std::filesystem::path(word) / kFolderSpec, unreadable);
}

std::string folder_name(const std::filesystem::path& folder) {
  const std::string own = std::filesystem::canonical(folder).filename();
  return own.empty() ? "problem" : own;
}

/// The comments that start with TODO or GUESS.
size_t count_open_marks(const std::string& spec) {
  return std::ranges::count_if(runner::split_lines(spec), [](std::string_view line) {
    return line.find("# TODO") != std::string_view::npos || line.find("# GUESS") != std::string_view::npos;
  });
}

/// A file of another name may be an input or a program whose PROBLEM was forgotten. An input of numbers even
/// parses, as lines of literals.
spec::Spec read_spec(const std::filesystem::path& path, const std::string& program) {
  if (is_spec_name(path)) return spec::Spec::parse(runner::read_file(path), path);
  const std::string hint = fmt::format(
      "{} was taken for the PROBLEM, which comes first: a built-in name, a .spec file or a statement. To "
      "draft a spec "
      "from this file, run:\n  {} draft {} -o problem.spec",
      path.string(), program, fuzz::shell_word(path.string()));
  try {
    spec::Spec spec = spec::Spec::parse(runner::read_file(path), path);
    if (!spec.fields.empty()) return spec;
  } catch (const spec::SpecError& error) {
    throw UsageError(fmt::format("{}\n{}", error.what(), hint));
  }
  throw UsageError(hint);
}

}  // namespace

void Invocation::pick() {
  picks_ = pick_files(args);
  std::vector<std::string> said = picks_.said;
  if (const Samples& samples = picks_.samples; !samples.all.empty()) {
    said.push_back(fmt::format("{} from {}{}", counted(samples.all.size(), "sample"),
                               samples.places[0].lexically_normal().string(),
                               samples.places.size() > 1 ? " and others" : ""));
  }
  if (!said.empty()) note(fmt::format("picked {}", fmt::join(said, ", ")));
  if (picks_.samples.interactive && !args.has("interactor"))
    throw UsageError("this problem is interactive, so it needs an --interactor");
}

fuzz::Setup Invocation::no_problem(bool required) {
  // A spec from samples alone is a guess, which is not made unasked.
  const Samples samples =
      picks_.name.empty() && command != "replay" && command != "test" ? shared_samples("") : picks_.samples;
  std::string hint = fmt::format("{} draft", program);
  for (const std::filesystem::path& place : samples.places) hint += " " + fuzz::shell_word(place.string());
  hint = fmt::format("To draft a spec from {}, run:\n  {}{} -o {}",
                     samples.all.empty() ? "the statement" : "the samples, or better the statement too", hint,
                     samples.all.empty() ? " STATEMENT" : "",
                     fuzz::shell_word((picks_.name.empty() ? "problem" : picks_.name) + ".spec"));
  if (required)
    throw UsageError(command + " needs a PROBLEM: a built-in name, a .spec file or a statement. " + hint);
  if (command == "fuzz" && !samples.all.empty())
    note("With no spec, a failing case cannot be minimised. " + hint);
  fuzz::Setup setup;
  setup.name = picks_.name.empty() ? "custom" : spec::printable(picks_.name);
  if (args.has("corpus") && fuzz::Corpus::exists(*args.text("corpus")))
    setup.name = fuzz::Corpus::open(*args.text("corpus")).problem();
  // The command that replays a finding has no other way to know the corpus.
  if (!picks_.name.empty() && !args.has("corpus")) args.add("corpus", fuzz::Corpus::default_root(setup.name));
  // A contest's usual limit, where a folder of its kind was picked.
  if (!picks_.name.empty() || command == "test")
    setup.limits.cpu_seconds = picks_.samples.seconds.value_or(spec::JudgeLimits().seconds);
  setup.limits.memory_bytes = picks_.samples.memory_bytes.value_or(setup.limits.memory_bytes);
  return setup;
}

fuzz::Setup Invocation::draft_problem(const std::filesystem::path& statement, bool required) {
  const std::string text = runner::read_file(statement);
  Samples& samples = picks_.samples;
  if (picks_.name.empty()) samples = own_samples(statement.parent_path(), statement.stem());
  draft::Draft made;
  try {
    made = draft::make({statement, text, samples.all, samples.seconds, samples.memory_bytes});
  } catch (const std::runtime_error& error) {
    if (required || command != "test") throw;
    note(fmt::format("going on without a spec: {}", error.what()));
    for (draft::Sample& sample : draft::samples_in(statement, text)) samples.add(std::move(sample));
    return no_problem(false);
  }
  for (draft::Sample& sample : made.samples) samples.add(std::move(sample));
  if (made.needs_interactor && !args.has("interactor"))
    throw UsageError(
        statement.string() +
        " is an interactive problem, so it needs an --interactor and a spec of that one's input");
  const size_t open = made.unread.size() + made.guesses.size();
  note(fmt::format("drafted a spec from {}{}; to see or edit it, run: {} draft {}", statement.string(),
                   open == 0 ? "" : fmt::format(", with {} unread or guessed", counted(open, "point")),
                   program, fuzz::shell_word(statement.string())));
  if (made.needs_checker && !args.has("checker"))
    add_caveat(
        "The statement allows several answers, and there is no --checker, so an output that differs may be "
        "right.");
  return fuzz::setup_for(spec::printable(problem_name_of(statement)),
                         spec::Spec::parse(made.spec, "the draft of " + statement.string()));
}

fuzz::Setup Invocation::read_problem(const std::string& argument, bool required) {
  if ((builtin_ = find_builtin(host, argument)) != nullptr)
    return fuzz::setup_for(argument, spec::Spec::parse(std::string(builtin_->spec), argument + ".spec"));
  std::error_code unreadable;
  std::filesystem::path path = argument;
  if (testset::audit::is_package(path) && !testset::audit::is_taken(path / kFolderSpec))
    return package_problem(path, required);
  if (std::filesystem::is_directory(path, unreadable)) path /= kFolderSpec;
  if (!std::filesystem::exists(path, unreadable) && !is_spec_name(argument) &&
      !std::filesystem::is_directory(argument, unreadable)) {
    if (std::filesystem::exists(argument + ".spec", unreadable)) {
      throw UsageError(
          fmt::format("unknown problem {}; did you mean {}.spec?", spec::quoted_token(argument), argument));
    }
    std::string known;
    for (const fuzz::Builtin& builtin : host.builtins) known += fmt::format("{}, ", builtin.name);
    throw UsageError(fmt::format("unknown problem {}, and no such file; give {}or the path of a .spec file",
                                 spec::quoted_token(argument), known));
  }
  spec_file_ = path;
  const std::string name = path.filename() == kFolderSpec
                               ? folder_name(path.has_parent_path() ? path.parent_path() : ".")
                               : path.stem().string();
  try {
    return fuzz::setup_for(spec::printable(name), read_spec(path, program));
  } catch (const spec::SpecError& error) {
    if (command != "test") throw;
    warn(std::string("going on without the spec: ") + error.what());
    return no_problem(false);
  } catch (const UsageError&) {
    // Copied text is a statement if it has samples, which neither a spec nor an input has.
    if (!is_named_as_statement(path) &&
        (path.extension() != ".txt" || draft::samples_in(path, runner::read_file(path)).empty()))
      throw;
  }
  return draft_problem(path, required);
}

fuzz::Setup Invocation::problem(bool required) {
  std::vector<std::string>& words = args.positional;
  const bool optional = !required || args.has("problem") || !picks_.name.empty();
  if (!host.pair && !words.empty() && (!optional || names_a_problem(host, words[0]))) {
    problem_argument_ = words[0];
    words.erase(words.begin());
  }
  const std::string argument =
      problem_argument_.empty() ? args.text("problem").value_or("") : problem_argument_;
  if (args.is_flag("problem")) problem_argument_ = argument;
  fuzz::Setup setup = host.pair          ? *host.pair
                      : argument.empty() ? no_problem(required)
                                         : read_problem(argument, required);
  setup.clock = host.clock;
  setup.tally = tally_;
  setup.corpus = corpus_root(setup);
  json()["problem"] = setup.name;
  for (const char* option : {"subtask", "where", "oracle-where"}) {
    if (args.has(option) && !setup.spec) throw UsageError(fmt::format("--{} needs a PROBLEM", option));
  }
  if (const auto subtask = args.text("subtask"))
    setup.spec = std::make_shared<const spec::Spec>(setup.spec->subtask(*subtask));
  if (const auto where = args.text("where"))
    setup.spec = std::make_shared<const spec::Spec>(setup.spec->narrowed(*where));
  if (!setup.spec) return setup;
  for (const std::string& warning : setup.spec->warnings) warn(warning);
  if (const size_t marks = count_open_marks(setup.spec->text()); marks > 0 && !args.has("validator")) {
    caveats_.push_back(fmt::format("This input may be invalid: the spec still has {} marked TODO or GUESS.",
                                   counted(marks, "line")));
  }
  if (setup.spec->visible && args.has("validator")) {
    spec::Spec vouched = *setup.spec;
    vouched.vouched = true;
    setup.spec = std::make_shared<const spec::Spec>(std::move(vouched));
  }
  return setup;
}

}  // namespace lockstep::cli
