#include <gmock/gmock.h>
#include <rapidcheck/Assertions.h>
#include <rapidcheck/Check.h>
#include <rapidcheck/detail/TestListenerAdapter.h>
#include <unistd.h>

#include <fstream>

#include "lockstep/gtest.hpp"
#include "lockstep/rapidcheck.hpp"
#include "runner/files.hpp"
#include "tests/api/subjects.hpp"

namespace lockstep::testing_api {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> saved_findings(const std::string& corpus) {
  std::vector<std::string> inputs;
  for (const auto& entry : std::filesystem::directory_iterator(corpus + "/findings")) {
    if (entry.path().extension() == ".in") inputs.push_back(runner::read_file(entry.path()));
  }
  return inputs;
}

void expect_minimised_and_saved(const AnyPair& pair, const std::string& verdict) {
  const ScratchDirectory corpus;
  EXPECT_THAT(check(pair, {.corpus = corpus.path}).failure,
              AllOf(testing::StartsWith(verdict), HasSubstr("engine.add(2, 7);"), HasSubstr(corpus.path)));
  EXPECT_THAT(saved_findings(corpus.path), ElementsAre(kLeastFailure));
}

LOCKSTEP_TEST(Check, PassesACorrectPair, cells_pair<Fault::none>(), {.cases = 1000, .seed = 2})

TEST(Check, SavesTheLeastWrongAnswer) {
  expect_minimised_and_saved(cells_pair<Fault::wrong>(), "wrong answer");
}
TEST(Check, SavesTheLeastException) { expect_minimised_and_saved(cells_pair<Fault::throws>(), "crash"); }
TEST(Check, SavesTheLeastAbort) { expect_minimised_and_saved(cells_pair<Fault::aborts>(), "crash"); }
TEST(Check, SavesTheLeastHang) { expect_minimised_and_saved(cells_pair<Fault::hangs>(), "time limit"); }

TEST(Check, ReplaysItsCorpusBeforeAnyRandomCase) {
  const ScratchDirectory corpus;
  ASSERT_FALSE(agrees(cells_pair<Fault::wrong>(), {.corpus = corpus.path}));
  EXPECT_FALSE(agrees(cells_pair<Fault::wrong>(), {.cases = 0, .corpus = corpus.path}));
  const CheckResult mended = check(cells_pair<Fault::none>(), {.cases = 300, .corpus = corpus.path});
  EXPECT_EQ(mended.failure, "");
  EXPECT_EQ(mended.replayed, 1U);
  EXPECT_EQ(mended.generated, 300U);
}

TEST(Check, ShowsAFailureThatItCannotSave) {
  const ScratchDirectory scratch;
  runner::save_file(scratch.path + "/file", "");
  EXPECT_THAT(check(cells_pair<Fault::wrong>(), {.corpus = scratch.path + "/file/corpus"}).failure,
              AllOf(HasSubstr("the engine gave 8"), HasSubstr("not saved")));
}

auto pair_with_a_slow_oracle() {
  const auto spin = [](int&) {
    for (const clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 100;) {
    }
  };
  return Pair<int, int>("time_limit 0.2s\nrepeat 100\n  step: 0")
      .on(
          "step", [](int&) {}, spin);
}

TEST(Check, DoesNotTakeASlowOracleForAHang) {
  const ScratchDirectory corpus;
  EXPECT_TRUE(agrees(pair_with_a_slow_oracle(), {.cases = 2, .corpus = corpus.path}));
}

TEST(Commands, ProveNothingOfACaseThatTheOracleDidNotFinish) {
  const ScratchDirectory corpus;
  const char* const words[] = {"pair", "verify", "--corpus", corpus.path.c_str()};
  EXPECT_EXIT(_exit(run_commands(std::size(words), words, pair_with_a_slow_oracle())),
              testing::ExitedWithCode(2), "nothing is proved");
}

TEST(Check, ThrowsForAnOfflinePairThatAsksForAnUnknownField) {
  const auto ask = [](const Case& input) { return input.get<int>("z"); };
  EXPECT_EQ(error_of([&] { check(OfflinePair(kCellsSpec, ask, ask)); }), "the spec has no field z");
}

/// RapidCheck's report, or nothing if the property holds.
std::string falsify(const std::function<void()>& property) {
  rc::detail::TestListenerAdapter silent;
  const auto result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata(), rc::detail::TestParams(), silent);
  std::ostringstream report;
  if (!result.is<rc::detail::SuccessResult>()) rc::detail::printResultMessage(result, report);
  return report.str();
}

TEST(Property, HoldsForACorrectPairAndShrinksForAFaultyOne) {
  EXPECT_EQ(falsify(property(cells_pair<Fault::none>())), "");
  EXPECT_THAT(falsify(property(cells_pair<Fault::wrong>())),
              AllOf(HasSubstr(std::string("\n") + kLeastFailure), HasSubstr("the engine gave 8")));
  EXPECT_THAT(falsify(property(cells_pair<Fault::throws>())), HasSubstr("std::out_of_range"));
}

TEST(Property, ReportsAFailureThatDoesNotRepeat) {
  int calls = 0;
  const auto once = [&](auto& /*cells*/) { return ++calls != 50; };
  EXPECT_THAT(falsify(property(cells_pair<Fault::none>().invariant("once", once))), HasSubstr("failed once"));
}

TEST(Cases, AreValidAndShrinkInAnyProperty) {
  const Spec spec("n  where 1 <= n <= 1000\na[n]  where 0 <= a <= 10^9, increasing a");
  const rc::Gen<Case> inputs = cases(spec);
  const std::string report = falsify([&] {
    const Case input = spec.read((*inputs).text());
    RC_ASSERT(input.get<std::vector<int>>("a").size() < 3U);
  });
  EXPECT_THAT(report, HasSubstr("\n3\n0 1 2\n"));
}

}  // namespace
}  // namespace lockstep::testing_api
