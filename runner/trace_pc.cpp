#include "runner/trace_pc.hpp"

namespace lockstep::runner {
namespace {

constexpr int kCounterBits = 14;
__attribute__((used, section("__libfuzzer_extra_counters"), aligned(64)))
std::uint8_t libfuzzer_counters[1 << kCounterBits];
bool counters_taken = false;
RecentComparisons recent;

void note_comparison(std::uintptr_t site, std::int64_t left, std::int64_t right) {
  if (hosted_counters != nullptr) return hosted_counters->compare(site, left, right);
  constexpr std::int64_t kSmall = 16;
  const auto is_address = [](std::int64_t value) { return value >> 40 > 0 && value >> 47 == 0; };
  if (left == right || (left >= -kSmall && left <= kSmall && right >= -kSmall && right <= kSmall) ||
      (is_address(left) && is_address(right)))
    return;
  const auto place =
      static_cast<std::uint16_t>((site * 0x9e3779b97f4a7c15 >> 32) % RecentComparisons::kPlaces);
  if (recent.operands[place].left == recent.operands[place].right) recent.used[recent.count++] = place;
  recent.operands[place] = {left, right};
}

}  // namespace

protocol::Counters* hosted_counters = nullptr;

RecentComparisons& recent_comparisons() { return recent; }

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

// lockstep_add_program() and lockstep_add_fuzzer() wrap these too.
#define LOCKSTEP_HOOK(name) __wrap___sanitizer_cov_trace_##name
#define LOCKSTEP_COMPARE(left, right)                                                                    \
  lockstep::runner::note_comparison(reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)), left, \
                                    right)
#include "runner/runtime/comparisons.hpp"
