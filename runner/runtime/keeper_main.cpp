// The keeper starts programs for lockstep, one at a time, and outlives it just long enough to kill
// their descendants and remove their scratch directory. It is a program of its own, and a small one,
// because a child's peak memory starts from that of the process that forked it.
//
// Usage: keeper OWNER_PID SCRATCH_TEMPLATE [NAME=VALUE...], with a socket as protocol::kKeeperFd.
// Programs inherit the lower descriptors, and the environment with those variables added.
#include <poll.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "runner/runtime/directory.hpp"
#include "runner/runtime/wires.hpp"

namespace {

namespace protocol = lockstep::runner::protocol;

void reply(const void* message, std::size_t size) { send(protocol::kKeeperFd, message, size, MSG_NOSIGNAL); }

void set_soft_limit(decltype(RLIMIT_CORE) resource, rlim_t value) {
  rlimit limit{};
  if (value == 0 || getrlimit(resource, &limit) != 0) return;
  limit.rlim_cur = value < limit.rlim_max ? value : limit.rlim_max;
  setrlimit(resource, &limit);
}

// Returns only on failure.
void become(const protocol::Launch& launch, const char* directory, char** words) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  set_soft_limit(RLIMIT_STACK, launch.stack_bytes);
  set_soft_limit(RLIMIT_FSIZE, launch.file_bytes);
  set_soft_limit(RLIMIT_CPU, launch.cpu_seconds);
  set_soft_limit(RLIMIT_CORE, 1);  // unlike 0, this also stops dumps that are piped to a collector
  if (launch.fixed_addresses) personality(ADDR_NO_RANDOMIZE);
  if (launch.is_server) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
  } else {
    lockstep::runner::runtime::connect_wires();
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (chdir(directory) == 0) execv(words[0], words);
}

protocol::Started start(char* message, std::size_t size) {
  static char* words[protocol::kMaxLaunchBytes];
  static volatile int error;
  protocol::Launch launch{};
  std::memcpy(&launch, message, sizeof launch);
  std::size_t count = 0;
  for (char* word = message + sizeof launch; word < message + size; word += std::strlen(word) + 1) {
    words[count++] = word;
  }
  words[count] = nullptr;
  error = 0;
  const int pid = vfork();
  if (pid == 0) {
    become(launch, words[0], words + 1);
    error = errno;
    _exit(127);
  }
  if (pid < 0) return {0, errno};
  if (error == 0) return {pid, 0};
  waitpid(pid, nullptr, 0);
  return {0, error};
}

int parent_of(const char* pid) {
  char text[512];
  std::snprintf(text, sizeof text, "/proc/%s/stat", pid);
  const int fd = open(text, O_RDONLY);
  if (fd < 0) return 0;
  const ssize_t size = read(fd, text, sizeof text - 1);
  close(fd);
  text[size > 0 ? size : 0] = 0;
  const char* const name_end = std::strrchr(text, ')');
  return name_end ? std::atoi(name_end + sizeof ") S" - 1) : 0;
}

// Orphans become this process's children, so killing its children until it has none ends them all.
void kill_descendants() {
  for (;;) {
    int reaped = 0;
    while ((reaped = waitpid(-1, nullptr, WNOHANG | __WALL)) > 0) {
    }
    DIR* const processes = reaped < 0 ? nullptr : opendir("/proc");
    if (!processes) return;
    bool killed = false;
    while (const dirent* entry = readdir(processes)) {
      const int pid = std::atoi(entry->d_name);
      if (pid > 0 && parent_of(entry->d_name) == getpid()) killed |= kill(pid, SIGKILL) == 0;
    }
    closedir(processes);
    if (!killed) return;
    waitpid(-1, nullptr, __WALL);
  }
}

// The program is not reaped yet, so its id cannot belong to anyone else.
protocol::Ended finish(int program) {
  kill(-program, SIGKILL);
  kill(program, SIGKILL);
  int status = 0;
  rusage usage{};
  wait4(program, &status, 0, &usage);
  kill_descendants();
  const std::int64_t seconds = usage.ru_utime.tv_sec + usage.ru_stime.tv_sec;
  return {status, seconds * 1'000'000 + usage.ru_utime.tv_usec + usage.ru_stime.tv_usec, usage.ru_maxrss, 0};
}

bool has_ended(int program) {
  siginfo_t info{};
  return waitid(P_PID, program, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0;
}

void serve(int owner, int signals) {
  alignas(protocol::Launch) static char message[protocol::kMaxLaunchBytes];
  int program = 0;
  // SIGUSR1 also comes when just the owner's starting thread ends, so the parent is looked at.
  while (getppid() == owner) {
    pollfd events[] = {{signals, POLLIN, 0}, {protocol::kKeeperFd, POLLIN, 0}};
    if (poll(events, 2, -1) < 0) continue;
    bool must_end = false;
    if (events[0].revents != 0) {
      signalfd_siginfo signal{};
      must_end = read(signals, &signal, sizeof signal) > 0 && program != 0 && has_ended(program);
    } else {
      const ssize_t size = recv(protocol::kKeeperFd, message, sizeof message, 0);
      if (size <= 0) break;
      must_end = size == 1 && program != 0;
      if (size > 1) {
        const protocol::Started started = start(message, size);
        program = started.pid;
        reply(&started, sizeof started);
      }
    }
    if (must_end) {
      const protocol::Ended ended = finish(program);
      program = 0;
      reply(&ended, sizeof ended);
    }
  }
  if (program != 0) finish(program);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  for (int i = 3; i < argc; ++i) putenv(argv[i]);
  // Every signal is blocked from the start: one meant for all of lockstep's processes must not
  // prevent the clean-up.
  sigset_t wakers;
  sigemptyset(&wakers);
  sigaddset(&wakers, SIGCHLD);
  sigaddset(&wakers, SIGUSR1);
  signal(SIGXFSZ, SIG_IGN);  // a program's writes past the limit on files fail, and that is all
#ifdef SYS_close_range
  syscall(SYS_close_range, protocol::kKeeperFd + 1, ~0U, 0);
#endif
  fcntl(protocol::kKeeperFd, F_SETFD, FD_CLOEXEC);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGUSR1);
  const int signals = signalfd(-1, &wakers, SFD_CLOEXEC);
  char* const scratch = signals < 0 ? nullptr : mkdtemp(argv[2]);
  const protocol::Started ready{getpid(), scratch ? 0 : errno};
  reply(&ready, sizeof ready);
  if (!scratch) return 1;
  reply(scratch, std::strlen(scratch));
  setenv("TMPDIR", scratch, 1);
  serve(std::atoi(argv[1]), signals);
  chmod(scratch, 0700);
  lockstep::runner::runtime::empty_directory(AT_FDCWD, scratch);
  rmdir(scratch);
}
