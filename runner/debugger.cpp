#include "runner/debugger.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "runner/embedded.hpp"
#include "runner/recipe.hpp"

namespace lockstep::runner {
namespace {

bool is_python_source(const Program& program) {
  return program.recipe().language != nullptr && program.recipe().language->name == "Python";
}

// Ctrl-C is the debugger's.
void run_on_terminal(Words command, const Words& variables, const std::string& directory) {
  const auto before = std::signal(SIGINT, SIG_IGN);
  const int child = fork();
  if (child == 0) {
    for (const int number : {SIGINT, SIGPIPE, SIGXFSZ}) std::signal(number, SIG_DFL);
    for (const std::string& variable : variables) putenv(const_cast<char*>(variable.c_str()));
    std::vector<char*> words;
    for (std::string& word : command) words.push_back(word.data());
    words.push_back(nullptr);
    if (chdir(directory.c_str()) == 0) execv(words[0], words.data());
    _exit(127);
  }
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) kill(child, SIGTERM);
  std::signal(SIGINT, before);
  if (child < 0) throw_errno("start the debugger");
}

}  // namespace

void require_debugger(const Program& program) {
  if (program.source_path().empty() || !(is_python_source(program) || program.supports(Variant::ordinary)))
    throw std::runtime_error("--debug needs a C, C++ or Python source file, which " + program.name() +
                             " is not");
  if (!is_python_source(program) && !find_executable("gdb"))
    throw std::runtime_error("--debug needs gdb, which is not installed");
}

void debug(const Program& program, std::string_view input, const DebugOptions& options) {
  const Keeper folder({});
  const std::string path =
      folder.scratch() + "/" + (options.input_file.empty() ? "case.in" : options.input_file);
  write_file(path, input);
  Fd pin;
  if (is_python_source(program)) {
    const Artifact artifact = program.recipe().artifact(Variant::plain, pin);
    return run_on_terminal({artifact.command[0], Cache().file("debug.py", embedded::runner_debug()),
                            program.source_path(), path, options.runs_to_crash ? "crash" : "start"},
                           artifact.environment, folder.scratch());
  }
  BuildOptions build = options.build;
  build.cxxflags += " -g -O0 -U_FORTIFY_SOURCE -D_GLIBCXX_ASSERTIONS";
  if (options.sanitized) build.cxxflags += " -fsanitize=address,undefined -fno-sanitize-recover=all -no-pie";
  const Program debuggable = Program::from_argument(program.source_path(), build);
  const Artifact artifact = debuggable.recipe().artifact(Variant::ordinary, pin);
  // gdb hands the arguments to a shell, so the path goes in a variable.
  run_on_terminal({find_executable("gdb").value(), "-q", "-ex", "set args < \"$LOCKSTEP_CASE\"", "-ex",
                   options.runs_to_crash ? "run" : "start", artifact.command[0]},
                  {"LOCKSTEP_CASE=" + path, "SHELL=/bin/sh", "ASAN_OPTIONS=abort_on_error=1:detect_leaks=0",
                   "UBSAN_OPTIONS=abort_on_error=1"},
                  folder.scratch());
}

}  // namespace lockstep::runner
