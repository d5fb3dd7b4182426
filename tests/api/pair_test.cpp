#include <gmock/gmock.h>

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <unordered_set>

#include "tests/api/subjects.hpp"

namespace lockstep::testing_api {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using Good = Cells<Fault::none>;

struct Empty {};

/// One operation, with no fields, whose results are these.
template <class A, class B, class... Comparator>
std::string compare(A engine, B oracle, Comparator... comparator) {
  return Pair<Empty, Empty>("repeat 1\n  get: 0")
      .on(
          "get", [=](Empty&) { return engine; }, [=](Empty&) { return oracle; }, comparator...)
      .run("0");
}

TEST(Pair, SaysNothingWhenTheSidesAgree) { EXPECT_EQ(cells_pair<Fault::none>().run(kLeastFailure), ""); }

TEST(Pair, ShowsTheCallsUpToTheFirstDifference) {
  EXPECT_THAT(cells_pair<Fault::wrong>().run("3 5  0 0 -4  1  0 2 7  1  1"),
              EndsWith(" engine(3);\nengine.add(0, -4);\nEXPECT_EQ(engine.total(), -4);\nengine.add(2, 7);\n"
                       "EXPECT_EQ(engine.total(), 3);  // the engine gave 4\n"));
}

TEST(Pair, NamesAnExceptionAndTheSideThatThrewIt) {
  EXPECT_THAT(cells_pair<Fault::throws>().run(kLeastFailure),
              EndsWith("engine.total();  // the engine threw std::out_of_range(\"seven\")\n"));
  auto reversed = Pair<Good, Cells<Fault::throws>>(kCellsSpec).construct("n");
  reversed.on("add", [](auto& cells, int i, long x) { cells.add(i, x); });
  reversed.on("total", [](const auto& cells) { return cells.total(); });
  EXPECT_THAT(reversed.run(kLeastFailure), HasSubstr("the oracle threw"));
}

TEST(Pair, ChecksInvariantsAfterConstructionAndEachOperation) {
  const auto positive = [](Good& cells) { return cells.total() > 0; };
  EXPECT_THAT(cells_pair<Fault::none>().invariant("positive", positive).run(kLeastFailure),
              EndsWith("engine(3);  // breaks the invariant: positive\n"));
  const auto level = [](auto& engine, auto& oracle) { return engine.total() == oracle.total(); };
  EXPECT_THAT(cells_pair<Fault::wrong>().invariant("level", level).run(kLeastFailure),
              EndsWith("engine.add(2, 7);  // breaks the invariant: level\n"));
}

TEST(Pair, ComparesResultsOfDifferentTypesByValue) {
  EXPECT_EQ(compare(5U, 5L), "");
  EXPECT_THAT(compare(UINT64_MAX, -1), HasSubstr("-1);  // the engine gave 18446744073709551615u"));
  EXPECT_EQ(compare(std::vector{1, 2}, std::set<long>{2, 1}), "");
  EXPECT_THAT(compare(std::vector{1}, std::vector{1, 2}), HasSubstr("(std::vector<int>{1, 2})"));
  EXPECT_NE(compare(std::vector{1, 2}, std::vector{1}), "");
  EXPECT_EQ(compare(std::unordered_set{1, 2, 3}, std::unordered_set{3, 2, 1}), "");
  EXPECT_EQ(compare(std::map<int, long>{{1, 2}}, std::vector{std::pair{1, 2}}), "");
  EXPECT_THAT(compare(std::optional(1), std::optional<long>()), HasSubstr("std::nullopt)"));
  EXPECT_THAT(compare("a\x1b\"", std::string("a")), HasSubstr(R"(the engine gave "a\033\"")"));
}

TEST(Pair, UsesAnOperationsComparator) {
  EXPECT_NE(compare(1.0, 1.0 + 1e-9), "");
  EXPECT_EQ(compare(std::vector{1.0}, std::vector{1.0 + 1e-9}, within(1e-6)), "");
  EXPECT_NE(compare(1.0, 1.1, within(1e-6)), "");
  const auto at_most = same_if([](int engine, int oracle) { return engine <= oracle; });
  EXPECT_EQ(compare(1, 2, at_most), "");
  EXPECT_NE(compare(2, 1, at_most), "");
}

struct Echo {
  Echo(const std::vector<int>& values, const std::string& word, double real)
      : text(testing::PrintToString(std::tuple(values, word, real))) {}

  std::string text;
  std::mutex immovable;
};

TEST(Pair, PassesArraysStringsAndDecimalsAsStandardTypes) {
  std::string seen;
  auto pair = Pair<Echo, Echo>(R"(
    n word real  where 1 <= n <= 3, word in [a-z], |word| <= 5, real with 2 decimals, 0 <= real <= 9
    a[n]  where 0 <= a <= 9
    repeat 2
      many: 0 k c  where 0 <= k <= 2, c in [x-z], |c| == 1
        repeat k
          row[2]  where 0 <= row <= 9
  )");
  pair.construct("a", "word", "real");
  pair.on("many", [&](Echo& echo, int, char c, const std::vector<std::vector<short>>& rows) {
    seen += echo.text + c + testing::PrintToString(rows) + '\n';
    return rows.empty() ? &echo : nullptr;
  });
  EXPECT_THAT(pair.run("2 hi 1.25  4 5  0 2 y 1 2 3 4  0 0 z"),
              AllOf(HasSubstr("Echo engine(std::vector<int>{4, 5}, \"hi\", 1.25);"),
                    HasSubstr("engine.many(2, 'y', std::vector<std::vector<short>>{{1, 2}, {3, 4}})"),
                    HasSubstr("engine.many(0, 'z', std::vector<std::vector<short>>{})")));
  EXPECT_THAT(seen, HasSubstr("({ 4, 5 }, \"hi\", 1.25)y{ { 1, 2 }, { 3, 4 } }\n"));
}

TEST(Pair, MakesNewSidesForEachTestWithItsOwnRows) {
  using Parents = std::vector<int>;
  std::vector<Parents> made;
  const auto remember = [&](const Parents& parents) { return made.emplace_back(parents); };
  auto pair = Pair<Parents, Parents>(R"(
    t  where 1 <= t <= 5
    repeat t
      n q  where 1 <= n <= 5, 0 <= q <= 5
      repeat n - 1
        p  where 0 <= p <= index
      repeat q
        grow: 0
  )");
  pair.construct({"p"}, remember, [](Parents parents) { return parents; });
  pair.on("grow", [](auto& parents) { return parents.emplace_back(); });
  EXPECT_EQ(pair.run("3  3 2 0 1 0 0  1 0  2 1 0 0"), "");
  EXPECT_EQ(made, (std::vector<Parents>{{0, 1}, {}, {0}}));
}

TEST(Pair, StartsEachTestAfreshWhenTheSidesTakeNoFields) {
  auto pair = Pair<std::set<int>, Empty>("repeat 2\n  repeat 1\n    put: 0");
  pair.on(
      "put", [](auto& set) { return set.insert(1).second; }, [](Empty&) { return true; });
  EXPECT_EQ(pair.run("0 0"), "");
}

TEST(Pair, TakesTheSizeConstructorAmongOverloads) {
  using Numbers = std::vector<long>;
  auto both = Pair<Numbers, Numbers>("n  where 1 <= n <= 9\nrepeat 1\n  size: 0").construct("n");
  size_t size = 0;
  both.on("size", [&](auto& numbers) { size = numbers.size(); });
  EXPECT_EQ(both.run("4 0"), "");
  EXPECT_EQ(size, 4U);
}

TEST(Pair, ExplainsEachMistakeInItsDefinition) {
  const auto mistake = [](const AnyPair& pair) { return error_of([&] { pair.run(kLeastFailure); }); };
  const auto start = [] { return Pair<Good, Good>(kCellsSpec).construct("n").on("total", [](auto&) {}); };
  const auto add = [](auto&, int, long) {};
  EXPECT_EQ(mistake(start()), "the operation add has no handler; add on(\"add\")");
  EXPECT_EQ(mistake(start().on("ad", add)), "on(\"ad\"): the spec has no such operation, only add, total");
  EXPECT_EQ(mistake(start().on("add", add).on("add", add)), "on(\"add\") is given twice");
  EXPECT_EQ(mistake(start().on("add", [](auto&, int) {})), "on(\"add\") takes 1 field, but is given 2: i, x");
  EXPECT_EQ(
      mistake(start().on("add", [](auto&, int, int) {})),
      "on(\"add\"): x ranges over -10000000000 .. 10000000000, which does not fit int; use std::int64_t");
  EXPECT_THAT(mistake(start().on("add", [](auto&, int, uint64_t) {})),
              HasSubstr("does not fit unsigned long"));
  EXPECT_EQ(mistake(start().on("add", [](auto&, const std::string&, long) {})),
            "on(\"add\"): i cannot be passed as std::string; use int");
  EXPECT_EQ(mistake(start().on("add", add).construct("m")),
            "construct(): no field m comes before the operations, only n, q");
  EXPECT_THAT(mistake(start().on("add", add).construct<int8_t>("n")), HasSubstr("n ranges over 1 .. 1000"));
  EXPECT_THAT(mistake(Pair<Good, Good>("n  where 1 <= n <= 10^10\nrepeat 1\n  x: 0")
                          .construct("n")
                          .on("x", [](auto&) {})),
              HasSubstr("the engine's constructor: n ranges over 1 .. 10000000000, which does not fit int"));
  EXPECT_THAT(mistake(Pair<Good, Good>(kCellsSpec).on("add", add).on("total", [](auto&) {})),
              HasSubstr("construct(\"n\")"));
  EXPECT_THAT(mistake(Pair<Good, Good>("n  where 1 <= n <= 5")), HasSubstr("OfflinePair"));
  EXPECT_THAT(mistake(Pair<Good, Good>("n  where 1 <= m")), HasSubstr("^"));
}

TEST(OfflinePair, ComparesTwoFunctionsOfTheWholeCase) {
  const auto by_line = [](const Case& input) {
    std::vector<long> added;
    for (const Line& line : input.operations()) {
      if (line.has("x") && line.get<long>("x") != 7) added.push_back(line.get<long>("x"));
    }
    return added;
  };
  const OfflinePair pair(kCellsSpec, by_line,
                         [](const Case& input) { return input.get<std::vector<long>>("x"); });
  EXPECT_EQ(pair.run("3 3  0 0 5  1  0 1 6"), "");
  EXPECT_EQ(pair.run(kLeastFailure), "oracle: (std::vector<long>{7})\nengine: (std::vector<long>{})\n");
}

TEST(Case, RefusesAnInvalidInputAnUnknownFieldAndANarrowType) {
  const Spec spec(kCellsSpec);
  const Case input = spec.read("3 2 0 2 7 1");
  EXPECT_EQ(input.text(), kLeastFailure);
  EXPECT_EQ(input.lines().size(), 3U);
  EXPECT_THAT(error_of([&] { spec.read("3 1\n0 3 7\n"); }), HasSubstr("i < n"));
  EXPECT_EQ(error_of([&] { input.get<int>("z"); }), "the spec has no field z");
  EXPECT_EQ(error_of([&] { input.get<int>("i"); }), "i cannot be passed as int; use std::vector<int>");
  EXPECT_THAT(error_of([&] { input.lines()[1].get<int>("x"); }), HasSubstr("does not fit int"));
  EXPECT_THAT(error_of([&] { input.lines()[2].get<int>("i"); }), HasSubstr("has no field i"));
}

}  // namespace
}  // namespace lockstep::testing_api
