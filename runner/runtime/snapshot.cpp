// Runs a statically linked program again and again in one process (x86-64, glibc). The program runs once up
// to its first input, output, clock or random number, where its stack and registers are captured. A loop on a
// stack of its own resumes them for each case, gets control back when the program exits, and restores its
// memory.
//
// A seccomp filter turns each of the program's system calls into a signal that Kernel answers. The
// frequent ones are also wrapped at link time, which only saves the signal.
#include <elf.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "runner/runtime/kernel.hpp"
#include "runner/runtime/pages.hpp"
#include "runner/runtime/sys.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
extern const Elf64_Ehdr __ehdr_start;
extern void* __libc_stack_end;
extern void* __curbrk;
int __clock_gettime(clockid_t clock, timespec* time);
extern const char lockstep_syscall_return[];
// Pushes the registers that a call preserves, stores the stack pointer, and resumes another such stack.
void lockstep_switch(void** save, void* resume);
void lockstep_signal_return();
}
// NOLINTEND(bugprone-reserved-identifier)

asm(R"(
  .pushsection .text
lockstep_switch:
  .irp register, rbp, rbx, r12, r13, r14, r15
  push %\register
  .endr
  sub $8, %rsp
  stmxcsr (%rsp)
  fnstcw 4(%rsp)
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  ldmxcsr (%rsp)
  fldcw 4(%rsp)
  add $8, %rsp
  .irp register, r15, r14, r13, r12, rbx, rbp
  pop %\register
  .endr
  ret
lockstep_signal_return:
  mov $15, %eax
  syscall
  .popsection
)");

namespace lockstep::runner::runtime {
namespace {

constexpr std::size_t kOwnStackBytes = 256 << 10;
constexpr std::uintptr_t kSpareHeapBytes = std::uintptr_t{2} << 30;

// Outside the memory that is restored.
struct Snapshot {
  Kernel kernel;
  Pages pages;
  protocol::Channel* channel;
  protocol::Counters* counters;
  void* program_stack;
  void* control_stack;
  // A program that paused inside a signal handler needs that handler's frames again.
  char* handler_frames;
  std::size_t handler_bytes;
  protocol::EdgeCount* start_up_edges;
  std::uint32_t start_up_edge_count;
};
Snapshot* snapshot = nullptr;

struct RawSystem {
  template <class... Args>
  static long call(long number, Args... args) {
    return sys(number, args...);
  }
  static std::uint64_t now() {
    timespec time{};
    __clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * std::uint64_t{1'000'000'000} + time.tv_nsec;
  }
  // Linux keeps the core's number in the limit of this segment.
  static int cpu() {
    unsigned limit = 0;
    asm volatile("lsl %1, %0" : "+r"(limit) : "r"(0x7bU) : "cc");
    return static_cast<int>(limit & 0xfff);
  }
};

void handle(int signal, void (*handler)(int, siginfo_t*, void*)) {
  constexpr unsigned long kHasRestorer = 0x04000000;
  // SA_NODEFER, because a handler that ends the case never returns to unblock its signal.
  const struct {
    void (*handler)(int, siginfo_t*, void*);
    unsigned long flags;
    void (*restorer)();
    unsigned long mask;
  } action{handler, SA_SIGINFO | SA_ONSTACK | SA_NODEFER | kHasRestorer, lockstep_signal_return, 0};
  if (sys(SYS_rt_sigaction, signal, &action, 0, sizeof action.mask) != 0) die(1);
}

void on_fault(int /*signal*/, siginfo_t* info, void* /*context*/) {
  const auto address = reinterpret_cast<std::uintptr_t>(info->si_addr);
  if (info->si_code == SEGV_ACCERR && !snapshot->kernel.is_unmapped(address) &&
      snapshot->pages.heat(address)) {
    return;
  }
  // Reading the time-stamp counter faults only during the start-up. Anything else will fault again.
  if (snapshot->kernel.is_starting()) return snapshot->kernel.end_start_up();
  handle(SIGSEGV, nullptr);
  sys(SYS_kill, sys(SYS_getpid), SIGSEGV);
}

void on_system_call(int /*signal*/, siginfo_t* info, void* context) {
  greg_t* const registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  const long args[6] = {registers[REG_RDI], registers[REG_RSI], registers[REG_RDX],
                        registers[REG_R10], registers[REG_R8],  registers[REG_R9]};
  registers[REG_RAX] = snapshot->kernel.call(info->si_syscall, args);
}

void trap_system_calls() {
  const auto ours = reinterpret_cast<std::uintptr_t>(lockstep_syscall_return);
  sock_filter filter[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rt_sigreturn, 4, 0),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, instruction_pointer)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<std::uint32_t>(ours), 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, instruction_pointer) + 4),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<std::uint32_t>(ours >> 32), 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
  };
  const sock_fprog program{sizeof filter / sizeof filter[0], filter};
  if (sys(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1) != 0 ||
      sys(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) != 0) {
    die(1);
  }
}

