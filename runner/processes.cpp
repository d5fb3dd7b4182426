// The two tiers that give each case a process of its own: a spawn and a fork server.
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

#include "runner/executor.hpp"
#include "runner/runtime/directory.hpp"

namespace lockstep::runner {
namespace {

// A process's standard streams, working directory and keeper.
class Stage {
 public:
  Stage(Target& target, char mode, int server_fd)
      : target_(target),
        keeper_({.fds = {input_.get(), output_.get(), errors_.get(), target.counters.fd(), server_fd, -1, -1},
                 .environment = target.environment(mode)}) {
    fcntl(errors_.get(), F_SETFL, O_APPEND);  // so that it can be cut while the program runs
  }

  Keeper& keeper() { return keeper_; }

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

  // Waits for the first of `fds`, and returns its index, or -1 with the limit that was broken.
  int watch(std::initializer_list<int> fds, Watchdog& watchdog, const Budget& budget, Status& broken) {
    for (;;) {
      if (const int ready = wait_readable(fds, watchdog.period()); ready >= 0) return ready;
      broken = size_of(output_) > budget.output_bytes || size_of(named_output()) > budget.output_bytes
                   ? Status::output_limit
                   : watchdog.look();
      if (broken != Status::ok) return -1;
      if (size_of(errors_) > (8 << 20)) overwrite(errors_, "");  // debugging text is no one's fault
    }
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

class Spawn : public FreshExecutor {
 public:
  Spawn(Target& target, char mode) : target_(target), stage_(target, mode, -1) {}

  void run(std::string_view input, const Budget& budget, const Words& args, Outcome& outcome) override {
    stage_.prepare(input);
    protocol::Launch launch = stage_.launch(budget);
    launch.cpu_seconds = static_cast<std::uint64_t>(std::min(budget.cpu_seconds, 1e9)) + 2;
    Keeper& keeper = stage_.keeper();
    Watchdog watchdog(keeper.start(target_.command(target_.artifact.command, budget) + args, launch),
                      Watchdog::Subject::process, budget);
    Status broken = Status::ok;
    const bool ended = stage_.watch({keeper.fd()}, watchdog, budget, broken) == 0;
    Ending ending = Ending::from(ended ? keeper.wait() : keeper.kill());
    if (!ended) ending.stop(broken, watchdog);
    stage_.collect(ending, budget, outcome);
  }

 private:
  Target& target_;
  Stage stage_;
};

class ForkServer : public Executor {
 public:
  ForkServer(Target& target, Words command)
      : target_(target),
        command_(std::move(command)),
        sockets_(message_sockets()),
        stage_(target, protocol::kForkMode, sockets_.second.get()) {}

  Result run(std::span<const std::string_view> inputs, const Budget& budget, Outcome* outcomes) override {
    if (server_ != 0 &&
        (!budget.same_memory(started_with_) || budget.output_bytes > started_with_.output_bytes))
      stop();
    const bool is_new = server_ == 0;
    if (is_new && !start(budget)) return {0, "its fork server did not start"};
    stage_.prepare(inputs[0]);
    send(socket(), "r", 1, MSG_NOSIGNAL);
    Watchdog watchdog(server_, Watchdog::Subject::server, budget);
    watchdog.allow(is_new ? budget.start_up_seconds : 0);
    Status broken = Status::ok;
    protocol::Ended ended{};
    bool replied = receive(watchdog, budget, broken, ended);
    if (replied && ended.server != 0) {
      server_ = static_cast<int>(ended.server);
      start_up_seconds_ = Ending::from(ended).cpu_seconds;
      watchdog = Watchdog(server_, Watchdog::Subject::server, budget);
      replied = receive(watchdog, budget, broken, ended);
    } else if (is_new && !replied) {
      stop();
    }
    // A server that can be kept need not start up again.
    const bool kept = replied ? ended.left_children == 0 : broken != Status::ok && server_ != 0 && end_case();
    if (!replied) ended = {.wait_status = SIGKILL};
    if (!kept && server_ != 0) stop();
    Ending ending = Ending::from(ended);
    if (broken != Status::ok) ending.stop(broken, watchdog);
    stage_.collect(ending, budget, outcomes[0]);
    if (!replied && broken == Status::ok) return {0, "it ended its fork server"};
    return {1, "", start_up_seconds_};
  }

 private:
  int socket() const { return sockets_.first.get(); }

  bool receive(Watchdog& watchdog, const Budget& budget, Status& broken, protocol::Ended& message) {
    return stage_.watch({socket(), stage_.keeper().fd()}, watchdog, budget, broken) == 0 &&
           recv(socket(), &message, sizeof message, 0) == sizeof message;
  }

  bool end_case() {
    protocol::Ended ended{};
    return kill_children(server_) && wait_readable({socket()}, 1) == 0 &&
           recv(socket(), &ended, sizeof ended, 0) == sizeof ended && ended.wait_status == SIGKILL &&
           ended.left_children == 0;
  }

  bool start(const Budget& budget) {
    start_up_seconds_ = 0;
    stage_.prepare("");
    protocol::Launch launch = stage_.launch(budget);
    launch.adopts_orphans = true;
    server_ = stage_.keeper().start(target_.command(command_, budget), launch);
    started_with_ = budget;
    Budget patient = budget;
    patient.cpu_seconds = patient.sleep_seconds = 10;
    Watchdog watchdog(server_, Watchdog::Subject::process, patient);
    Status broken = Status::ok;
    protocol::Ended hello{};
    if (receive(watchdog, patient, broken, hello)) return true;
    stop();
    return false;
  }

  void stop() {
    stage_.keeper().kill();
    server_ = 0;
    // The next server must not find this one's messages.
    for (const Fd* end : {&sockets_.first, &sockets_.second}) {
      for (char message = 0; recv(end->get(), &message, 1, MSG_DONTWAIT) > 0;) {
      }
    }
  }

  Target& target_;
  Words command_;
  std::pair<Fd, Fd> sockets_;
  Stage stage_;
  int server_ = 0;
  double start_up_seconds_ = 0;
  Budget started_with_;
};

}  // namespace

std::unique_ptr<FreshExecutor> make_spawn(Target& target, char mode) {
  return std::make_unique<Spawn>(target, mode);
}
std::unique_ptr<Executor> make_fork_server(Target& target, const Words& command) {
  return std::make_unique<ForkServer>(target, command);
}

}  // namespace lockstep::runner
