// Start-up is paid for once, still counts, and fixes no seed.
#include <set>

#include "runner/keeper.hpp"
#include "tests/runner/support.hpp"

namespace lockstep::runner {
namespace {

size_t distinct_outputs(Runner& runner, std::string_view input) {
  std::set<std::string> outputs;
  for (int run = 0; run < 5; ++run) outputs.insert(runner.run(input, kRoomy).output);
  return outputs.size();
}

TEST(StartUp, OfCppIsRestoredForEachCaseAndCountsTowardsItsTime) {
  if (kFastest != Tier::snapshot) GTEST_SKIP() << "there is no snapshot on this processor";
  Runner runner(Program::from_source("sol.cpp", R"(#include <cstdio>
#include <vector>
std::vector<int> table(1 << 20);
int main() {
  for (volatile int i = 0; i < 100000000; i = i + 1) table[i % (1 << 20)] = i % (1 << 20);
  int at = 0;
  scanf("%d", &at);
  printf("%d", table[at]++);
})"),
                Variant::plain, {Tier::snapshot});
  const double start_up = runner.run("0", kRoomy).cpu_seconds;
  for (const char* at : {"5", "999999", "5"}) EXPECT_EQ(runner.run(at, kRoomy).output, at);
  EXPECT_EQ(runner.run("5", {.cpu_seconds = start_up / 2}).status, Status::time_limit);
  EXPECT_EQ(runner.run("5", {.cpu_seconds = start_up / 2, .spares_start_up = true}).output, "5");
  EXPECT_EQ(runner.tier(), Tier::snapshot);
}

TEST(StartUp, OfCppEndsAtAnySeed) {
  if (kFastest != Tier::snapshot) GTEST_SKIP() << "there is no snapshot on this processor";
  for (const std::string seed : {"std::chrono::steady_clock::now().time_since_epoch().count()",
                                 "std::random_device()()", "__builtin_ia32_rdtsc()", "time(nullptr)"}) {
    Runner runner(Program::from_source(
                      "sol.cpp", "#include <chrono>\n#include <cstdio>\n#include <random>\nlong seed = " +
                                     seed + ";\nint main() { getchar(); printf(\"%ld\", seed); }"),
                  Variant::plain, {Tier::snapshot});
    const std::string first = runner.run("", kRoomy).output;
    EXPECT_TRUE(eventually([&] { return runner.run("", kRoomy).output != first; })) << seed;
    EXPECT_EQ(runner.tier(), Tier::snapshot);
  }
}

class PythonStartUp : public testing::Test {
 protected:
  void SetUp() override {
    if (!find_executable("python3")) GTEST_SKIP() << "python3 is not installed";
  }

  Runner after_table(const std::string& rest) const {
    const std::string table = "import os, sys\nwith open('" + log +
                              "', 'a') as log: log.write('x')\ntable = [i * i for i in range(300000)]\n";
    return Runner(Program::from_source("sol.py", table + rest), Variant::plain, {Tier::snapshot});
  }

