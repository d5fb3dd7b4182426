#include "runner/runtime/sys.hpp"

#if defined(__x86_64__)
asm(R"(
  .pushsection .text
  .globl lockstep_syscall, lockstep_syscall_return
  .hidden lockstep_syscall, lockstep_syscall_return
  .type lockstep_syscall, @function
lockstep_syscall:
  mov %rdi, %rax
  mov %rsi, %rdi
  mov %rdx, %rsi
  mov %rcx, %rdx
  mov %r8, %r10
  mov %r9, %r8
  mov 8(%rsp), %r9
  syscall
lockstep_syscall_return:
  ret
  .popsection
)");
#else
#include <unistd.h>

#include <cerrno>

long lockstep_syscall(long number, long a, long b, long c, long d, long e, long f) {
  const long result = syscall(number, a, b, c, d, e, f);
  return result == -1 ? -errno : result;
}
#endif
