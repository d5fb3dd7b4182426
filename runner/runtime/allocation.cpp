// A program may replace only the basic operator new and delete, because the library's other forms call
// those. AddressSanitizer's do not, and would be handed the program's own memory. These put that back.
#include <cstddef>
#include <new>

#pragma GCC visibility push(default)
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wsized-deallocation"
#endif

extern "C" const char lockstep_allocation = 0;  // for the linker to ask for

void* operator new[](std::size_t size) { return operator new(size); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return operator new(size); }
void* operator new[](std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return operator new[](size);
}
void operator delete[](void* block) noexcept { operator delete(block); }
void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }
void operator delete[](void* block, std::size_t /*size*/) noexcept { operator delete[](block); }

#pragma GCC visibility pop
