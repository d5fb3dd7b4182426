#include <gtest/gtest.h>

#include "fuzz/targets/builtin.hpp"
#include "runner/checker.hpp"
#include "runner/files.hpp"

namespace lockstep::fuzz {
namespace {

TEST(Builtins, CarryTheCheckedInCorpusAndAnswerIt) {
  ASSERT_FALSE(builtins().empty());
  for (const Builtin& builtin : builtins()) {
    const std::vector<std::string> seeds = builtin.seeds();
    size_t answered = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(
             std::filesystem::path(LOCKSTEP_SOURCE_DIR) / "corpus" / builtin.name)) {
      std::filesystem::path path = entry.path();
      if (path.extension() != ".in") continue;
      SCOPED_TRACE(path);
      const std::string input = runner::read_file(path);
      EXPECT_GT(std::count(seeds.begin(), seeds.end(), input), 0);
      std::string fast;
      std::string naive;
      builtin.solve(input, fast);
      builtin.solve_naively(input, naive);
      EXPECT_EQ(fast, naive);
      if (!exists(path.replace_extension(".ans"))) continue;
      EXPECT_FALSE(runner::compare_tokens(runner::read_file(path), naive));
      EXPECT_EQ(std::ranges::count(builtin.samples(), input), 1);
      ++answered;
    }
    EXPECT_GT(answered, 0U) << builtin.name;
    EXPECT_EQ(builtin.samples().size(), answered) << builtin.name;
  }
}

}  // namespace
}  // namespace lockstep::fuzz
