#include "runner/checker.hpp"

#include "tests/runner/support.hpp"

namespace lockstep::runner {
namespace {

std::string difference(std::string_view expected, std::string_view actual, double tolerance = 0) {
  const std::optional<Difference> found = compare_tokens(expected, actual, {tolerance});
  if (!found) return "none";
  return std::to_string(found->token) + " line " + std::to_string(found->line) + ": " + found->expected +
         "/" + found->actual;
}

TEST(Tokens, WhitespaceNeverMatters) {
  EXPECT_EQ(difference("1 2\n3\n", " 1\r\n2\t3"), "none");
  EXPECT_EQ(difference("", "\n \n"), "none");
}

TEST(Tokens, TheFirstDifferenceHasItsIndexAndItsExpectedLine) {
  EXPECT_EQ(difference("1 2\n\n3 4\n", "1 2 3 5"), "3 line 3: 4/5");
  EXPECT_EQ(difference("1\n2\n", "1\n"), "1 line 2: 2/");
  EXPECT_EQ(difference("1\n2\n", "1\n2\n3"), "2 line 2: /3");
  EXPECT_EQ(difference("12", "1 2"), "0 line 1: 12/1");
  EXPECT_EQ(difference("YES", "yes"), "0 line 1: YES/yes");
  EXPECT_EQ(difference("1", std::string(9999, 'x')), "0 line 1: 1/" + std::string(200, 'x') + "...");
}

TEST(Tokens, AToleranceIsAbsoluteOrRelativeAndOnlyForNumbers) {
  EXPECT_EQ(difference("0.5 1000000 0 3", "0.500001 1000000.9 -0.0 +3e0", 1e-6), "none");
  EXPECT_NE(difference("0.5", "0.500002", 1e-6), "none");
  EXPECT_NE(difference("1000000", "1000002", 1e-6), "none");
  EXPECT_NE(difference("1", "1.0"), "none");
  for (const char* junk : {"nan", "inf", "1x", "", "1e999"})
    EXPECT_NE(difference("1", junk, 1e9), "none") << junk;
}

Program script(const Folder& folder, const std::string& text) {
  return Program::from_argument(folder.write("tool", "#!/bin/sh\n" + text + "\n", 0755));
}

TEST(Checkers, ATestlibCheckerGetsInputOutputAndAnswer) {
  Checker checker(Program::from_source("checker.c", R"(#include <stdio.h>
    int main(int argc, char** argv) {
      int input = fgetc(fopen(argv[1], "r")), output = fgetc(fopen(argv[2], "r")), answer = fgetc(fopen(argv[3], "r"));
      fprintf(stderr, "%c%c%c\n", input, output, answer);
      return output - '0';
    })"),
                  {Protocol::testlib});
  EXPECT_TRUE(checker.check("i", "a", "0").accepted);
  for (const char* code : {"1", "2"}) {
    const Ruling judgement = checker.check("i", "a", code);
    EXPECT_FALSE(judgement.accepted);
    EXPECT_EQ(judgement.message, std::string("i") + code + "a");
  }
  EXPECT_THROW(checker.check("i", "a", "3"), ToolError);
  EXPECT_THAT(error_of([&] { checker.check("i", "a", "Z"); }), HasSubstr("--protocol kattis"));
}

TEST(Checkers, ACheckerThatDiesOfAnExceptionRejectsNothing) {
  if (!find_executable("python3")) GTEST_SKIP();
  Checker checker(Program::from_source("checker.py", "import sys\nsys.exit(int(open(sys.argv[2]).read()))"),
                  {Protocol::testlib});
  EXPECT_FALSE(checker.check("", "", "1").accepted);
  EXPECT_THAT(error_of([&] { checker.check("", "", "x"); }), HasSubstr("ValueError at checker.py:2"));
}

TEST(Checkers, AKattisCheckerReadsTheOutputAndLeavesFeedback) {
  const Folder folder;
  Checker checker(script(folder, R"(read -r code; cat "$1" "$2" >> "$3judgemessage.txt"; exit "$code")"),
                  {Protocol::kattis});
  EXPECT_TRUE(checker.check("i", "a", "42\n").accepted);
  const Ruling judgement = checker.check("i", "a", "43\n");
  EXPECT_FALSE(judgement.accepted);
  EXPECT_EQ(judgement.message, "ia");
  EXPECT_THROW(checker.check("i", "a", "0\n"), ToolError);
}

TEST(Validators, EachProtocolHasItsOwnCodeForValid) {
  Validator testlib(fixture("actor.c"), Protocol::testlib);
  EXPECT_TRUE(testlib.validate("exit 0").accepted);
  EXPECT_FALSE(testlib.validate("exit 3").accepted);
  EXPECT_EQ(testlib.validate("exit 3").message, "giving up");
  EXPECT_FALSE(testlib.validate("assert 1").accepted);
  Validator kattis(fixture("actor.c"), Protocol::kattis);
  EXPECT_TRUE(kattis.validate("exit 42").accepted);
  EXPECT_FALSE(kattis.validate("exit 0").accepted);
}

TEST(Generators, GetTheSeedAsTheirArgument) {
  const Folder folder;
  UserGenerator generator(script(folder, R"([ "$1" != 13 ] && echo "seed $1")"));
  EXPECT_EQ(generator.generate(9007199254740991), "seed 9007199254740991\n");
  EXPECT_THAT(error_of([&] { generator.generate(13); }), HasSubstr("failed (exit 1) on seed 13"));
}

}  // namespace
}  // namespace lockstep::runner
