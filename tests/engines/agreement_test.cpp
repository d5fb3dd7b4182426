// Every variant of every engine against the samples and the oracle, and on bad input.
#include <gmock/gmock.h>

#include "engines/beauty/engine.hpp"
#include "engines/candy/engine.hpp"
#include "engines/rotation/engine.hpp"
#include "tests/engines/files.hpp"
#include "tests/engines/pairs.hpp"
#include "tests/engines/random_cases.hpp"

namespace lockstep::engines::testing {
namespace {

using SolveText = void (*)(std::string_view, std::string&, Isa);

struct Problem {
  const char* name;
  SolveText tuned, tiny;
  std::string (*oracle)(const std::string&);
  std::string (*random_case)(workloads::Draw&, int rows);
};

const Problem kRotation = {"rotation", rotation::solve_text<Blocks::kTuned>,
                           rotation::solve_text<Blocks::kTiny>, rotation_oracle, random_rotation};
const Problem kCandy = {"candy", candy::solve_text<Blocks::kTuned>, candy::solve_text<Blocks::kTiny>,
                        candy_oracle, random_candy};
const Problem kBeauty = {"beauty", beauty::solve_text<Blocks::kTuned>, beauty::solve_text<Blocks::kTiny>,
                         beauty_oracle, random_beauty};

void PrintTo(const Problem& problem, std::ostream* out) { *out << problem.name; }

::testing::AssertionResult all_variants_print(const Problem& problem, const std::string& input,
                                              const std::string& expected) {
  for (const SolveText solve : {problem.tuned, problem.tiny}) {
    for (const Isa isa : {Isa::kPortable, Isa::kVector}) {
      std::string output = "stale";
      solve(input, output, isa);
      if (output == expected) continue;
      return ::testing::AssertionFailure() << (solve == problem.tiny ? "tiny" : "tuned")
                                           << (isa == Isa::kVector ? ", vector" : ", portable") << " on\n"
                                           << input.substr(0, 1000) << "printed\n"
                                           << output.substr(0, 300) << "instead of\n"
                                           << expected.substr(0, 300);
    }
  }
  return ::testing::AssertionSuccess();
}

std::string error_of(const Problem& problem, std::string_view input) {
  try {
    std::string output;
    problem.tuned(input, output, Isa::kVector);
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

class Engine : public ::testing::TestWithParam<Problem> {
 protected:
  static void agrees_on_random_cases(int cases, int rows) {
    for (int seed = 0; seed < cases; ++seed) {
      workloads::Draw draw(seed);
      const std::string input = GetParam().random_case(draw, rows);
      ASSERT_TRUE(all_variants_print(GetParam(), input, GetParam().oracle(input))) << "seed " << seed;
    }
  }
};

TEST_P(Engine, AndItsOracleAnswerThePublishedSamples) {
  const std::vector<Sample> published = samples(GetParam().name);
  ASSERT_FALSE(published.empty());
  for (const Sample& sample : published) {
    EXPECT_EQ(GetParam().oracle(sample.input), sample.output);
    EXPECT_TRUE(all_variants_print(GetParam(), sample.input, sample.output));
  }
}

TEST_P(Engine, AgreesWithItsOracleOnTinyCases) { agrees_on_random_cases(10000, 16); }
TEST_P(Engine, AgreesWithItsOracleOnSmallCases) { agrees_on_random_cases(1000, 150); }
TEST_P(Engine, AgreesWithItsOracleAcrossLeavesAndBlocks) { agrees_on_random_cases(60, 2500); }

TEST_P(Engine, RefusesEveryInputThatLacksATokenAtItsEnd) {
  const std::string input = samples(GetParam().name).at(0).input;
  const std::size_t last_token = input.find_last_of(' ', input.find_last_of("0123456789"));
  for (std::size_t size = 0; size <= last_token; ++size) {
    EXPECT_THAT(error_of(GetParam(), input.substr(0, size)), ::testing::StartsWith("line ")) << size;
  }
}

TEST_P(Engine, RefusesADamagedInputOrElseAnswersItRightly) {
  constexpr std::string_view kBytes("0123456789 \n-+x\0\xFF", 17);
  int refused = 0, answered = 0;
  for (int seed = 0; seed < 4000; ++seed) {
    workloads::Draw draw(seed);
    std::string input = GetParam().random_case(draw, 8);
    input[draw.in(0, input.size() - 1)] = kBytes[draw.in(0, kBytes.size() - 1)];
    if (error_of(GetParam(), input).empty()) {
      ++answered;
      ASSERT_TRUE(all_variants_print(GetParam(), input, GetParam().oracle(input)));
    } else {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
  EXPECT_GT(answered, 100);
}

INSTANTIATE_TEST_SUITE_P(BuiltIn, Engine, ::testing::Values(kRotation, kCandy, kBeauty),
                         ::testing::PrintToStringParamName());

TEST(EngineErrors, NameThePlaceTheFieldAndTheRule) {
  EXPECT_EQ(error_of(kRotation, ""), "line 1: the input ends where Q should be");
  EXPECT_EQ(error_of(kRotation, "100001 5\n"),
            "line 1: Q is \"100001\", but must be an integer from 1 to 100000");
  EXPECT_EQ(error_of(kRotation, "2 5\n1 1\n2 3\n\n"), "line 3: the input ends where t should be");
  EXPECT_EQ(error_of(kRotation, "1 5\n2 3 3\n"), "line 2: t is \"3\", but must be different from s");
  EXPECT_EQ(error_of(kRotation, "1 5\n1 1\n\n1 2\n"), "line 4: extra \"1\" after the last operation");
  EXPECT_EQ(error_of(kCandy, "1 5\n1 0 1 0 0 0\n"), "line 2: D is \"0\", but must be -1 or 1");
  EXPECT_EQ(error_of(kCandy, "2 5\n2 9 0 0\n2 8 0 0\n"),
            "line 3: T, which never decreases, is \"8\", but must be an integer from 9 to 2000000000");
  EXPECT_EQ(error_of(kCandy, "2 5\n2 0 0 0\n3 0 7\n"),
            "operation 2: C is 7, but no live cloud has that colour");
  EXPECT_EQ(error_of(kCandy, "2 5\n1 0 7 0 0 1\n1 0 7 0 0 1\n"),
            "operation 2: C is 7, but a live cloud has that colour");
  EXPECT_EQ(error_of(kBeauty, "3 1\n1 1 1 2\n"), "line 2: x is \"2\", but must be an integer from 1 to 1");
  EXPECT_EQ(error_of(kBeauty, "3 1\n4 3 2\n"), "line 2: r is \"2\", but must be an integer from 3 to 3");
}

// Operations that many tokens follow are skimmed, by other code than that which names an error.
TEST(EngineErrors, AreTheSameWhetherOrNotMoreOperationsFollow) {
  const auto check = [](const Problem& problem, const std::string& good,
                        std::initializer_list<const char*> rows) {
    const std::string start = "9 5\n" + good, rest = '\n' + good + good + good;
    for (const char* bad : rows) {
      std::string input = start + bad;
      const std::string error = error_of(problem, input);
      EXPECT_THAT(error, ::testing::HasSubstr("but must be")) << bad;
      EXPECT_EQ(error_of(problem, input += rest), error);
    }
  };
  check(kRotation, "3 0 0\n",
        {"0 1 2", "4 1 2", "257 1", "1 0", "1 6", "1 x", "2 5 0", "2 0 5", "2 3 3", "2 -1 0", "3 2 1",
         "3 0 1000000001", "3 0 4294967296", "3 x 0", "3 0 x"});
  check(kCandy, "2 7 0 0\n",
        {"0 7 0 0", "4 7 0 0", "2 6 0 0", "2 2000000001 0 0", "2 7 1 0", "2 7 0 6", "2 7 0 65536", "3 7 0",
         "3 7 1000001", "3 7 x", "1 7 0 0 0 1", "1 7 1 1 0 1", "1 7 1 0 6 1", "1 7 1 0 0 0", "1 7 1 0 0 --1",
         "1 7 1 0 0 1-1", "1 7 1 0 0 11"});
}

TEST(CandyEngine, CountsMoreCloudsInOnePlaceThanSixteenBitsHold) {
  constexpr int kClouds = 70000;
  std::string input;
  workloads::add_line(input, kClouds + 3, 1000);
  for (int colour = 1; colour <= kClouds; ++colour) workloads::add_line(input, 1, 1000, colour, 5, 6, 1);
  input += "2 1000 7 9\n2 1000 500 600\n2 1000 6 6\n";
  EXPECT_TRUE(all_variants_print(kCandy, input, "0\n0\n70000\n"));
}

TEST(BeautyEngine, CopesWithManyPaintsThatFewQueriesOrNoneSee) {
  for (const std::string queries : {"", "4 1 300000\n", "3 1 300000 2\n4 1 300000\n"}) {
    constexpr int kPaints = 20000;
    std::string input;
    workloads::add_line(input, 300000, kPaints + std::count(queries.begin(), queries.end(), '\n'));
    for (int row = 1; row <= kPaints; ++row) workloads::add_line(input, 1, 1, row, 1);
    const char* expected = queries.empty() ? "" : queries[0] == '4' ? "0\n" : "560000\n";
    EXPECT_TRUE(all_variants_print(kBeauty, input + queries, expected));
  }
}

TEST(EngineVariants, AgreeWithEachOtherAtFullSize) {
  for (const Problem& problem : {kRotation, kCandy, kBeauty}) {
    const auto all = workloads::all();
    const auto last =
        std::find_if(all.rbegin(), all.rend(), [&](const auto& w) { return w.problem == problem.name; });
    workloads::Draw draw(2);
    const std::string input = last->make(draw, 1);
    std::string expected;
    problem.tuned(input, expected, Isa::kVector);
    EXPECT_TRUE(all_variants_print(problem, input, expected));
  }
}

}  // namespace
}  // namespace lockstep::engines::testing
