#include <rapidcheck.h>

#include <numeric>
#include <set>

#include "generators/enumerator.hpp"
#include "generators/rapidcheck.hpp"
#include "generators/reach.hpp"
#include "tests/language/support.hpp"

namespace lockstep::testing_support {
namespace {

Case draw(generators::Generator& generator, Size size, uint64_t number) {
  Case input;
  generator.generate(size, 1, number, input);
  return input;
}

Case generate(const Spec& spec, Size size, uint64_t number = 0) {
  generators::Generator generator(spec);
  return draw(generator, size, number);
}

/// Whether some case, of the first few hundred of a size, passes a test.
template <class Test>
bool ever(const Spec& spec, Size size, const Test& test) {
  generators::Generator cases(spec);
  for (uint64_t number = 0; number < 400; ++number) {
    if (test(draw(cases, size, number))) return true;
  }
  return false;
}

TEST(EverySpec, GivesValidCasesThatReachEveryOperation) {
  const auto paths = all_spec_files();
  ASSERT_GT(paths.size(), 30);
  for (const auto& path : paths) {
    const Spec whole = Spec::parse(slurp(path), path);
    std::vector<Spec> specs{whole};
    for (const spec::Subtask& subtask : whole.subtasks()) specs.push_back(whole.subtask(subtask.name));
    for (const Spec& spec : specs) {
      spec::Builder builder(spec);
      generators::Generator cases(spec);
      generators::Reach reach(spec);
      for (uint64_t number = 0; number < 92; ++number) {
        const Case input = draw(cases, number < 90 ? static_cast<Size>(number % 5) : Size::large, number);
        ASSERT_TRUE(is_sound(builder, input)) << path;
        reach.add(builder, input);
      }
      EXPECT_THAT(reach.missing_operations(spec), ::testing::IsEmpty()) << path;
      EXPECT_LT(cases.give_ups * 2, cases.attempts) << path;
    }
  }
}

TEST(Generation, RepeatsExactlyWhateverCameBefore) {
  for (const auto& path : all_spec_files()) {
    const Spec spec = Spec::parse(slurp(path), path);
    generators::Generator used(spec);
    for (uint64_t number = 0; number < 40; ++number) {
      const auto size = static_cast<Size>(number % 5);
      ASSERT_TRUE(draw(used, size, number) == generate(spec, size, number)) << path << " " << number;
    }
  }
}

TEST(Generation, MeetsTightConditionsAtTheTopOfTheBounds) {
  const std::tuple<const char*, const char*, int64_t> rows[] = {
      {"n where 1 <= n <= 20000\np[n] where 1 <= p <= n, distinct p", "n", 20000},
      {"n m where 2 <= n <= 150, 1 <= m <= n * (n - 1) / 2\nrepeat m where distinct {u, v}\n  u v where 1 <= "
       "u, v <= n, u != v",
       "m", 11175},
      {"n m where n == 2, 1 <= m <= 500000\nrepeat m where distinct (u, v)\n  u v where 1 <= u, v <= n", "m",
       4},
      {"n where 1 <= n <= 9999\na[n] where 0 <= a <= 10^6, sum(a) == 10^9", "n", 9999},
      {"n where 1 <= n <= 9999\na[n] where 1 <= a <= 9999, increasing a", "n", 9999},
      {"t where 1 <= t <= 5000\nrepeat t where sum(n) <= 5000\n  n where n >= 1\n  a[n] where |a| <= 9", "t",
       5000},
      {"n m where 1 <= n, m <= 5000\nrepeat m where dag (u, v), distinct (u, v)\n  u v where 1 <= u, v <= n",
       "m", 5000},
      {"n m where 1 <= n <= 5000, n - 1 <= m <= 5000\nrepeat m where connected (u, v), distinct {u, v}\n  u "
       "v where 1 <= u < v <= n",
       "n", 5000},
      {"n where 1 <= n <= 9999\ncounter last = 0\nrepeat n\n  l r where last < l <= r <= 10^9, last += r - "
       "last",
       "n", 9999},
      {"k where 0 <= k <= 12\na[2^k] where 0 <= a <= 9", "k", 12},
  };
  for (const auto& [text, name, top] : rows) {
    const Spec spec = Spec::parse(text);
    spec::Builder builder(spec);
    EXPECT_EQ(values_of(spec, generate(spec, Size::max), name)[0], top) << text;
    for (uint64_t number = 0; number < 8; ++number)
      ASSERT_TRUE(is_sound(builder, generate(spec, Size::max, number))) << text;
  }
}

TEST(Generation, NamesTheConditionThatKeepsFailing) {
  const std::pair<const char*, const char*> rows[] = {
      {"n where 4 <= n <= 90\na[n] where 1 <= a <= 3, distinct a", "2:25"},
      {"a b where 1 <= a, b <= 99, a * a == 2 * b * b", "1:28"},
      {"q where 1 <= q <= 10^5\ncounter c = 0\nrepeat q\n  pop: 1 where c > 0, c -= 1", "4:16"},
      {"n where 2 <= n <= 9\nrepeat n as i where symmetric d\n  d[n] where 1 <= d <= 9, if index == i then d "
       "== 0",
       "3:27"},
  };
  for (const auto& row : rows) {
    EXPECT_THAT([&] { generate(Spec::parse(row.first), Size::small); },
                ::testing::ThrowsMessage<spec::SpecError>(
                    ::testing::HasSubstr(std::string(row.second) + ": no valid case was found")));
  }
}

TEST(Generation, GivesAdversarialTrees) {
  const Spec spec = Spec::parse("n where n == 31\nrepeat n - 1 where tree (u, v)\n  u v where 0 <= u, v < n");
  const auto has_degrees = [&](int largest, int leaves) {
    return ever(spec, Size::medium, [&](const Case& input) {
      std::vector<int> degrees(31);
      for (const char* end : {"u", "v"}) {
        for (const int64_t vertex : values_of(spec, input, end)) ++degrees[vertex];
      }
      return std::ranges::max(degrees) == largest && std::ranges::count(degrees, 1) == leaves;
    });
  };
  EXPECT_TRUE(has_degrees(2, 2)) << "a path";
  EXPECT_TRUE(has_degrees(30, 30)) << "a star";
  EXPECT_TRUE(has_degrees(3, 16)) << "a binary tree";
  EXPECT_TRUE(has_degrees(16, 16)) << "a broom";
}

TEST(Generation, GivesAdversarialArraysAndStrings) {
  const Spec arrays = Spec::parse("a[30] where |a| <= 10^9");
  const auto has_array = [&](const auto& test) {
    return ever(arrays, Size::values, [&](const Case& input) { return test(values_of(arrays, input, "a")); });
  };
  EXPECT_TRUE(has_array([](const auto& a) { return std::ranges::is_sorted(a) && a[0] < a[1]; }));
  EXPECT_TRUE(
      has_array([](const auto& a) { return std::ranges::is_sorted(a, std::greater()) && a[0] > a[1]; }));
  EXPECT_TRUE(has_array([](const auto& a) { return std::ranges::count(a, -1'000'000'000) == 30; }));
  const Spec strings = Spec::parse("s where s in [ab], |s| == 16");
  for (const char* wanted :
       {"aaaaaaaaaaaaaaaa", "abaababaabaababa", "abbabaabbaababba", "abababababababab"}) {
    EXPECT_TRUE(ever(strings, Size::small, [&](const Case& input) { return input.characters == wanted; }))
        << wanted;
  }
}

TEST(Generation, GivesPermutationsOfTheAlphabet) {
  const Spec spec = Spec::parse("s where s in [a-z], 1 <= |s| <= 26");
  EXPECT_TRUE(ever(spec, Size::max, [](const Case& input) {
    return std::ranges::is_permutation(input.characters, std::string_view("abcdefghijklmnopqrstuvwxyz"));
  }));
}

TEST(Generation, GivesOneHugeTestAndTheMostTests) {
  const Spec spec = Spec::parse(
      "t where 1 <= t <= 100\nrepeat t where sum(n) <= 2000\n  n where n >= 1\n  a[n] where |a| <= 9");
  EXPECT_TRUE(ever(spec, Size::max, [&](const Case& input) {
    return values_of(spec, input, "n") == std::vector<int64_t>{2000};
  }));
  EXPECT_TRUE(ever(spec, Size::max, [&](const Case& input) {
    return values_of(spec, input, "n") == std::vector<int64_t>(100, 20);
  }));
}

TEST(RapidCheck, FindsAndShrinksACounterexampleWithTheSpecsGenerator) {
  const auto spec =
      std::make_shared<const Spec>(Spec::parse("n where 1 <= n <= 99\na[n] where 0 <= a <= 999"));
  std::string last;
  const auto result = rc::detail::checkTestable(
      [&] {
        const Case input = *generators::cases(spec);
        const bool sorted = std::ranges::is_sorted(values_of(*spec, input, "a"));
        if (!sorted) last = spec::print(*spec, input);
        return sorted;
      },
      rc::detail::TestMetadata(), rc::detail::TestParams());
  EXPECT_TRUE(result.is<rc::detail::FailureResult>());
  EXPECT_EQ(last, "2\n1 0\n");
}

TEST(Enumeration, CountsTheRotationProblemByItsClosedFormAndEstimatesIt) {
  const Spec spec =
      Spec::parse(slurp(LOCKSTEP_SOURCE_DIR "/problems/rotation.spec")).narrowed("Q <= 2, K <= 3, r <= 2");
  generators::Enumerator enumerator(spec);
  EXPECT_NEAR(enumerator.estimate(1, 2000), 400, 50) << "the cases, and the dead ends at s == t";
  size_t count = 0;
  for (Case input; enumerator.next(input);) ++count;
  // A row is one of K rotations, K(K - 1) swaps or 6 sums.
  EXPECT_EQ(count, 10 + 10 * 10 + 15 + 15 * 15);
}

TEST(Enumeration, RaisesBoundsThatEverySpecAccepts) {
  for (const auto& path : all_spec_files()) {
    const Spec spec = Spec::parse(slurp(path), path);
    const Spec narrow = spec.narrowed(generators::bounds_at_level(spec, 2));
    Case input;
    ASSERT_TRUE(generators::Enumerator(narrow).next(input)) << path;
    EXPECT_EQ(complaint(spec, spec::print(spec, input)), "") << path;
  }
}

/// With a scan for each edge's free end, this would take hours.
TEST(Generation, MendsTheRepeatedEdgesOfAFullSizeStar) {
  for (const std::string key : {"(u, v)", "{u, v}"}) {
    const Spec spec = Spec::parse("n m where n == 300000, m == 299999\nrepeat m where distinct " + key +
                                      "\n  u v where u == 7, 0 <= v < n, u != v",
                                  "star.spec");
    generators::Generator generator(spec);
    generators::Profile profile =
        generators::uniform_profile(spec, generator.roles(), generators::scale_of(Size::max));
    profile.fields.back().habit = generators::named(generators::habits(), "lowest");
    Case input;
    ASSERT_TRUE(generator.follow(profile, 1, input));
    EXPECT_EQ(complaint(spec, spec::print(spec, input)), "");
  }
}

TEST(Generation, ATotalIsWorkedOutOnceForEachArrayAndNotForEachUse) {
  const Spec spec = Spec::parse(
      "repeat 2\n  n where 10^5 <= n <= 2*10^5\n  a[n] where 0 <= a <= 9\n  b[n] where 0 <= b <= sum(a)",
      "sums.spec");
  Case input;
  generators::Generator(spec).generate(Size::max, 1, 0, input);
  EXPECT_EQ(complaint(spec, spec::print(spec, input)), "");
  const Spec small = Spec::parse("a[2] where 0 <= a <= 9\nb where 0 <= b <= sum(a)", "small.spec");
  spec::Reader reader(small);
  EXPECT_TRUE(reader.try_read("4 5\n9\n", input));
  EXPECT_FALSE(reader.try_read("4 4\n9\n", input)) << "the last input's total";
}

}  // namespace
}  // namespace lockstep::testing_support
