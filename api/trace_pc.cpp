// Lets libFuzzer see the coverage of code that g++ compiled. libFuzzer refuses -fsanitize-coverage=trace-pc,
// which is all that g++ has, but it reads any counters that it finds in this section.
#include <cstdint>

namespace {

constexpr int kCounterBits = 14;
__attribute__((used, section("__libfuzzer_extra_counters"), aligned(8)))
std::uint8_t counters[1 << kCounterBits];

}  // namespace

void count_edge() __asm__("__wrap___sanitizer_cov_trace_pc");

void count_edge() {
  // From a fixed point of the executable, which is loaded at another address each time.
  const std::uint64_t offset = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)) -
                               reinterpret_cast<std::uintptr_t>(counters);
  std::uint8_t& counter = counters[offset * 0x9e3779b97f4a7c15 >> (64 - kCounterBits)];
  counter += counter != UINT8_MAX;
}
