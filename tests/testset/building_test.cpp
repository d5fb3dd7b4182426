#include <numeric>
#include <sstream>

#include "spec/text.hpp"
#include "tests/testset/support.hpp"
#include "testset/recipes.hpp"
#include "testset/testset.hpp"

namespace lockstep::testset {
namespace {

using Values = std::vector<long long>;

constexpr const char* kSumsSpec = R"(n  where 1 <= n <= 3000
a[n]  where |a| <= 10^9
subtask short worth 30  where n <= 10
subtask tiny  where |a| <= 5
subtask all
)";

runner::Program summing(const std::string& name, long long (*sum)(const Values&)) {
  return runner::Program::from_function(name, [sum](std::string_view in, std::string& out) {
    std::istringstream stream(std::string(in.substr(in.find('\n'))));
    out = std::to_string(sum({std::istream_iterator<long long>(stream), {}})) + "\n";
  });
}

long long right_sum(const Values& a) { return std::accumulate(a.begin(), a.end(), 0LL); }
long long narrow_sum(const Values& a) { return static_cast<int>(right_sum(a)); }

class Building : public InScratch {
 protected:
  Building() {
    setup.reference = summing("right", right_sum);
    options.max_tests = 12;
  }

  TestSet build() {
    setup.corpus = scratch / "corpus";
    return build_tests(setup, options);
  }

  fuzz::Setup setup = setup_of(kSumsSpec);
  Options options;
};

TEST_F(Building, EachTestIsStrictlyValidInItsGroupWhichReachesItsBounds) {
  std::vector<std::string> warnings;
  options.warn = [&](const std::string& text) { warnings.push_back(text); };
  options.samples = {{"sample.in", "2\r\n 1  2", "3"}};
  setup.oracle = summing("oracle", right_sum);
  const TestSet set = build();
  ASSERT_EQ(set.tests.size(), 12U);
  EXPECT_EQ(set.tests[0].input, "2\n1 2\n");
  std::vector<spec::Range> sizes(3, spec::kNoValues);
  for (const testset::Test& test : std::span(set.tests).subspan(1)) {
    spec::Case input;
    spec::Reader(*set.groups.at(test.group.value()).spec, true).read(test.input, test.origin, input);
    sizes[*test.group].cover({input.cells[0], input.cells[0]});
    EXPECT_EQ(
        test.answer,
        spec::to_string(std::accumulate(input.elements.begin(), input.elements.end(), spec::Int{0})) + "\n");
    EXPECT_TRUE(test.oracle_agrees);
  }
  for (size_t group = 0; group < 3; ++group) {
    EXPECT_EQ(static_cast<int>(sizes[group].low), 1);
    EXPECT_EQ(static_cast<int>(sizes[group].high), group == 0 ? 10 : 3000);
  }
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Building, WrongProgramsFailTwiceAndScoreTheSubtasksThatTheySolve) {
  options.wrong = {summing("narrow", narrow_sum),
                   summing("short", [](const Values& a) { return a.size() > 2900 ? -1 : right_sum(a); }),
                   summing("corner", [](const Values& a) {
                     return right_sum(a) + (a.size() == 3 && a[0] == 1 && a[2] == -a[1] ? 1 : 0);
                   })};
  setup.engines = {summing("another", right_sum)};
  const TestSet set = build();
  ASSERT_EQ(set.records.size(), 4U);
  for (size_t i = 0; i < 3; ++i) EXPECT_GE(set.records[i].failures(), 2U) << set.records[i].name;
  EXPECT_EQ(set.score(set.records[0]), 35);
  EXPECT_EQ(set.score(set.records[1]), 30);
  EXPECT_EQ(set.score(set.records[3]), 100);
  EXPECT_THAT(set.findings, IsEmpty());
}

TEST_F(Building, BreedsCasesWhoseAnswerIsNotJustTheirCap) {
  setup = setup_of("n  where 10 <= n <= 40\ncap a[n]  where 1 <= cap, a <= 10^6");
  setup.reference = summing("capped", [](const Values& a) { return std::min(a[0], right_sum(a) - a[0]); });
  options.max_tests = 20;
  const TestSet set = build();
  EXPECT_TRUE(std::ranges::any_of(set.tests, [](const testset::Test& test) {
    return test.origin.starts_with("delicate") &&
           std::stoll(test.answer) < std::stoll(test.input.substr(test.input.find('\n')));
  }));
}

TEST_F(Building, AReferenceThatTheOracleContradictsIsAFindingAndGivesNoTests) {
  setup.reference = summing("narrow", narrow_sum);
  setup.oracle = summing("oracle", right_sum);
  const TestSet set = build();
  EXPECT_THAT(set.tests, IsEmpty());
  ASSERT_EQ(set.findings.size(), 1U);
  EXPECT_EQ(set.findings[0].engine, "narrow");
  EXPECT_EQ(runner::read_file(set.findings[0].path), set.findings[0].input);
}

TEST_F(Building, AReferenceThatIsWrongOnlyAtFullSizeIsAFindingToo) {
  setup.reference = summing("short", [](const Values& a) { return a.size() == 3000 ? -1 : right_sum(a); });
  setup.oracle = summing("oracle", right_sum);
  const TestSet set = build();
  EXPECT_THAT(set.tests, IsEmpty());
  EXPECT_THAT(set.findings.at(0).input, testing::StartsWith("3000\n"));
}

TEST_F(Building, ASampleWithAnotherAnswerIsAFinding) {
  options.samples = {{"sample.in", "2\n1 2\n", "4\n"}};
  EXPECT_EQ(build().findings.at(0).input, "2\n1 2\n");
}

TEST_F(Building, AnEngineThatFailsATestIsAFinding) {
  setup.engines = {summing("narrow", narrow_sum)};
  const TestSet set = build();
  EXPECT_EQ(set.tests.size(), 12U);
  EXPECT_EQ(set.findings.at(0).engine, "narrow");
}

TEST_F(Building, MutantsAreDefeatedUnlessTheyAreEquivalent) {
  options.mutated_source = R"(#include <cstdio>
int main() {
  long long sum{};
  int n, a;
  scanf("%d", &n);
  for (int i{}; i < n && scanf("%d", &a) == 1; i++) sum += a;
  printf("%lld\n", sum);
})";
  options.mutants = 3;
  options.seconds = 30;
  options.jobs = 2;
  const TestSet set = build();
  ASSERT_EQ(set.records.size(), 3U);
  for (const Record& record : set.records)
    EXPECT_EQ(record.failures() == 0, record.name.starts_with("changed bound")) << record.diff;
  for (const Record& record : set.records)
    EXPECT_EQ(record.searched > 0, record.failures() == 0) << record.diff;
  EXPECT_FALSE(std::filesystem::exists(scratch / "corpus/findings") &&
               !std::filesystem::is_empty(scratch / "corpus/findings"));
}

