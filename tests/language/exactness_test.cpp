// spec/ can use no library, so its geometry, primes, big integers and patterns are held against other code.
#include <boost/multiprecision/cpp_int.hpp>
#include <boost/multiprecision/miller_rabin.hpp>
#include <random>
#include <regex>

#include "spec/big.hpp"
#include "tests/language/support.hpp"

namespace lockstep::testing_support {
namespace {

using boost::multiprecision::cpp_int;
using spec::Point;
using spec::Points;

// The naive geometry is for small coordinates.

int64_t cross(const Point& a, const Point& b, const Point& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

bool lies_on(const Point& p, const Point& a, const Point& b) {
  return cross(a, b, p) == 0 && (a.x - p.x) * (b.x - p.x) + (a.y - p.y) * (b.y - p.y) <= 0;
}

/// No corner lies on a side that is not its own, and no two sides cross.
bool naively_simple(const Points& p) {
  const size_t n = p.size();
  for (size_t i = 0; i < n; ++i) {
    for (size_t j = 0; j < n; ++j) {
      const auto [a, b, c, d] = std::array{p[i], p[(i + 1) % n], p[j], p[(j + 1) % n]};
      if (j != i && j != (i + 1) % n && lies_on(c, a, b)) return false;
      if (cross(a, b, c) * cross(a, b, d) < 0 && cross(c, d, a) * cross(c, d, b) < 0) return false;
    }
  }
  return true;
}

bool naively_convex(const Points& p) {
  for (size_t i = 0; i < p.size(); ++i) {
    for (size_t step = 2; step < p.size(); ++step) {
      if (cross(p[i], p[(i + 1) % p.size()], p[(i + step) % p.size()]) <= 0) return false;
    }
  }
  return true;
}

bool naively_clockwise(const Points& p) {
  int64_t area = 0;
  for (size_t i = 2; i < p.size(); ++i) area += cross(p[0], p[i - 1], p[i]);
  return area < 0 && naively_simple(p);
}

bool naively_noncollinear(const Points& p) {
  for (size_t i = 0; i < p.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (std::any_of(p.begin(), p.begin() + j, [&](const Point& c) { return cross(p[i], p[j], c) == 0; }))
        return false;
    }
  }
  return true;
}

constexpr std::pair<const char*, bool (*)(const Points&)> kNaiveFigures[] = {
    {"polygon", naively_simple},
    {"convex", naively_convex},
    {"clockwise", naively_clockwise},
    {"noncollinear", naively_noncollinear}};

Spec figure_spec(const std::string& word, const std::string& bounds) {
  return Spec::parse("n where 3 <= n <= 90\nrepeat n where " + word + " (x, y)\n  x y where " + bounds);
}

/// A map that keeps every turn, and takes a grid of 0 .. 7 to nearly parallel lines far from the origin.
Point stretched(const Point& p) {
  constexpr int64_t kFar = 500'000'000'000'000'000;
  return {kFar * (p.x + p.y - 7), (kFar - 1) * p.x + kFar * (p.y - 7)};
}

TEST(Geometry, IsJudgedAsNaiveChecksDoOnACrowdedGridAndFarAway) {
  spec::Random random(1);
  for (const auto& [word, naive] : kNaiveFigures) {
    const Spec spec = figure_spec(word, "|x|, |y| <= 4*10^18");
    spec::Reader reader(spec);
    Case input;
    int valid = 0;
    for (int trial = 0; trial < 6000; ++trial) {
      const spec::Range side{0, 2 + random.below(6)};
      Points points(3 + random.below(6));
      for (Point& point : points) point = spec::Box{side, side}.any(random);
      std::string text = std::to_string(points.size()) + "\n";
      for (const Point& near : points) {
        const Point point = trial % 2 == 0 ? near : stretched(near);
        text += std::to_string(point.x) + " " + std::to_string(point.y) + "\n";
      }
      ASSERT_EQ(reader.try_read(text, input), naive(points)) << word << "\n" << text;
      valid += naive(points) ? 1 : 0;
    }
    EXPECT_THAT(valid, ::testing::AllOf(::testing::Gt(300), ::testing::Lt(5000))) << word;
  }
}

TEST(Geometry, BuildsWhatNaiveChecksAcceptAndSeesOneMovedCorner) {
  spec::Random random(1);
  for (const auto& [word, naive] : kNaiveFigures) {
    for (const Int side : {12, 10'000}) {
      const Spec spec = figure_spec(word, "0 <= x, y <= " + spec::to_string(side));
      generators::Generator generator(spec);
      for (uint64_t number = 0; number < 100; ++number) {
        Case input;
        generator.generate(number % 2 == 0 ? Size::small : Size::medium, 1, number, input);
        const auto points = [&] {
          const auto xs = values_of(spec, input, "x");
          const auto ys = values_of(spec, input, "y");
          Points all;
          for (size_t i = 0; i < xs.size(); ++i) all.push_back({xs[i], ys[i]});
          return all;
        };
        ASSERT_TRUE(naive(points())) << word << "\n" << spec::print(spec, input);
        Int& moved = input.cells[1 + random.below(input.cells.size() - 1)];
        moved = spec::Range{0, side}.clamp(moved + random.within({-3, 3}));
        const std::string text = spec::print(spec, input);
        ASSERT_EQ(complaint(spec, text).empty(), naive(points())) << word << "\n" << text;
      }
    }
  }
}

TEST(Primes, AgreeWithASieveAndWithBoost) {
  std::vector<bool> composite(200'000);
  for (size_t n = 0; n < composite.size(); ++n) {
    ASSERT_EQ(spec::is_prime(n), n >= 2 && !composite[n]) << n;
    for (size_t multiple = n * n; n >= 2 && multiple < composite.size(); multiple += n)
      composite[multiple] = true;
  }
  // Each passes the strong test to many small bases.
  for (const uint64_t n : {3215031751ULL, 4759123141ULL, 341550071728321ULL, 3825123056546413051ULL})
    EXPECT_FALSE(spec::is_prime(n)) << n;
  std::mt19937 bases(1);
  for (const uint64_t top : {uint64_t{UINT32_MAX} + 1000, uint64_t{INT64_MAX} + 1000, UINT64_MAX}) {
    for (uint64_t n = top; n > top - 2000; --n)
      ASSERT_EQ(spec::is_prime(n), miller_rabin_test(cpp_int(n), 16, bases)) << n;
  }
}

TEST(BigIntegers, AgreeWithBoost) {
  namespace big = spec::big;
  spec::Random random(1);
  // Runs of 9 and 0 make long carries.
  const auto any = [&] {
    const std::string_view digits = random.one_in(3)   ? "0123456789"
                                    : random.one_in(2) ? "99999990"
                                                       : "00000009";
    cpp_int value = 0;
    for (uint64_t left = random.below(60); left > 0; --left) value = value * 10 + (random.pick(digits) - '0');
    return random.one_in(2) ? value : cpp_int(-value);
  };
  for (int trial = 0; trial < 5000; ++trial) {
    const cpp_int a = any();
    const cpp_int b = random.one_in(8) ? cpp_int(random.below(2) - a) : any();
    const auto exponent = static_cast<unsigned>(random.below(6));
    SCOPED_TRACE(a.str() + " " + b.str());
    ASSERT_EQ(big::compare(a.str(), b.str()), int{a > b} - int{a < b});
    ASSERT_EQ(big::negated(a.str()), cpp_int(-a).str());
    ASSERT_EQ(big::sum(a.str(), b.str()), cpp_int(a + b).str());
    ASSERT_EQ(big::product(a.str(), b.str()), cpp_int(a * b).str());
    ASSERT_EQ(big::power(a.str(), exponent), cpp_int(pow(a, exponent)).str());
  }
}

TEST(BigIntegers, AreHeldToTheirBoundsExactly) {
  const Spec spec = Spec::parse("x where -3^500 <= x < 7 * 2^1000 + 5");
  const cpp_int least = -pow(cpp_int(3), 500);
  const cpp_int beyond = 7 * pow(cpp_int(2), 1000) + 5;
  EXPECT_NE(complaint(spec, cpp_int(least - 1).str()), "");
  EXPECT_EQ(complaint(spec, least.str()), "");
  EXPECT_EQ(complaint(spec, cpp_int(beyond - 1).str()), "");
  EXPECT_NE(complaint(spec, beyond.str()), "");
}

TEST(Patterns, AgreeWithTheStandardLibraryOnEveryShortString) {
  for (const std::string pattern : {"a*b+1?", "(ab|1)*", "(a|b){2,3}1{2,}", "(a*b){0,2}\\d", "(a?b?)+1",
                                    "a.{2}|[b1]+", "((a|)b{2}){1,}a?", "(a+|b*1){2}"}) {
    const Spec spec = Spec::parse("s where |s| <= 9, s in [ab1], s matches \"" + pattern + "\"");
    const std::regex standard(pattern);
    spec::Reader reader(spec);
    Case input;
    std::vector<std::string> texts{""};
    for (size_t i = 0; texts[i].size() < 6; ++i) {
      for (const char letter : {'a', 'b', '1'}) {
        texts.push_back(texts[i] + letter);
        ASSERT_EQ(reader.try_read(texts.back(), input), std::regex_match(texts.back(), standard))
            << pattern << " " << texts.back();
      }
    }
  }
}

}  // namespace
}  // namespace lockstep::testing_support
