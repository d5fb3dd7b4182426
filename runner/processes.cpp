// The two tiers that give each case a process of its own: a spawn and a fork server.
#include "runner/processes.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

#include "runner/runtime/directory.hpp"

namespace lockstep::runner {
namespace {

// A process's standard streams, working directory and keeper.
class Stage {
 public:
  Stage(Target& target, char mode, int server_fd, const Words& variables)
      : target_(target),
        keeper_({.fds = {input_.get(), output_.get(), errors_.get(), target.counters.fd(), server_fd, -1, -1},
                 .environment = target.environment(mode) + variables}) {
    fcntl(errors_.get(), F_SETFL, O_APPEND);  // so that it can be cut while the program runs
  }

  Keeper& keeper() { return keeper_; }
  int keeper_fd() const { return keeper_.fd(); }

  // The kernel's limits are a backstop, for when lockstep is suspended; the Watchdog comes first.
  protocol::Launch launch(const Budget& budget) const {
    return {.stack_bytes = budget.stack_bytes,
            .file_bytes = budget.output_bytes + (256 << 20),
            // Older sanitizers cannot place their shadow memory under newer kernels' randomisation.
            .fixed_addresses = target_.variant == Variant::sanitized};
  }

  void prepare(std::string_view input) {
    overwrite(input_, target_.options.input_file.empty() || target_.options.either_way ? input : "");
    overwrite(output_, "");
    overwrite(errors_, "");
    if (!target_.options.input_file.empty())
      write_file(keeper_.scratch() + "/" + target_.options.input_file, input);
  }

  Status look(Watchdog& watchdog, const Budget& budget) {
    if (size_of(errors_) > (8 << 20)) overwrite(errors_, "");  // debugging text is no one's fault
    return size_of(output_) > budget.output_bytes || size_of(named_output()) > budget.output_bytes
               ? Status::output_limit
               : watchdog.look();
  }

  void collect(Ending ending, const Budget& budget, Outcome& outcome) {
    const Fd named = named_output();
    const bool prints = target_.options.output_file.empty() || (target_.options.either_way && !named);
    const Fd& output = prints ? output_ : named;
    const std::uint64_t size = size_of(output);
    if (size > budget.output_bytes) ending.stopped = Status::output_limit;
    read_range(output, 0, ending.stopped == Status::ok ? size : std::min<std::uint64_t>(size, 4096),
               outcome.output);
    target_.counters.drain(outcome.edges);
    if (ending.wait_status != 0) throw_if_stopped();  // a signal for all of lockstep is not a crash
    target_.reporter.conclude(ending, budget, read_tail(errors_, kErrorTailBytes), outcome);
    outcome.wrote = size == 0 ? stray_file() : "";
    runtime::empty_directory(AT_FDCWD, keeper_.scratch().c_str());
    mkdir(keeper_.scratch().c_str(), 0700);
    if (size > kMaxServedInput) overwrite(output_, "");
    if (size_of(input_) > kMaxServedInput) overwrite(input_, "");
  }

 private:
  std::string stray_file() const {
    std::error_code gone;
    for (const auto& entry : std::filesystem::directory_iterator(keeper_.scratch(), gone)) {
      std::string name = entry.path().filename();
      if (name != target_.options.input_file && name != target_.options.output_file &&
          entry.is_regular_file(gone))
        return name;
    }
    return "";
  }

