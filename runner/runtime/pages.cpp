#include "runner/runtime/pages.hpp"

#include <cstring>

#include "runner/runtime/sys.hpp"

namespace lockstep::runner::runtime {
namespace {

constexpr std::size_t kMaxRun = 512;
// A fault costs about as much as checking a hot page this many times.
constexpr std::uint32_t kLongPatience = 128;
constexpr std::uint32_t kShortPatience = 8;
constexpr std::size_t kMaxColdResident = (48 << 20) / kPageBytes;
constexpr std::size_t kMaxHot = (128 << 20) / kPageBytes;

void protect(const void* begin, std::size_t pages, int protection) {
  if (pages > 0 && sys(SYS_mprotect, begin, pages * kPageBytes, protection) != 0) die(1);
}

}  // namespace

void Pages::track(std::uintptr_t begin, std::uintptr_t end, std::uintptr_t used_begin,
                  std::uintptr_t used_end, std::uintptr_t lazy_begin) {
  if (region_count_ == kMaxRegions) die(1);
  const std::size_t size = (end - begin) / kPageBytes;
  const Region& region = regions_[region_count_++] = {begin, size, allocate<Page>(size)};
  const std::size_t used = (used_end - used_begin) / kPageBytes;
  auto* const resident = allocate<unsigned char>(used);
  char* copy = allocate<char>(used_end - used_begin);
  if (sys(SYS_mincore, used_begin, used_end - used_begin, resident) != 0) die(1);
  for (std::size_t i = 0; i < used; ++i) {
    const std::uintptr_t address = used_begin + i * kPageBytes;
    if (address >= lazy_begin && (resident[i] & 1) == 0) continue;
    std::memcpy(copy, as_pointer<char>(address), kPageBytes);
    region.pages[(address - begin) / kPageBytes].saved = copy;
    copy += kPageBytes;
  }
  sys(SYS_madvise, begin, end - begin, MADV_NOHUGEPAGE);
}

void Pages::start() {
  std::size_t total = 0;
  for (int i = 0; i < region_count_; ++i) total += regions_[i].size;
  hot_ = allocate<HotPage>(total);
  zeros_ = allocate<char>(kPageBytes);
  cases_ = kLongPatience + 1;  // so that no page seems to have just cooled
  for (int i = 0; i < region_count_; ++i)
    protect(as_pointer<char>(regions_[i].begin), regions_[i].size, PROT_READ);
}

bool Pages::heat(std::uintptr_t address) {
  for (int i = 0; i < region_count_; ++i) {
    const std::size_t index = (address - regions_[i].begin) / kPageBytes;
    if (index < regions_[i].size) return heat(regions_[i], index);
  }
  return false;
}

bool Pages::heat(const Region& region, std::size_t index) {
  Page* const pages = region.pages;
  if (pages[index].hot) return false;
  // A sweep in either direction doubles its hot run with each fault. Scattered writes take more pages
  // as they go on, which bounds the faults and the kernel's count of mappings.
  std::size_t below = 0;
  std::size_t above = 0;
  while (below < kMaxRun && below < index && pages[index - below - 1].hot) ++below;
  while (above < kMaxRun && index + above + 1 < region.size && pages[index + above + 1].hot) ++above;
  const std::size_t spread = faults_++ / 32;
  std::size_t first = index;
  std::size_t last = index + 1;
  while (last - index < below + spread && last < region.size && !pages[last].hot) ++last;
  while (index - first + 1 < above + spread && first > 0 && !pages[first - 1].hot) --first;

  // A page that is wanted again soon after it cooled earns a longer stay.
  const bool missed = cases_ - pages[index].cooled_at <= kLongPatience;
  const auto patience =
      static_cast<std::uint32_t>((missed ? kLongPatience : kShortPatience) / (last - first));
  char* const base = as_pointer<char>(region.begin);
  protect(base + first * kPageBytes, last - first, PROT_READ | PROT_WRITE);
  for (std::size_t i = first; i < last; ++i) {
    resident_count_ += !pages[i].resident;
    pages[i].hot = pages[i].resident = true;
    hot_[hot_count_++] = {base + i * kPageBytes, &pages[i], 0, patience};
  }
  return true;
}

std::size_t Pages::commit() {
  char* const copies = allocate<char>(hot_bytes() + 1);
  std::size_t copied = 0;
  for (std::size_t i = 0; i < hot_count_; ++i) {
    HotPage& hot = hot_[i];
    hot.patience = 0;
    if (std::memcmp(hot.address, hot.page->saved ? hot.page->saved : zeros_, kPageBytes) == 0) continue;
    hot.page->saved = static_cast<char*>(std::memcpy(copies + copied, hot.address, kPageBytes));
    copied += kPageBytes;
  }
  restore();
  return copied;
}

void Pages::restore() {
  ++cases_;
  faults_ = 0;
  if (hot_count_ > kMaxHot || resident_count_ - hot_count_ > kMaxColdResident) return release();
  std::size_t kept = 0;
  char* cooling = nullptr;  // a run of neighbours, to protect in one call
  std::size_t cooling_count = 0;
  for (std::size_t i = 0; i < hot_count_; ++i) {
    HotPage hot = hot_[i];
    const char* const saved = hot.page->saved;
    if (std::memcmp(hot.address, saved ? saved : zeros_, kPageBytes) != 0) {
      if (saved) {
        std::memcpy(hot.address, saved, kPageBytes);
      } else {
        std::memset(hot.address, 0, kPageBytes);
      }
      hot.idle = 0;
    } else if (++hot.idle > hot.patience) {
      if (hot.address != cooling + cooling_count * kPageBytes) {
        protect(cooling, cooling_count, PROT_READ);
        cooling = hot.address;
        cooling_count = 0;
      }
      ++cooling_count;
      hot.page->hot = false;
      hot.page->cooled_at = cases_;
      continue;
    }
    hot_[kept++] = hot;
  }
  protect(cooling, cooling_count, PROT_READ);
  hot_count_ = kept;
}

// Cools every page, and gives those that were zeros back to the kernel.
void Pages::release() {
  for (std::size_t i = 0; i < hot_count_; ++i) {
    if (hot_[i].page->saved) std::memcpy(hot_[i].address, hot_[i].page->saved, kPageBytes);
  }
  for (int r = 0; r < region_count_; ++r) {
    const Region& region = regions_[r];
    char* const base = as_pointer<char>(region.begin);
    std::size_t first = 0;
    for (std::size_t i = 0; i <= region.size; ++i) {
      if (i < region.size && region.pages[i].resident) region.pages[i].hot = region.pages[i].resident = false;
      if (i < region.size && !region.pages[i].saved) continue;
      if (i > first) sys(SYS_madvise, base + first * kPageBytes, (i - first) * kPageBytes, MADV_DONTNEED);
      first = i + 1;
    }
    protect(base, region.size, PROT_READ);
  }
  hot_count_ = resident_count_ = 0;
}

}  // namespace lockstep::runner::runtime
