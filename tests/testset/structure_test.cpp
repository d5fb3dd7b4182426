// Values that follow a tree, a range or a neighbour, and composed shapes.
#include <map>
#include <set>
#include <sstream>

#include "tests/testset/support.hpp"
#include "testset/hunt/breeder.hpp"

namespace lockstep::testset {
namespace {

using generators::Basis;
using Rows = std::vector<std::vector<long long>>;

class Structure : public testing::Test {
 protected:
  void start(const std::string& text) {
    spec = spec::Spec::parse(text);
    profile = breeder.emplace(spec, 1).uniform();
  }
  generators::FieldPattern& field(const std::string& name) {
    return profile.fields[std::ranges::find(spec.fields, name, &spec::Field::name)->id];
  }
  generators::NodePattern& line_of(const std::string& name) {
    return profile.nodes[std::ranges::find(spec.fields, name, &spec::Field::name)->node];
  }
  void give(const std::string& name, std::string_view habit, Basis basis = Basis::position) {
    field(name) = {.habit = generators::named(generators::habits(), habit), .basis = basis};
  }
  Rows rows() {
    Rows all;
    std::istringstream lines(breeder->input(profile).value());
    for (std::string line; std::getline(lines, line);) {
      std::istringstream words(line);
      all.emplace_back(std::istream_iterator<long long>(words), std::istream_iterator<long long>());
    }
    return all;
  }

  spec::Spec spec;
  std::optional<Breeder> breeder;
  Profile profile;
};

constexpr const char* kColouredTrees = R"(t where t == 3
repeat t
  n where n == 300
  c[n] where 0 <= c <= 10^6
  repeat n - 1 where tree (u, v)
    u v w where 1 <= u, v <= n, 0 <= w <= 10^6
)";

TEST_F(Structure, ValuesThatComeBeforeTheEdgesFollowEachTestsOwnTree) {
  start(kColouredTrees);
  give("c", "copied", Basis::depth);
  give("w", "copied", Basis::depth);
  const Rows all = rows();
  std::set<std::vector<long long>> colourings;
  for (size_t first = 1; first < all.size(); first += 301) {
    const std::vector<long long>& depth = *colourings.insert(all[first + 1]).first;
    EXPECT_EQ(std::ranges::count(depth, 0), 1);
    for (const auto& edge : std::span(all).subspan(first + 2, 299)) {
      ASSERT_EQ(std::abs(depth[edge[0] - 1] - depth[edge[1] - 1]), 1);
      ASSERT_EQ(edge[2], std::max(depth[edge[0] - 1], depth[edge[1] - 1]));
    }
  }
  EXPECT_EQ(colourings.size(), 3U);
  EXPECT_THAT(breeder->describe(profile), HasSubstr("c copied by depth"));
}

TEST_F(Structure, LeavesAndSubtreeSizesAreThoseOfTheParents) {
  start(
      "n where n == 200\np[n - 1] where 1 <= p <= index + 1\nleaf[n] where 0 <= leaf <= 1\ns[n] where 1 <= s "
      "<= "
      "999");
  line_of("p").shape = generators::named(generators::shapes(), "random tree");
  give("leaf", "copied", Basis::leaf);
  give("s", "copied", Basis::subtree_size);
  const Rows all = rows();
  std::vector<long long> sizes(200, 1);
  for (size_t child = 199; child > 0; --child) sizes[all[1][child - 1] - 1] += sizes[child];
  EXPECT_EQ(all[3], sizes);
  for (size_t i = 0; i < 200; ++i) EXPECT_EQ(all[2][i], sizes[i] == 1 ? 1 : 0);
}

TEST_F(Structure, HalvesAreBuiltFromBelowAndThenSwept) {
  start("repeat 14\n  l r x where 1 <= l <= r <= 8, |x| <= 99");
  line_of("l").span = generators::named(generators::span_habits(), "nested halves");
  line_of("l").later_span = generators::named(generators::span_habits(), "whole ranges");
  give("x", "copied", Basis::middle);
  field("x").later = generators::named(generators::habits(), "lowest");
  Rows expected{{7, 8, 7}, {5, 6, 5}, {3, 4, 3}, {1, 2, 1}, {5, 8, 6}, {1, 4, 2}, {1, 8, 4}};
  expected.resize(14, {1, 8, -99});
  EXPECT_EQ(rows(), expected);
}

TEST_F(Structure, OneArrayFallsAsItsNeighbourRises) {
  start("n where n == 500\na[n] where |a| <= 10^18\nb[n] where |b| <= 10^18");
  give("b", "falling", Basis::neighbour);
  field("b").seed = 1;
  const Rows all = rows();
  std::map<long long, long long> pairs;
  for (size_t i = 0; i < 500; ++i) pairs[all[1][i]] = all[2][i];
  EXPECT_EQ(std::ranges::adjacent_find(pairs, [](auto x, auto y) { return x.second <= y.second; }),
            pairs.end());
}

TEST_F(Structure, EveryLabelOccursTwiceInNoOrder) {
  start("n where n == 1000\na[n] where 0 <= a < 500");
  give("a", "each value a few times");
  std::vector<long long> labels = rows()[1];
  EXPECT_GT(std::set(labels.begin(), labels.begin() + 500).size(), 340U);
  EXPECT_LT(std::set(labels.begin(), labels.begin() + 500).size(), 410U);
  std::ranges::sort(labels);
  for (size_t i = 0; i < 1000; ++i) ASSERT_EQ(labels[i], static_cast<long long>(i / 2));
}

TEST(Compositions, AreTreesOfManyHeightsAndDegrees) {
  constexpr uint64_t kSize = 1000;
  const generators::Shape& shape =
      generators::shapes()[generators::named(generators::shapes(), "composition")];
  spec::Random random(1);
  std::set<std::pair<int, int>> kinds;
  for (int tries = 0; tries < 300; ++tries) {
    const uint64_t genome = random.next();
    std::vector<uint64_t> depths(kSize);
    std::vector<uint64_t> degrees(kSize);
    for (uint64_t index = 0; index < 2 * kSize; ++index) {
      const auto [from, to] = shape.edge({random, {0, kSize - 1}, index, 2 * kSize, genome});
      ASSERT_LT(std::max(from, to), kSize) << shape.describe(genome);
      if (index + 1 >= kSize) continue;
      ASSERT_TRUE(to == index + 1 && from < to) << shape.describe(genome);
      depths[to] = depths[from] + 1;
      ++degrees[from];
    }
    kinds.emplace(generators::bit_length(std::ranges::max(depths)),
                  generators::bit_length(std::ranges::max(degrees)));
  }
  EXPECT_GE(kinds.size(), 30U);
}

}  // namespace
}  // namespace lockstep::testset
