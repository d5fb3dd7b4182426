// Valid cases are not enough: every field must get its turn at large values, and objects must grow to full
// size.
#include <map>
#include <set>

#include "tests/language/support.hpp"

namespace lockstep::testing_support {
namespace {

using Numbers = std::vector<int64_t>;

/// Visits the first cases of a size.
void each_case(const Spec& spec, Size size, uint64_t count, const std::function<void(const Case&)>& visit) {
  generators::Generator generator(spec);
  Case input;
  for (uint64_t number = 0; number < count; ++number) {
    generator.generate(size, 1, number, input);
    visit(input);
  }
}

int cases_that(const Spec& spec, Size size, uint64_t count, const std::function<bool(const Case&)>& test) {
  int passed = 0;
  each_case(spec, size, count, [&](const Case& input) { passed += test(input) ? 1 : 0; });
  return passed;
}

size_t different_cases(const Spec& spec, Size size, uint64_t count) {
  std::set<std::string> texts;
  each_case(spec, size, count, [&](const Case& input) { texts.insert(spec::print(spec, input)); });
  return texts.size();
}

class EveryExample : public ::testing::TestWithParam<std::filesystem::path> {
 protected:
  const Spec spec = Spec::parse(slurp(GetParam()), GetParam());
};

/// The range that a field must cover. Under a counter or in a product, the spec's own is far too hopeful.
spec::Range due_range(const Spec& spec, const generators::Role& role, const spec::Field& field) {
  bool is_hopeful = role.kind != generators::Role::Kind::size &&
                    std::ranges::any_of(role.ties, &generators::Tie::is_product);
  for (const spec::Bound& bound : field.moving_bounds) {
    for (const auto& rule : spec.rules) {
      spec.expressions.each_slot(
          bound.rest, [&](int slot) { is_hopeful |= !bound.is_lower() && slot == rule->slot_written(); });
    }
  }
  return {field.range.low, is_hopeful ? field.range.clamp(generators::square_root(field.range.high))
                                      : std::min(field.range.high, field.most_drawn)};
}

TEST_P(EveryExample, SpreadsEachFieldOverItsRangeAndRepeatsFewCases) {
  const generators::Roles roles(spec);
  std::vector<spec::Range> ranges;
  ranges.reserve(spec.fields.size());
  for (const spec::Field& field : spec.fields) ranges.push_back(due_range(spec, roles[field.id], field));
  std::vector<std::array<bool, 3>> thirds(spec.fields.size());
  const auto add = [&](const spec::Field& field, Int cell) {
    const spec::Range& range = ranges[field.id];
    const Int third = 3 * (range.clamp(field.measure(cell)) - range.low) / (range.high - range.low + 1);
    thirds[field.id][static_cast<size_t>(third)] = true;
  };
  const auto note = [&](const Case& input) {
    for (const spec::Row& row : input.rows) {
      const spec::Node& node = spec.nodes[row.node];
      for (int id = node.first_field; id < node.first_field + node.field_count; ++id) {
        const spec::Field& field = spec.fields[id];
        const Int cell = input.cells[row.first_cell + field.cell];
        if (!field.is_array()) add(field, cell);
        for (size_t i = 0; field.is_array() && i < spec::Span::of(cell).length; ++i)
          add(field, input.elements[spec::Span::of(cell).offset + i]);
      }
    }
  };
  const auto missing = [&] {
    std::vector<std::string> names;
    for (const spec::Field& field : spec.fields) {
      if (ranges[field.id].high - ranges[field.id].low < 2 || field.list_origin != spec::kNone) continue;
      // The ladder of sizes has no rung for a case that is half full.
      const auto [low, middle, high] = thirds[field.id];
      if (!low || !high || (!middle && !roles[field.id].is_axis())) names.push_back(field.name);
    }
    return names;
  };
  for (const Size size : {Size::tiny, Size::wide, Size::medium}) each_case(spec, size, 40, note);
  generators::Generator generator(spec);
  Case input;
  for (uint64_t number = 0; number < 12 && !missing().empty(); ++number) {
    generator.generate(Size::max, 1, number, input);
    note(input);
  }
  EXPECT_THAT(missing(), ::testing::IsEmpty());
  // Two numbers have only a few hundred small cases.
  const bool is_pair = spec.fields.size() == 2 && !spec.fields[1].is_array() && spec.nodes.size() == 2;
  EXPECT_GE(different_cases(spec, Size::small, 100), is_pair ? 50 : 70);
  EXPECT_GE(different_cases(spec, Size::medium, 40), is_pair ? 28 : 32);
}

INSTANTIATE_TEST_SUITE_P(Generation, EveryExample, ::testing::ValuesIn(all_spec_files()),
                         [](const auto& row) {
                           return row.param.parent_path().filename().string() + "_" +
                                  row.param.stem().string();
                         });

TEST(TiedFields, MakeWideTallAndSquareGrids) {
  const Spec spec =
      Spec::parse("n m where 1 <= n, m <= 20000, n * m <= 20000\nrepeat n\n  a[m] where 0 <= a <= 9");
  std::map<std::string, int> shapes;
  each_case(spec, Size::max, 60, [&](const Case& input) {
    const Int n = input.cells[0];
    const Int m = input.cells[1];
    if (n * m > 10'000) ++shapes[n > 100 * m ? "tall" : m > 100 * n ? "wide" : "square"];
  });
  for (const char* shape : {"tall", "wide", "square"}) EXPECT_GE(shapes[shape], 8) << shape;
}

TEST(TiedFields, GiveASumUnderASumItsPart) {
  const Spec spec = Spec::parse(
      "n where 1 <= n <= 3000\nx[n] where 0 <= x <= 10^9, sum(x) <= 10^9\n"
      "y[n] where 0 <= y <= 10^9, sum(y) <= sum(x)");
  const auto is_spread = [&](const Case& input) {
    const Numbers y = values_of(spec, input, "y");
    return y.size() > 1000 && std::ranges::count(y, 0) < std::ssize(y) / 2;
  };
  EXPECT_GE(cases_that(spec, Size::max, 40, is_spread), 14);
}

TEST(TiedFields, TakeTurnsAtMostOfAnExactSum) {
  const Spec spec = Spec::parse("a b c where 0 <= a, b, c <= 10^9, a + b + c == 10^9");
  EXPECT_GE(different_cases(spec, Size::max, 100), 55);
  for (const size_t cell : {0, 1, 2})
    EXPECT_GE(
        cases_that(spec, Size::max, 100, [&](const Case& input) { return input.cells[cell] > 500'000'000; }),
        20);
}

TEST(TiedFields, ReachTheSquareRootOfAProductThoughOneIsTheSmaller) {
  const Spec spec = Spec::parse("p q where 2 <= p < q <= 10^18, p * q <= 10^18");
  EXPECT_GE(cases_that(spec, Size::max, 100, [](const Case& input) { return input.cells[0] > 500'000'000; }),
            8);
}

TEST(TiedFields, StepThroughTheValuesWithARemainder) {
  const Spec spec = Spec::parse("x where 0 <= x <= 10^18, x % 998244353 == 1");
  EXPECT_GE(different_cases(spec, Size::small, 100), 15);
  EXPECT_GE(different_cases(spec, Size::values, 100), 45);
}

TEST(TiedFields, MakeDenseSimpleGraphsAndFewSingleVertices) {
  const Spec spec = Spec::parse(
      "n m where 1 <= n <= 5000, 0 <= m <= min(5000, n * (n - 1) / 2)\nrepeat m where distinct {u, v}\n"
      "  u v where 1 <= u, v <= n, u != v");
  const auto is_dense = [](const Case& input) {
    return input.cells[1] > 4000 && 4 * input.cells[1] > input.cells[0] * input.cells[0];
  };
  EXPECT_GE(cases_that(spec, Size::max, 40, is_dense), 4);
  EXPECT_LE(cases_that(spec, Size::small, 100, [](const Case& input) { return input.cells[0] == 1; }), 8);
}

TEST(Generation, GivesManyTestsOfAMiddlingSize) {
  const Spec spec = Spec::parse(
      "t where 1 <= t <= 2000\nrepeat t where sum(n) <= 20000\n  n where n >= 1\n  a[n] where |a| <= 9");
  const auto has_many = [&](const Case& input) {
    return std::ranges::count_if(values_of(spec, input, "n"),
                                 [](int64_t n) { return n >= 20 && n <= 200; }) >= 80;
  };
  for (const Size size : {Size::large, Size::max}) EXPECT_GE(cases_that(spec, size, 60, has_many), 5);
}

TEST(Generation, TakesWholeObjectsAndChainsToTheirUpperBounds) {
  const auto points = [](const std::string& word, const std::string& side) {
    return "repeat n where " + word + " (x, y)\n  x y where 1 <= x, y <= " + side;
  };
  const auto edges = [](const std::string& count, const std::string& conditions) {
    return "repeat " + count + " where " + conditions + "\n  u v where 1 <= u, v <= n";
  };
  const std::string objects[] = {
      "s where s in [ab], |s| == 2 * n",
      "p[n] where p <= 10^18, prime p",
      "p[n] where p <= 10^5, prime p, distinct p",
      "p[n] where permutation p, p != index + 1",
      "a[n + 9] where 1 <= a <= n, onto a",
      "a[2 * n] where 1 <= a <= n, multiplicity(a) == 2",
      "a[n] where 1 <= a <= 10^4, multiplicity(a) <= 3, nondecreasing a",
      "s where s in [()[\\]], |s| == 2 * n, balanced s",
      "s where s matches \"(ab|c)+d\", |s| == n",
      "p[n - 1] where 1 <= p <= n, tree (index + 2, p)",
      "a[n] where 0 <= a <= 99\nb[n] where b == shuffled(a)",
      "hidden a[n] where 0 <= a <= 99\nb[n - 1] where b == max(a[index], a[index + 1])",
      edges("n - 1", "acyclic (u, v)"),
      edges("2 * n", "bipartite (u, v), distinct {u, v}"),
      edges("n - 1", "tree (u, v), degree(u, v) <= 3"),
      points("polygon", "40"),
      points("clockwise", "10^9"),
      points("convex", "10^4"),
      points("noncollinear", "800"),
      "repeat n\n  l r where 1 <= l <= r <= 10^12, l > previous(r)",
      "repeat n\n  l r where 1 <= l < r <= 2000, l > previous(r)",
      "repeat n\n  l r where 1 <= l <= r <= 10^12, r < previous(l)",
      "repeat n\n  x y where |x|, |y| <= 10^9, x > previous(x), y < previous(y)",
      "repeat n\n  x where 1 <= x <= 10^9, x % 2 == 0, x > previous(x)",
      "a[n] where 1 <= a <= 10^9, a <= previous(a) - 1000",
      "a[n] where 1 <= a <= 10^9, 1 <= a - previous(a) <= 10",
  };
  for (const std::string& object : objects) {
    const Spec spec = Spec::parse("n where 3 <= n <= 1000\n" + object);
    const auto is_full = [&](const Case& input) {
      EXPECT_EQ(complaint(spec, spec::print(spec, input), true), "") << object;
      return input.cells[0] == 1000;
    };
    EXPECT_EQ(cases_that(spec, Size::max, 1, is_full), 1) << object;
    EXPECT_GE(cases_that(spec, Size::max, 16, is_full), 8) << object;
  }
}

TEST(Generation, LetsAChainCrossItsWholeRange) {
  const Spec spec = Spec::parse("repeat 1000\n  l r where 1 <= l <= r <= 10^12, l > previous(r)");
  each_case(spec, Size::max, 1, [&](const Case& input) {
    const Numbers l = values_of(spec, input, "l");
    EXPECT_NEAR(static_cast<double>(l[500]), 5e11, 1e11);
    EXPECT_GT(l.back(), 9e11);
  });
}

TEST(Generation, GivesAsManyEdgesAsTheDegreesAllow) {
  const Spec spec = Spec::parse(
      "n m where n == 100, 0 <= m <= 10^5\nrepeat m where degree(u, v) <= 3\n  u v where 1 <= u < v <= n");
  EXPECT_GE(cases_that(spec, Size::max, 8, [](const Case& input) { return input.cells[1] >= 140; }), 4);
}

TEST(Generation, GivesHullsOfManyShortSidesBetweenAFewLongOnes) {
  const Spec spec = Spec::parse("repeat 60\n  x y where |x|, |y| <= 10^9");
  const auto is_rounded = [&](const Case& input) {
    spec::Points points;
    for (size_t i = 0; i < input.cells.size(); i += 2)
      points.push_back({static_cast<int64_t>(input.cells[i]), static_cast<int64_t>(input.cells[i + 1])});
    const spec::Points hull = spec::convex_hull(points);
    int long_sides = 0;
    for (size_t i = 0; i < hull.size(); ++i) {
      const spec::Point& next = hull[(i + 1) % hull.size()];
      long_sides += std::abs(next.x - hull[i].x) + std::abs(next.y - hull[i].y) > 50'000'000 ? 1 : 0;
    }
    return hull.size() >= 25 && long_sides >= 3 && long_sides <= 12;
  };
  EXPECT_GE(cases_that(spec, Size::medium, 400, is_rounded), 15);
}

}  // namespace
}  // namespace lockstep::testing_support
