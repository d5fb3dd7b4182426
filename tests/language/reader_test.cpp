#include "tests/language/support.hpp"

namespace lockstep::testing_support {
namespace {

const Spec& listing_spec() {
  static const Spec spec = Spec::parse(
      "N Q where 0 <= N, Q <= 10^18\na[N] where |a| <= 100\nrepeat Q\n  put: 1 i x where 0 <= i < N, 0 <= x "
      "< 2^64\n  get: 2 i where 0 <= i < N");
  return spec;
}

constexpr std::string_view kCleanListing = "2 2\n0 -5\n1 1 18446744073709551615\n2 0\n";

TEST(Reading, IgnoresLayoutButStrictReadingNamesIt) {
  const std::pair<std::string_view, const char*> rows[] = {
      {"\ufeff2 2\n0 -5\n1 1 18446744073709551615\n2 0\n", "line 1: the file starts with a byte-order mark"},
      {"2 2\r\n0 -5\r\n1 1 18446744073709551615\r\n2 0\r\n", "line 1: not canonical: a carriage return"},
      {"2 2\n0\t-5\n1 1 18446744073709551615\n2 0\n", "line 2: not canonical: a tab"},
      {"2 2\n0 -5 \n1 1 18446744073709551615\n2 0\n", "line 2: not canonical: a stray space"},
      {" 2 2\n0 -5\n1 1 18446744073709551615\n2 0\n", "line 1: not canonical: a stray space"},
      {"2 2\n\n0 -5\n1 1 18446744073709551615\n2 0\n", "line 2: not canonical: a blank line"},
      {"2 2\n0 -5\n1 1 18446744073709551615\n2 0", "line 4: not canonical: a line break is missing"},
      {"2 2\n0 -5\n1 1 18446744073709551615\n2 0\n\n", "line 5: not canonical: a blank line"},
      {"2 +2\n0 -5\n1 1 18446744073709551615\n2 0\n", "line 1: Q is \"+2\""},
      {"2 2\n-0 -5\n1 1 18446744073709551615\n2 0\n", "line 2: a[0] is \"-0\""},
      {"2 2\n0 -05\n1 1 18446744073709551615\n2 0\n", "line 2: a[1] is \"-05\""},
      {"2 2\n0 -5\n01 1 18446744073709551615\n2 0\n", "line 3: expected \"1\""},
  };
  EXPECT_EQ(complaint(listing_spec(), kCleanListing, true), "");
  for (const auto& [text, reason] : rows) {
    spec::Reader reader(listing_spec());
    Case input;
    reader.read(text, "in", input);
    EXPECT_EQ(spec::print(listing_spec(), input), kCleanListing);
    EXPECT_EQ(reader.warning(), "");
    EXPECT_THAT(complaint(listing_spec(), text, true), ::testing::HasSubstr(reason));
  }
}

TEST(Reading, NamesTheLineTheFieldItsValueAndTheCondition) {
  const std::pair<std::string_view, const char*> rows[] = {
      {"", "in: line 1: the input ends before N"},
      {"2 1\n0 5\n2 2\n", "in: line 3: i = 2 breaks 0 <= i < N: here it must be at most 1"},
      {"2 0\n0 101\n", "in: line 2: a[1] = 101 breaks |a| <= 100"},
      {"2 0\n0 x\x1b\n", "in: line 2: a[1] is \"x\\x1b\", which is not an integer"},
      {"1 1\n0\n1 0 18446744073709551616\n", "in: line 3: x = 18446744073709551616 breaks 0 <= x < 2^64"},
      {"1 2\n0\n2 0\n", "in: line 3: the input ends before an operation, in round 2 of 2 (repeat Q)"},
      {"1 1\n0\n3 0\n", "in: line 3: \"3\" names no operation; there are 1 (put), 2 (get)"},
      {"1 0\n0\n7\n", "in: line 3: extra input after the last line: \"7\""},
      {"6 1\n1 2 3 4 5\n2 0\n",
       "in: line 2: a has 5 values, N is 6\n  reading on by tokens, line 3: \"0\" names no operation; there "
       "are 1 (put), 2 (get)"},
      {"1 0\n1 2 3\n",
       "in: line 2: a has 3 values, N is 1\n  reading on by tokens, line 2: extra input after the last line: "
       "\"2\""},
      {"1000000000000000000 0\n1\n",
       "in: line 1: the count N is 1000000000000000000, but a case may have at most 50000000 lines and "
       "values"},
  };
  for (const auto& [text, message] : rows) EXPECT_EQ(complaint(listing_spec(), text), message);
}

TEST(Reading, WarnsOfLineBreaksInOtherPlaces) {
  spec::Reader reader(listing_spec());
  Case input;
  reader.read("2 2 0 -5\n1 1 18446744073709551615\n2 0\n", "in", input);
  EXPECT_EQ(spec::print(listing_spec(), input), kCleanListing);
  EXPECT_EQ(reader.warning(), "in: line 1: 2 tokens too many after Q");
}

TEST(Reading, WantsAnEmptyLineForAnEmptyArrayOnlyWhenStrict) {
  EXPECT_EQ(complaint(listing_spec(), "0 0\n\n", true), "");
  EXPECT_EQ(complaint(listing_spec(), "0 0\n"), "");
  EXPECT_NE(complaint(listing_spec(), "0 0\n", true), "");
}

TEST(Reading, NamesTheFirstMistakeOfALargeInputToo) {
  const Spec tree = Spec::parse(
      "n where 1 <= n <= 10^5\nrepeat n - 1 where tree (u, v), distinct v\n  u v where 0 <= u, v < n");
  const auto path_with = [](const std::string& row_500) {
    std::string text = "30000\n";
    for (int v = 1; v < 30000; ++v)
      text += v == 500 ? row_500 : std::to_string(v - 1) + " " + std::to_string(v) + "\n";
    return text;
  };
  EXPECT_EQ(complaint(tree, path_with("7 500\n")), "");
  EXPECT_THAT(complaint(tree, path_with("7 0\n")), ::testing::HasSubstr("line 501: v = 0 breaks tree"));
  EXPECT_THAT(complaint(tree, path_with("500 7\n")), ::testing::HasSubstr("line 501: v = 7 breaks distinct"));
}

constexpr const char* kSentences = "n where 1 <= n <= 9\nrepeat n\n  s where s in [a-z ], |s| <= 9";
constexpr const char* kMaybeEmpty = "n where 1 <= n <= 9\nrepeat n\n  s where s in [a-z ], 0 <= |s| <= 9";
constexpr const char* kNumberAndName = "k s where 1 <= k <= 9, s in [a-z ], |s| <= 9";
constexpr const char* kClockTime = "h ~ \":\" ~ m where 0 <= h, m <= 59, m with 2 digits";
constexpr const char* kUntilZeros = "repeat until \"0 0\" where rounds <= 2\n  a b where 0 <= a, b <= 9";
constexpr const char* kOpenLists = "repeat until eof\n  a[] where 0 <= a <= 9, len(a) <= 3";

TEST(Reading, TakesUntidyOpenAndGluedInputButNotWhenStrict) {
  // The spec, an input, what it means, and the strict complaint.
  const char* const rows[][4] = {
      {kSentences, "2\r\na  b \r\n c\r\n", "2\na  b \n c\n", "line 1: not canonical: a carriage return"},
      {kSentences, "2 \na b\n\nc\n", "2\na b\nc\n", "line 1: not canonical: a stray space"},
      {kSentences, "1\na b", "1\na b\n", "line 2: not canonical: a line break is missing"},
      {kMaybeEmpty, "3\r\n\r\na\r\n \r\n", "3\n\na\n \n", "a carriage return"},
      {kMaybeEmpty, "2\na\n", "2\na\n\n", "a line break is missing"},
      {kNumberAndName, "1\t a b\n", "1  a b\n", "a tab"},
      {kClockTime, "7:05\r\n", "7:05\n", "a carriage return"},
      {kClockTime, "7:5\n", "7:05\n", "pad it with zeros to 2 digits"},
      {kClockTime, "7:005\n", "7:05\n", "and no further"},
      {kClockTime, "07:05\n", "7:05\n", "no leading zeros"},
      {kUntilZeros, "0 1\r\n0 0\r\n", "0 1\n0 0\n", "a carriage return"},
      {kUntilZeros, "1 0\n\n 00  0 \n\n", "1 0\n0 0\n", "line 2: not canonical: a blank line"},
      {kOpenLists, "1 2 \r\n\r\n3\r\n  \r\n4", "1 2\n3\n4\n", "a stray space"},
      {kOpenLists, "\ufeff1\n\n \n", "1\n", "byte-order mark"},
      {"n where |n| <= 10^30", "-000\n", "0\n", "no -0"},
  };
  for (const auto& [text, input, meant, reason] : rows) {
    const Spec spec = Spec::parse(text);
    EXPECT_EQ(spec::print(spec, spec::read(spec, input)), meant);
    EXPECT_EQ(complaint(spec, meant, true), "");
    EXPECT_THAT(complaint(spec, input, true), ::testing::HasSubstr(reason));
  }
}

TEST(Reading, NamesTheMistakesOfOpenAndGluedInput) {
  const char* const rows[][3] = {
      {kSentences, "2\na b\n", "the input ends before s"},
      {kSentences, "1\na\tb\n", "line 2: s = \"a\tb\" has \"\t\" at position 1"},
      {kSentences, "1 a\nb\n", "line 1: 1 token too many after n"},
      {kSentences, "1\nabcde fghi\n", "|s| <= 9"},
      {kNumberAndName, "1\nab\n", "line 1: s = \"\""},
      {kClockTime, "7: 05\n", "m is \"\", which is not an integer"},
      {kClockTime, "7 :05\n", "expected \":\""},
      {kClockTime, "7:60\n", "m = 60 breaks"},
      {kUntilZeros, "1 2\n", "the input ends before \"0\""},
      {kUntilZeros, "0 0\n", "rounds = 0, which needs a condition that allows 0"},
      {kUntilZeros, "1 2\n0 0\n3 4\n", "line 3: extra input"},
      {kUntilZeros, "1 2\n1 2\n1 2\n0 0\n", "rounds = 3 breaks rounds <= 2"},
      {kUntilZeros, "1 2\n1 x\n0 0\n", "line 2: b is \"x\""},
      {kOpenLists, "1\n1 2 3 4\n", "line 2: len(a) = 4 breaks len(a) <= 3"},
      {kOpenLists, "", "rounds = 0"},
  };
  for (const auto& [text, input, reason] : rows)
    EXPECT_THAT(complaint(Spec::parse(text), input), ::testing::HasSubstr(reason)) << input;
}

TEST(Reading, ReportsArithmeticThatFails) {
  EXPECT_THAT(complaint(Spec::parse("a b where 0 <= a, b <= 9, 9 / a >= b"), "0 1"),
              ::testing::HasSubstr("divides by zero"));
  EXPECT_THAT(complaint(Spec::parse("a where 0 <= a <= 999, 2^a != 3"), "500"),
              ::testing::HasSubstr("overflows"));
}

}  // namespace
}  // namespace lockstep::testing_support
