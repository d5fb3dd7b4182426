#include "runner/language.hpp"

#include <fcntl.h>

#include <algorithm>
#include <filesystem>

#include "runner/embedded.hpp"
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
  artifact.reusing_command = {interpreter, server, "reuse", python_copy(source, directory)};
  // With one hash seed, a program that iterates over a set of strings repeats its findings.
  artifact.environment = {"PYTHONDONTWRITEBYTECODE=1", "PYTHONHASHSEED=0", "PYTHON_COLORS=0",
                          "PYTHONUNBUFFERED=", "ONLINE_JUDGE=1"};
  if (source.on_disk) {
    const std::string others = environment("PYTHONPATH");
    artifact.environment.push_back("PYTHONPATH=" + parent_path(source.path) +
                                   (others.empty() ? "" : ":" + others));
  }
  return artifact;
}

Words build_rust(const Build& build) {
  // Modules are found beside the file that is compiled, so the original serves while it is unchanged.
  std::string file = build.source.path;
  if (!build.source.on_disk || try_read_file(file) != build.source.text) {
    file = build.workshop.scratch() + "/" + file_name(file);
    write_file(file, build.source.text);
  }
  const std::string rule = build.workshop.scratch() + "/rule";
  build.run(build.source.tool + Words{"-O", "--edition=2021", "--crate-name=solution", "--cfg=ONLINE_JUDGE",
                                      "-Cstrip=symbols", "--emit=link,dep-info=" + rule, "-o",
                                      build.directory + "/program", file});
  return read_dependencies(rule, build.source.working_directory);
}

Artifact describe_rust(const Source& /*source*/, const std::string& directory, const Cache& cache) {
  return describe_executable(directory + "/program", cache);
}

// javac wants a file to be named after its public class; contestants' files seldom are.
std::string public_class(const Source& source) {
  for (const std::string_view line : split_lines(source.text)) {
    if (!line.starts_with("public ")) continue;
    const std::size_t keyword = line.find(" class ");
    if (keyword == std::string_view::npos) continue;
    const std::size_t begin = std::min(line.find_first_not_of(' ', keyword + 7), line.size());
    return std::string(line.substr(begin, line.find_first_of(" \t{<", begin) - begin));
  }
  return std::filesystem::path(source.path).stem();
}

Words build_java(const Build& build) {
  const std::string named = public_class(build.source);
  const std::string file = build.workshop.scratch() + "/" + named + ".java";
  const std::string classes = build.directory + "/classes";
  write_file(file, build.source.text);
  build.run(build.source.tool + Words{"-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData", "-encoding", "UTF-8",
                                      "-cp", classes, "-d", classes, file});
  // Class files hold a method's name, after its length, and its type as plain text.
  Words mains;
  std::error_code none;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(classes, none)) {
    const std::string bytes = entry.is_regular_file() ? read_file(entry.path()) : "";
    if (bytes.find("\x04main") == std::string::npos ||
        bytes.find("([Ljava/lang/String;)V") == std::string::npos)
      continue;
    std::string name = entry.path().lexically_relative(classes).replace_extension();
    std::replace(name.begin(), name.end(), '/', '.');
    mains.insert(entry.path().stem() == named ? mains.begin() : mains.end(), name);
  }
  if (mains.empty()) throw CompileError(build.source.path, "no class has a main method");
  write_file(build.directory + "/main", mains.front());
  return {};
}

Artifact describe_java(const Source& source, const std::string& directory, const Cache& /*cache*/) {
  std::string java = std::filesystem::canonical(source.tool[0]).replace_filename("java");
  if (!exists(java)) java = find_executable("java").value_or("java");
  Artifact artifact;
  artifact.command = {java,
                      "-Xss{stack}m",
                      "-Xmx{memory}m",
                      "-XX:+UseSerialGC",
                      "-XX:-UsePerfData",
                      "-DONLINE_JUDGE=true",
                      "-cp",
                      directory + "/classes",
                      read_file(directory + "/main")};
  artifact.memory_allowance = 128 << 20;
  return artifact;
}

}  // namespace

const std::vector<Language>& languages() {
  static const std::vector<Language> table = {
      {"C++", {".cpp", ".cc", ".cxx", ".c++", ".C"}, "g++", true, build_native, describe_native},
      {"C", {".c"}, "g++", true, build_native, describe_native},
      {"Python", {".py"}, "python3", false, build_python, describe_python},
      {"Rust", {".rs"}, "rustc", false, build_rust, describe_rust},
      {"Java", {".java"}, "javac", false, build_java, describe_java},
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
  Workshop::Result result = workshop.run(command, source.working_directory);
  if (!result.ok) throw CompileError(source.path, result.output);
  return std::move(result.output);
}

Artifact describe_executable(const std::string& path, const Cache& cache) {
  Artifact artifact;
  artifact.command = {path};
  std::string head;
  read_range(Fd(open(path.c_str(), O_RDONLY | O_CLOEXEC)), 0, 4096, head);
  const bool uses_glibc = head.starts_with("\177ELF\2") && head.find("/ld-linux") != std::string::npos;
  if (!uses_glibc || !environment("LD_PRELOAD").empty()) return artifact;
  const std::string library = cache.file("preload.so", embedded::runner_preload());
  if (library.find_first_of(" :") != std::string::npos) return artifact;  // the loader splits at these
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
