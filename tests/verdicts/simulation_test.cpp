// Whole commands, on fake programs with every habit in every role, under a fake clock.
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "cli/cli.hpp"
#include "fuzz/store/corpus.hpp"
#include "tests/verdicts/fakes.hpp"

namespace lockstep::fuzz {
namespace {

constexpr double kBudget = 4;

struct Scenario {
  std::map<std::string, Fault> cast;  ///< by role

  /// Any engine, and at most one other program with a fault.
  Scenario(uint64_t seed, bool needs_reference) {
    spec::Random random(seed);
    const auto fault = [&] {
      constexpr size_t kLengths[] = {1, 2, 5, 30};
      return Fault{static_cast<Habit>(1 + random.below(std::size(kHabitNames) - 1)), random.pick(kLengths)};
    };
    cast["engine"] = random.one_in(2) ? Fault{} : fault();
    for (const char* role : {"oracle", "reference", "checker", "validator"}) {
      if (random.one_in(2)) cast[role];
    }
    if (needs_reference || cast.size() == 1 + cast.count("validator")) cast["reference"];
    auto& [role, own] = *std::next(cast.begin(), random.below(cast.size()));
    if (role != "engine") own = fault();
    // Nothing can tell that the only trusted program is wrong, unless the sanitizers check it.
    const bool lies = own.habit == Habit::wrong || (own.habit == Habit::overflowing && role == "reference");
    if (lies && (role == "oracle" || role == "reference")) cast[role == "oracle" ? "reference" : "oracle"];
  }

  bool engine_is_correct() const {
    return cast.at("engine").habit == Habit::sound || cast.at("engine").habit == Habit::slow;
  }

  std::string describe() const {
    std::string text;
    for (const auto& [role, fault] : cast)
      text += fmt::format("{} {} from {}; ", role, kHabitNames[static_cast<int>(fault.habit)], fault.from);
    return text;
  }
};

struct Result {
  int exit = 0;
  nlohmann::json json;
  double seconds = 0;
  bool disagreed = false;
};

class Simulation : public testing::Test {
 protected:
  Simulation() {
    if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("no scratch directory");
    runner::save_file(folder + "/sum.spec", kSumSpec);
    runner::save_file(folder + "/long.in", list_of(40));
  }
  ~Simulation() override {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }

  Result run(std::vector<std::string> words, const std::map<std::string, Fault>& cast,
             uint64_t seed = 1) const {
    const World world;
    cli::Host host{.clock = world.clock()};
    host.program = [&](const std::string& role, const runner::BuildOptions&) {
      const Fault fault = cast.at(role);
      return role == "checker"     ? world.checker(fault)
             : role == "validator" ? world.validator(fault)
                                   : world.solver(role, fault);
    };
    for (const char* made : {"/corpus", "/tests"}) std::filesystem::remove_all(folder + made);
    if (words[0] == "replay")
      Corpus::create(folder + "/corpus", "sum").add(Corpus::Shelf::findings, list_of(40));
    words.insert(words.begin() + 1, folder + "/sum.spec");
    words.insert(words.end(),
                 {"--json", "--jobs=1", "--corpus=" + folder + "/corpus", "--seed=" + std::to_string(seed)});
    for (const auto& member : cast) words.push_back(fmt::format("--{0}={0}", member.first));
    std::vector<const char*> arguments{"lockstep"};
    for (const std::string& word : words) arguments.push_back(word.c_str());

    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const int exit = cli::run(static_cast<int>(arguments.size()), arguments.data(), host);
    testing::internal::GetCapturedStderr();
    return {exit, nlohmann::json::parse(testing::internal::GetCapturedStdout()), host.clock(),
            world.saw_disagreement()};
  }

  /// `minimising` is what a finding may add to the budget; it is infinite if the command has no bound.
  void holds_for_every_cast(const std::vector<std::string>& words, double minimising,
                            uint64_t scenarios = 150) {
    std::map<int, int> exits;
    for (uint64_t seed = 0; seed < scenarios; ++seed) {
      const Scenario scenario(seed, words[0] == "testset");
      const Result result = run(words, scenario.cast, seed);
      SCOPED_TRACE(fmt::format("seed {}: {}\n{}", seed, scenario.describe(), result.json.dump()));
      ++exits[result.exit];
      EXPECT_FALSE(result.disagreed && result.exit == 0 && result.json["warnings"].empty())
          << "a disagreement passed in silence";
      for (const nlohmann::json& finding : result.json["findings"])
        EXPECT_FALSE(finding["engine"] == "engine" && scenario.engine_is_correct())
            << "a correct engine was blamed";
      EXPECT_EQ(result.exit == 1, !result.json["findings"].empty());
      EXPECT_LE(
          result.seconds,
          kBudget + 2 +
              (result.exit == 0 && result.json["warnings"].empty() && minimising < kForever ? 0
                                                                                            : minimising));
    }
    EXPECT_GT(exits[0], 5);
    EXPECT_GT(exits[1], 5);
  }

  std::string folder = testing::TempDir() + "lockstep-verdicts-XXXXXX";
  const std::string time = fmt::format("--time={}s", kBudget);
};

TEST_F(Simulation, FuzzHidesNoDisagreementAndBlamesNoCorrectEngine) {
  holds_for_every_cast({"fuzz", time, "--minimise-time=3s"}, 3);
}

TEST_F(Simulation, NorDoesACampaignThatKeepsGoing) {
  holds_for_every_cast({"fuzz", time, "--minimise-time=3s", "--keep-going"}, 3);
}

TEST_F(Simulation, NorDoesVerify) { holds_for_every_cast({"verify", time, "--where=n <= 6, a <= 1"}, 10); }

TEST_F(Simulation, NorDoesMinimise) { holds_for_every_cast({"minimise", folder + "/long.in", time}, 0); }

TEST_F(Simulation, NorDoesReplay) { holds_for_every_cast({"replay"}, kForever); }

TEST_F(Simulation, NorDoesHunt) { holds_for_every_cast({"hunt", time}, 0, 60); }

TEST_F(Simulation, NorDoesTestset) {
  holds_for_every_cast({"testset", time, "--max-tests=4", "-o", folder + "/tests"}, kForever, 80);
}

TEST_F(Simulation, ASoundRunPassesWithNoWarning) {
  const Result result = run(
      {"fuzz", time}, {{"engine", {}}, {"oracle", {Habit::hanging, 30}}, {"checker", {}}, {"validator", {}}});
  EXPECT_EQ(result.exit, 0);
  EXPECT_THAT(result.json["warnings"], testing::IsEmpty());
  EXPECT_EQ(result.json["cases"],
            result.json["compared"].get<int>() + result.json["undecided"]["no-answer"].get<int>());
}

}  // namespace
}  // namespace lockstep::fuzz
