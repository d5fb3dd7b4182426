// Every engine comes in four variants that must agree: two instruction sets times two block sizes.
// Hot loops are written once, on the compiler's generic vectors, and compiled for each instruction set.
#pragma once

#include <cstdint>
#include <type_traits>

// -DLOCKSTEP_PORTABLE leaves the x86 code out, as on any other processor.
#if defined(__x86_64__) && !defined(LOCKSTEP_PORTABLE)
#define LOCKSTEP_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#endif

// Marks code that takes on the instruction set of its caller.
#define LOCKSTEP_INLINE __attribute__((always_inline))

namespace lockstep::engines {

// kVector means AVX2 on a processor that has it, and the portable twin elsewhere.
enum class Isa { kPortable, kVector };

// kTiny shrinks every node, leaf and threshold, so that a few operations reach the paths of a full-size
// input. It accepts the same inputs as kTuned, and is slower.
enum class Blocks { kTuned, kTiny };

#ifdef LOCKSTEP_TINY_BLOCKS
constexpr Blocks kDefaultBlocks = Blocks::kTiny;
#else
constexpr Blocks kDefaultBlocks = Blocks::kTuned;
#endif

#ifdef LOCKSTEP_AVX2
inline bool uses_avx2(Isa isa) {
  return isa == Isa::kVector && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}

template <class Kernel>
LOCKSTEP_AVX2 void run_with_avx2(const Kernel& kernel) {
  kernel(std::integral_constant<int, 32>{});
}
#endif

// Calls kernel(bytes), a LOCKSTEP_INLINE lambda, where `bytes` is the vector size as a constant.
template <class Kernel>
void run_with([[maybe_unused]] Isa isa, const Kernel& kernel) {
#ifdef LOCKSTEP_AVX2
  if (uses_avx2(isa)) return run_with_avx2(kernel);
#endif
  kernel(std::integral_constant<int, 16>{});
}

inline constexpr std::uint32_t kLaneNumbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};

// A vector of T at any address.
template <class T, int kBytes>
struct __attribute__((packed, may_alias)) Lanes {
  using Vector __attribute__((vector_size(kBytes))) = T;
  Vector all;
};

template <class T, int kBytes>
using Vector = typename Lanes<T, kBytes>::Vector;

template <int kBytes, class T>
LOCKSTEP_INLINE inline Lanes<T, kBytes>& lanes(T* first) {
  return *reinterpret_cast<Lanes<T, kBytes>*>(first);
}

template <int kBytes, class T>
LOCKSTEP_INLINE inline const Lanes<T, kBytes>& lanes(const T* first) {
  return *reinterpret_cast<const Lanes<T, kBytes>*>(first);
}

}  // namespace lockstep::engines
