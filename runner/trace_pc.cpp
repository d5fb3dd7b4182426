#include "runner/trace_pc.hpp"

namespace lockstep::runner {
namespace {

constexpr int kCounterBits = 14;
__attribute__((used, section("__libfuzzer_extra_counters"), aligned(64)))
std::uint8_t libfuzzer_counters[1 << kCounterBits];
bool counters_taken = false;

}  // namespace

protocol::Counters* hosted_counters = nullptr;

std::span<std::uint8_t> take_libfuzzer_counters() {
  counters_taken = true;
  return libfuzzer_counters;
}

// libFuzzer defines the unwrapped name, to refuse it.
#if defined(__clang__)
__attribute__((no_sanitize("coverage")))
#elif __has_attribute(no_sanitize_coverage)
__attribute__((no_sanitize_coverage))
#endif
void count_own_edge() __asm__("__wrap___sanitizer_cov_trace_pc");

void count_own_edge() {
  // From a fixed point of the executable, which is loaded at another address each time.
  const std::uint64_t offset = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)) -
                               reinterpret_cast<std::uintptr_t>(libfuzzer_counters);
  if (hosted_counters != nullptr) {
    hosted_counters->add(offset);
  } else if (!counters_taken) {
    std::uint8_t& counter = libfuzzer_counters[offset * 0x9e3779b97f4a7c15 >> (64 - kCounterBits)];
    counter += counter != UINT8_MAX;
  }
}

}  // namespace lockstep::runner

// lockstep_add_program() wraps these too.
#define LOCKSTEP_HOOK(name) __wrap___sanitizer_cov_trace_##name
#define LOCKSTEP_COMPARE(left, right)                           \
  if (auto* const counters = lockstep::runner::hosted_counters) \
  counters->compare(reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)), left, right)
#include "runner/runtime/comparisons.hpp"
