// Building several things at once, or while the search runs.
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "runner/forked.hpp"
#include "runner/native.hpp"
#include "runner/recipe.hpp"

namespace lockstep::runner {
namespace {

std::size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void lower_priority(int steps) {
  [[maybe_unused]] const int ignored = nice(steps);  // at the old priority the work still gets done
}

void build_in_background(const std::vector<BuildJob>& jobs) {
  const Deadline::Pause pause;
  // Low, but enough for a third of a core that a busy worker has: the search needs these builds.
  lower_priority(3);
  for (const BuildJob& job : jobs) {
    try {
      job.program.build(job.variant);
    } catch (const std::exception& error) {
      job.program.recipe().record_failure(job.variant, error.what());
    }
  }
  lower_priority(5);
  for (const BuildJob& job : jobs) {
    const Recipe& recipe = job.program.recipe();
    if (!recipe.language || recipe.language->build != build_native || !job.program.ready(job.variant))
      continue;
    try {
      const std::string plain = recipe.cache->directory(recipe.entry(Variant::plain));
      precompile_header(recipe.source, Variant::plain, *recipe.cache, plain);
      precompile_header(recipe.source, job.variant, *recipe.cache, plain);
    } catch (const std::exception&) {
      return;  // a full cache, say; the next build is only slower
    }
  }
}

std::vector<BuildJob> supported_jobs(std::vector<BuildJob> jobs) {
  std::erase_if(jobs, [](const BuildJob& job) {
    return !job.program.supports(job.variant) || !job.program.recipe().language;
  });
  return jobs;
}

}  // namespace

void build_all(const std::vector<BuildJob>& jobs) {
  const Deadline::Pause pause;
  std::vector<BuildJob> queue = supported_jobs(jobs);
  // The other variants wait for the plain one, and would hold a thread meanwhile.
  std::stable_partition(queue.begin(), queue.end(),
                        [](const BuildJob& job) { return job.variant == Variant::plain; });
  std::vector<std::exception_ptr> errors(queue.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < queue.size(); i = next++) {
      try {
        throw_if_stopped();
        queue[i].program.build(queue[i].variant);
      } catch (...) {
        errors[i] = std::current_exception();
      }
    }
  };
  {
    std::vector<std::jthread> threads;
    while (threads.size() + 1 < std::min(usable_cores(), queue.size())) threads.emplace_back(work);
    work();
  }
  for (const std::exception_ptr& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

struct BackgroundBuild::State {
  explicit State(const std::vector<BuildJob>& jobs) : child(0, [&] { build_in_background(jobs); }) {}
  Forked child;
};

BackgroundBuild::BackgroundBuild(const std::vector<BuildJob>& jobs) {
  const std::vector<BuildJob> queue = supported_jobs(jobs);
  if (!queue.empty()) state_ = std::make_unique<State>(queue);
}

BackgroundBuild::~BackgroundBuild() = default;

}  // namespace lockstep::runner
