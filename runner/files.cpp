#include "runner/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "runner/posix.hpp"
#include "spec/limits.hpp"

namespace lockstep::runner {
namespace {

bool fill(const Fd& file, std::string_view text, bool durable = false) {
  return file && write_all(file.get(), text) && (!durable || fdatasync(file.get()) == 0);
}

}  // namespace

std::optional<std::string> try_read_file(const std::filesystem::path& path) {
  const Fd file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return std::nullopt;
  const std::size_t size = size_of(file);
  std::string text;
  for (std::size_t used = 0; std::max(used, size) <= spec::kMaxInputBytes;) {
    if (used == text.size())
      text.resize(std::min(std::max<std::size_t>({2 * used, size + 1, 1024}), spec::kMaxInputBytes + 1));
    const ssize_t got = read(file.get(), &text[used], text.size() - used);
    if (got < 0 && errno != EINTR) return std::nullopt;
    used += std::max<ssize_t>(got, 0);
    if (got != 0) continue;
    text.resize(used);
    return text;
  }
  errno = EFBIG;
  return std::nullopt;
}

std::string read_file(const std::filesystem::path& path) {
  std::optional<std::string> text = try_read_file(path);
  if (text) return std::move(*text);
  if (errno != EFBIG) throw_errno("read " + path.string());
  throw std::runtime_error("cannot read " + path.string() + ": it is larger than " +
                           std::to_string(spec::kMaxInputBytes >> 20) + " MiB");
}

void write_file(const std::filesystem::path& path, std::string_view text, int mode) {
  // Truncating a file on disk makes some file systems flush it; replacing it does not.
  unlink(path.c_str());
  if (!fill(Fd(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)), text))
    throw_errno("write " + path.string());
}

void save_file(const std::filesystem::path& path, std::string_view text, bool durable) {
  const std::string action = "write " + path.string();
  const auto opened = [](const std::filesystem::path& name) {
    return Fd(open(name.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  };
  if (struct stat status{}; lstat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    if (!fill(opened(path), text)) throw_errno(action);
    return;
  }
  // A file with no name yet leaves nothing behind if the process is killed. Where the file system has
  // none, a hidden name serves; the host's name keeps it apart from other machines'.
  const std::filesystem::path directory = path.has_parent_path() ? path.parent_path() : ".";
  char host[64] = "";
  gethostname(host, sizeof host - 1);
  const std::filesystem::path hidden =
      directory / (".partial-" + std::string(host) + "-" + std::to_string(gettid()));
  bool staged = false;
  if (const Fd unnamed(open(directory.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)); unnamed) {
    if (!fill(unnamed, text, durable)) throw_errno(action);
    const std::string self = "/proc/self/fd/" + std::to_string(unnamed.get());
    const auto link_as = [&](const std::filesystem::path& name) {
      return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    };
    if (link_as(path)) return;
    staged = link_as(hidden);
  }
  if ((staged || fill(opened(hidden), text, durable)) && rename(hidden.c_str(), path.c_str()) == 0) return;
  const int error = errno;
  unlink(hidden.c_str());
  errno = error;
  throw_errno(action);
}

void make_directory(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) throw std::system_error(error, "cannot make the directory " + path.string());
}

}  // namespace lockstep::runner