  Fd named_output() const {
    if (target_.options.output_file.empty()) return {};
    return Fd(open((keeper_.scratch() + "/" + target_.options.output_file).c_str(),
                   O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  }

  Target& target_;
  Fd input_ = memory_file();
  Fd output_ = memory_file();
  Fd errors_ = memory_file();
  Keeper keeper_;
};

// Waits for a case, and returns the limit that it broke, or ok if it is over.
Status await_case(Launcher& launcher) {
  for (;;) {
    const auto [first, second] = launcher.news();
    const int ready = wait_readable({first, second}, launcher.watchdog().period());
    const Status broken = ready < 0 ? launcher.look() : Status::ok;
    if (broken != Status::ok || (ready >= 0 && launcher.is_over(ready))) return broken;
  }
}

class StagedLauncher : public Launcher {
 public:
  Status look() override { return stage_.look(watchdog_, budget_); }
  const Watchdog& watchdog() const override { return watchdog_; }
  int pid() const override { return pid_; }

 protected:
  StagedLauncher(Target& target, char mode, int server_fd, const Words& variables)
      : target_(target), stage_(target, mode, server_fd, variables) {}

  Target& target_;
  Stage stage_;
  Budget budget_;
  int pid_ = 0;
  Watchdog watchdog_{0, Watchdog::Subject::process, {}};
};

class Spawner : public StagedLauncher {
 public:
  Spawner(Target& target, char mode, const Words& variables) : StagedLauncher(target, mode, -1, variables) {}

  bool begin(std::string_view input, const Budget& budget, const Words& args) override {
    budget_ = budget;
    stage_.prepare(input);
    protocol::Launch launch = stage_.launch(budget);
    launch.cpu_seconds = static_cast<std::uint64_t>(std::min(budget.cpu_seconds, 1e9)) + 2;
    pid_ = stage_.keeper().start(target_.command(target_.artifact.command, budget) + args, launch);
    watchdog_ = Watchdog(pid_, Watchdog::Subject::process, budget);
    return true;
  }

  std::array<int, 2> news() const override { return {stage_.keeper_fd(), -1}; }
  bool is_over(int /*which*/) override { return true; }

  Executor::Result end(Status broken, Outcome& outcome) override {
    Ending ending = Ending::from(broken == Status::ok ? stage_.keeper().wait() : stage_.keeper().kill());
    if (broken != Status::ok) ending.stop(broken, watchdog_);
    stage_.collect(ending, budget_, outcome);
    return {1};
  }
};

class Forker : public StagedLauncher {
 public:
  Forker(Target& target, Words command, const Words& variables, std::pair<Fd, Fd> sockets)
      : StagedLauncher(target, protocol::kForkMode, sockets.second.get(), variables),
        command_(std::move(command)),
        sockets_(std::move(sockets)) {}

  bool begin(std::string_view input, const Budget& budget, const Words& /*args*/) override {
    if (pid_ != 0 && (!budget.same_memory(started_with_) || budget.output_bytes > started_with_.output_bytes))
      stop();
    is_new_ = pid_ == 0;
    if (is_new_ && !start(budget)) return false;
    budget_ = budget;
    reply_.reset();
    stage_.prepare(input);
    send(socket(), "r", 1, MSG_NOSIGNAL);
    watchdog_ = Watchdog(pid_, Watchdog::Subject::server, budget);
    watchdog_.allow(is_new_ ? budget.start_up_seconds : 0);
    return true;
  }

  std::array<int, 2> news() const override { return {socket(), stage_.keeper_fd()}; }

  bool is_over(int which) override {
    protocol::Ended message{};
    if (which != 0 || recv(socket(), &message, sizeof message, 0) != sizeof message) return true;
    if (message.server == 0) {
      reply_ = message;
      return true;
    }
    is_new_ = false;
    pid_ = static_cast<int>(message.server);
    start_up_seconds_ = Ending::from(message).cpu_seconds;
    watchdog_ = Watchdog(pid_, Watchdog::Subject::server, budget_);
    return false;
  }

  Executor::Result end(Status broken, Outcome& outcome) override {
    // A server that can be kept need not start up again.
    if (reply_ ? reply_->left_children != 0 : broken == Status::ok || is_new_ || !end_case()) stop();
    Ending ending = Ending::from(reply_.value_or(protocol::Ended{.wait_status = SIGKILL}));
    if (broken != Status::ok) ending.stop(broken, watchdog_);
    stage_.collect(ending, budget_, outcome);
    if (!reply_ && broken == Status::ok) return {0, "it ended its fork server"};
    return {1, "", start_up_seconds_};
  }

 private:
  int socket() const { return sockets_.first.get(); }

  // On a busy machine the case's process may not be there yet, or may have just ended by itself.
  bool end_case() {
    constexpr int kTries = 100;
    for (int tries = 0; tries < kTries; ++tries) {
      const bool killed = kill_children(pid_);
      if (wait_readable({socket()}, killed ? 1 : 0.01) < 0 && !killed) continue;
      protocol::Ended ended{};
      return recv(socket(), &ended, sizeof ended, MSG_DONTWAIT) == sizeof ended &&
             (!killed || ended.wait_status == SIGKILL) && ended.left_children == 0 && ended.server == 0;
    }
    return false;
  }

  bool start(const Budget& budget) {
    start_up_seconds_ = 0;
    stage_.prepare("");
    protocol::Launch launch = stage_.launch(budget);
    launch.is_server = true;
    pid_ = stage_.keeper().start(target_.command(command_, budget), launch);
    budget_ = started_with_ = budget;
    budget_.cpu_seconds = budget_.sleep_seconds = 10;
    watchdog_ = Watchdog(pid_, Watchdog::Subject::process, budget_);
    reply_.reset();
    await_case(*this);
    if (!reply_) stop();
    return reply_.has_value();
  }

  void stop() {
    stage_.keeper().kill();
    pid_ = 0;
    // The next server must not find this one's messages.
    for (const Fd* end : {&sockets_.first, &sockets_.second}) {
      for (char message = 0; recv(end->get(), &message, 1, MSG_DONTWAIT) > 0;) {
      }
    }
  }

  Words command_;
  std::pair<Fd, Fd> sockets_;
  std::optional<protocol::Ended> reply_;
  bool is_new_ = false;  // this case is the server's first
  double start_up_seconds_ = 0;
  Budget started_with_;
};

class Spawn : public FreshExecutor {
 public:
  Spawn(Target& target, char mode) : spawner_(target, mode, {}) {}

  void run(std::string_view input, const Budget& budget, const Words& args, Outcome& outcome) override {
    spawner_.begin(input, budget, args);
    spawner_.end(await_case(spawner_), outcome);
  }

 private:
  Spawner spawner_;
};

class ForkServer : public Executor {
 public:
  ForkServer(Target& target, const Words& command) : forker_(target, command, {}, message_sockets()) {}

  Result run(std::span<const std::string_view> inputs, const Budget& budget, Outcome* outcomes) override {
    if (!forker_.begin(inputs[0], budget, {})) return {0, "its fork server did not start"};
    return forker_.end(await_case(forker_), outcomes[0]);
  }

 private:
  Forker forker_;
};

}  // namespace

std::unique_ptr<Launcher> make_spawner(Target& target, char mode, const Words& variables) {
  return std::make_unique<Spawner>(target, mode, variables);
}
std::unique_ptr<Launcher> make_forker(Target& target, const Words& command, const Words& variables) {
  return std::make_unique<Forker>(target, command, variables, message_sockets());
}
std::unique_ptr<FreshExecutor> make_spawn(Target& target, char mode) {
  return std::make_unique<Spawn>(target, mode);
}
std::unique_ptr<Executor> make_fork_server(Target& target, const Words& command) {
  return std::make_unique<ForkServer>(target, command);
}

}  // namespace lockstep::runner
