// The stand-alone programs and the bundles, run as a judge or a user would.
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>

#include "bench/engines/workloads.hpp"
#include "tests/engines/files.hpp"

namespace lockstep::engines::testing {
namespace {

class Program : public ::testing::TestWithParam<std::string> {
 protected:
  struct Outcome {
    int exit_code;
    std::string out, err;
  };

  void SetUp() override {
    std::string pattern = ::testing::TempDir() + "lockstep-engines-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder_ = pattern;
    // Paths reach the shell as variables, so that no character in them needs quoting.
    setenv("FOLDER", folder_.c_str(), 1);
    setenv("ROOT", LOCKSTEP_SOURCE_DIR, 1);
    setenv("COMPILER", LOCKSTEP_CXX, 1);
    setenv("PROBLEM", GetParam().c_str(), 1);
    setenv("ENGINE", (LOCKSTEP_BINARY_DIR "/engines/" + GetParam()).c_str(), 1);
  }

  void TearDown() override { std::filesystem::remove_all(folder_); }

  Outcome shell(const std::string& command, const std::string& input = "") const {
    std::ofstream(folder_ / "in", std::ios::binary) << input;
    const int status = std::system((R"(cd "$FOLDER" && { )" + command + "; } <in >out 2>err").c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, file_text(folder_ / "out"),
            file_text(folder_ / "err")};
  }

  void build_usual_solution() const {
    ASSERT_EQ(shell(R"("$COMPILER" -O2 -o good "$ROOT/examples/$PROBLEM/good.cpp")").exit_code, 0);
  }

  bool agrees_with_usual_solution(const std::string& input) const {
    const Outcome ours = shell(R"("$ENGINE")", input);
    return ours.exit_code == 0 && !ours.out.empty() && ours.out == shell("./good", input).out;
  }

  static std::string large_input() {
    workloads::Draw draw(1);
    const auto all = workloads::all();
    return std::find_if(all.begin(), all.end(), [](const auto& w) { return w.problem == GetParam(); })
        ->make(draw, 10);
  }

 private:
  std::filesystem::path folder_;
};

TEST_P(Program, AgreesWithTheUsualSolutionOnEveryFullSizeWorkload) {
  build_usual_solution();
  int compared = 0;
  for (const workloads::Workload& workload : workloads::all()) {
    if (workload.problem != GetParam()) continue;
    workloads::Draw draw(3);
    EXPECT_TRUE(agrees_with_usual_solution(workload.make(draw, 1))) << workload.name;
    ++compared;
  }
  EXPECT_GE(compared, 3);
}

TEST_P(Program, ReadsAPipeThatDeliversOddPiecesWithCrlf) {
  const std::string input = large_input();
  const Outcome from_file = shell(R"("$ENGINE")", input);
  const Outcome from_pipe = shell(R"(sed 's/$/ \r/' | dd bs=77 2>/dev/null | "$ENGINE")", input);
  EXPECT_EQ(from_pipe.exit_code, 0) << from_pipe.err;
  EXPECT_FALSE(from_file.out.empty());
  EXPECT_TRUE(from_pipe.out == from_file.out);
}

TEST_P(Program, ExitsWithTwoAndPrintsNoAnswerOnBadInput) {
  const std::string input = large_input();
  const Outcome outcome = shell(R"("$ENGINE")", input + "oops\n");
  const auto line = std::count(input.begin(), input.end(), '\n') + 1;
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(outcome.err,
            GetParam() + ": line " + std::to_string(line) + ": extra \"oops\" after the last operation\n");
}

TEST_P(Program, ExitsWithTwoWhenItCannotReadOrWrite) {
  const Outcome unreadable = shell(R"("$ENGINE" <.)");
  EXPECT_EQ(unreadable.exit_code, 2);
  EXPECT_THAT(unreadable.err, ::testing::HasSubstr("cannot read the input"));
  const Outcome unwritable = shell(R"("$ENGINE" >&-)", samples(GetParam()).at(0).input);
  EXPECT_EQ(unwritable.exit_code, 2);
  EXPECT_THAT(unwritable.err, ::testing::HasSubstr("cannot write the output"));
}

TEST_P(Program, BundlesIntoOneFileThatCompilesAsCpp17AndRuns) {
  const Outcome bundle = shell(R"("$ROOT/scripts/bundle" "$PROBLEM" | tee bundle.cpp)");
  EXPECT_TRUE(bundle.out == file_text(LOCKSTEP_BINARY_DIR "/engines/" + GetParam() + "_bundle.cpp"))
      << bundle.err;
  EXPECT_LT(bundle.out.size(), 65535U) << "a common limit of judges";
  const std::string input = large_input(), expected = shell(R"("$ENGINE")", input).out;
  for (const std::string flags : {"-O2", "-O0 -DLOCKSTEP_PORTABLE -DLOCKSTEP_TINY_BLOCKS"}) {
    const Outcome built =
        shell(R"("$COMPILER" -std=c++17 -Wall -Wextra -Werror -o bundle bundle.cpp )" + flags);
    ASSERT_EQ(built.exit_code, 0) << built.err;
    for (const Sample& sample : samples(GetParam()))
      EXPECT_EQ(shell("./bundle", sample.input).out, sample.output);
    EXPECT_TRUE(shell("./bundle", input).out == expected) << flags;
  }
}

TEST_P(Program, IsOfferedWhenTheBundlerGetsAnUnknownName) {
  const Outcome outcome = shell(R"("$ROOT/scripts/bundle" common)");
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, ::testing::HasSubstr(GetParam()));
}

INSTANTIATE_TEST_SUITE_P(BuiltIn, Program, ::testing::Values("rotation", "candy", "beauty"),
                         [](const auto& info) { return info.param; });

using BeautyProgram = Program;

TEST_P(BeautyProgram, AgreesWithTheUsualSolutionOnEverySubtaskAtItsFullSize) {
  build_usual_solution();
  const workloads::Mix even = {{{1, 1, 1, 1}}}, paints_first = {{{3, 1, 0, 0}, {0, 0, 1, 1}}};
  workloads::Draw draw(4);
  const auto passes = [&](int size, const workloads::Mix& mix, const workloads::Painting& painting) {
    return agrees_with_usual_solution(workloads::beauty(draw, size, size, mix, painting));
  };
  EXPECT_TRUE(passes(1000, even, {20, 20}));
  EXPECT_TRUE(passes(300000, even, {1}));
  EXPECT_TRUE(passes(300000, even, {10, 10, 3000, 3000}));
  EXPECT_TRUE(passes(300000, paints_first, {1000, 1000, 300}));
  EXPECT_TRUE(passes(40000, even, {200, 200, 4000}));
  EXPECT_TRUE(passes(300000, even, {150000, 150000}));
}

INSTANTIATE_TEST_SUITE_P(BuiltIn, BeautyProgram, ::testing::Values("beauty"),
                         [](const auto& info) { return info.param; });

}  // namespace
}  // namespace lockstep::engines::testing
