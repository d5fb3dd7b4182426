// The main function of a stand-alone engine.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

#include "engines/common/reader.hpp"
#include "engines/common/writer.hpp"

namespace lockstep::engines {

// Faulting memory in 4 KB at a time can cost as much as solving. This makes malloc serve what follows
// from a region that the kernel may back with huge pages. It is only a hint: any step may fail.
inline void prefer_huge_pages() {
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
  constexpr std::size_t kHugePage = 2 << 20, kRegion = 48 * kHugePage;
  if (mallopt(M_MMAP_MAX, 0) == 0 || mallopt(M_TRIM_THRESHOLD, 2 * kRegion) == 0) return;
  char* region = static_cast<char*>(std::malloc(kRegion));
  if (region == nullptr) return;
  const std::size_t unaligned = kHugePage - reinterpret_cast<std::uintptr_t>(region) % kHugePage;
  madvise(region + unaligned, kRegion - kHugePage, MADV_HUGEPAGE);
  // The part before the first huge page stays allocated, so that the next allocation lands past it.
  [[maybe_unused]] static void* volatile skipped;
  skipped = std::realloc(region, unaligned);
#endif
}

inline void write_to_stdout(std::string_view text) {
  while (!text.empty()) {
    const auto written = ::write(STDOUT_FILENO, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno != EINTR) {
      throw std::runtime_error(std::string("cannot write the output: ") + std::strerror(errno));
    }
  }
}

// Prints solve(reader) for stdin, and returns the exit code. Bad input prints no answer at all.
template <class Solve>
int run_program(const char* name, const Solve& solve) {
  try {
    Reader reader(STDIN_FILENO);
    if (reader.is_long()) prefer_huge_pages();
    write_answers(solve(reader), write_to_stdout);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", name, error.what());
    return 2;
  }
}

}  // namespace lockstep::engines
