#include "tests/language/support.hpp"

namespace lockstep::testing_support {
namespace {

using ::testing::HasSubstr;

std::string mistake_in(const std::string& text) {
  try {
    Spec::parse(text, "my.spec");
    return "";
  } catch (const spec::SpecError& error) {
    return error.what();
  }
}

std::string many(const std::string& piece, int times) {
  std::string text;
  while (times-- > 0) text += piece;
  return text;
}

TEST(Mistakes, AreShownWithFileLineCaretAndCure) {
  EXPECT_EQ(mistake_in("n  where 1 ≤ n ≤ 9\na[n]  where 1 ≤ a_i ≤ 9\n"),
            "my.spec:2:17: unknown name \"a_i\"\n"
            "  a[n]  where 1 ≤ a_i ≤ 9\n"
            "                  ^~~\n"
            "  Did you mean a?");
}

TEST(Mistakes, AreRefusedEachWithItsPlaceAndCure) {
  // clang-format off
  const std::string rows[][3] = {
    {"a[3] b[3] where 1 <= a, b <= 9, distinct a, b", "1:45", "distinct (a, b)"},
    {"n where 1 <= n <= 200,000", "1:22", "200_000"},
    {"n where 1 <= n <= 200,500", "1:23", "200_000"},
    {"n where 1 <= n <= 200 000", "1:23", "without spaces"},
    {"n m where 1 <= n <= 9, 1 <= m <= 2n", "1:34", "write 2*n"},
    {"x where x in [1, 100]", "1:14", "1 <= x <= 100"},
    {"x where x in [1,100]", "1:14", "1 <= x <= 100"},
    {"x where x in [1-100]", "1:14", "1 <= x <= 100"},
    {"a b c where 1 <= a, b, c <= 9, a != b != c", "1:39", "a != b, b != c, a != c"},
    {"x where 0.5 <= x <= 9", "1:9", "x with 6 decimals"},
    {"q where 1 <= q <= 9\ncounter c = 0\nrepeat q\n  pop: 1 where c -= 1, c >= 0", "4:24", "Test first"},
    {"q where 1 <= q <= 9\nrepeat q where 1 <= x, y <= 9\n  1 x\n  2 y", "4:3", "label each"},
    {"n where 5 <= n <= 3", "1:9", "at least 5 and at most 3"},
    {"n k where 1 <= n <= 5, 6 <= k <= n", "1:24", "at least 6 and at most 5"},
    {"n m k where 1 <= k, k <= n, m <= 5", "1:27", "k <= n; m <= 5  or  k <= n <= 5; k <= m <= 5"},
    {"x where 0.0 <= x <= 1.0", "1:9", "x with 6 decimals"},
    {"n where 1 <= n <= 200.000", "1:9", "without a point"},
    {"x where x with 2 decimals, 0 <= x <= 1/2", "1:38", "as in 0.5"},
    {"n where 1≤n≤2⋅105", "1:15", "Write 10^5, or (105)"},
    {"x where −109 ≤ x ≤ 9", "1:10", "Write 10^9"},
    {"n where 1 <= n <= 10**5", "1:21", "10^5"},
    {"n where 1 <= n <= 1<<20", "1:20", "2^20"},
    {"n where 1 <= n <= 9 // rows", "1:21", "starts with #"},
    {"n where 1 \\le n \\le \\sqrt 9", "1:21", "\\cdot"},
    {"# rows\rn where 1 <= n <= 9\r", "1:7", "LF or CRLF"},
    {"$ n where 1 <= n <= 9", "1:1", "Quote a literal"},
    {"n where n >= 1", "1:1", "no upper bound"},
    {"s where s in [a-z]", "1:1", "|s| <= 100"},
    {"q where 1 <= q <= 9\nrepeat q where 1 <= x, y <= 9, x < y\n  a: 1 x\n  b: 2 y", "2:32", "applies nowhere"},
    {"n where 1 <= n <= 9\nrepeat n\n  n where 1 <= n <= 9", "3:3", "another name"},
    {"index where 1 <= index <= 9", "1:1", "keyword"},
    {"N where 1 <= n <= 9", "1:14", "Did you mean N?"},
    {"n m where 1 <= n <= 10^30, 1 <= m <= n + 1", "1:38", "only with constants"},
    {"n where 1 <= n <= 10^10^10", "1:19", "too large"},
    {"q where 1 <= q <= 9\nrepeat q\n  a: 1 x where 1 <= x <= 9\n  b: 1", "4:3", "different literal"},
    {"q where 1 <= q <= 9\nrepeat q\nx where 1 <= x <= 9", "2:1", "Indent"},
    {"n where 1 <= n <= 9\n  x where 1 <= x <= 9", "2:3", "opens a block"},
    {"n where 1 <= n <= 9\nrepeat n\n  u v where 1 <= u, v <= n, tree (u, v)", "3:29", "on the repeat"},
    {"n m where 1 <= n, m <= 9\na[n] b[m] where 1 <= a <= b <= 9", "2:17", "one length"},
    {"n where 1 <= n <= 9\nrepeat n where sum(a) + 1 <= 9\n  a where 1 <= a <= 9", "2:16", "alone on one side"},
    {"n where 1 <= n <= 9, distinct n", "1:22", "needs an array"},
    {"n 1 <= n <= 9", "1:5", "follow the word where"},
    {"n where 1 <= n <= 9\nsubtask a where m <= 5", "2:17", "unknown name"},
    {"time_limit soon\nn where 1 <= n <= 9", "1:12", "time_limit 1.5s"},
    {"# only a comment\n", "1:1", "describes no input"},
    {"n where 1 <= n <= " + many("(", 100) + "9" + many(")", 100), "1:51", "nest at most"},
    {"n where 1 <= n <= 9" + many("+1", 1000), "1:", "at most 1000 tokens"},
    {many("# padding\n", 30000), "1:1", "larger than 256 KiB"},
  };
  // clang-format on
  for (const auto& [text, place, cure] : rows) {
    EXPECT_THAT(mistake_in(text),
                ::testing::AllOf(::testing::StartsWith("my.spec:" + place), HasSubstr("^"), HasSubstr(cure)))
        << text.substr(0, 200);
  }
}

std::string range_of(const std::string& text, size_t field = 0) {
  const spec::Range range = Spec::parse(text).fields[field].range;
  return spec::to_string(range.low) + " " + spec::to_string(range.high);
}

TEST(Expressions, MeanWhatTheReferenceSays) {
  const std::pair<const char*, const char*> rows[] = {{"200_000", "200000"},
                                                      {"2e5", "200000"},
                                                      {"2*10^{5}", "200000"},
                                                      {"1.5*10^5", "150000"},
                                                      {"5×10^5 − 2·3", "499994"},
                                                      {"2⋅10⁵ – 10¹²", "-999999800000"},
                                                      {"$2 \\cdot 10^{5} \\times3$", "600000"},
                                                      {"2×(105) + 105", "315"},
                                                      {"1.5e3", "1500"},
                                                      {"-10^2", "-100"},
                                                      {"2^3^2", "512"},
                                                      {"-7 / 2", "-4"},
                                                      {"-7 % 3", "2"},
                                                      {"7 % -3", "-2"},
                                                      {"gcd(12, -18)", "6"},
                                                      {"min(3, |-2|, 9)", "2"},
                                                      {"2^64 - 1", "18446744073709551615"},
                                                      {"-2^63", "-9223372036854775808"}};
  for (const auto& [expression, value] : rows)
    EXPECT_EQ(range_of(std::string("x where x = ") + expression), std::string(value) + " " + value)
        << expression;
}

TEST(Expressions, MayBeComparedInLatex) {
  EXPECT_EQ(range_of("n where $1 \\le n \\lt 10^{5}$"), "1 99999");
  EXPECT_EQ(range_of("n where 9\\geq n\\gt2"), "3 9");
}

TEST(Counts, ThatAnInputMakesNegativeAreNamed) {
  EXPECT_THAT(complaint(Spec::parse("n where 1 <= n <= 5\nrepeat n - 3\n  x where 1 <= x <= 2"), "1\n"),
              HasSubstr("n = 1 makes the count n - 3 negative"));
  EXPECT_THAT(complaint(Spec::parse("n where 1 <= n <= 5\na[n - 2] where 1 <= a <= 2"), "1\n"),
              HasSubstr("n = 1 makes the count n - 2 negative"));
}

TEST(Commas, MakeListsOnlyWhereTheReferenceSays) {
  EXPECT_EQ(range_of("n m where 1 <= n, m <= 7", 0), "1 7");
  EXPECT_EQ(range_of("n m where n, m >= 2; n, m <= 7", 1), "2 7");
  EXPECT_EQ(range_of("n i x where 1 <= n <= 5, 0 <= i < n, |x| <= 3", 2), "-3 3");
  EXPECT_EQ(range_of("const M = 9\na b where 0 <= a < M, b <= 3, b >= -1", 1), "-1 3");
  EXPECT_EQ(range_of("n l r where 1 <= n <= 9, 1 <= l <= n, l <= r <= n", 2), "1 9");
  EXPECT_EQ(range_of("n m where 1 <= n <= 5,\n   1 <= m <= 7", 1), "1 7");
}

TEST(Keywords, NameFieldsWhereTheyCannotBeKeywords) {
  const Spec spec =
      Spec::parse("sum add tree min where 1 <= sum, add, tree <= 5, add in {2, 3}, min == min(sum, add)");
  EXPECT_EQ(complaint(spec, "4 2 1 2"), "");
  EXPECT_THAT(complaint(spec, "4 2 1 4"), HasSubstr("min = 4"));
}

TEST(SpecFiles, ReadAlikeWithCrlfTabsAndAByteOrderMark) {
  const std::string clean = "n where 1 <= n <= 9\nrepeat n\n  x where 1 <= x <= n\n";
  EXPECT_EQ(
      spec::describe(Spec::parse("\ufeffn\twhere 1 <= n <= 9 \r\n\r\nrepeat n\r\n\tx where 1 <= x <= n")),
      spec::describe(Spec::parse(clean)));
}

TEST(Descriptions, GiveEachFieldsBoundsAndEachConditionsScope) {
  const std::string text =
      spec::describe(Spec::parse("t where 1 <= t <= 9\nrepeat t where sum(n) <= 50\n  n where n >= 1\n  p[n] "
                                 "where 1 <= p <= n, distinct p"));
  EXPECT_THAT(text, HasSubstr("n: integer in 1 .. 50"));
  EXPECT_THAT(text, HasSubstr("sum(n) <= 50  (over all rows of repeat t)"));
  EXPECT_THAT(text, HasSubstr("distinct p  (along p)"));
}

TEST(Narrowing, KeepsAGraphsVerticesAsTheWholeProblemHasThem) {
  const Spec whole =
      Spec::parse("n m where 1 <= n, m <= 9\nrepeat m where connected (u, v)\n  u v where 1 <= u, v <= n");
  EXPECT_THAT(complaint(whole.narrowed("u, v <= 2"), "3 2\n1 2\n1 2\n"), HasSubstr("no path joins 1 and 3"));
}

}  // namespace
}  // namespace lockstep::testing_support
