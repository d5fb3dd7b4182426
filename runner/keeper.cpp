#include "runner/keeper.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <stdexcept>

#include "runner/cache.hpp"
#include "runner/embedded.hpp"

namespace lockstep::runner {
namespace {

std::vector<char*> pointers_to(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

// In a process group of its own, out of reach of the terminal's signals.
int spawn_keeper(const Keeper::Setup& setup, int socket) {
  Words command{Cache().file("keeper", embedded::runner_keeper()), std::to_string(getpid()),
                setup.scratch_prefix + "XXXXXX"};
  command = command + setup.environment;
  // Copies above the target range, so that no dup2 overwrites a later one's source.
  std::array<Fd, protocol::kKeeperFd + 1> sources;
  for (int fd = 0; fd <= protocol::kKeeperFd; ++fd) {
    const int source = fd == protocol::kKeeperFd ? socket : setup.fds[fd];
    if (source >= 0)
      sources[fd] = checked_fd(fcntl(source, F_DUPFD_CLOEXEC, sources.size()), "copy a descriptor");
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int fd = 0; fd <= protocol::kKeeperFd; ++fd) {
    if (sources[fd]) {
      posix_spawn_file_actions_adddup2(&actions, sources[fd].get(), fd);
    } else if (fd <= STDERR_FILENO) {
      posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_addclose(&actions, fd);
    }
  }
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &all);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  pid_t pid = 0;
  const int error =
      posix_spawn(&pid, command[0].c_str(), &actions, &attributes, pointers_to(command).data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  errno = error;
  if (error != 0)
    throw_errno("run " + command[0] + " (set LOCKSTEP_CACHE to a directory that allows programs)");
  return pid;
}

}  // namespace

void Child::adopt(int pid) {
  pid_ = pid;
  owner_ = getpid();
}

bool Child::owned() const { return pid_ != 0 && owner_ == getpid(); }

protocol::Ended Child::reap() {
  int status = 0;
  rusage usage{};
  while (wait4(pid_, &status, 0, &usage) < 0 && errno == EINTR) {
  }
  pid_ = 0;
  const std::int64_t seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec;
  return {status, seconds * 1'000'000 + usage.ru_utime.tv_usec + usage.ru_stime.tv_usec, usage.ru_maxrss, 0};
}

Keeper::Keeper(const Setup& setup) {
  {
    auto [ours, theirs] = message_sockets();
    socket_ = std::move(ours);
    child_.adopt(spawn_keeper(setup, theirs.get()));
  }
  try {
    protocol::Started ready{};
    receive(&ready, sizeof ready);
    errno = ready.error;
    if (ready.error != 0) throw_errno("create a scratch directory in " + parent_path(setup.scratch_prefix));
    scratch_.resize(PATH_MAX);
    scratch_.resize(receive(scratch_.data(), scratch_.size()));
  } catch (...) {
    shut_down();
    throw;
  }
}

Keeper::~Keeper() { shut_down(); }

void Keeper::shut_down() {
  if (!child_.owned()) return;
  shutdown(socket_.get(), SHUT_RDWR);  // closing would not do: forked copies hold the socket too
  child_.reap();
}

std::size_t Keeper::receive(void* message, std::size_t size) {
  ssize_t got = 0;
  while ((got = recv(socket_.get(), message, size, 0)) < 0 && errno == EINTR) {
  }
  if (got > 0) return got;
  throw_if_stopped();
  throw std::runtime_error("the process that keeps lockstep's programs was killed");
}

int Keeper::start(const Words& command, const protocol::Launch& limits, const std::string& directory) {
  std::string message(reinterpret_cast<const char*>(&limits), sizeof limits);
  message.append(directory.empty() ? scratch_ : directory).push_back(0);
  for (const std::string& word : command) message.append(word).push_back(0);
  if (message.size() > protocol::kMaxLaunchBytes)
    throw std::runtime_error("command line too long: " + command[0]);
  send(socket_.get(), message.data(), message.size(), MSG_NOSIGNAL);
  protocol::Started started{};
  receive(&started, sizeof started);
  errno = started.error;
  if (started.error != 0) throw_errno("run " + command[0]);
  return started.pid;
}

protocol::Ended Keeper::wait() {
  protocol::Ended ended{};
  receive(&ended, sizeof ended);
  return ended;
}

protocol::Ended Keeper::kill() {
  send(socket_.get(), "k", 1, MSG_NOSIGNAL);
  return wait();
}

ToolRunner::ToolRunner() : ToolRunner(Keeper::Setup().scratch_prefix) {}

ToolRunner::ToolRunner(const std::string& scratch_prefix)
    : output_(memory_file()),
      keeper_({.fds = {-1, output_.get(), output_.get(), -1, -1, -1, -1}, .scratch_prefix = scratch_prefix}) {
}

ToolRunner::Result ToolRunner::run(const Words& command, const std::string& directory) {
  constexpr std::uint64_t kCpuSeconds = 600;
  constexpr std::uint64_t kMaxOutputBytes = 256 << 20;
  overwrite(output_, "");
  keeper_.start(command, {.cpu_seconds = kCpuSeconds}, directory);
  while (wait_readable({keeper_.fd()}, 0.02) < 0) {
  }
  const auto status = static_cast<int>(keeper_.wait().wait_status);
  Result result{status == 0, ""};
  if (!result.ok) throw_if_stopped();
  read_range(output_, 0, std::min(size_of(output_), kMaxOutputBytes), result.output);
  if (WIFSIGNALED(status)) {
    result.output +=
        file_name(command[0]) + " was ended by signal " + std::to_string(WTERMSIG(status)) + "\n";
  }
  return result;
}

}  // namespace lockstep::runner
