#pragma once

#include <sys/mman.h>

#include <atomic>
#include <memory>
#include <new>

namespace lockstep::fuzz {

using Count = std::atomic<uint64_t>;

/// One object in memory that forked processes share.
template <class T>
std::shared_ptr<T> make_shared_between_processes() {
  void* memory = mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {new (memory) T(), [](T* object) { munmap(object, sizeof(T)); }};
}

template <class T>
void raise_to(std::atomic<T>& most, T value) {
  for (T known = most; known < value && !most.compare_exchange_weak(known, value);) {
  }
}

}  // namespace lockstep::fuzz
