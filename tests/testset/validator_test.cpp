// A package's validator accepts what the strict reader does.
#include "generators/generator.hpp"
#include "tests/testset/support.hpp"
#include "testset/package/package.hpp"

namespace lockstep::testset {
namespace {

constexpr size_t kSmallValidatorBytes = 64'000;

runner::Runner built_validator(const std::string& source) {
  return runner::Runner(runner::Program::from_source("validator.cpp", source, {"", "-O0 -std=c++17"}));
}

/// One token, blank or line changed, which often breaks just one condition.
std::string spoilt(std::string text, spec::Random& random) {
  const size_t at = random.below(text.size());
  const size_t line = text.rfind('\n', at) + 1;
  switch (random.below(8)) {
    case 0: return text.erase(at, 1);
    case 1: return text.insert(at, 1, " \n\r\t0-+."[random.below(8)]);
    case 2: return text.insert(line, text.substr(line, text.find('\n', line) + 1 - line));
    default:
      const size_t digit = std::min(text.find_first_not_of(" \n", at), text.size() - 1);
      text[digit] = static_cast<char>(text[digit] + (random.one_in(2) ? 1 : -1));
      return text;
  }
}

void expect_same_inputs(const spec::Spec& spec, runner::Runner& validator) {
  constexpr uint64_t kTries = 3000;
  generators::Generator generator(spec);
  spec::Reader reader(spec, true);
  spec::Random random(1);
  spec::Case input;
  size_t valid = 0;
  for (uint64_t number = 0; number < kTries; ++number) {
    generator.generate(static_cast<generators::Size>(number % 3), 1, number, input);
    std::string text = spec::print(spec, input);
    if (number % 10 != 0) text = spoilt(text, random);
    const bool expected = reader.try_read(text, input);
    valid += expected ? 1 : 0;
    ASSERT_EQ(validator.run(text, {10}).exit_code, expected ? 0 : 3) << text;
  }
  EXPECT_GE(valid, kTries / 10);
  EXPECT_LE(valid, kTries * 9 / 10);
}

TEST(SmallValidator, AgreesWithTheReader) {
  for (const char* text : {R"(t where 1 <= t <= 3
repeat t where sum(n) <= 9
  n k where 0 <= n <= 6, -5 <= k <= 5, k % 2 != 1, n + k <= 8
  a[n] where |a| <= 9, increasing a
  "x" b[n] where a <= b <= 9, distinct b except 9, sum(b) != 7
  x where x with 2 decimals, -1.5 <= x <= 2
)",
                           R"(n m where 2 <= n <= 5, n - 1 <= m <= 6
repeat n - 1 where tree (u, v)
  u v where 1 <= u, v <= n
repeat m where connected (u, v), distinct {u, v}
  u v where 0 <= u, v < n
repeat 3 where dag (u, v)
  u v where 1 <= u, v <= 4
p[n] where permutation p, p != index + 1
)",
                           R"(h q where 1 <= h <= 3, 1 <= q <= 6
repeat h where count(row, "c") == 1, nondecreasing row
  row where row in [a-c], |row| == h, row[0] != "b"
set seen
counter held = 1
repeat q where count(ask) >= 1
  put: "put" k where 1 <= k <= 3, add k to seen, held += k
  cut: "cut" k where remove k from seen, held -= 1
  ask: "ask" i w where 0 <= i < held, w in {"no", "np"}, i == 0 or gcd(i, 4) == 2
)"}) {
    const spec::Spec spec = spec::Spec::parse(text);
    const std::string source = validator_source(spec, runner::Protocol::testlib);
    EXPECT_LT(source.size(), kSmallValidatorBytes);
    runner::Runner validator = built_validator(source);
    expect_same_inputs(spec, validator);
  }
}

TEST(SmallValidator, TakesASubtaskAsKattisAndPolygonNameIt) {
  const auto spec = spec::Spec::parse(
      "# \"quotes\", a \\, ≤ and )\" must survive\nn where 1 <= n <= 100\nsubtask 1 where n <= 10\n");
  runner::Runner validator = built_validator(validator_source(spec, runner::Protocol::kattis));
  const auto exit_on = [&](std::string_view input, const std::vector<std::string>& args) {
    return validator.run_fresh(input, {10}, args).exit_code;
  };
  for (const char* option : {"--subtask", "--group"}) {
    EXPECT_EQ(exit_on("10\n", {option, "1"}), 42);
    EXPECT_EQ(exit_on("11\n", {option, "1"}), 43);
    EXPECT_EQ(exit_on("1\n", {option, "9"}), 43);
  }
  for (const char* group : {"", "0", "samples"}) {
    EXPECT_EQ(exit_on("11\n", {"--testset", "tests", "--group", group}), 42);
    EXPECT_EQ(exit_on("101\n", {"--testset", "tests", "--group", group}), 43);
  }
}

}  // namespace
}  // namespace lockstep::testset