  Folder folder;
  std::string log = folder.path() + "/log";
};

TEST_F(PythonStartUp, RunsOnceHoweverTheInputIsRead) {
  for (const std::string read :
       {"input()", "sys.stdin.buffer.read()", "open(0).read()", "os.read(0, os.fstat(0).st_size)"}) {
    write_file(log, "");
    Runner runner =
        after_table("at = int(" + read + ")\nwhile at == 0: pass\ntable[at] += 1\nprint(table[at])");
    EXPECT_EQ(runner.run("3", kRoomy).output, "10\n");
    EXPECT_EQ(runner.run("0", {.cpu_seconds = 0.05, .spares_start_up = true}).status, Status::time_limit);
    EXPECT_EQ(runner.run("3", {.cpu_seconds = 0.001}).status, Status::time_limit);
    EXPECT_EQ(runner.run("999999", kRoomy).site, "IndexError at sol.py:6");
    EXPECT_EQ(runner.run("3", kRoomy).output, "10\n");
    EXPECT_EQ(read_file(log), "x") << read;
  }
}

TEST_F(PythonStartUp, EndsBeforeAnySeed) {
  for (const std::string seeding :
       {"from random import *\nseed = random()", "import time as t\nseed = t.time()",
        "import random\ndef f(): return g()\ndef g(): return random.Random().random()\nseed = f()",
        "class Hash: base = os.urandom(8)\nseed = Hash.base"}) {
    write_file(log, "");
    Runner runner = after_table(seeding + "\ninput()\nprint(seed)");
    EXPECT_EQ(distinct_outputs(runner, "1"), 5) << seeding;
    EXPECT_EQ(read_file(log), "x");
  }
  Runner fixed = after_table("import random\nrandom.seed(1)\ninput()\nprint(random.random())");
  EXPECT_EQ(distinct_outputs(fixed, "1"), 1);
}

TEST_F(PythonStartUp, IsRepeatedIfItPrintsOrStartsAThread) {
  Runner prints = after_table("print('early', flush=True)\nprint(input())");
  Runner threads =
      after_table("import threading\nthreading.Thread(target=lambda: print('early\\n' + input())).start()");
  for (const std::string word : {"a", "b", "c"}) {
    EXPECT_EQ(prints.run(word, kRoomy).output, "early\n" + word + "\n");
    EXPECT_EQ(threads.run(word, kRoomy).output, "early\n" + word + "\n");
  }
}

constexpr std::string_view kJava = R"(import java.io.*;
public class Main {
  static int runs = 0;
  static int deep(int n) { return n == 0 ? 0 : deep(n - 1) + 1; }
  public static void main(String[] args) throws Exception {
    InputStream in = new FileInputStream(FileDescriptor.in);
    int word = in.read();
    in.close();
    PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out));
    if (word == 's') System.out.print(++runs + " " + 1234567890123L);
    if (word == 'c') { out.print("closed"); out.close(); }
    if (word == 'e') try { out.print("before"); System.exit(0); } finally { out.print("after"); }
    if (word == 'f') System.exit(3);
    if (word == 't') new Thread(null, () -> System.out.print(deep(500000)), "", 1 << 28).start();
    if (word == 'x') new Thread(() -> { out.print("gone"); System.exit(0); }).start();
    if (word == 'p') out.print(System.setProperty("seen", "before"));
    while (word == 'h') ++runs;
  }
})";

void expect_fresh_cases(const Program& program) {
  Runner runner(program, Variant::plain, {Tier::snapshot});
  for (const auto& [input, output] : {std::pair{"s", "1 1234567890123"},
                                      {"c", "closed"},
                                      {"e", "before"},
                                      {"t", "500000"},
                                      {"x", "gone"},
                                      {"s", "1 1234567890123"}}) {
    EXPECT_EQ(runner.run(input, kRoomy).output, output);
  }
  EXPECT_EQ(runner.run("f", kRoomy).site, "exit 3");
  EXPECT_EQ(runner.run("h", {.cpu_seconds = 0.05}).status, Status::time_limit);
  EXPECT_EQ(runner.run("c", kRoomy).output, "closed");
  EXPECT_EQ(runner.tier(), Tier::snapshot);
}

TEST(JavaHost, GivesEachCaseFreshStateAndMovesDownWhereItCannot) {
  if (!find_executable("javac")) GTEST_SKIP() << "javac is not installed";
  const Program program = Program::from_source("sol.java", kJava);
  expect_fresh_cases(program);
  Runner checked(program);
  while (checked.tier() != Tier::spawn) ASSERT_TRUE(checked.run("p", kRoomy).ok());
  EXPECT_EQ(checked.run("p", kRoomy).output, "null");
}

TEST(JavaHost, RunsAnArchive) {
  const auto javac = find_executable("javac");
  const auto jar = find_executable("jar");
  if (!javac || !jar) GTEST_SKIP() << "javac is not installed";
  const Folder folder;
  const WorkingIn here(folder);
  ToolRunner tools;
  ASSERT_TRUE(tools.run({*javac, folder.write("Main.java", kJava)}).ok);
  ASSERT_TRUE(tools.run({*jar, "cfe", "sol.jar", "Main", "Main.class"}, folder.path()).ok);
  expect_fresh_cases(Program::from_argument("java -jar sol.jar"));
  EXPECT_EQ(Runner(Program::from_argument("sol.jar")).run_fresh("c", kRoomy).output, "closed");
}

}  // namespace
}  // namespace lockstep::runner
