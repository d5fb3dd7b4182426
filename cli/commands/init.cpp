#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "cli/command.hpp"
#include "runner/files.hpp"
#include "scaffold/scaffold.hpp"

namespace lockstep::cli {
namespace {

constexpr std::string_view kStarterSpec =
    R"(# The problem's input, in nearly the words of its statement. Edit this example.
# `lockstep validate` shows how it is understood, and `lockstep generate` prints a case.
time_limit 2s
memory_limit 256MB

# One line of input per line here, with its conditions after `where`.
n q   where 1 <= n, q <= 2*10^5
a[n]  where |a| <= 10^9

# A repeat reads its block that many times. With labels, it reads one operation each time.
repeat q
  set: 1 i x  where 1 <= i <= n, |x| <= 10^9
  sum: 2 l r  where 1 <= l <= r <= n

# More that a spec can say:
#   s     where s in [a-z], 1 <= |s| <= 10^5      a string
#   p[n]  where 1 <= p <= n, distinct p           a permutation
#   x     where x with 6 decimals, 0 < x <= 1     a real number
#
#   repeat n - 1  where tree (u, v)               a tree; also connected and dag
#     u v  where 1 <= u, v <= n
#
#   repeat t  where sum(n) <= 2*10^5              several tests in one file
#     n  where 1 <= n <= 2*10^5
#
#   subtask small worth 30  where n, q <= 1000
#   tolerance 1e-6
)";

constexpr std::string_view kStarterConf =
    R"(# Defaults for lockstep in this directory, under the options' names. A flag replaces its value.
problem = {}

# engine = sol.cpp
# oracle = brute.cpp
# reference = accepted.cpp
# checker = check.cpp
# time = 1m
)";

/// In the order of scaffold::Role.
constexpr Option kInitOptions[] = {
    {"engine", "FILE", "writes a solution that only reads the input, in Python or C++; may be repeated",
     true},
    {"oracle", "FILE", "writes the same, for a naive program"},
    {"checker", "FILE", "writes a checker that lacks only its conditions"},
    {"interactor", "FILE", "writes an interactor that lacks only its dialogue"},
};

struct ScaffoldFile {
  std::string option;
  std::filesystem::path path;
  scaffold::Role role;
  scaffold::Language language;
  std::string text;
};

/// A link to nothing counts, since writing would follow it.
bool is_occupied(const std::filesystem::path& path) {
  return std::filesystem::exists(std::filesystem::symlink_status(path));
}

std::vector<ScaffoldFile> scaffolds_asked_for(const Arguments& args) {
  std::vector<ScaffoldFile> files;
  std::set<std::filesystem::path> seen;
  for (const Option& option : kInitOptions) {
    for (const std::string& path : args.list(option.long_name())) {
      const auto language = scaffold::language_of(path);
      if (!language) {
        throw UsageError(fmt::format("--{} {}: init writes Python or C++, so the name ends in .py or .cpp",
                                     option.name, spec::quoted_token(path)));
      }
      if (is_occupied(path)) throw std::runtime_error(path + " exists already, so nothing was written");
      if (!seen.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(path))).second)
        throw UsageError(path + " is named twice; each program needs a file of its own");
      files.push_back(
          {option.long_name(), path, static_cast<scaffold::Role>(&option - kInitOptions), *language});
    }
  }
  return files;
}

void save_new(Invocation& call, const std::filesystem::path& path, std::string_view text) {
  runner::save_file(path, text);
  call.json()["files"].push_back(spec::printable(path.string()));
  call.print("wrote " + spec::printable(path.string()) + "\n");
}

void start_problem(Invocation& call, const std::filesystem::path& spec) {
  const std::filesystem::path conf = spec.parent_path() / "lockstep.conf";
  if (spec.has_parent_path()) runner::make_directory(spec.parent_path());
  save_new(call, spec, kStarterSpec);
  if (std::filesystem::exists(conf)) {
    call.warn(conf.string() + " exists already, and was left as it is");
  } else {
    save_new(call, conf, fmt::format(kStarterConf, spec.filename().string()));
  }
}

std::string next_step(const Invocation& call, const std::filesystem::path& spec, bool is_new,
                      const std::vector<ScaffoldFile>& files) {
  std::string options = call.args.has("engine") ? "" : " --engine sol.cpp";
  for (const ScaffoldFile& file : files)
    options += fmt::format(" --{} {}", file.option, fuzz::shell_word(file.path.string()));
  const bool has_judge = call.args.has("checker") || call.args.has("interactor");
  if (!has_judge && !call.args.has("oracle")) options += " --oracle brute.cpp";
  if (has_judge && call.args.text("protocol") == "kattis") options += " --protocol kattis";
  return fmt::format(
      "\n{}, then run:\n  {} fuzz {}{}\n",
      files.empty() ? "Describe the input in the spec"
      : is_new      ? "The programs read the example's input. Describe yours in the spec, delete them and\n"
                      "repeat this command. Fill in the places that they mark"
                    : "Fill in the marked places",
      call.program, fuzz::shell_word(spec.string()), options);
}

int run_init(Invocation& call) {
  call.expect_positional(1, 1, "a NAME for the problem");
  std::filesystem::path spec = call.args.positional[0];
  if (spec.filename().empty() || spec.filename().string()[0] == '.' ||
      spec.string().find_first_of("\n\r#") != std::string::npos) {
    throw UsageError("a problem's name is a plain file name, such as segments");
  }
  if (spec.extension() != ".spec") spec += ".spec";
  const bool is_new = !std::filesystem::exists(spec);
  std::vector<ScaffoldFile> files = scaffolds_asked_for(call.args);
  if (!is_new && files.empty())
    throw std::runtime_error(spec.string() + " exists already, and was left as it is");

  // Whatever can be refused is refused before the first file is written.
  if (!files.empty()) {
    call.args.choice("protocol", {"testlib", "kattis"});
    const auto problem =
        spec::Spec::parse(is_new ? std::string(kStarterSpec) : runner::read_file(spec), spec);
    for (ScaffoldFile& file : files) file.text = scaffold::write(problem, file.role, file.language);
  }
  for (const ScaffoldFile& file : files) {
    if (file.path.has_parent_path()) runner::make_directory(file.path.parent_path());
  }
  call.json()["problem"] = spec::printable(spec.stem().string());
  call.json()["files"] = nlohmann::ordered_json::array();
  if (is_new) start_problem(call, spec);
  for (const ScaffoldFile& file : files) save_new(call, file.path, file.text);
  if (call.args.has("engine") && call.args.has("interactor"))
    call.warn(
        "the engine reads the spec's input, which only the interactor is given; make it read the dialogue");
  call.print(spec::printable(next_step(call, spec, is_new, files)));
  return kFine;
}

}  // namespace

const Command kInit{"init",
                    "NAME",
                    "Starts a problem: a NAME.spec, a lockstep.conf, and programs that read its input.",
                    "init segments --oracle brute.py --checker check.cpp",
                    kInitOptions,
                    false,
                    run_init};

}  // namespace lockstep::cli
