// Nothing is left behind, however a program or lockstep ends.
#include <sys/wait.h>

#include <csignal>
#include <sstream>
#include <thread>

#include "tests/runner/support.hpp"

namespace lockstep::runner {
namespace {

struct Litter {
  explicit Litter(const std::string& report) {
    std::istringstream in(report);
    std::getline(in >> was_clean >> program >> child >> std::ws, directory);
  }
  bool was_clean = false;
  int program = 0;
  int child = 0;
  std::string directory;
};

// Runs the actor in a process of its own until it has littered and gone to sleep.
class SleepingActor {
 public:
  SleepingActor(Tier tier, const std::function<void()>& prepare) {
    const Program program = fixture("actor.c");
    program.build();
    owner_ = fork();
    if (owner_ == 0) {
      setpgid(0, 0);
      prepare();
      const auto run = [&] { Runner(program, Variant::plain, {tier}).run("litter 1", {.cpu_seconds = 100}); };
      _exit(error_of(run) == "interrupted" ? 130 : 1);
    }
    EXPECT_TRUE(eventually([&] { return try_read_file(witness_).value_or("").ends_with('\n'); }));
  }

  // Signals the owner's whole group, as a terminal does, and returns its wait status.
  int end(int signal) const {
    const Litter litter(read_file(witness_));
    EXPECT_FALSE(is_gone(litter.child));
    EXPECT_TRUE(exists(litter.directory));
    kill(-owner_, signal);
    int status = 0;
    waitpid(owner_, &status, 0);
    EXPECT_TRUE(eventually(
        [&] { return is_gone(litter.program) && is_gone(litter.child) && !exists(litter.directory); }));
    return status;
  }

 private:
  Folder folder_;
  std::string witness_ = folder_.path() + "/witness";
  Variable variable_{"WITNESS", witness_};
  int owner_;
};

TEST(Lifetime, EachCasesChildrenAndFilesAreGoneAfterIt) {
  for (const Tier tier : kTiers) {
    std::optional<Runner> runner(std::in_place, fixture("actor.c"), Variant::plain, RunOptions{tier});
    std::string directory;
    for (int i = 0; i < 3; ++i) {
      const Litter litter(runner->run("litter 0", kRoomy).output);
      EXPECT_TRUE(litter.was_clean);
      EXPECT_TRUE(is_gone(litter.child));
      EXPECT_TRUE(std::filesystem::is_empty(litter.directory));
      directory = litter.directory;
    }
    runner.reset();
    EXPECT_FALSE(exists(directory));
  }
}

TEST(Lifetime, KillingLockstepEndsItsProgramsAndRemovesTheirFiles) {
  for (const Tier tier : {Tier::fork_server, Tier::spawn})
    EXPECT_EQ(SleepingActor(tier, [] {}).end(SIGKILL), SIGKILL);
}

TEST(Lifetime, CtrlCInterruptsLockstepAndIsNoCrashOfTheProgram) {
  for (const Tier tier : {Tier::fork_server, Tier::spawn}) {
    const SleepingActor actor(tier, [] { signal(SIGINT, [](int) { request_stop(); }); });
    EXPECT_EQ(actor.end(SIGINT), W_EXITCODE(130, 0));
  }
}

TEST(Lifetime, KillingLockstepEndsAHostedFunction) {
  const Folder folder;
  const std::string witness = folder.path() + "/witness";
  const int owner = fork();
  if (owner == 0) {
    Runner(Program::from_function("sleeper", [&](std::string_view, std::string&) {
      write_file(witness, std::to_string(getpid()) + "\n");
      sleep(200);
    })).run("", {.cpu_seconds = 100});
    _exit(0);
  }
  EXPECT_TRUE(eventually([&] { return try_read_file(witness).value_or("").ends_with('\n'); }));
  kill(owner, SIGKILL);
  waitpid(owner, nullptr, 0);
  EXPECT_TRUE(eventually([&] { return is_gone(std::stoi(read_file(witness))); }));
}

TEST(Lifetime, AStoppedRunnerOrBuildWorksAgainAfterwards) {
  Runner runner(fixture("actor.c"));
  std::jthread stopper([] {
    usleep(30'000);
    request_stop();
  });
  EXPECT_THROW(runner.run("spin", {.cpu_seconds = 100}), Interrupted);
  EXPECT_THROW(Program::from_source("never built", "int main() {}").build(), Interrupted);
  clear_stop();
  EXPECT_EQ(runner.run("echo 2", kRoomy).output, "2\n");
}

TEST(Lifetime, ARunnerOutlivesTheThreadThatStartedItAndIgnoresForkedCopies) {
  const auto echo = [](std::string_view, std::string& out) { out = "2\n"; };
  for (const Program& program : {fixture("actor.c"), Program::from_function("echo", echo)}) {
    std::optional<Runner> runner(std::in_place, program, Variant::plain, RunOptions{Tier::snapshot});
    std::jthread([&] { runner->run("echo 2", kRoomy); }).join();
    const int copy = fork();
    if (copy == 0) {
      runner.reset();
      _exit(0);
    }
    waitpid(copy, nullptr, 0);
    EXPECT_EQ(runner->run("echo 2", kRoomy).output, "2\n");
    EXPECT_EQ(runner->demotion_reason(), "");
  }
}

}  // namespace
}  // namespace lockstep::runner
