#include "runner/forked.hpp"

#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

namespace lockstep::runner {
namespace {

[[noreturn]] void end_own_group() {
  kill(0, SIGKILL);
  _exit(1);
}

void* run_work(void* work) {
  (*static_cast<const std::function<void()>*>(work))();
  end_own_group();
}

// Entered with every signal blocked.
[[noreturn]] void live_as_child(int parent, std::uint64_t stack_bytes, const std::function<void()>& work) {
  if (setpgid(0, 0) != 0) _exit(1);
  // Ignoring a signal first discards one that was sent to the parent's group before setpgid.
  for (int number = 1; number < NSIG; ++number) {
    signal(number, SIG_IGN);
    signal(number, SIG_DFL);
  }
  signal(SIGXFSZ, SIG_IGN);
  const rlimit no_core{1, 1};
  setrlimit(RLIMIT_CORE, &no_core);
  // exit() must not run the parent's handlers, or flush its buffers.
  on_exit([](int status, void*) { _exit(status); }, nullptr);
  // A request to stop is the parent's to act on, even when it is sent to every process.
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int number : {SIGUSR1, SIGINT, SIGTERM}) sigaddset(&blocked, number);
  sigprocmask(SIG_SETMASK, &blocked, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGUSR1);

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (stack_bytes != 0) {
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_attr_setguardsize(&attributes, 1 << 20);
  }
  pthread_t thread{};
  if (pthread_create(&thread, &attributes, run_work, const_cast<std::function<void()>*>(&work)) != 0)
    _exit(1);
  // The signal also comes when just the forking thread ends, so the parent is looked at.
  for (int number = 0; getppid() == parent;) sigwait(&blocked, &number);
  end_own_group();
}

}  // namespace

Forked::Forked(std::uint64_t stack_bytes, const std::function<void()>& work) {
  auto [ours, theirs] = message_sockets();
  lifeline_ = std::move(ours);
  const int parent = getpid();
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const int pid = fork();
  if (pid == 0) live_as_child(parent, stack_bytes, work);
  const int error = errno;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  errno = error;
  if (pid < 0) throw_errno("fork");
  child_.adopt(pid);
}

Forked::~Forked() {
  if (child_.owned()) kill();
}

protocol::Ended Forked::kill() {
  // If the caller has reaped it with a wait for any child, its id may be someone else's by now.
  if (siginfo_t info{}; waitid(P_PID, child_.pid(), &info, WEXITED | WNOHANG | WNOWAIT) == 0) {
    ::kill(child_.pid(), SIGKILL);
    ::kill(-child_.pid(), SIGKILL);
  }
  return child_.reap();
}

}  // namespace lockstep::runner
