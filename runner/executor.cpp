#include "runner/executor.hpp"

#include <algorithm>

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" __attribute__((weak)) void __asan_init();

namespace lockstep::runner {

static_assert(kEdgeSlots == protocol::kSlots);

Words Target::command(const Words& words, const Budget& budget) const {
  constexpr std::uint64_t kMaxVirtualStack = 1 << 30;  // the JVM's own bound
  Words result = words;
  for (std::string& word : result) {
    for (const auto& [name, bytes] :
         {std::pair<std::string_view, std::uint64_t>{"{memory}", budget.heap_bytes},
          {"{stack}", std::min(budget.stack_bytes, kMaxVirtualStack)}}) {
      const std::size_t at = artifact.directory.empty() ? std::string::npos : word.find(name);
      if (at != std::string::npos)
        word.replace(at, name.size(), std::to_string(std::max<std::uint64_t>(bytes >> 20, 4)));
    }
  }
  return result + options.args;
}

Words Target::environment(char mode) const {
  Words variables = artifact.environment;
  variables.push_back(std::string(protocol::kModeVariable) + mode +
                      (variant == Variant::coverage ? protocol::kCounting : '-'));
  if (mode == protocol::kForkMode) variables = variables + artifact.fork_environment;
  std::string tunables;
  // One heap that only grows, and no area that the kernel writes to behind the snapshot's back.
  if (mode == protocol::kSnapshotMode)
    tunables = ":glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=0x7fffffffffff:glibc.pthread.rseq=0";
  if (const bool fills = mode > '0' && mode <= '9'; fills || variant == Variant::poisoned) {
    // glibc fills new blocks with the complement of this, unless they come from a thread's cache.
    tunables += ":glibc.malloc.tcache_count=0:glibc.malloc.perturb=" +
                std::to_string(fills ? 255 - (mode - '0') : 254);
  }
  if (!tunables.empty()) variables.push_back("GLIBC_TUNABLES=" + tunables.substr(1));
  if (variant == Variant::sanitized) {
    // Addresses are looked up by the Reporter, once per site; a sanitizer would take 100 ms each time.
    variables.emplace_back(
        "ASAN_OPTIONS=symbolize=0:detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:color=never:"
        "malloc_context_size=0:quarantine_size_mb=64:detect_stack_use_after_return=0:alloc_dealloc_mismatch="
        "0:"
        "new_delete_type_mismatch=0:detect_odr_violation=0:verify_asan_link_order=0");
    variables.emplace_back("UBSAN_OPTIONS=symbolize=0:print_stacktrace=1:color=never");
  }
  return variables;
}

Budget budget_of(const Limits& limits, const Target& target) {
  constexpr std::uint64_t kGigabyte = 1 << 30;
  const std::uint64_t memory = std::min(limits.memory_bytes, 1024 * kGigabyte);
  Budget budget{limits.cpu_seconds,
                limits.wall_seconds(),
                memory + target.artifact.memory_allowance,
                std::min(limits.output_bytes, 4 * kGigabyte),
                std::clamp(memory, kShortStack, 4 * kGigabyte),
                memory,
                limits.spares_start_up ? target.artifact.start_up_seconds : 0};
  if (target.variant == Variant::sanitized || (target.function && __asan_init)) {
    budget.memory_bytes = 4 * memory + kGigabyte;
    budget.stack_bytes = std::min(4 * budget.stack_bytes, kGigabyte);
  }
  return budget;
}

EdgeCounters::EdgeCounters(Variant variant, SharedMemory::Reach reach) {
  if (variant == Variant::coverage) memory_.emplace(sizeof(protocol::Counters), reach);
}

void EdgeCounters::drain(std::vector<Edge>& edges) const {
  edges.resize(get() ? get()->size() : 0);
  if (get()) edges.resize(get()->drain(edges.data()));
}

}  // namespace lockstep::runner
