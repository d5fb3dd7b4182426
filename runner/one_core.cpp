#include "runner/one_core.hpp"

#include <sched.h>

#include <filesystem>
#include <string>

namespace lockstep::runner {
namespace {

thread_local int held_core = OneCore::kAnywhere;
thread_local cpu_set_t cores_before;

}  // namespace

OneCore::OneCore() : outer_(held_core) {
  const int core = sched_getcpu();
  if (outer_ != kAnywhere || core < 0 || sched_getaffinity(0, sizeof cores_before, &cores_before) != 0)
    return;
  cpu_set_t one{};
  CPU_SET(core, &one);
  if (sched_setaffinity(0, sizeof one, &one) == 0) held_core = core;
}

OneCore::~OneCore() {
  if (held_core != outer_) sched_setaffinity(0, sizeof cores_before, &cores_before);
  held_core = outer_;
}

int OneCore::bring(int pid, int core) {
  cpu_set_t own;
  if (core == held_core || sched_getaffinity(0, sizeof own, &own) != 0) return held_core;
  std::error_code gone;
  for (std::filesystem::directory_iterator thread("/proc/" + std::to_string(pid) + "/task", gone), end;
       !gone && thread != end; thread.increment(gone))
    sched_setaffinity(std::stoi(thread->path().filename()), sizeof own, &own);
  return held_core;
}

}  // namespace lockstep::runner
