#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "cli/inputs.hpp"
#include "cli/outputs.hpp"
#include "generators/generator.hpp"
#include "generators/reach.hpp"
#include "runner/files.hpp"
#include "spec/text.hpp"

namespace lockstep::cli {
namespace {

constexpr Option kGenerateOptions[] = {
    {"size", "SIZE", "tiny, small (default), medium or max; also values, wide and large"},
    {"count", "N", "how many cases to write into the directory (default: 1)"},
    {"output,o", "DIR", "writes DIR/*.in, instead of one case to stdout"},
};
constexpr uint64_t kMostRejectionsInARow = 5000;

int run_generate(Invocation& call) {
  const fuzz::Setup setup = call.problem();
  call.expect_positional(0, 0, "");
  const spec::Spec& spec = *setup.spec;
  const auto size = generators::parse_size(call.args.text("size").value_or("small"));
  if (!size) call.args.reject("size", "one of tiny, small, values, wide, medium, large, max");
  const uint64_t count = call.args.number("count", 1, 10'000'000).value_or(1);
  const auto directory = call.args.text("output");
  if (count > 1 && !directory) throw UsageError("--count needs a directory to write to: give -o DIR");
  const auto path_of = [&](uint64_t number) {
    return std::filesystem::path(*directory) /
           fmt::format("{:0{}}.in", number, std::max<size_t>(3, std::to_string(count).size()));
  };
  const std::vector<std::filesystem::path> given = given_files(call);
  for (uint64_t number = 1; directory && number <= count && std::filesystem::exists(*directory); ++number) {
    const std::filesystem::path path = path_of(number);
    refuse_to_replace_given(given, path);
    if (const auto answer = answer_file_of(path)) {
      throw UsageError(
          fmt::format("{} has its answer in {}, and nothing was written; give -o another directory",
                      path.string(), answer->string()));
    }
  }
  std::optional<runner::Validator> validator = call.validator();
  if (directory) runner::make_directory(*directory);

  generators::Generator generator(spec);
  generators::Reach reach(spec);
  spec::Builder builder(spec);
  spec::Case input;
  std::string text;
  for (uint64_t written = 0, number = 0, rejections = 0; written < count; ++number) {
    if (runner::stop_requested()) throw runner::Interrupted();
    generator.generate(*size, call.seed(), number, input);
    spec::print(spec, input, text);
    if (validator && !validator->validate(text).accepted) {
      rejections += 1 + text.size() / 50'000;
      if (rejections > kMostRejectionsInARow)
        throw std::runtime_error(
            "the validator keeps rejecting cases of this size; check it, and --protocol");
      continue;
    }
    rejections = 0;
    call.json()["cases"] = ++written;
    if (!directory) break;
    reach.add(builder, input);
    runner::save_file(path_of(written), text);
  }
  if (!directory) {
    if (!call.args.has("seed")) call.note(fmt::format("seed {}", call.seed()));
    if (call.wants_json()) call.json()["text"] = text;
    call.print(text);
    return kFine;
  }
  std::vector<std::string> missing = reach.missing_operations(spec);
  call.json()["missing_operations"] = missing;
  call.json()["missing_bounds"] = reach.missing_bounds(spec);
  for (std::string& label : missing) label.insert(0, "the operation ");
  std::ranges::copy(reach.missing_bounds(spec), std::back_inserter(missing));
  call.print(fmt::format("wrote {} to {} (seed {})\n", counted(count, "case"), spec::printable(*directory),
                         call.seed()));
  call.print(missing.empty() ? "every operation and bound was reached\n"
                             : fmt::format("never reached:\n  {}\n", fmt::join(missing, "\n  ")));
  return kFine;
}

}  // namespace

const Command kGenerate{"generate",
                        "PROBLEM",
                        "Writes valid cases: one to stdout, or many into a directory.",
                        "generate my.spec --size max --count 10 -o tests",
                        kGenerateOptions,
                        false,
                        run_generate};

}  // namespace lockstep::cli
