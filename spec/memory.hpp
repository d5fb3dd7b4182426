#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace lockstep::spec {

/// Makes room for that many items. Large room asks for huge pages: on a full-size case, faulting in
/// small ones costs as much as reading the input.
template <class T>
void make_room(std::vector<T>& items, size_t count) {
  if (count <= items.capacity()) return;
  items.reserve(std::max(count, 2 * items.capacity()));
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePage = size_t{2} << 20;
  const size_t bytes = items.capacity() * sizeof(T);
  char* const start = reinterpret_cast<char*>(items.data());
  const size_t skipped = -reinterpret_cast<uintptr_t>(start) % kHugePage;
  if (bytes >= 2 * kHugePage)
    madvise(start + skipped, (bytes - skipped) / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

}  // namespace lockstep::spec
