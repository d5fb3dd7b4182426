#include "generators/enumerator.hpp"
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
    {"n where 1 <= n <= 9\na[n] where 1 <= a[i] <= n", "2:19", "write a for a[i]"},
    {"n where 1 <= n <= 9\ns[n] where s in [a-z]", "2:1", "s  where |s| == n"},
    {"c where c in [a-z]", "1:1", "for one letter |c| == 1"},
    {"n where 1 <= n <= 9, squarefree n", "1:22", "--validator"},
    {"p[9] where permutaton p", "1:12", "Did you mean permutation?"},
    {"repeat until 0\n  x where 1 <= x <= 9", "1:14", "repeat until \"0 0\""},
    {"repeat until eof\n  x where 1 <= x <= 9\ny where 1 <= y <= 9", "1:1", "eof last"},
    {"n where 1 <= n <= 9, rounds <= 5", "1:22", "Only repeat until"},
    {"a[] where 1 <= a <= 9", "1:1", "len(a) <= 100"},
    {"a[] k where 1 <= a, k <= 9, len(a) <= 5", "1:1", "must stand last"},
    {"s where s in [a-z A-Z], |s| <= 9", "1:14", "first or last"},
    {"a ~ b where 1 <= a, b <= 99", "1:1", "a with 2 digits"},
    {"hidden n where 1 <= n <= 9\na[n] where 1 <= a <= 9", "2:1", "Print the count"},
    {"x where 1 <= x <= 9, x > previous(x)", "1:26", "read only once"},
    {"repeat 3\n  x where 1 <= x <= 9\ny where 1 <= y <= x", "3:19", "x[r - 1]"},
    {"t x where 1 <= t, x <= 9, if t == 1 then x == 1 else x == 2", "1:49", "a second condition"},
    {"t x where 1 <= t, x <= 9, if t == 1, x == 2", "1:36", "if t == 1 then"},
    {"s where s matches \"^a*$\", |s| <= 9", "1:19", "the whole string must match"},
    {"s where s matches \"(a|b)*a(a|b){12}\", |s| <= 99", "1:19", "too much to keep track of"},
    {"s where s matches \"a{9999}\"", "1:19", "too much to repeat"},
    {"s where s in [ab], |s| <= 9, balanced s", "1:30", "s in [()]"},
    {"repeat 20001 where noncollinear (x, y)\n  x y where 0 <= x, y <= 10^9", "1:20", "at most 20000 points"},
    {"repeat 3 where polygon (x, y)\n  x y where 0 <= x, y <= 5*10^18", "1:16", "within 4*10^18"},
    {"x[3] y[3] where 0 <= x, y <= 9, polygon (x, y)", "1:41", "a line of its own"},
    {"repeat 3 where symmetric w\n  w[4] where 0 <= w <= 9", "1:16", "read a[n]"},
    {"n where 1 <= n < 10^2000001", "1:18", "2000000 digits"},
    {"n where 1 <= n < 10^30, prime n", "1:31", "64 bits"},
    {many("# padding\n", 30000), "1:1", "larger than 256 KiB"},
  };
  // clang-format on
  for (const auto& [text, place, cure] : rows) {
    EXPECT_THAT(mistake_in(text),
                ::testing::AllOf(::testing::StartsWith("my.spec:" + place), HasSubstr("^"), HasSubstr(cure)))
        << text.substr(0, 200);
  }
}