void reserve(std::uintptr_t begin, std::uintptr_t end, int placement) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | placement;
  if (sys(SYS_mmap, begin, end - begin, PROT_READ, flags, -1, 0) != static_cast<long>(begin)) die(1);
}

// Returns where the globals end.
std::uintptr_t track_globals() {
  const auto* const headers =
      as_pointer<const Elf64_Phdr>(reinterpret_cast<std::uintptr_t>(&__ehdr_start) + __ehdr_start.e_phoff);
  std::uintptr_t read_only_end = 0;
  std::uintptr_t end = 0;
  for (int i = 0; i < __ehdr_start.e_phnum; ++i) {
    if (headers[i].p_type == PT_GNU_RELRO) read_only_end = page_down(headers[i].p_vaddr + headers[i].p_memsz);
  }
  for (int i = 0; i < __ehdr_start.e_phnum; ++i) {
    const Elf64_Phdr& segment = headers[i];
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0) continue;
    const std::uintptr_t begin = segment.p_vaddr < read_only_end ? read_only_end : page_down(segment.p_vaddr);
    end = page_up(segment.p_vaddr + segment.p_memsz);
    if (begin < end)
      snapshot->pages.track(begin, end, begin, end, page_up(segment.p_vaddr + segment.p_filesz));
  }
  return end;
}

void leave_program() {
  void* abandoned = nullptr;
  lockstep_switch(&abandoned, snapshot->control_stack);
}

void pause_program() { lockstep_switch(&snapshot->program_stack, snapshot->control_stack); }

// The heap so far, which holds the thread's own storage too, and a fixed range for it to grow into.
void track_heap(std::uintptr_t globals_end) {
  const auto current = static_cast<std::uintptr_t>(sys(SYS_brk, 0));
  const std::uintptr_t used_end = page_up(current);
  std::uintptr_t begin = used_end;
  for (char resident = 0;
       begin > globals_end && sys(SYS_mincore, begin - kPageBytes, kPageBytes, &resident) == 0;) {
    begin -= kPageBytes;
  }
  const auto thread_storage = reinterpret_cast<std::uintptr_t>(&errno);
  if (thread_storage >= used_end) die(1);
  const std::uintptr_t end = page_up(used_end + 2 * snapshot->channel->memory_bytes + kSpareHeapBytes);
  reserve(used_end, end, MAP_FIXED_NOREPLACE);
  snapshot->pages.track(begin, end, begin, used_end, begin);
  snapshot->kernel.set_up({snapshot->channel, current, end, leave_program, pause_program});
}

// The kernel keeps the range that the stack may grow into free, so it can be mapped at once.
void track_stack() {
  rlimit limit{};
  sys(SYS_prlimit64, 0, RLIMIT_STACK, 0, &limit);
  if (limit.rlim_cur == RLIM_INFINITY) die(1);
  const std::uintptr_t end = page_up(reinterpret_cast<std::uintptr_t>(__libc_stack_end));
  const std::uintptr_t used_begin = page_down(reinterpret_cast<std::uintptr_t>(snapshot->program_stack));
  const std::uintptr_t begin = page_up(end - limit.rlim_cur);
  reserve(begin, used_begin, MAP_FIXED);
  snapshot->pages.track(begin, end, used_begin, end, end);
}

void run_start_up(const stack_t& signal_stack) {
  // The clocks that need no system call read the time-stamp counter, and so do some people's seeds.
  if (sys(SYS_prctl, PR_SET_TSC, PR_TSC_SIGSEGV) != 0) die(1);
  lockstep_switch(&snapshot->control_stack, snapshot->program_stack);
  sys(SYS_prctl, PR_SET_TSC, PR_TSC_ENABLE);
  const std::size_t depth = reinterpret_cast<std::uintptr_t>(signal_stack.ss_sp) + signal_stack.ss_size -
                            reinterpret_cast<std::uintptr_t>(snapshot->program_stack);
  snapshot->handler_bytes = depth < signal_stack.ss_size ? depth : 0;
  snapshot->handler_frames = allocate<char>(signal_stack.ss_size);
  std::memcpy(snapshot->handler_frames, snapshot->program_stack, snapshot->handler_bytes);
  snapshot->start_up_edges = allocate<protocol::EdgeCount>(protocol::kSlots);
  if (snapshot->counters) snapshot->start_up_edge_count = snapshot->counters->drain(snapshot->start_up_edges);
  snapshot->channel->inherited_bytes = snapshot->pages.hot_bytes();  // at most, while it is being copied
  snapshot->channel->inherited_bytes = snapshot->pages.commit();
}

