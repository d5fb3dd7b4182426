#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "cli/inputs.hpp"
#include "generators/generator.hpp"
#include "runner/files.hpp"

namespace lockstep::cli {
namespace {

constexpr Option kValidateOptions[] = {{"strict", "", "also demands the canonical layout that judges want"}};

int describe_spec(Invocation& call, const spec::Spec& spec) {
  // A spec with no valid case is a mistake too.
  spec::Case example;
  generators::Generator(spec).generate(generators::Size::tiny, 1, 0, example);
  const std::string description = spec::describe(spec);
  call.json()["description"] = description;
  call.json()["fields"] = nlohmann::ordered_json::array();
  for (const spec::Field& field : spec.fields) {
    call.json()["fields"].push_back(
        {{"name", field.name},
         {"operation", spec.nodes[field.node].label},
         {"type", field.type->name},
         {"array", field.is_array()},
         {"least", !field.least.empty() ? field.least : field.show(field.range.low)},
         {"greatest", !field.greatest.empty() ? field.greatest : field.show(field.range.high)},
         {"hidden", field.hidden || field.is_count}});
  }
  call.print(description);
  return kFine;
}

int run_validate(Invocation& call) {
  const fuzz::Setup setup = call.problem();
  if (call.args.positional.empty()) return describe_spec(call, *setup.spec);
  std::vector<std::filesystem::path> files;
  for (const std::string& argument : call.args.positional) {
    const auto inside = std::filesystem::is_directory(argument)
                            ? inputs_in(argument)
                            : std::vector<std::filesystem::path>{argument};
    if (inside.empty()) throw std::runtime_error(argument + " holds no .in files");
    files.insert(files.end(), inside.begin(), inside.end());
  }
  std::optional<runner::Validator> validator = call.validator();
  spec::Reader reader(*setup.spec, call.args.has("strict"));
  spec::Case input;
  size_t rejected = 0;
  nlohmann::ordered_json& results = call.json()["files"] = nlohmann::ordered_json::array();
  for (const std::filesystem::path& file : files) {
    if (runner::stop_requested()) throw runner::Interrupted();
    const std::string text = runner::read_file(file);
    std::string problem;
    try {
      reader.read(text, file, input);
      warn_of_reading(call, *setup.spec, reader, input);
      const runner::Ruling judgement =
          validator ? validator->validate(spec::print(*setup.spec, input)) : runner::Ruling{true};
      if (!judgement.accepted) problem = file.string() + ": the validator rejects it: " + judgement.message;
    } catch (const spec::InputError& error) {
      problem = error.what();
    }
    problem = spec::printable(problem);
    rejected += problem.empty() ? 0 : 1;
    results.push_back(
        {{"input", spec::printable(file.string())}, {"valid", problem.empty()}, {"message", problem}});
    call.record({file, "validate", problem, problem});
    if (!problem.empty()) call.print(problem + (problem.ends_with('\n') ? "" : "\n"));
  }
  call.json()["cases"] = files.size();
  if (files.size() > 1 || rejected == 0) {
    call.print(files.size() == 1 ? "valid\n"
                                 : counted(files.size(), "file") + ": " + grouped(files.size() - rejected) +
                                       " valid, " + grouped(rejected) + " rejected\n");
  }
  return rejected > 0 ? kFound : kFine;
}

}  // namespace

const Command kValidate{"validate",
                        "PROBLEM [FILE|DIR...]",
                        "Checks inputs. With no file, prints the spec as understood.",
                        "validate my.spec tests/*.in --strict",
                        kValidateOptions,
                        false,
                        run_validate};

}  // namespace lockstep::cli
