#include <map>

#include "runner/lines.hpp"
#include "tests/runner/support.hpp"

namespace lockstep::runner {
namespace {

std::map<std::uint32_t, std::uint32_t> counts_of(const Outcome& outcome) {
  std::map<std::uint32_t, std::uint32_t> counts;
  for (const Edge& edge : outcome.edges) EXPECT_TRUE(counts.emplace(edge.edge, edge.count).second);
  return counts;
}

std::vector<int> unrun_lines(const Program& program, const std::vector<std::string_view>& inputs) {
  Runner runner(program, Variant::coverage);
  std::vector<std::uint32_t> edges;
  for (const std::string_view input : inputs) {
    for (const Edge& edge : runner.run(input, kRoomy).edges) edges.push_back(edge.edge);
  }
  std::vector<int> numbers;
  for (const SourceLine& line : lines_never_run(program, edges)) numbers.push_back(line.number);
  return numbers;
}

TEST(Coverage, EveryTierCountsTheSameEdgesWithoutACap) {
  const Program program = fixture("branches.c");
  const auto expected = counts_of(Runner(program, Variant::coverage, {Tier::spawn}).run("100000", kRoomy));
  EXPECT_THAT(expected, testing::Contains(testing::Pair(testing::_, 100000)));
  for (const Tier tier : kTiers) {
    Runner runner(program, Variant::coverage, {tier});
    EXPECT_GT(runner.run("77", kRoomy).edges.size(), expected.size());
    const Outcome crash = runner.run("-1", kRoomy);
    EXPECT_EQ(crash.status, Status::crash);
    EXPECT_FALSE(crash.edges.empty());
    EXPECT_EQ(counts_of(runner.run("100000", kRoomy)), expected) << to_string(tier);
  }
  EXPECT_TRUE(Runner(program).run("5", kRoomy).edges.empty());
}

TEST(Coverage, LinesThatNeverRanAreListedUntilTheyRun) {
  for (const char* compiler : {"g++", "clang++"}) {
    SCOPED_TRACE(compiler);
    if (!find_executable(compiler)) continue;
    const Program program = fixture("branches.c", {compiler});
    const std::vector<int> unrun = unrun_lines(program, {"3", "x"});
    EXPECT_THAT(unrun, testing::IsSupersetOf({4, 5, 18}));
    EXPECT_THAT(unrun, testing::IsSubsetOf({3, 4, 5, 15, 18}));
    EXPECT_THAT(unrun_lines(program, {"77", "x"}), testing::ElementsAre(18));
  }
}

}  // namespace
}  // namespace lockstep::runner
