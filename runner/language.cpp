#include "runner/language.hpp"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>

#include "runner/embedded.hpp"
#include "runner/java.hpp"
#include "runner/native.hpp"

namespace lockstep::runner {
namespace {

// Checks the syntax, and asks for the interpreter's own path: a launcher in between is slow.
constexpr const char* kPythonCheck = R"(
import sys, traceback
try:
    compile(open(sys.argv[1], "rb").read(), sys.argv[2], "exec")
except (SyntaxError, ValueError) as error:
    sys.exit("".join(traceback.format_exception_only(type(error), error)).rstrip())
with open(sys.argv[3], "w") as file:
    file.write(sys.executable)
)";

// The copy has a folder to itself, since that folder is first on the module path.
std::string python_copy(const Source& source, const std::string& directory) {
  return directory + "/source/" + file_name(source.path);
}

Words build_python(const Build& build) {
  const std::string copy = python_copy(build.source, build.directory);
  const std::string note = build.directory + "/interpreter";
  std::filesystem::create_directory(parent_path(copy));
  write_file(copy, build.source.text);
  build.run(build.source.tool + Words{"-I", "-c", kPythonCheck, copy, build.source.path, note});
  return {read_file(note)};
}

Artifact describe_python(const Source& source, const std::string& directory, const Cache& cache) {
  const std::string interpreter = read_file(directory + "/interpreter");
  Artifact artifact;
  artifact.command = {interpreter, python_copy(source, directory)};
  const std::string server = cache.file("fork_server.py", embedded::runner_fork_server());
  artifact.fork_command = {interpreter, server, "fork", python_copy(source, directory)};
  artifact.reusing_command = {interpreter, server, cache.file("first_read.py", embedded::runner_first_read()),
                              python_copy(source, directory)};
  artifact.start_up_seconds = kLongestStartUp;
  artifact.flushes_on_interrupt = true;
  // With one hash seed, a program that iterates over a set of strings repeats its findings.
  artifact.environment = {"PYTHONDONTWRITEBYTECODE=1", "PYTHONHASHSEED=0", "PYTHON_COLORS=0",
                          "PYTHONUNBUFFERED=", "ONLINE_JUDGE=1"};
  if (!source.folder.empty()) {
    const std::string others = environment("PYTHONPATH");
    artifact.environment.push_back("PYTHONPATH=" + source.folder + (others.empty() ? "" : ":" + others));
  }
  return artifact;
}

Words build_rust(const Build& build) {
  // Modules are found beside the file that is compiled, so the original serves while it is unchanged.
  std::string file = build.source.path;
  if (!build.source.on_disk || try_read_file(file) != build.source.text) {
    file = build.tools.scratch() + "/" + file_name(file);
    write_file(file, build.source.text);
  }
  const std::string rule = build.tools.scratch() + "/rule";
  first_that_compiles({"--edition=2021", "--edition=2024"}, [&](const std::string& edition) {
    build.run(build.source.tool + Words{"-O", edition, "--crate-name=solution", "--cfg=ONLINE_JUDGE",
                                        "-Cstrip=symbols", "--emit=link,dep-info=" + rule, "-o",
                                        build.directory + "/program", file});
  });
  return read_dependencies(rule, build.source.working_directory);
}

Artifact describe_rust(const Source& /*source*/, const std::string& directory, const Cache& cache) {
  return describe_executable(directory + "/program", cache);
}

}  // namespace

const std::vector<Language>& languages() {
  static const std::vector<Variant> native{Variant::coverage, Variant::sanitized, Variant::ordinary,
                                           Variant::poisoned};
  static const std::vector<Language> table = {
      {"C++",
       {".cpp", ".cc", ".cxx", ".c++", ".C"},
       "g++",
       {.variants = native, .takes_flags = true, .mutants = true},
       build_native,
       describe_native},
      {"C",
       {".c"},
       "g++",
       {.variants = native, .takes_flags = true, .mutants = true},
       build_native,
       describe_native},
      {"Python", {".py"}, "python3", {.mutants = true}, build_python, describe_python},
      {"Rust", {".rs"}, "rustc", {}, build_rust, describe_rust},
      {"Java", {".java"}, "javac", {}, build_java, describe_java},
      {"A Java archive", {".jar"}, "java", {}, build_jar, describe_jar},
  };
  return table;
}

const Language* language_of(const std::string& path) {
  for (const Language& language : languages()) {
    if (std::count(language.extensions.begin(), language.extensions.end(), extension(path)) > 0)
      return &language;
  }
  return nullptr;
}

std::string Build::run(const Words& command) const {
  ToolRunner::Result result = tools.run(command, source.working_directory);
  if (!result.ok) throw CompileError(source.path, result.output);
  return std::move(result.output);
}

void first_that_compiles(const Words& dialects, const std::function<void(const std::string&)>& compile) {
  std::exception_ptr first_error;
  for (const std::string& dialect : dialects) {
    try {
      return compile(dialect);
    } catch (const CompileError&) {
      if (!first_error) first_error = std::current_exception();
    }
  }
  std::rethrow_exception(first_error);
}

Artifact describe_executable(const std::string& path, const Cache& cache) {
  Artifact artifact;
  artifact.command = {path};
  std::string head;
  read_range(Fd(open(path.c_str(), O_RDONLY | O_CLOEXEC)), 0, 4096, head);
  const bool uses_glibc = head.starts_with("\177ELF\2") && head.find("/ld-linux") != std::string::npos;
  if (!uses_glibc) return artifact;
  const std::string library = cache.file("preload.so", embedded::runner_preload());
  if (!environment("LD_PRELOAD").empty()) artifact.handicap = "LD_PRELOAD is set";
  if (library.find_first_of(" :") != std::string::npos)
    artifact.handicap = "the loader cannot take the space or colon in the build cache's path";
  if (!artifact.handicap.empty()) return artifact;
  artifact.fork_command = artifact.command;
  artifact.fork_environment = {"LD_PRELOAD=" + library, "LD_BIND_NOW=1"};
  return artifact;
}

Words read_dependencies(const std::string& rule_path, const std::string& working_directory) {
  const std::string rule = read_file(rule_path);
  Words paths(1);
  for (std::size_t i = std::min(rule.find(": "), rule.size()) + 1; i < rule.size() && rule[i] != '\n'; ++i) {
    const char next = i + 1 < rule.size() ? rule[i + 1] : '\0';
    if ((rule[i] == '\\' && (next == ' ' || next == '#')) || (rule[i] == '$' && next == '$')) {
      paths.back() += rule[++i];
    } else if (rule[i] == '\\' && next == '\n') {
      ++i;
    } else if (rule[i] == ' ') {
      paths.emplace_back();
    } else {
      paths.back() += rule[i];
    }
  }
  std::erase(paths, "");
  for (std::string& path : paths) path = std::filesystem::path(working_directory) / path;
  return paths;
}

}  // namespace lockstep::runner
