#include "cli/contest/watch.hpp"

#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "cli/contest/picks.hpp"
#include "cli/outputs.hpp"
#include "runner/language.hpp"
#include "testset/package/package.hpp"

namespace lockstep::cli {
namespace {

constexpr std::chrono::milliseconds kWatchPeriod{50};

using Stamps = std::map<std::string, std::tuple<ino_t, off_t, time_t, long>>;

/// Looked for anew after each run, since a save may add a header or a sample.
std::vector<std::filesystem::path> watched_files(Arguments args) {
  std::vector<std::filesystem::path> files(args.positional.begin(), args.positional.end());
  try {
    std::ranges::copy(pick_files(args).samples.places, std::back_inserter(files));
    files.insert(files.end(), args.positional.begin(), args.positional.end());
    files.emplace_back(args.text("problem").value_or(""));
    for (const std::filesystem::path& file : files_in_options(args)) {
      files.push_back(file);
      if (runner::language_of(file) == nullptr) continue;
      for (const testset::SourceFile& source : testset::sources_of(file))
        files.push_back(file.parent_path() / source.name);
    }
  } catch (const std::runtime_error&) {
    return files;  // the run itself says what is wrong
  }
  for (size_t i = 0, named = files.size(); i < named; ++i) {
    if (!files[i].empty()) std::ranges::copy(entries_of(files[i]), std::back_inserter(files));
  }
  return files;
}

Stamps stamps_of(const std::vector<std::filesystem::path>& files) {
  Stamps stamps;
  for (const std::filesystem::path& file : files) {
    if (struct stat status{}; stat(file.c_str(), &status) == 0 && S_ISREG(status.st_mode))
      stamps[file] = {status.st_ino, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
  }
  return stamps;
}

int start_run(const std::function<int()>& command) {
  const int child = fork();
  if (child < 0) runner::throw_errno("fork");
  if (child > 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  const int exit = command();
  std::fflush(nullptr);
  _exit(exit);
}

}  // namespace

void watch(const Arguments& args, const std::function<int()>& command) {
  while (!runner::stop_requested()) {
    const std::vector<std::filesystem::path> files = watched_files(args);
    Stamps seen = stamps_of(files);
    int child = start_run(command);
    while (!runner::stop_requested() && stamps_of(files) == seen) {
      std::this_thread::sleep_for(kWatchPeriod);
      if (child == 0 || waitpid(child, nullptr, WNOHANG) != child) continue;
      child = 0;
      if (!runner::stop_requested())
        std::fputs("\nwatching; save a file to run again, or press Ctrl-C\n", stderr);
    }
    if (child != 0) kill(child, SIGTERM);
    while (child != 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    // An editor may take several steps to save.
    for (Stamps now; (now = stamps_of(files)) != seen; seen = now)
      std::this_thread::sleep_for(2 * kWatchPeriod);
    if (!runner::stop_requested()) std::fputs("\n--- a file was saved\n", stderr);
  }
}

}  // namespace lockstep::cli
