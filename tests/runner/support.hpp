#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <optional>

#include "runner/files.hpp"
#include "runner/posix.hpp"
#include "runner/runner.hpp"

namespace lockstep::runner {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

inline constexpr Limits kRoomy{.cpu_seconds = 20};
inline constexpr Tier kTiers[] = {Tier::snapshot, Tier::fork_server, Tier::spawn};
#if defined(__x86_64__)
inline constexpr Tier kFastest = Tier::snapshot;
#else
inline constexpr Tier kFastest = Tier::fork_server;
#endif

// A program of tests/runner/programs. Those that do many things read which one from their input, so
// that one build serves many tests.
inline Program fixture(const std::string& name, const BuildOptions& options = {}) {
  return Program::from_argument(LOCKSTEP_SOURCE_DIR "/tests/runner/programs/" + name, options);
}

class Folder {
 public:
  Folder() {
    if (!mkdtemp(path_.data())) throw_errno("create " + path_);
  }
  ~Folder() { std::filesystem::remove_all(path_); }
  const std::string& path() const { return path_; }
  std::string write(const std::string& name, std::string_view text, int mode = 0644) const {
    write_file(path_ + "/" + name, text, mode);
    return path_ + "/" + name;
  }

 private:
  std::string path_ = temporary_directory() + "/runner test $ #XXXXXX";
};

class Variable {
 public:
  Variable(const char* name, const std::string& value) : name_(name), before_(environment(name)) {
    setenv(name, value.c_str(), 1);
  }
  ~Variable() { before_.empty() ? unsetenv(name_) : setenv(name_, before_.c_str(), 1); }

 private:
  const char* name_;
  std::string before_;
};

class WorkingIn {
 public:
  explicit WorkingIn(const Folder& folder) { std::filesystem::current_path(folder.path()); }
  ~WorkingIn() { std::filesystem::current_path(before_); }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
};

// Waits for something that another process is about to do.
inline bool eventually(const std::function<bool()>& condition) {
  for (int attempt = 0; attempt < 12000 && !condition(); ++attempt) usleep(10'000);
  return condition();
}

// A zombie that nobody reaps counts as gone.
inline bool is_gone(int pid) {
  return try_read_file("/proc/" + std::to_string(pid) + "/stat").value_or(") Z").find(") Z") !=
         std::string::npos;
}

inline std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace lockstep::runner
