// Pairs without a spec, and what any pair says of its oracle, its exceptions and its assertions.
#include <gmock/gmock.h>

#include <deque>

#include "lockstep/gtest.hpp"
#include "runner/files.hpp"
#include "tests/api/odd_subjects.hpp"
#include "tests/api/subjects.hpp"

namespace lockstep::testing_api {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Numbers = std::vector<int>;
using Map = std::map<int, int>;

std::string failure_of(const AnyPair& pair, uint64_t cases = 3000) {
  const ScratchDirectory corpus;
  return check(pair, {.cases = cases, .corpus = corpus.path}).failure;
}

/// The saved text of the least input that is not so.
template <class Property, class... Options>
std::string least_against(Property property, const Options&... options) {
  const std::string failure = failure_of(holds(property, options...));
  const size_t start = failure.find("\n\n  ") + 4;
  return failure.empty() ? "none" : failure.substr(start, failure.find("\n\n", start) - start);
}

TEST(Values, ReachEveryOddFloatAndShrinkToThePlainest) {
  EXPECT_EQ(least_against([](double x) { return !std::isnan(x); }), "nan");
  EXPECT_EQ(least_against([](float x) { return x != -INFINITY; }), "-inf");
  EXPECT_EQ(least_against([](double x) { return x != 0 || !std::signbit(x); }), "-0");
  EXPECT_EQ(least_against([](double x) { return std::fpclassify(x) != FP_SUBNORMAL; }).substr(1, 4), "e-32");
  EXPECT_EQ(least_against([](double x) { return !(x > 6.5); }), "7");
  EXPECT_EQ(least_against([](double x) { return !std::isfinite(x) || x == std::trunc(x); }), "1.5");
}

TEST(Values, ReachAnyBytesAndAreSavedAsText) {
  EXPECT_EQ(least_against([](std::string_view text) { return !text.empty(); }), R"("")");
  EXPECT_EQ(least_against([](const std::string& text) { return text.find('\0') == std::string::npos; }),
            R"("\x00")");
  EXPECT_EQ(least_against([](Colour colour, bool flag) { return colour != Colour::blue || !flag; }),
            "blue 1");
  EXPECT_EQ(least_against([](uint64_t x) { return x != UINT64_MAX; }), "18446744073709551615");
  EXPECT_EQ(least_against([](const std::vector<Point>& points) { return points.empty() || !points[0].y; }),
            "1\n  0 1 0");
}

TEST(Domains, KeepValuesInsideAndReachTheirEnds) {
  EXPECT_EQ(least_against([](int x, double y) { return x >= 3 && x <= 9 && y >= -0.5 && y <= 1e300; },
                          between(3, 9), between(-0.5, 1e300)),
            "none");
  EXPECT_EQ(least_against([](int /*any*/, int x) { return x < 9; }, any(), between(3, 9)), "0 9");
  EXPECT_EQ(
      least_against([](float x, double y) { return std::isfinite(x) && !std::isnan(y); }, finite(), no_nan()),
      "none");
  EXPECT_EQ(least_against([](double x) { return x < 1e308; }, no_nan()), "inf");
  EXPECT_EQ(
      least_against([](const std::string& text) { return text.size() < 4; }, length(2, 4) | letters("x-z")),
      R"("xxxx")");
  EXPECT_EQ(least_against([](const std::string& word, int x) { return word != "b c" || x != 70; },
                          one_of("", "b c"), one_of(5, 70)),
            "1 70");
  EXPECT_EQ(least_against([](std::pair<int, int> both) { return both.first > both.second; },
                          members({between(5, 9), between(1, 5)})),
            "5 5");
  EXPECT_EQ(least_against([](int x) { return x % 2 == 0; }, when([](int x) { return x % 2 == 0; })), "none");
}

TEST(TypedPair, ExplainsEachMistakeInItsDefinition) {
  const auto mistake = [](const AnyPair& pair) { return error_of([&] { pair.run("0"); }); };
  const auto start = [] { return Pair<Map, Map>(); };
  const auto put = [](auto& map, short key) { map[key] = 1; };
  EXPECT_EQ(mistake(start()), "the pair has no operation; add one with on()");
  EXPECT_EQ(mistake(start().on("put", put).on("put", put)), "on(\"put\") is given twice");
  EXPECT_EQ(mistake(start().on("put", put, between(0, 40'000))), "on(\"put\"): a bound does not fit short");
  EXPECT_EQ(mistake(start().on("put", put, length(0, 9))), "on(\"put\"): a domain does not suit short");
  EXPECT_EQ(mistake(start().on("put", put, [](Map&, double) {})),
            "on(\"put\"): the engine takes short where the oracle takes double");
  EXPECT_THAT(mistake(start().on("find",
                                 [](auto& map, int key) {
                                   return map.insert({key, key});
                                 })),
              HasSubstr("holds an iterator"));
  EXPECT_THAT(mistake(start().on("first", [](auto& map) { return &map; })), HasSubstr("holds a pointer"));
  EXPECT_THAT(mistake(start().on(
                  "erase", [](auto& map, auto at) { map.erase(at); }, Handles<Map::iterator>::consumed())),
              HasSubstr("no operation gives"));
  EXPECT_THAT(mistake(Pair<Map, Map>("repeat 1\n  put: 0 k where 0 <= k <= 9").on("put", put, between(0, 1))),
              HasSubstr("without a spec"));
}

TEST(TypedPair, LeavesOutCallsThatTheModelRulesOut) {
  using Queue = std::deque<int>;
  EXPECT_EQ(
      failure_of(Pair<Queue, Numbers>()
                     .on(
                         "insert", [](auto& all, std::size_t at, int x) { all.insert(all.begin() + at, x); },
                         position())
                     .on(
                         "erase", [](auto& all, int at) { all.erase(all.begin() + at); }, index())
                     .on(
                         "back", [](auto& all) { return all.back(); },
                         when([](auto& model) { return !model.empty(); }))
                     .loops_up_to(50)),
      "");
}

TEST(TypedPair, NeverUsesAHandleThatHasLapsed) {
  // Each handle is a key that must still be there.
  using Keys = Handles<int>;
  using Set = std::set<int>;
  const auto is_there = [](Set& set, int key) { return set.contains(key) || (std::abort(), false); };
  EXPECT_EQ(
      failure_of(Pair<Set, Set>()
                     .on(
                         "add", [](Set& set, int key) { return *set.insert(key).first; }, between(0, 3),
                         Keys::given())
                     .on("use", is_there, Keys::taken())
                     .on(
                         "erase", [](Set& set, int key) { set.erase(key); }, Keys::consumed())
                     .on(
                         "clear", [](Set& set) { set.clear(); }, Keys::invalidated())
                     .on(
                         "merge", [](auto& set, auto& from) { set.merge(from); }, moved(), Keys::merged())
                     .copies()
                     .moves()
                     .swaps()),
      "");
}

auto maps(const char* spec = "q where 1 <= q <= 100\nrepeat q where |k| <= 9\n  put: 0 k\n  at: 1 k") {
  return Pair<Map, Map>(spec).on("put", [](Map& map, int key) { map[key] = 1; });
}

TEST(Exceptions, AreResultsOnlyWhereTheyMayBeThrown) {
  const auto at = [](Map& map, int key) { return map.at(key); };
  EXPECT_EQ(failure_of(maps().on("at", at).may_throw<std::logic_error>(), 300), "");
  EXPECT_THAT(failure_of(maps().on("at", at).may_throw<std::bad_alloc>()),
              AllOf(StartsWith("the oracle fails"), HasSubstr("may_throw")));
  EXPECT_THAT(failure_of(maps()
                             .on(
                                 "at", [](Map& map, int key) { return map[key]; }, at)
                             .may_throw<std::out_of_range>()),
              HasSubstr("EXPECT_THROW(engine.at(0), std::out_of_range);  // the engine threw nothing"));
}

TEST(Exceptions, FromAFailedAssertionNeverAgree) {
  struct TestFailureException {};
  EXPECT_THAT(failure_of(Pair<Map, Map>().on("require", [](Map&) { throw TestFailureException(); })),
              StartsWith("crash"));
}

TEST(Oracle, IsBlamedForItsOwnCrashAndTheEngineIsNot) {
  const auto fine = [](Map&, int) {};
  const auto aborts = [](Map&, int key) { key == 3 ? std::abort() : void(); };
  const ScratchDirectory corpus;
  EXPECT_THAT(check(maps().on("at", fine, aborts), {.corpus = corpus.path}).failure,
              StartsWith("the oracle fails (SIGABRT)"));
  EXPECT_TRUE(std::filesystem::is_empty(corpus.path + "/findings"));
  EXPECT_THAT(failure_of(maps().on("at", aborts, fine)), StartsWith("crash (SIGABRT)"));
}

TEST(Oracle, HidesNoCrashThatTheEngineSharesOnACaseThatTheSpecAllows) {
  const auto aborts = [](Map&, int key) { key == 3 ? std::abort() : void(); };
  EXPECT_THAT(failure_of(maps().on("at", aborts)), StartsWith("crash (SIGABRT)"));
  EXPECT_THAT(failure_of(Pair<Map, Map>().on("at", aborts, between(0, 9))), StartsWith("the oracle fails"));
}

void spin(double seconds) {
  for (const clock_t start = clock(); static_cast<double>(clock() - start) < seconds * CLOCKS_PER_SEC;) {
  }
}

TEST(Oracle, SharesItsSlownessUnlessTheEngineIsFarSlower) {
  const auto slow = [](int&) { spin(0.01); };
  const auto pair = [] { return Pair<int, int>("time_limit 0.4s\nrepeat 200\n  step: 0"); };
  const ScratchDirectory corpus;
  const CheckResult equal = check(pair().on("step", slow), {.cases = 1, .corpus = corpus.path});
  EXPECT_EQ(equal.failure, "");
  EXPECT_THAT(equal.warnings, testing::Contains(HasSubstr("too long to be compared")));
  EXPECT_THAT(failure_of(pair().on("step", slow, [](int&) {}), 1), StartsWith("time limit"));
  EXPECT_EQ(failure_of(pair().on(
                           "step", [](int&) {}, [](int&) { spin(5); }),
                       1),
            "");
}

TEST(Check, FailsForAnExpectationInAHandler) {
  const auto at = [](Map& map, int /*key*/) { EXPECT_LT(map.size(), 2U); };
  EXPECT_THAT(failure_of(maps().on("at", at)),
              AllOf(StartsWith("crash (failed expectation at typed_test.cpp:"),
                    HasSubstr("\n  3\n  0 0\n  0 1\n  1 0\n")));
}

TEST(Check, FailsIfItCanReadNoneOfItsFindings) {
  const ScratchDirectory corpus;
  const auto wrong = [](Map&, int) { return 1; };
  const auto right = [](Map&, int) { return 0; };
  ASSERT_FALSE(check(maps().on("at", wrong, right), {.corpus = corpus.path}));
  const auto retagged =
      maps("q where 1 <= q <= 100\nrepeat q where |k| <= 9\n  put: 0 k\n  at: 2 k").on("at", right);
  EXPECT_THAT(check(retagged, {.cases = 0, .corpus = corpus.path}).failure,
              StartsWith("none of the findings"));
}

TEST(Pair, TakesAnIntForAPlaceBelowACounterThatIsReset) {
  auto pair = Pair<Numbers, Numbers>(
      "q where 1 <= q <= 100\ncounter size = 0\nrepeat q\n  push: 0 where size += 1\n"
      "  at: 1 i where 0 <= i < size\n  clear: 2 where size -= size");
  pair.on("push", [](auto& all) { all.push_back(1); }).on("at", [](auto& all, int i) { return all.at(i); });
  EXPECT_EQ(failure_of(pair.on("clear", [](auto& all) { all.clear(); }), 300), "");
}

TEST(Pair, TakesBytesAndDoublesFromItsSpec) {
  std::pair<std::string, double> seen;
  auto pair = Pair<Map, Map>("repeat 1\n  put: 0 key x where key is bytes, |key| <= 9, x is double");
  pair.on("put", [&](Map&, const std::string& key, double x) { seen = {key, x}; });
  EXPECT_EQ(pair.run(R"(0 "a\x00\x20" -inf)"), "");
  EXPECT_EQ(seen, std::pair(std::string("a\0 ", 3), -HUGE_VAL));
}

TEST(OfflinePair, CutsLongResultsRoundTheirDifference) {
  const auto ramp = [](int last) {
    return [last](const Case&) {
      Numbers all(100, 7);
      all.back() = last;
      return all;
    };
  };
  EXPECT_THAT(OfflinePair("0", ramp(1), ramp(2)).run("0"),
              AllOf(StartsWith("the results first differ at element 99\noracle: ... 7, "),
                    HasSubstr("7, 2})\n"), HasSubstr("7, 1})\n"), Not(HasSubstr("vector"))));
}

}  // namespace
}  // namespace lockstep::testing_api
