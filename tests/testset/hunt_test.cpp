#include "testset/hunt/hunt.hpp"

#include <set>
#include <sstream>
#include <unordered_set>

#include "tests/testset/support.hpp"

namespace lockstep::testset {
namespace {

std::vector<long long> numbers_in(std::string_view text) {
  std::istringstream stream{std::string(text)};
  return {std::istream_iterator<long long>(stream), {}};
}

/// The array that a habit makes.
std::vector<long long> array_by(std::string_view habit, const std::string& spec_text) {
  const spec::Spec spec = spec::Spec::parse(spec_text);
  Breeder breeder(spec, 1);
  Profile profile = breeder.uniform();
  profile.fields[1].habit = generators::named(generators::habits(), habit);
  std::vector<long long> values = numbers_in(breeder.input(profile).value());
  values.erase(values.begin());
  return values;
}

TEST(Patterns, CollidingKeysEndInOneBucketWhateverTheBound) {
  for (const std::string top : {"10^6", "10^9", "10^18"}) {
    const auto values = array_by("multiples of a hash table's bucket count",
                                 "n where 1 <= n <= 4000\na[n] where 1 <= a <= " + top);
    const std::unordered_set<long long> table = [&] {
      std::unordered_set<long long> grown;
      for (const long long value : values) grown.insert(value);
      return grown;
    }();
    EXPECT_GT(table.size(), 800U) << top;
    EXPECT_EQ(table.bucket_size(0), table.size()) << top;
  }
}

TEST(Patterns, NumberTheoreticValuesAreTheKnownOnes) {
  const std::string spec = "n where 1 <= n <= 1\na[n] where 1 <= a <= ";
  EXPECT_THAT(array_by("the largest prime", spec + "10^18"), ElementsAre(999999999999999989));
  EXPECT_THAT(array_by("with many divisors", spec + "10^6"), ElementsAre(720720));
  EXPECT_THAT(array_by("median-of-three killer", "n where 1 <= n <= 8\na[n] where 1 <= a <= 8"),
              ElementsAre(1, 5, 3, 7, 2, 4, 6, 8));
}

TEST(Patterns, DifferentStringsOfBlocksHaveOneHash) {
  const spec::Spec spec = spec::Spec::parse("repeat 20\n  s where s in [a-z], 1 <= |s| <= 4096");
  Breeder breeder(spec, 1);
  Profile profile = breeder.uniform();
  profile.fields[0].text =
      generators::named(generators::text_habits(), "blocks whose hashes collide modulo 2^64");
  std::istringstream words(breeder.input(profile).value());
  std::set<std::string> strings;
  std::set<uint64_t> hashes;
  for (std::string word; words >> word; strings.insert(word)) {
    uint64_t hash = 0;
    for (const char c : word) hash = hash * 1'000'003 + c;
    hashes.insert(hash);
  }
  EXPECT_GT(strings.size(), 5U);
  EXPECT_EQ(hashes.size(), 1U);
}

TEST(Breeder, EveryDescendantIsValidAndSmallWhenScaled) {
  for (const char* problem : {"editor", "tree_paths", "subarrays", "distances"}) {
    const spec::Spec spec = spec::Spec::parse(example(std::string(problem) + "/problem.spec"));
    Breeder breeder(spec, 1);
    Profile profile = breeder.uniform();
    int made = 0;
    for (int round = 0; round < 100; ++round) {
      profile = breeder.mutate(profile);
      const std::optional<std::string> input = breeder.input(breeder.scaled(profile, 300));
      if (!input) continue;
      ++made;
      ASSERT_NO_THROW(spec::read(spec, *input));
      ASSERT_LT(input->size(), 30'000U) << breeder.describe(profile);
    }
    EXPECT_GT(made, 90) << problem;
  }
}

Hunt hunt_on(const std::string& spec, const runner::Program& engine, const HuntOptions& options) {
  fuzz::Setup setup = setup_of(spec);
  setup.engines = {engine};
  runner::build_all({{engine, runner::Variant::coverage}});
  fuzz::Judge judge(setup);
  Hunt found = hunt(judge, 0, options);
  spec::read(*setup.spec, found.worst.input);
  return found;
}

constexpr const char* kArraySpec =
    "time_limit 0.25s\nmemory_limit 128MB\nn where 1 <= n <= 60000\na[n] where 0 <= a <= 10^9";

TEST(Hunt, FindsAQuadraticCaseAndMeasuresItsGrowth) {
  const Hunt found =
      hunt_on(kArraySpec, runner::Program::from_source("sort.cpp", example("sorting/slow.cpp")), {200});
  EXPECT_TRUE(found.broken);
  EXPECT_TRUE(found.random.outcome.ok());
  EXPECT_EQ(found.meter, Meter::edges);
  ASSERT_TRUE(found.forecast);
  EXPECT_NEAR(found.forecast->growth, 2, 0.2);
}

TEST(Hunt, FindsCostThatComesFromOneValue) {
  const auto trial_division = [](std::string_view in, std::string& out) {
    const long long n = numbers_in(in)[0];
    long long divisor = 2;
    while (divisor * divisor <= n && n % divisor != 0) ++divisor;
    out = std::to_string(divisor);
  };
  const Hunt found = hunt_on("time_limit 0.2s\nn where 2 <= n <= 10^18",
                             runner::Program::from_function("divide", trial_division), {200});
  EXPECT_TRUE(found.broken);
  EXPECT_EQ(found.meter, Meter::time);
  EXPECT_GT(numbers_in(found.worst.input)[0], 1'000'000'000'000'000);
}

TEST(Hunt, FindsTheInputThatNeedsMostMemory) {
  const std::string source = R"(#include <cstdio>
#include <cstdlib>
#include <cstring>
char* volatile kept;
int main() {
  int last = -1;
  for (int a; scanf("%d", &a) == 1; last = a) if (a == last) kept = (char*)memset(malloc(4000), 1, 4000);
})";
  const Hunt found =
      hunt_on(kArraySpec, runner::Program::from_source("hoard.cpp", source), {200, 1, Quarry::memory});
  EXPECT_TRUE(found.random.outcome.ok());
  EXPECT_TRUE(found.broken);
  EXPECT_EQ(found.worst.outcome.status, runner::Status::memory_limit);
}

TEST(Hunt, ACrashIsKeptApartFromABrokenLimit) {
  const auto crash = [](std::string_view /*in*/, std::string& /*out*/) { std::abort(); };
  const Hunt found = hunt_on("n where 1 <= n <= 9", runner::Program::from_function("crash", crash), {0.1});
  EXPECT_FALSE(found.broken);
  ASSERT_TRUE(found.mishap);
  EXPECT_EQ(found.mishap->outcome.status, runner::Status::crash);
}

}  // namespace
}  // namespace lockstep::testset
