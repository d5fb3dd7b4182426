#include <set>

#include "runner/keeper.hpp"
#include "tests/runner/support.hpp"

namespace lockstep::runner {
namespace {

constexpr std::string_view kPython = R"(import atexit, random, sys, threading
import helper
word = input()
helper.calls += 1
class Late:
    def __del__(self): print("late", word)
def deep(n): return n and deep(n - 1) + 1
if word == "state": print(helper.calls, __name__, len(sys.argv))
if word == "index": [][0]
if word == "exit": sys.exit(3)
if word == "atexit": atexit.register(print, "bye")
if word == "del": late = Late()
if word == "file": out = open(1, "w"); out.write("unflushed")
if word == "thread": threading.Timer(0.01, print, ["after"]).start()
if word == "deep": sys.setrecursionlimit(10**6); print(deep(100000))
if word == "random": print(random.random())
while word == "spin": pass
)";

TEST(Python, TheForkServerEndsAProgramAsTheInterpreterDoes) {
  if (!find_executable("python3")) GTEST_SKIP();
  const Folder folder;
  const WorkingIn here(folder);
  folder.write("helper.py", "calls = 0\n");
  folder.write("sol.py", kPython);
  const Program program = Program::from_argument("python3 sol.py");
  EXPECT_FALSE(program.supports(Variant::coverage));
  for (const Tier tier : kTiers) {
    SCOPED_TRACE(to_string(tier));
    Runner runner(program, Variant::plain, {tier});
    for (const auto& [input, output] : {std::pair{"state", "1 __main__ 1\n"},
                                        {"state", "1 __main__ 1\n"},
                                        {"atexit", "bye\n"},
                                        {"del", "late del\n"},
                                        {"file", "unflushed"},
                                        {"thread", "after\n"},
                                        {"deep", "100000\n"}}) {
      EXPECT_EQ(runner.run(input, kRoomy).output, output);
    }
    const Outcome index = runner.run("index", kRoomy);
    EXPECT_EQ(index.site, "IndexError at sol.py:9");
    EXPECT_THAT(index.detail, StartsWith("Traceback (most recent call last):\n  File \"sol.py\", line 9"));
    EXPECT_EQ(runner.run("exit", kRoomy).site, "exit 3");
    EXPECT_EQ(runner.run("spin", {.cpu_seconds = 0.05}).status, Status::time_limit);
    const std::string first = runner.run("random", kRoomy).output;
    EXPECT_NE(runner.run("random", kRoomy).output, first);
    EXPECT_EQ(runner.tier(), tier);
  }
  EXPECT_FALSE(exists("__pycache__"));
}

TEST(Python, AReusedInterpreterShowsNoCaseWhatTheLastOneDid) {
  if (!find_executable("python3")) GTEST_SKIP();
  Runner runner(Program::from_source("sol.py", R"(import builtins, math, os, sys
print(os.getpid(), "word" in globals(), sys.getrecursionlimit(), math.pi > 3, hasattr(builtins, "mine"))
assert sys.stdin.buffer.tell() == 0
word = open(0).read(3)
sys.setrecursionlimit(5000)
if word == "pat": math.pi = 0
if word == "bui": builtins.mine = 1
if word == "out": sys.stdout.flush(); sys.stdout = open(os.devnull, "w")
if word == "own": sys.stdout.flush(); sys.stdout = open(1, "w")
if word == "end": exit()
if word == "die": sys.stdout.flush(); os._exit(0)
)"),
                Variant::plain, {Tier::snapshot});
  std::set<std::string> processes;
  std::size_t cases = 0;
  for (int round = 0; round < 10; ++round) {
    for (const char* word : {"any more", "out", "own", "end", "pat", "any", "bui", "die"}) {
      const Outcome& outcome = runner.run(word, kRoomy);
      ASSERT_TRUE(outcome.ok()) << outcome.detail;
      EXPECT_THAT(outcome.output, EndsWith(" False 1000 True False\n")) << word;
      processes.insert(outcome.output);
      ++cases;
    }
  }
  EXPECT_LT(processes.size(), cases - 10) << "not only the first child is reused";
}

TEST(Python, ASyntaxErrorIsACompileError) {
  if (!find_executable("python3")) GTEST_SKIP();
  EXPECT_THAT(error_of([] { Program::from_source("sol.py", "\nprint(").build(); }),
              testing::AllOf(HasSubstr("\"sol.py\", line 2"), HasSubstr("SyntaxError")));
}

TEST(Rust, BuildsWithItsModulesAndNamesAPanicsLine) {
  if (!find_executable("rustc")) GTEST_SKIP() << "rustc is not installed";
  const Folder folder;
  folder.write("table.rs", "pub const VALUES: [u8; 2] = [4, 5];");
  Runner runner(Program::from_argument(folder.write("my sol.rs", R"(mod table;
fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    println!("{}", table::VALUES[line.len()]);
})")));
  EXPECT_EQ(runner.run("x", kRoomy).output, "5\n");
  EXPECT_EQ(runner.run("xx", kRoomy).site, "panic at my sol.rs:5");
  EXPECT_EQ(runner.tier(), Tier::fork_server) << runner.demotion_reason();
}

TEST(Rust, TakesThe2024EditionIfTheSourceNeedsIt) {
  if (!find_executable("rustc")) GTEST_SKIP() << "rustc is not installed";
  if (!ToolRunner().run({*find_executable("rustc"), "--edition=2024", "--print=sysroot"}).ok)
    GTEST_SKIP() << "this rustc has no 2024 edition";
  // Only there does a boxed slice give up its values.
  Runner runner(Program::from_source("sol.rs", R"(fn main() {
    let values: Box<[String]> = Box::new(["a".to_string()]);
    let first: String = values.into_iter().next().unwrap();
    print!("{}", first);
})"));
  EXPECT_EQ(runner.run("", kRoomy).output, "a");
}

TEST(Cpp, TakesCpp23IfTheSourceNeedsIt) {
  Runner runner(Program::from_source(
      "sol.cpp", "#include <string>\nint main() { return std::string(\"ab\").contains('b') ? 3 : 0; }"));
  EXPECT_EQ(runner.run("", kRoomy).site, "exit 3");
}

TEST(Cpp, FindsTheAtCoderLibraryAboveTheSourceOrSaysWhereToPutIt) {
  const Folder folder;
  make_directory(folder.path() + "/contests/atcoder/abc");
  const std::string path =
      folder.write("contests/atcoder/abc/a.cpp", "#include <atcoder/made_up>\nint main() { return kCode; }");
  EXPECT_THAT(error_of([&] { Program::from_argument(path).build(); }), HasSubstr("CPLUS_INCLUDE_PATH"));
  make_directory(folder.path() + "/ac-library/atcoder");
  folder.write("ac-library/atcoder/made_up", "const int kCode = 4;");
  EXPECT_EQ(Runner(Program::from_argument(path)).run("", kRoomy).site, "exit 4");
}

TEST(Cpp, ItsOwnOperatorNewIsNoFaultUnderTheSanitizers) {
  constexpr std::string_view kBumping = R"(#include <algorithm>
#include <vector>
alignas(16) char pool[1 << 20];
char* next = pool;
void* operator new(std::size_t bytes) { return (next += (bytes + 15) / 16 * 16) - (bytes + 15) / 16 * 16; }
void operator delete(void*) noexcept {}
int main() {
  std::vector<int> values(99);
  int* volatile seen = values.data();
  std::stable_sort(values.begin(), values.end());
  delete[] new int[values.size()];
  return (char*)seen >= pool && (char*)seen < next ? 0 : 3;
})";
  for (const char* compiler : {"g++", "clang++"}) {
    Runner runner(Program::from_source("sol.cpp", kBumping, {compiler, "-fsized-deallocation"}),
                  Variant::sanitized);
    const Outcome& outcome = runner.run("", kRoomy);
    EXPECT_TRUE(outcome.ok()) << compiler << ": " << outcome.site;
  }
}

TEST(Java, TakesAnyDeclarationOfItsPublicClassAndCommentsInAnyEncoding) {
  if (!find_executable("javac")) GTEST_SKIP() << "javac is not installed";
  Runner runner(
      Program::from_source("sol.java",
                           "// public class Old \xd6\xd0\xce\xc4 C:\\users\n"
                           "class Helper { public class Inner {} char quote = '\"'; }\n"
                           "  final public /* \xe9 */\n class\n Solution{\n"
                           "  public static void main(String[] a) { System.out.print(\"/* } */\"); } }"));
  EXPECT_EQ(runner.run("", kRoomy).output, "/* } */");
}

TEST(Java, RunsWhateverItsFileIsCalledWithinTheLimits) {
  if (!find_executable("javac")) GTEST_SKIP() << "javac is not installed";
  Runner runner(Program::from_source("sol.java", R"(class Helper {}
public class Main {
  static int deep(int n) { return n == 0 ? 0 : deep(n - 1) + 1; }
  public static void main(String[] args) throws Exception {
    int word = System.in.read();
    if (word == 'p') Integer.parseInt("x");
    if (word == 'm') System.out.println(new long[100000000].length);
    System.out.println(deep(200000));
  }
})"));
  EXPECT_EQ(runner.run("d", kRoomy).output, "200000\n");
  EXPECT_EQ(runner.run("p", kRoomy).site, "java.lang.NumberFormatException at Main.java:6");
  EXPECT_EQ(runner.run("m", kRoomy).status, Status::memory_limit);
}

}  // namespace
}  // namespace lockstep::runner
