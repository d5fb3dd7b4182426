// Runs before a program's own constructors, which may already read stdin. Started by anyone but
// lockstep, the program is left as it is.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "runner/runtime/wires.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
int __fork();
int __sigaction(int number, const struct sigaction* action, struct sigaction* old);
// Linked only into static programs. Returns once, with the program under its control.
__attribute__((weak)) void lockstep_snapshot(lockstep::runner::protocol::Counters* counters);
// The constructor and destructor of std::ios_base::Init, if the program uses streams.
__attribute__((weak, visibility("default"))) void _ZNSt8ios_base4InitC1Ev(void* self);
__attribute__((weak, visibility("default"))) void _ZNSt8ios_base4InitD1Ev(void* self);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace lockstep::runner::runtime {
namespace {

protocol::Counters* shared_counters = nullptr;

// Returns in each child.
void serve_forks() {
  protocol::Ended ended{};
  for (char request = 0;;) {
    sys(SYS_write, protocol::kServerFd, &ended, sizeof ended);
    if (sys(SYS_read, protocol::kServerFd, &request, 1) != 1) die(0);
    const int child = __fork();
    if (child < 0) die(1);
    if (child == 0) break;
    int status = 0;
    rusage usage{};
    if (sys(SYS_wait4, child, &status, 0, &usage) != child) die(1);
    ended.wait_status = status;
    ended.cpu_microseconds = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1'000'000 +
                             usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
    ended.peak_kilobytes = usage.ru_maxrss;
    ended.left_children = sys(SYS_wait4, -1, 0, WNOHANG, 0) != -ECHILD;
  }
  sys(SYS_close, protocol::kServerFd);
  connect_wires();
}

// That is how lockstep learns whether a program that is stuck in a dialogue holds back some output.
void flush_on_interrupt() {
  struct sigaction action {};
  action.sa_handler = [](int) { std::exit(1); };
  __sigaction(SIGINT, &action, nullptr);
}

// Setting up the standard streams and their locale takes longer than a small case, and reads nothing.
void prepare_streams() {
  if (!_ZNSt8ios_base4InitC1Ev || !_ZNSt8ios_base4InitD1Ev) return;
  char init = 0;
  _ZNSt8ios_base4InitC1Ev(&init);
  _ZNSt8ios_base4InitD1Ev(&init);
}

// Where main and its callees will have their variables.
__attribute__((noinline)) void fill_stack(int byte) {
  char stack[4 << 20];
  std::memset(stack, byte, sizeof stack);
  __asm__ volatile("" : : "r"(stack) : "memory");
}

}  // namespace

extern "C" __attribute__((constructor(101))) void lockstep_start() {
  char* const letters = find_variable(protocol::kModeVariable);
  if (!letters || std::strlen(letters) != 2) return;
  if (find_variable(protocol::kWireVariables[0])) flush_on_interrupt();
  const char mode = letters[0];
  if (letters[1] == protocol::kCounting) {
    shared_counters =
        map_or_die<protocol::Counters>(sizeof(protocol::Counters), MAP_SHARED, protocol::kCountersFd);
    sys(SYS_close, protocol::kCountersFd);
  }
  letters[0] = letters[1] = '-';  // what this program executes in turn is an ordinary process
  if (mode == protocol::kForkMode) {
    prepare_streams();
    serve_forks();
  } else if (mode == protocol::kSnapshotMode) {
    if (!lockstep_snapshot) die(1);
    prepare_streams();
    lockstep_snapshot(shared_counters);
  } else if (mode == protocol::kProbeMode) {
    die(0);
  } else if (mode >= '0' && mode <= '9') {
    prepare_streams();
    fill_stack(mode - '0');
  }
}

extern "C" void __sanitizer_cov_trace_pc() {  // NOLINT(bugprone-reserved-identifier)
  if (shared_counters) shared_counters->add(reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)));
}

}  // namespace lockstep::runner::runtime

#define LOCKSTEP_HOOK(name) __sanitizer_cov_trace_##name
#define LOCKSTEP_COMPARE(left, right)                                    \
  if (auto* const counters = lockstep::runner::runtime::shared_counters) \
  counters->compare(reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)), left, right)
#include "runner/runtime/comparisons.hpp"