TEST_F(Building, CorpusFindingsAndAUsersGeneratorGiveTestsButDoNotCrowdOutTheRest) {
  const fuzz::Corpus corpus = fuzz::Corpus::create(scratch / "corpus", setup.name);
  for (int i = 0; i < 40; ++i)
    corpus.add(fuzz::Corpus::Shelf::findings, "2\n777 " + std::to_string(i) + "\n");
  setup.generator = runner::Program::from_argument("echo 2 888");
  options.subtasks = false;
  options.max_tests = 20;
  const TestSet set = build();
  const auto starting = [&](std::string_view text) {
    return std::ranges::count_if(set.tests,
                                 [&](const testset::Test& test) { return test.input.starts_with(text); });
  };
  EXPECT_GE(starting("2\n777"), 1);
  EXPECT_GE(starting("2\n888"), 1);
  EXPECT_GE(starting("3000\n"), 8);
}

TEST_F(Building, SeveralCoresFindAFaultOfTheReferenceThatOneDoes) {
  setup.reference = summing("fragile", [](const Values& a) {
    if (a.size() == 3000 && std::ranges::is_sorted(a)) std::abort();
    return right_sum(a);
  });
  options.jobs = 2;
  const TestSet set = build();
  EXPECT_THAT(set.tests, IsEmpty());
  EXPECT_EQ(set.findings.at(0).failure.verdict, fuzz::Verdict::crash);
}

TEST_F(Building, ATestIsLabelledByWhatItHolds) {
  options.samples = {{"sample.in", "3\n4 -1 2\n"}};
  EXPECT_EQ(build().tests.at(0).holds, "n=3 a=-1..4");
}

TEST_F(Building, TooFewTestsForTheGroupsAreRefused) {
  options.max_tests = 2;
  EXPECT_THROW(build(), std::invalid_argument);
}

TEST(Recipes, EveryOneIsValidForSpecsOfEveryKind) {
  const std::pair<const char*, const char*> problems[] = {{"tree_paths", "n, q <= 300"},
                                                          {"routes", "n, m <= 300"},
                                                          {"editor", "|p| <= 300, q <= 300, sum(|t|) <= 900"},
                                                          {"subarrays", "t <= 50, sum(n) <= 900"}};
  for (const auto& [problem, limits] : problems) {
    const spec::Spec spec =
        spec::Spec::parse(example(std::string(problem) + "/problem.spec")).narrowed(limits);
    Recipes recipes(spec, 1);
    for (size_t number = 0; number < 40; ++number) {
      for (const std::optional<MadeCase>& made : {recipes.full_size(number), recipes.crowded(number)}) {
        ASSERT_TRUE(made) << problem << " " << number;
        ASSERT_NO_THROW(spec::read(spec, spec::print(spec, made->input))) << made->origin;
      }
    }
  }
}

TEST(Recipes, PackingJoinsTestsUpToTheirBound) {
  const spec::Spec spec =
      spec::Spec::parse("t where 1 <= t <= 3\nrepeat t\n  n where 1 <= n <= 9\n  a[n] where 0 <= a <= 9");
  const std::vector<spec::Case> cases{spec::read(spec, "1\n1\n7\n"), spec::read(spec, "2\n1\n8\n2\n3 4\n"),
                                      spec::read(spec, "1\n1\n9\n")};
  EXPECT_EQ(spec::print(spec, Recipes(spec, 1).pack(cases).value().input), "3\n1\n7\n1\n8\n2\n3 4\n");
}

}  // namespace
}  // namespace lockstep::testset
