// System calls that bypass libc: they leave errno alone, return a negated error number, and are the
// only ones that a snapshot's seccomp filter lets through.
#pragma once

#include <sys/mman.h>
#include <sys/syscall.h>

#include <cstddef>

extern "C" long lockstep_syscall(long number, long a, long b, long c, long d, long e, long f);

namespace lockstep::runner::runtime {

template <class... Args>
long sys(long number, Args... args) {
  const long words[6] = {(long)args...};
  return lockstep_syscall(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

template <class T>
T* as_pointer(unsigned long address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

[[noreturn]] inline void die(int code) {
  for (;;) sys(SYS_exit_group, code);
}

// Exits if there is no room: lockstep then runs the program on a slower tier.
template <class T>
T* map_or_die(std::size_t bytes, int flags, int fd) {
  const long address = sys(SYS_mmap, 0, bytes, PROT_READ | PROT_WRITE, flags, fd, 0);
  if (address < 0) die(1);
  return as_pointer<T>(address);
}

// Zeros that cost nothing until they are touched.
template <class T>
T* allocate(std::size_t count) {
  return map_or_die<T>(count * sizeof(T), MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
}

}  // namespace lockstep::runner::runtime
