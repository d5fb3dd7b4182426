// Pins the minimal cases, and a ceiling on evaluations, so that the minimiser's quality cannot slip.
#include <gmock/gmock.h>

#include <set>

#include <map>
#include <numeric>

#include "generators/shrink/shrinker.hpp"
#include "tests/language/support.hpp"

namespace lockstep::testing_support {
namespace {

using Values = std::function<std::vector<int64_t>(const std::string&)>;

struct Challenge {
  const char* name;
  const char* spec;
  bool (*fails)(const Values&);
  const char* smallest;
  size_t median_evaluations;
};

int64_t sum_of(const std::vector<int64_t>& values) {
  return std::accumulate(values.begin(), values.end(), int64_t{0});
}

bool has_equal_large_keys(const Values& get) {
  const auto wanted = get("b");
  return std::ranges::any_of(get("a"),
                             [&](int64_t key) { return key >= 1000 && std::ranges::count(wanted, key) > 0; });
}

bool has_degree_three(const Values& get) {
  std::map<int64_t, int> degrees;
  for (const char* end : {"u", "v"}) {
    for (const int64_t vertex : get(end)) ++degrees[vertex];
  }
  return std::ranges::any_of(degrees, [](const auto& entry) { return entry.second >= 3; });
}

bool points_at_negative(const Values& get) {
  const auto values = get("a");
  return std::ranges::any_of(get("i"),
                             [&](int64_t i) { return i > 0 && values[i] < 0 && values[i - 1] > 0; });
}

bool has_falling_triple(const Values& get) {
  const auto p = get("p");
  for (size_t i = 2; i < p.size(); ++i) {
    if (p[i - 2] > p[i - 1] && p[i - 1] > p[i]) return true;
  }
  return false;
}

bool has_depth_three(const Values& get) {
  std::vector<int> depths{0};
  for (const int64_t parent : get("p")) depths.push_back(depths[parent] + 1);
  return std::ranges::max(depths) >= 3;
}

bool has_nested_ranges(const Values& get) {
  const auto l = get("l");
  const auto r = get("r");
  for (size_t i = 1; i < l.size(); ++i) {
    if (l[i - 1] < l[i] && r[i] < r[i - 1]) return true;
  }
  return false;
}

const Challenge kChallenges[] = {
    {"equal_keys", "q where 1 <= q <= 99\nrepeat q where 0 <= a, b <= 10^9\n  put: 1 a\n  get: 2 b",
     has_equal_large_keys, "2\n1 1000\n2 1000\n", 120},
    {"overflow", "n where 1 <= n <= 99\na[n] where 0 <= a <= 10^9",
     [](const Values& get) { return sum_of(get("a")) > INT32_MAX; }, "3\n147483648 1000000000 1000000000\n",
     300},
    {"tree", "n where 1 <= n <= 99\nrepeat n - 1 where tree (u, v)\n  u v where 1 <= u, v <= n",
     has_degree_three, "4\n1 2\n1 3\n1 4\n", 100},
    {"positions", "n q where 1 <= n, q <= 99\na[n] where |a| <= 10^9\nrepeat q\n  i where 0 <= i < n",
     points_at_negative, "2 1\n1 -1\n1\n", 100},
    {"permutation", "n where 1 <= n <= 99\np[n] where 1 <= p <= n, distinct p", has_falling_triple,
     "3\n3 2 1\n", 50},
    {"parents", "n where 1 <= n <= 99\np[n - 1] where 0 <= p <= index", has_depth_three, "4\n0 1 2\n", 50},
    {"dimension", "n q where 1 <= n <= 10^9, 1 <= q <= 99\nrepeat q\n  l r where 1 <= l <= r <= n",
     has_nested_ranges, "3 2\n1 3\n2 2\n", 100},
    {"one_test", "t where 1 <= t <= 99\nrepeat t\n  n where 1 <= n <= 99\n  a[n] where 0 <= a <= 99",
     [](const Values& get) { return std::ranges::count(get("a"), 99) > 0; }, "1\n1\n99\n", 50},
};

class EveryChallenge : public ::testing::TestWithParam<Challenge> {};

TEST_P(EveryChallenge, ShrinksToOneCaseFromTwentyStarts) {
  const Spec spec = Spec::parse(GetParam().spec);
  const auto fails = [&](const Case& input, const std::string& = {}) {
    return GetParam().fails([&](const std::string& name) { return values_of(spec, input, name); });
  };
  generators::Generator generator(spec);
  std::vector<size_t> evaluations;
  for (uint64_t number = 0; evaluations.size() < 20; ++number) {
    Case start;
    generator.generate(number % 2 == 0 ? Size::medium : Size::wide, 5, number, start);
    if (!fails(start)) continue;
    generators::Shrinker shrinker(spec, start, fails);
    shrinker.shrink();
    evaluations.push_back(shrinker.evaluations());
    shrinker.search(1000);
    EXPECT_EQ(spec::print(spec, shrinker.best()), GetParam().smallest);
  }
  std::ranges::sort(evaluations);
  EXPECT_LE(evaluations[10], GetParam().median_evaluations);
}

INSTANTIATE_TEST_SUITE_P(Shrinking, EveryChallenge, ::testing::ValuesIn(kChallenges),
                         [](const auto& row) { return row.param.name; });

TEST(Shrinking, TakesEvaluationsLogarithmicInTheIrrelevantRows) {
  const Spec spec = Spec::parse("q where 1 <= q <= 10^5\nrepeat q\n  x where 0 <= x <= 9");
  const auto evaluations = [&](size_t rows) {
    std::string text = std::to_string(rows) + "\n";
    for (size_t row = 0; row < rows; ++row)
      text += row == rows / 3 ? "7\n" : row == 2 * rows / 3 ? "8\n" : "1\n";
    generators::Shrinker shrinker(
        spec, spec::read(spec, text), [](const Case&, const std::string& candidate) {
          return candidate.find("\n8\n", candidate.find("\n7\n")) != std::string::npos;
        });
    shrinker.shrink();
    EXPECT_EQ(spec::print(spec, shrinker.best()), "2\n7\n8\n");
    return shrinker.evaluations();
  };
  EXPECT_LT(evaluations(30'000), 3 * evaluations(30));
}

TEST(Shrinking, DoesNotCreepWhereValuesHoldEachOtherUp) {
  const Spec pair = Spec::parse("x y z where 0 <= x, y, z <= 10^9");
  const Spec list = Spec::parse("k where |k| <= 10^15\na[3] where |a| <= 10^9");
  const auto shrunk = [](const Spec& spec, const char* start, bool (*fails)(const Case&)) {
    size_t evaluations = 0;
    generators::Shrinker shrinker(spec, spec::read(spec, start), [&](const Case& input, const std::string&) {
      return ++evaluations < 2000 && fails(input);
    });
    shrinker.shrink();
    return spec::print(spec, shrinker.best());
  };
  EXPECT_EQ(shrunk(pair, "800000050 400000000 0",
                   [](const Case& input) {
                     return spec::magnitude(input.cells[0] - 2 * input.cells[1] - 50) <= 2;
                   }),
            "48 0 0\n");
  EXPECT_EQ(shrunk(list, "999435360 0 999435359 1",
                   [](const Case& input) {
                     return input.elements[0] == 0 && input.elements[1] > 0 && input.elements[2] > 0 &&
                            input.elements[1] + input.elements[2] == input.cells[0];
                   }),
            "2\n0 1 1\n");
}

std::string shrunk_text(const Spec& spec, const std::string& start,
                        const std::function<bool(const Case&)>& fails) {
  generators::Shrinker shrinker(spec, spec::read(spec, start),
                                [&](const Case& input, const std::string&) { return fails(input); });
  shrinker.shrink();
  EXPECT_LT(shrinker.evaluations(), 3000);
  return spec::print(spec, shrinker.best());
}

TEST(Shrinking, MergesManySmallAddends) {
  for (const auto& [text, blank] : {std::pair{"n where 1 <= n <= 10^5\na[n] where 1 <= a <= 10^9", " "},
                                    {"n where 1 <= n <= 10^5\nrepeat n\n  a where 1 <= a <= 10^9", "\n"}}) {
    const Spec spec = Spec::parse(text);
    std::string start = "5000\n";
    for (int i = 0; i < 5000; ++i) start += std::to_string(500'000 + i) + blank;
    EXPECT_THAT(
        shrunk_text(spec, start,
                    [&](const Case& input) { return sum_of(values_of(spec, input, "a")) > INT32_MAX; }),
        testing::StartsWith("3\n"));
  }
}

TEST(Shrinking, KeepsListsMatchedOrMirrored) {
  const Spec spec =
      Spec::parse("n where 1 <= n <= 999\ns where |s| == n, s in [a-z]\nt where |t| == n, t in [a-z]");
  std::string first;
  for (spec::Random random(1); first.size() < 600;) first += static_cast<char>('a' + random.below(26));
  const auto shrunk = [&](const std::string& s, const std::string& t,
                          bool (*holds)(const std::string&, const std::string&)) {
    return shrunk_text(spec, std::to_string(s.size()) + "\n" + s + "\n" + t, [&](const Case& input) {
      const std::string own(input.text(input.cells[1]));
      return std::set(own.begin(), own.end()).size() >= 5 &&
             holds(own, std::string(input.text(input.cells[2])));
    });
  };
  const std::string reversed(first.rbegin(), first.rend());
  std::string sorted = first;
  std::ranges::sort(sorted);
  EXPECT_THAT(
      shrunk(first, reversed, [](auto& s, auto& t) { return std::equal(s.begin(), s.end(), t.rbegin()); }),
      testing::StartsWith("5\n"));
  EXPECT_THAT(shrunk(first, sorted, [](auto& s, auto& t) { return std::ranges::is_permutation(s, t); }),
              testing::StartsWith("5\n"));
  sorted = first.substr(0, 300);
  const std::string palindrome = sorted + std::string(sorted.rbegin(), sorted.rend());
  EXPECT_THAT(
      shrunk(palindrome, first, [](auto& s, auto&) { return std::equal(s.begin(), s.end(), s.rbegin()); }),
      testing::StartsWith("9\n"));
  EXPECT_THAT(shrunk(sorted + sorted, sorted + sorted,
                     [](auto& s, auto&) {
                       return std::ranges::all_of(
                           s, [&](char letter) { return std::ranges::count(s, letter) % 2 == 0; });
                     }),
              testing::StartsWith("10\n"));
}

TEST(Shrinking, LowersCostlyValuesBeforeAnythingElse) {
  const Spec spec = Spec::parse("n where 1 <= n <= 9\na[n] where 1 <= a <= 10^9");
  generators::Shrinker shrinker(
      spec, spec::read(spec, "3\n1000000000 5 900000000"),
      [](const Case& input, const std::string&) { return input.elements[0] > input.elements.back(); });
  shrinker.cheapen();
  EXPECT_LT(shrinker.best().elements[0], 1000);
  EXPECT_EQ(shrinker.tallies["take roots"].gains, shrinker.evaluations());
}

TEST(Shrinking, MovesALargeValueIntoAnotherRowToSaveALine) {
  const Spec spec =
      Spec::parse("q where 1 <= q <= 9\nrepeat q where 0 <= x <= 10^9\n  move: 1 x\n  look: 2 x");
  generators::Shrinker shrinker(spec, spec::read(spec, "2\n1 777777\n2 0\n"),
                                [&](const Case& input, const std::string&) {
                                  return sum_of(values_of(spec, input, "x")) == 777777 &&
                                         spec.nodes[input.rows.back().node].label == "look";
                                });
  shrinker.search(0);
  EXPECT_EQ(spec::print(spec, shrinker.best()), "1\n2 777777\n");
}

TEST(Shrinking, FindsTheShortestStringWithTheFirstLetters) {
  const Spec spec = Spec::parse("s where s in [a-z], |s| <= 99");
  generators::Shrinker shrinker(spec, spec::read(spec, "thequickbrownfoxjumpsoverthelevel"),
                                [](const Case& input, const std::string&) {
                                  const std::string& s = input.characters;
                                  for (size_t i = 2; i < s.size(); ++i) {
                                    if (s[i] == s[i - 2] && s[i] != s[i - 1]) return true;
                                  }
                                  return false;
                                });
  shrinker.shrink();
  EXPECT_EQ(shrinker.best().characters, "aba");
}

}  // namespace
}  // namespace lockstep::testing_support
