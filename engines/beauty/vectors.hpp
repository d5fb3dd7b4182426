// What the compiler's generic vectors lack. Results go by reference, as the ABI of wide vectors varies.
#pragma once

#include <cstdint>

#include "engines/common/variants.hpp"

namespace lockstep::engines::beauty {

// Lane i takes what lane from[i] had, counted modulo the number of lanes.
template <class Ints>
LOCKSTEP_INLINE inline void permute(Ints& values, const Ints& from) {
#ifdef __clang__
  values = __builtin_shufflevector(values, from);
#else
  values = __builtin_shuffle(values, from);
#endif
}

template <class Ints>
LOCKSTEP_INLINE inline void lower_to(Ints& values, const Ints& limits) {
  const Ints a = values, b = limits;
  values = a < b ? a : b;
}

// Makes each lane `total` plus the lanes up to it, and sets every lane of `total` to the last.
template <class Numbers>
LOCKSTEP_INLINE inline void accumulate_lanes(Numbers& sums, Numbers& total) {
  using Ints = Vector<std::uint32_t, sizeof sums>;
  constexpr std::uint32_t kInts = sizeof sums / 4, kWidth = sizeof sums[0] / 4;
  const Ints numbers = lanes<sizeof sums>(kLaneNumbers).all;
#pragma GCC unroll 3
  for (std::uint32_t step = kWidth; step < kInts; step *= 2) {
    Ints back = Ints(sums);
    permute(back, numbers - step);
    sums += Numbers(back & Ints(numbers >= step));
  }
  Ints last = Ints(sums);
  permute(last, numbers | (kInts - kWidth));
  sums += total;
  total += Numbers(last);
}

// sums += gains * rows, where only the low half of each lane of `rows` counts.
template <class Longs>
LOCKSTEP_INLINE inline void add_products(Longs& sums, const Longs& gains, const Longs& rows) {
  sums += gains * (rows & UINT32_MAX);
}

#ifdef LOCKSTEP_AVX2
using WideLongs = Vector<std::uint64_t, 32>;

// GCC does not see that two multiplications are enough.
LOCKSTEP_AVX2 inline void add_products(WideLongs& sums, const WideLongs& gains, const WideLongs& rows) {
  using Ints = Vector<int, 32>;
  sums += WideLongs(__builtin_ia32_pmuludq256(Ints(gains), Ints(rows))) +
          (WideLongs(__builtin_ia32_pmuludq256(Ints(gains >> 32), Ints(rows))) << 32);
}
#endif

}  // namespace lockstep::engines::beauty
