#include "fuzz/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "spec/limits.hpp"

namespace lockstep::fuzz {
namespace {

namespace fs = std::filesystem;

class OpenFile {
 public:
  explicit OpenFile(int descriptor) : descriptor_(descriptor) {}
  ~OpenFile() {
    if (descriptor_ >= 0) close(descriptor_);
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  int get() const { return descriptor_; }
  explicit operator bool() const { return descriptor_ >= 0; }

  bool write_all(std::string_view content, bool durable) const {
    while (!content.empty()) {
      const ssize_t written = write(descriptor_, content.data(), content.size());
      if (written < 0 && errno != EINTR) return false;
      content.remove_prefix(std::max<ssize_t>(written, 0));
    }
    return !durable || fdatasync(descriptor_) == 0;
  }

 private:
  int descriptor_;
};

[[noreturn]] void fail_on(const char* action, const fs::path& path, int error) {
  throw std::runtime_error(fmt::format("cannot {} {}: {}", action, path.string(), std::strerror(error)));
}

}  // namespace

std::string read_file(const fs::path& path) {
  const OpenFile file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || fstat(file.get(), &status) != 0) fail_on("read", path, errno);
  std::string content;
  for (size_t used = 0;;) {
    if (std::max<size_t>(used, status.st_size) > spec::kMaxInputBytes) {
      throw std::runtime_error(
          fmt::format("cannot read {}: it is larger than {} MiB", path.string(), spec::kMaxInputBytes >> 20));
    }
    if (used == content.size())
      content.resize(
          std::min(std::max<size_t>({2 * used, status.st_size + size_t{1}, 256}), spec::kMaxInputBytes + 1));
    const ssize_t got = read(file.get(), &content[used], content.size() - used);
    if (got < 0 && errno != EINTR) fail_on("read", path, errno);
    used += std::max<ssize_t>(got, 0);
    if (got != 0) continue;
    content.resize(used);
    return content;
  }
}

void write_file(const fs::path& path, std::string_view content, bool durable) {
  if (struct stat status{}; lstat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    const OpenFile target(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!target || !target.write_all(content, false)) fail_on("write", path, errno);
    return;
  }
  // A file with no name yet leaves nothing behind if the process is killed. Where the file system has
  // none, a hidden name serves; the host's name keeps it apart from other machines'.
  const fs::path directory = path.has_parent_path() ? path.parent_path() : ".";
  char host[64] = "";
  gethostname(host, sizeof host - 1);
  const fs::path hidden = directory / fmt::format(".partial-{}-{}", host, gettid());
  bool staged = false;
  if (const OpenFile unnamed(open(directory.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)); unnamed) {
    if (!unnamed.write_all(content, durable)) fail_on("write", path, errno);
    const auto link_as = [&](const fs::path& name) {
      return linkat(AT_FDCWD, fmt::format("/proc/self/fd/{}", unnamed.get()).c_str(), AT_FDCWD, name.c_str(),
                    AT_SYMLINK_FOLLOW) == 0;
    };
    if (link_as(path)) return;
    staged = link_as(hidden);
  }
  if (!staged) {
    const OpenFile file(open(hidden.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    staged = file && file.write_all(content, durable);
  }
  if (staged && rename(hidden.c_str(), path.c_str()) == 0) return;
  const int error = errno;
  unlink(hidden.c_str());
  fail_on("write", path, error);
}

void make_directory(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) fail_on("make the directory", path, error.value());
}

}  // namespace lockstep::fuzz
