// From the options to a Setup's programs and limits.
#include <fmt/format.h>

#include "cli/command.hpp"

namespace lockstep::cli {
namespace {

/// The options that decide a verdict, and so belong in a replay command.
constexpr const char* kJudgingOptions[] = {
    "oracle",     "reference",    "checker",      "protocol",   "oracle-where", "corpus",
    "time-limit", "memory-limit", "output-limit", "tolerance",  "cxx",          "cxxflags",
    "input-file", "output-file",  "interactor",   "full-score", "compare"};
constexpr const char* kJudgingSwitches[] = {"ignore-case", "cross-check", "no-sanitize"};

runner::Protocol protocol_of(const Arguments& args) {
  return static_cast<runner::Protocol>(args.choice("protocol", {"testlib", "kattis"}).value_or(0));
}

std::optional<double> quantity(const Arguments& args, const std::string& name, const std::string& example) {
  const std::optional<std::string> word = args.text(name);
  const std::optional<double> value = word ? runner::finite_number(*word) : std::nullopt;
  if (word && value.value_or(-1) < 0) args.reject(name, "a number such as " + example);
  return value;
}

/// How outputs are judged.
void read_judging_options(const Arguments& args, fuzz::Setup& setup) {
  if (args.has("protocol")) setup.convention.protocol = protocol_of(args);
  if (args.has("full-score")) setup.convention.full_score = quantity(args, "full-score", "100");
  runner::Matching& matching = setup.matching;
  matching.tolerance = quantity(args, "tolerance", "1e-6").value_or(matching.tolerance);
  matching.ignore_case |= args.has("ignore-case");
  if (args.has("tolerance")) matching.absolute_error = matching.relative_error = std::nullopt;
  if (const auto layout = args.choice("compare", {"tokens", "lines", "exact"}))
    matching.layout = static_cast<runner::Layout>(*layout);
  setup.cross_checks = args.has("cross-check") && setup.introspects && setup.engines.size() > 1;
  if (args.is_flag("cross-check") && setup.introspects &&
      (setup.engines.size() < 2 || setup.checker || setup.interactor)) {
    throw UsageError(setup.engines.size() < 2
                         ? "--cross-check needs two or more of --engine"
                         : "--cross-check compares outputs, which a checker or an interactor judges already");
  }
  for (const char* option : {"input-file", "output-file"}) {
    if (setup.interactor && args.has(option))
      throw UsageError(
          fmt::format("--{} does not go with --interactor, which talks over stdin and stdout", option));
  }
  if (setup.interactor && setup.checker && setup.convention.protocol == runner::Protocol::kattis)
    throw UsageError("a Kattis interactor leaves no output for a --checker to judge; give only --interactor");
}

}  // namespace

runner::Program Invocation::program_from(const std::string& argument) const {
  return host.program(argument, {args.text("cxx").value_or(""), args.text("cxxflags").value_or("")});
}

void Invocation::add_programs(fuzz::Setup& setup, bool needs_engine) const {
  if (package_) add_package_programs(setup, !args.has("reference"));
  for (const std::string& engine : args.list("engine")) setup.engines.push_back(program_from(engine));
  const std::pair<const char*, std::optional<runner::Program>*> programs[] = {
      {"oracle", &setup.oracle},         {"reference", &setup.reference}, {"checker", &setup.checker},
      {"interactor", &setup.interactor}, {"validator", &setup.validator}, {"generator", &setup.generator}};
  for (const auto& [option, program] : programs) {
    if (const auto argument = args.text(option)) *program = program_from(*argument);
  }
  if (builtin_ != nullptr) {
    if (setup.interactor)
      throw UsageError(setup.name + " is not an interactive problem, so it takes no --interactor");
    setup.seeds = builtin_->seeds();
    if (!setup.oracle)
      setup.oracle = runner::Program::from_function("built-in oracle", builtin_->solve_naively);
    if (setup.engines.empty() && needs_engine) {
      setup.engines.push_back(
          runner::Program::from_source("built-in " + setup.name + " engine", builtin_->engine_source));
    } else if (!setup.reference) {
      setup.reference = runner::Program::from_function("built-in engine", builtin_->solve);
    }
  }
  if (setup.engines.empty() && needs_engine)
    throw UsageError(command + " needs a program to test: give --engine PROGRAM");

  read_judging_options(args, setup);
  if (const auto tier = args.choice("runner", {"auto", "snapshot", "fork-server", "spawn"}))
    setup.run.tier = static_cast<runner::Tier>(*tier);
  setup.run.input_file = args.text("input-file").value_or(setup.run.input_file);
  setup.run.output_file = args.text("output-file").value_or(setup.run.output_file);
  setup.limits.cpu_seconds = args.seconds("time-limit").value_or(setup.limits.cpu_seconds);
  if (setup.limits.cpu_seconds > 86400) args.reject("time-limit", "at most a day");
  setup.limits.memory_bytes = args.bytes("memory-limit").value_or(setup.limits.memory_bytes);
  setup.limits.output_bytes = args.bytes("output-limit").value_or(setup.limits.output_bytes);
  setup.sanitize = !args.has("no-sanitize");
  if (const auto where = args.text("oracle-where"))
    setup.oracle_domain =
        std::make_shared<const spec::Spec>(setup.whole_spec()->narrowed(*where, "--oracle-where"));
  setup.replay_command = replay_command();
  setup.replay_names_engine = args.is_flag("engine") || setup.engines.size() > 1;
}

std::optional<runner::Validator> Invocation::validator() {
  std::optional<runner::Validator> validator;
  if (const auto argument = args.text("validator"))
    building([&] { validator.emplace(program_from(*argument), protocol_of(args)); });
  if (validator || !package_) return validator;
  building([&] {
    fuzz::Setup setup;
    add_package_programs(setup, false);
    if (setup.validator) validator.emplace(setup.validators(), setup.convention.protocol);
  });
  return validator;
}

std::string Invocation::replay_command(bool reference_on_trial) const {
  std::string text = fuzz::shell_word(program) + " replay";
  if (!problem_argument_.empty())
    text += " " + fuzz::shell_word((problem_argument_.starts_with('-') ? "./" : "") + problem_argument_);
  for (const std::string option : kJudgingOptions) {
    if (args.is_flag(option) && !(reference_on_trial && option == "reference"))
      text += fuzz::shell_option(option, *args.text(option));
  }
  for (const std::string option : kJudgingSwitches) text += args.is_flag(option) ? " --" + option : "";
  return text;
}

void Invocation::build(const fuzz::Setup& setup, bool checking, bool coverage) {
  building([&] {
    setup.build();
    std::vector<runner::BuildJob> jobs = checking ? setup.checking_builds() : std::vector<runner::BuildJob>();
    for (const runner::Program& engine : setup.engines) {
      if (coverage) jobs.push_back({engine, runner::Variant::coverage});
    }
    try {
      runner::build_all(jobs);
    } catch (const runner::CompileError& error) {
      warn(std::string("going on without a sanitizer, poisoned or coverage build: ") + error.what());
    }
  });
}

std::filesystem::path Invocation::corpus_root(const fuzz::Setup& setup) const {
  return args.text("corpus").value_or(fuzz::Corpus::default_root(setup.name));
}

}  // namespace lockstep::cli
