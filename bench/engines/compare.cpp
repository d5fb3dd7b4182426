// compare BUILD [PROBLEM] times each engine, ./<problem>_good and the floor on every workload, checks
// that the first two agree, and prints a Markdown table. It writes its files to the working directory.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <limits>
#include <stdexcept>

#include "bench/engines/workloads.hpp"

namespace {

struct Cost {
  double ms = std::numeric_limits<double>::infinity();  // The least of the runs.
  double mb = 0;                                        // The most.
};

rusage in_child(const std::string& what, const std::function<int()>& work) {
  const pid_t child = fork();
  if (child == 0) _exit(work());
  int status = 0;
  rusage usage{};
  if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
    throw std::runtime_error(what + " failed");
  return usage;
}

struct Command {
  std::vector<std::string> words;
  std::string input;
  Cost cost;

  void run(const char* output) {
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (std::string& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
    unlink(output);
    const int in = open(input.c_str(), O_RDONLY), out = creat(output, 0644);
    const rusage usage = in_child(words[0], [&] {
      return dup2(in, STDIN_FILENO) < 0 || dup2(out, STDOUT_FILENO) < 0 || execv(argv[0], argv.data()) < 0;
    });
    close(in);
    close(out);
    const auto ms = [](timeval time) { return time.tv_sec * 1e3 + time.tv_usec / 1e3; };
    cost = {std::min(cost.ms, ms(usage.ru_utime) + ms(usage.ru_stime)),
            std::max(cost.mb, usage.ru_maxrss / 1024.0)};
  }
};

// Big strings stay out of this process, because a child's peak memory starts from its parent's.
void generate(const lockstep::workloads::Workload& workload, int divisor, const char* path) {
  in_child("writing a workload", [&] {
    lockstep::workloads::Draw draw(1);
    return (std::ofstream(path) << workload.make(draw, divisor)).flush().fail();
  });
}

void measure(const std::string& build, const lockstep::workloads::Workload& workload) {
  generate(workload, 1, "full.in");
  generate(workload, 10, "tenth.in");
  Command engine{{build + "/engines/" + workload.problem}, "full.in"};
  Command tenth{engine.words, "tenth.in"};
  Command good{{"./" + workload.problem + "_good"}, "full.in"};
  engine.run("engine.out");
  good.run("good.out");

  std::ifstream ours("engine.out"), theirs("good.out");
  using Chars = std::istreambuf_iterator<char>;
  if (!std::equal(Chars(ours), Chars(), Chars(theirs), Chars())) {
    throw std::runtime_error("the answers differ on " + workload.problem + ", " + workload.name);
  }
  const std::int64_t bytes = ours.tellg();
  const std::int64_t answers = std::count(Chars(ours.seekg(0)), Chars(), '\n');
  Command floor{{build + "/bench/engines_floor", workload.problem, std::to_string(answers),
                 std::to_string((bytes + answers / 2) / answers - 1)},
                "full.in"};

  // In turns, so that a busy moment falls on all alike. Slow programs get fewer turns.
  const int turns = good.cost.ms < 300 ? 15 : 4;
  for (int turn = 0; turn < turns; ++turn) {
    for (Command* command : {&engine, &tenth, &floor, &good}) command->run("any.out");
  }
  std::printf("| %s | %s | %.1f | %.1f | %.1f | %.1f | %.0f | %.0f | %.1f |\n", workload.problem.c_str(),
              workload.name.c_str(), floor.cost.ms, engine.cost.ms, good.cost.ms,
              good.cost.ms / engine.cost.ms, engine.cost.mb, good.cost.mb, engine.cost.ms / tenth.cost.ms);
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw std::runtime_error("usage: compare BUILD [PROBLEM]");
  std::puts(
      "| Problem | Workload | Floor ms | Engine ms | good.cpp ms | Times faster | Engine MB | good.cpp MB | "
      "Growth |\n"
      "|---|---|--:|--:|--:|--:|--:|--:|--:|");
  for (const auto& workload : lockstep::workloads::all()) {
    if (argc == 2 || workload.problem == argv[2]) measure(argv[1], workload);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "compare: %s\n", error.what());
  return 1;
}
