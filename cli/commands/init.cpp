#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "runner/files.hpp"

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

int run_init(Invocation& call) {
  call.expect_positional(1, 1, "a NAME for the problem");
  std::filesystem::path spec = call.args.positional[0];
  if (spec.filename().empty() || spec.filename().string()[0] == '.' ||
      spec.string().find_first_of("\n\r#") != std::string::npos) {
    throw UsageError("a problem's name is a plain file name, such as segments");
  }
  if (spec.extension() != ".spec") spec += ".spec";
  const std::filesystem::path conf = spec.parent_path() / "lockstep.conf";
  if (std::filesystem::exists(spec))
    throw std::runtime_error(spec.string() + " exists already, and was left as it is");
  if (spec.has_parent_path()) runner::make_directory(spec.parent_path());
  runner::save_file(spec, kStarterSpec);
  call.json()["problem"] = spec::printable(spec.stem().string());
  call.json()["files"] = {spec::printable(spec.string())};
  if (std::filesystem::exists(conf)) {
    call.warn(conf.string() + " exists already, and was left as it is");
  } else {
    runner::save_file(conf, fmt::format(kStarterConf, spec.filename().string()));
    call.json()["files"].push_back(spec::printable(conf.string()));
  }
  for (const auto& file : call.json()["files"]) call.print("wrote " + file.get<std::string>() + "\n");
  call.print(spec::printable(fmt::format(
      "\nDescribe the input in the spec, then run:\n  {} fuzz {} --engine sol.cpp --oracle brute.cpp\n",
      call.program, fuzz::shell_word(spec.string()))));
  return kFine;
}

}  // namespace

const Command kInit{"init",          "NAME", "Starts a problem: a commented NAME.spec and a lockstep.conf.",
                    "init segments", {},     false,
                    run_init};

}  // namespace lockstep::cli
