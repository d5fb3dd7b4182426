// The grid as one period of time sees it.
#pragma once

#include <cstdint>
#include <memory>

#include "engines/beauty/timeline.hpp"

namespace lockstep::engines::beauty {

// Working memory that is not cleared, and is reused from one period to the next.
template <class T>
class Scratch {
 public:
  // Vector loops may run this far past the end. What they compute there is never used.
  static constexpr std::size_t kPadding = 8;

  // The contents are lost.
  T* make_room(std::size_t size) {
    if (size + kPadding > capacity_) {
      capacity_ = size + size / 8 + 2 * kPadding;
      items_.reset(new T[capacity_]);
    }
    return data();
  }

  T* data() const { return items_.get(); }
  T& operator[](std::size_t i) const { return items_.get()[i]; }

 private:
  std::unique_ptr<T[]> items_;
  std::size_t capacity_ = 0;
};

// A row's level is its first white column, which is its beauty plus one. A period knows each row's
// level as far as the runs that last all through it decide; the other runs are still to be applied.
//
// Neither those runs nor the period's queries tell the rows of one band apart. So an add reaches either
// none of a band, or all of it, or just its lowest rows: those whose known level is the band's least.
struct Period {
  Range times = {};
  std::uint32_t band_count = 0, run_count = 0;
  const Run* runs = nullptr;  // By column. Each begins or ends within the period.

  // By band.
  Scratch<std::uint32_t> level;                  // The least.
  Scratch<std::uint32_t> first_row;              // One more marks the end.
  Scratch<std::uint32_t> lowest_before;          // Lowest rows of the bands before. One more has the total.
  Scratch<std::uint64_t> gain_all, gain_lowest;  // What the period has added to each such row.

  void make_room(std::size_t bands) {
    for (auto* array : {&level, &first_row, &lowest_before}) array->make_room(bands + 1);
    for (auto* array : {&gain_all, &gain_lowest}) array->make_room(bands + 1);
  }
};

}  // namespace lockstep::engines::beauty