void run_case(protocol::Slot& slot, const char* input, char* output) {
  snapshot->kernel.begin_case(slot, input, output);
  std::memcpy(snapshot->program_stack, snapshot->handler_frames, snapshot->handler_bytes);
  for (std::uint32_t i = 0; i < snapshot->start_up_edge_count; ++i)
    snapshot->counters->add(snapshot->start_up_edges[i]);
  lockstep_switch(&snapshot->control_stack, snapshot->program_stack);
  snapshot->kernel.end_case();
  const std::uint64_t limit = snapshot->channel->memory_bytes;
  const std::uint64_t copies = snapshot->channel->inherited_bytes;
  if (snapshot->pages.hot_bytes() + copies > limit / 2) {
    rusage usage{};
    sys(SYS_getrusage, RUSAGE_SELF, &usage);
    if (usage.ru_maxrss * std::uint64_t{1024} > limit + copies) slot.ending = protocol::Ending::memory_limit;
  }
  snapshot->pages.restore();
}

[[noreturn]] void control() {
  const stack_t signal_stack{allocate<char>(kOwnStackBytes), 0, kOwnStackBytes};
  if (sys(SYS_sigaltstack, &signal_stack, 0) != 0) die(1);
  handle(SIGSEGV, on_fault);
  handle(SIGSYS, on_system_call);
  track_heap(track_globals());
  track_stack();
  snapshot->pages.start();
  trap_system_calls();
  run_start_up(signal_stack);
  protocol::serve<RawSystem>(*snapshot->channel, snapshot->counters, protocol::kRequestBellFd,
                             protocol::kReplyBellFd, run_case);
}

long with_errno(long result) {
  if (result >= 0) return result;
  errno = static_cast<int>(-result);
  return -1;
}

}  // namespace

extern "C" void lockstep_snapshot(protocol::Counters* counters) {
  const long size = sys(SYS_lseek, protocol::kServerFd, 0, SEEK_END);
  auto* const state = allocate<Snapshot>(1);
  state->channel = map_or_die<protocol::Channel>(size, MAP_SHARED, protocol::kServerFd);
  state->counters = counters;
  snapshot = state;
  // What lockstep_switch pops: default floating-point modes, six registers, and where to go.
  constexpr std::size_t kWords = kOwnStackBytes / sizeof(std::uintptr_t);
  std::uintptr_t* const frame = allocate<std::uintptr_t>(kWords) + kWords - 9;
  frame[0] = std::uintptr_t{0x037f} << 32 | 0x1f80;
  frame[7] = reinterpret_cast<std::uintptr_t>(control);
  lockstep_switch(&state->program_stack, frame);
}

// The link names each of these in --wrap; see kWrapped in runner/native.cpp.
// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
#define LOCKSTEP_WRAP(name, method, parameters, arguments)                                     \
  extern "C" long __real_##name parameters;                                                    \
  extern "C" long __wrap_##name parameters {                                                   \
    return snapshot ? with_errno(snapshot->kernel.method arguments) : __real_##name arguments; \
  }
LOCKSTEP_WRAP(read, read, (int fd, void* data, std::size_t size), (fd, data, size))
LOCKSTEP_WRAP(__read, read, (int fd, void* data, std::size_t size), (fd, data, size))
LOCKSTEP_WRAP(write, write, (int fd, const void* data, std::size_t size), (fd, data, size))
LOCKSTEP_WRAP(__write, write, (int fd, const void* data, std::size_t size), (fd, data, size))
LOCKSTEP_WRAP(writev, write_vector, (int fd, const void* parts, int count), (fd, parts, count))
LOCKSTEP_WRAP(__lseek64, seek, (int fd, long offset, int whence), (fd, offset, whence))
LOCKSTEP_WRAP(__fstat64, status, (int fd, struct stat* status), (fd, status))

// Two seeds that make no system call and leave the time-stamp counter alone: time() and std::random_device.
extern "C" time_t __real_time(time_t* result);
extern "C" time_t __wrap_time(time_t* result) {
  if (snapshot) snapshot->kernel.end_start_up();
  return __real_time(result);
}
extern "C" __attribute__((weak)) unsigned __real__ZNSt13random_device9_M_getvalEv(void* self);
extern "C" unsigned __wrap__ZNSt13random_device9_M_getvalEv(void* self) {
  if (snapshot) snapshot->kernel.end_start_up();
  return __real__ZNSt13random_device9_M_getvalEv(self);
}

extern "C" int __real___brk(void* address);
extern "C" int __wrap___brk(void* address) {
  if (!snapshot) return __real___brk(address);
  __curbrk = as_pointer<void>(snapshot->kernel.set_break(reinterpret_cast<std::uintptr_t>(address)));
  return 0;
}

extern "C" [[noreturn]] void __wrap__exit(int code) {
  if (snapshot) snapshot->kernel.exit(code);
  die(code);
}

// A static program registers its unwinding tables, which its first exception then sorts. Left
// unregistered, they are found through the index that --eh-frame-hdr makes.
extern "C" void __wrap___register_frame_info(const void* /*tables*/, void* /*storage*/) {}
extern "C" void* __wrap___deregister_frame_info(const void* /*tables*/) { return nullptr; }
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

}  // namespace lockstep::runner::runtime
