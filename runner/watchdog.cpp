#include "runner/watchdog.hpp"

#include <dirent.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <memory>

#include "runner/files.hpp"
#include "runner/posix.hpp"

namespace lockstep::runner {
namespace {

struct Usage {
  double cpu_seconds = 0;
  std::uint64_t memory = 0;
  bool runnable = false;
  bool on_disk = false;
};

std::string proc_path(int pid) { return "/proc/" + std::to_string(pid); }

// What follows the name in a stat file, from the state on.
std::string stat_fields(const std::string& path) {
  const std::string text = try_read_file(path + "/stat").value_or("");
  const std::size_t name_end = text.rfind(") ");
  return name_end == std::string::npos ? "?" : text.substr(name_end + 2);
}

double cpu_of(int pid) {
  clockid_t clock = 0;
  timespec time{};
  if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &time) != 0) return 0;
  long user = 0;
  long system = 0;  // of the children that it has waited for
  std::sscanf(stat_fields(proc_path(pid)).c_str(),
              "%*c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %ld %ld", &user, &system);
  return time.tv_sec + time.tv_nsec * 1e-9 + static_cast<double>(user + system) / sysconf(_SC_CLK_TCK);
}

Words children_of(const std::string& task) {
  return split_words(try_read_file(task + "/children").value_or(""));
}

// Calls `visit` with each thread's process and its folder in /proc, descendants included.
template <class Visit>
void each_thread(int pid, const Visit& visit) {
  const std::string tasks = proc_path(pid) + "/task/";
  const std::unique_ptr<DIR, int (*)(DIR*)> directory(opendir(tasks.c_str()), closedir);
  while (const dirent* task = directory ? readdir(directory.get()) : nullptr) {
    if (task->d_name[0] == '.') continue;
    visit(pid, tasks + task->d_name);
    for (const std::string& child : children_of(tasks + task->d_name)) each_thread(std::stoi(child), visit);
  }
}

Usage usage_of(int root) {
  Usage usage;
  each_thread(root, [&](int pid, const std::string& task) {
    const char state = stat_fields(task)[0];
    usage.runnable |= state == 'R';
    usage.on_disk |= state == 'D';
    if (file_name(task) != std::to_string(pid)) return;
    usage.cpu_seconds += cpu_of(pid);
    usage.memory = std::max(usage.memory, private_bytes(pid));
  });
  return usage;
}

}  // namespace

std::uint64_t private_bytes(int pid) {
  unsigned long resident = 0;
  unsigned long shared = 0;
  std::sscanf(try_read_file(proc_path(pid) + "/statm").value_or("").c_str(), "%*s %lu %lu", &resident,
              &shared);
  return (resident - std::min(shared, resident)) * getpagesize();
}

bool kill_children(int server) {
  const Words children = children_of(proc_path(server) + "/task/" + std::to_string(server));
  for (const std::string& child : children) kill(std::stoi(child), SIGKILL);
  return !children.empty();
}

bool waits_on_pipe(int pid, std::uint64_t inode) {
  bool reads = false;
  bool goes_on = false;
  each_thread(pid, [&](int /*pid*/, const std::string& task) {
    const std::string text = try_read_file(task + "/syscall").value_or("");
    long call = -1;
    unsigned long fd = 0;
    std::sscanf(text.c_str(), "%ld %lx", &call, &fd);
    goes_on |= text.starts_with("running") || call == SYS_nanosleep || call == SYS_clock_nanosleep;
    struct stat file {};
    reads |= (call == SYS_read || call == SYS_readv) &&
             stat((task + "/fd/" + std::to_string(fd)).c_str(), &file) == 0 && file.st_ino == inode;
  });
  return reads && !goes_on;
}

Status Watchdog::look(std::uint64_t progress, std::uint64_t inherited) {
  const Usage usage = usage_of(pid_);
  was_asleep_ = !usage.runnable && !usage.on_disk;
  const double now = monotonic_seconds();
  if (const std::uint64_t before = std::exchange(progress_, progress); before != progress) {
    if (before != UINT64_MAX || progress != 0) allowance_ = 0;
    cpu_before_ = subject_ == Subject::server ? usage.cpu_seconds : 0;
    asleep_ = 0;
  } else if (!usage.runnable) {
    // Waiting for a core is not sleep, nor is the time that lockstep itself was suspended. Waiting for
    // a disk counts a little, so that it still ends.
    asleep_ += std::min(now - looked_at_, 0.1) * (usage.on_disk ? 0.1 : 1);
  }
  looked_at_ = now;
  cpu_seconds_ = usage.cpu_seconds - cpu_before_;
  peak_memory_ = std::max(peak_memory_, usage.memory - std::min(inherited, usage.memory));
  // The margin lets an endless recursion reach the end of its stack, and so always be a crash. The
  // exact limit is applied once the program has ended.
  if (peak_memory_ > budget_.memory_bytes + budget_.memory_bytes / 8 + (16 << 20))
    return Status::memory_limit;
  return cpu_seconds_ > budget_.cpu_seconds + allowance_ || overslept() ? Status::time_limit : Status::ok;
}

}  // namespace lockstep::runner
