// Puts a program's memory back as it was, at a cost that follows what recent cases wrote.
//
// Every tracked page is either cold (read-only, and as it was at the snapshot) or hot (writable, and
// compared and restored after each case). A write to a cold page faults and heats it. A hot page that
// stays unchanged cools again, so small cases are fast after a large one; it stays resident, so the
// next large case pays for no page faults.
#pragma once

#include <cstddef>
#include <cstdint>

namespace lockstep::runner::runtime {

inline constexpr std::uintptr_t kPageBytes = 4096;
constexpr std::uintptr_t page_down(std::uintptr_t address) { return address & ~(kPageBytes - 1); }
constexpr std::uintptr_t page_up(std::uintptr_t address) { return page_down(address + kPageBytes - 1); }

// All zeros is the initial state.
class Pages {
 public:
  // Tracks [begin, end). Its present contents are saved from [used_begin, used_end); the rest must be
  // anonymous memory that is zero. Pages from `lazy_begin` on are known to be zero unless resident.
  void track(std::uintptr_t begin, std::uintptr_t end, std::uintptr_t used_begin, std::uintptr_t used_end,
             std::uintptr_t lazy_begin);
  // Call once, after the last track().
  void start();

  // For the fault handler. False if the address is not in a cold page: the program has crashed.
  bool heat(std::uintptr_t address);
  // Makes the present contents those that are restored. Returns how many bytes it had to copy.
  std::size_t commit();
  void restore();
  std::size_t hot_bytes() const { return hot_count_ * kPageBytes; }

 private:
  struct Page {
    const char* saved;  // null for a page of zeros
    std::uint32_t cooled_at;
    bool hot;
    bool resident;
  };
  struct Region {
    std::uintptr_t begin;
    std::size_t size;  // in pages
    Page* pages;
  };
  struct HotPage {
    char* address;
    Page* page;
    std::uint32_t idle;
    std::uint32_t patience;
  };

  bool heat(const Region& region, std::size_t index);
  void release();

  static constexpr int kMaxRegions = 8;
  Region regions_[kMaxRegions];
  int region_count_;
  HotPage* hot_;
  std::size_t hot_count_;
  std::size_t resident_count_;
  std::size_t faults_;  // in this case
  std::uint32_t cases_;
  const char* zeros_;
};

}  // namespace lockstep::runner::runtime