TEST(Warnings, GiveTheCureAndASpellingThatMeansTheSameInSilence) {
  const std::string counter = "counter c = 0\nrepeat 3\n  push: 1 where c += 1\n  clear: 2 where c ";
  const std::string rows = "\n  k a[k] where 0 <= k <= 2, 1 <= a <= index + 1, k <= ";
  const auto string_of = [](const std::string& letters) { return "s where |s| <= 2, s in " + letters; };
  // The spec, what its warning says, and the quiet spelling.
  const std::string table[][3] = {
      {string_of("[a..z]"), "write [\\.az]", string_of("[\\.az]")},
      {string_of("[a,b,c]"), "write [\\,a-c]", string_of("[\\,a-c]")},
      {string_of("['0','1']"), "as in [01]", string_of("[\\'\\,01]")},
      {string_of("[\\d]"), "digits as [0-9]", string_of("[d]")},
      {string_of("[+-/*]"), "write \\-", string_of("[\\*\\+\\,\\-\\.\\/]")},
      {string_of("[^a]"), "does not negate", string_of("[\\^a]")},
      {string_of("[A-z]"), "a-zA-Z", string_of("[A-Z\\[\\\\\\]\\^\\_\\`a-z]")},
      {"n s where 1 <= n <= 9, s in {0, 1}, |s| = n", "s in [01]",
       "n s where 1 <= n <= 9, s in {0, 1}, s = n"},
      {"s[2] where s in [ab], |s| == 2", "leave out [2]", "s[2] where s in [ab], 2 <= |s| <= 2"},
      {"n where 1 ≤ n ≤ 231−1", "Write 2^31", "n where 1 ≤ n ≤ (231)−1"},
      {"n where 1 ≤ n ≤ 1010", "Write 10^10", "n where 1 ≤ n ≤ (1010)"},
      {"time_limit 2000\nn where n == 1", "2000ms", "time_limit 2000s\nn where n == 1"},
      {"memory_limit 262144\nn where n == 1", "262144KB", "memory_limit 262144MB\nn where n == 1"},
      {counter + "= 0", "does not set it", counter + "== 0"},
      {"repeat 3" + rows + "index", "as i", "repeat 3 as i" + rows + "i"},
  };
  const auto meaning = [](const Spec& spec) {
    std::vector<std::string> texts;
    generators::Enumerator enumerator(spec);
    for (Case input; enumerator.next(input);) texts.push_back(spec::print(spec, input));
    return std::tuple(texts, spec.limits().seconds, spec.limits().memory_bytes);
  };
  for (const auto& [text, cure, quiet] : table) {
    EXPECT_THAT(Spec::parse(text).warnings, ::testing::ElementsAre(HasSubstr(cure))) << text;
    EXPECT_THAT(Spec::parse(quiet).warnings, ::testing::IsEmpty()) << quiet;
    EXPECT_TRUE(meaning(Spec::parse(text)) == meaning(Spec::parse(quiet))) << text;
  }
}

TEST(Warnings, SpareTheUsualClassesAndTheProjectsOwnSpecs) {
  for (const std::string letters :
       {"a-zA-Z0-9_", ".#", "+\\-*/", "<>^v", "^v<>", ".,!? ", " -~", "\\x21-\\x7e"})
    EXPECT_THAT(Spec::parse("s where |s| <= 9, s in [" + letters + "]").warnings, ::testing::IsEmpty());
  for (const auto& path : all_spec_files())
    EXPECT_THAT(Spec::parse(slurp(path), path).warnings, ::testing::IsEmpty());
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
  EXPECT_EQ(range_of("n m where 1 \\le n \\le 9,\\ 1 \\le m \\le 2\\,\\cdot 5 \\quad", 1), "1 10");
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
  EXPECT_EQ(range_of("H W where 1 <= H, W, H * W <= 4*10^5", 1), "1 400000");
  EXPECT_EQ(range_of("n m where 1 <= n <= 5,\n   1 <= m <= 7", 1), "1 7");
}

TEST(Keywords, NameFieldsWhereTheyCannotBeKeywords) {
  const Spec spec =
      Spec::parse("sum add tree min where 1 <= sum, add, tree <= 5, add in {2, 3}, min == min(sum, add)");
  EXPECT_EQ(complaint(spec, "4 2 1 2"), "");
  EXPECT_THAT(complaint(spec, "4 2 1 4"), HasSubstr("min = 4"));
}

TEST(Keywords, OfWholeObjectsLogicAndLayoutNameFieldsToo) {
  const Spec spec = Spec::parse(
      "hidden prime or if until rounds len where 1 <= hidden, prime, or, if, until, rounds, len <= 5, or < "
      "if\n"
      "repeat until\n  previous where 1 <= previous <= rounds");
  EXPECT_EQ(complaint(spec, "1 4 1 2 2 3 1\n3\n3\n", true), "");
  EXPECT_THAT(complaint(spec, "1 4 2 2 2 3 1\n3\n3\n"), HasSubstr("or < if"));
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
