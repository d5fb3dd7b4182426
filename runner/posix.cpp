#include "runner/posix.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <system_error>

#include "runner/stop.hpp"

namespace lockstep::runner {

void throw_errno(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), "cannot " + action);
}

Fd::~Fd() {
  if (fd_ >= 0) close(fd_);
}

Fd checked_fd(int fd, const std::string& action) {
  if (fd < 0) throw_errno(action);
  return Fd(fd);
}

Fd memory_file(std::uint64_t size) {
  Fd file = checked_fd(memfd_create("lockstep", MFD_CLOEXEC), "create a file in memory");
  if (size > 0 && ftruncate(file.get(), size) != 0) throw_errno("size a file in memory");
  return file;
}

std::pair<Fd, Fd> message_sockets() {
  int fds[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, fds) != 0) throw_errno("create a socket");
  return {Fd(fds[0]), Fd(fds[1])};
}

SharedMemory::SharedMemory(std::size_t size, Reach reach)
    : file_(reach == programs ? memory_file(size) : Fd()),
      data_(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                 MAP_SHARED | (file_ ? 0 : MAP_ANONYMOUS | MAP_NORESERVE), file_.get(), 0)),
      size_(size) {
  if (data_ == MAP_FAILED) throw_errno("map shared memory");  // NOLINT(performance-no-int-to-ptr)
}

SharedMemory::~SharedMemory() { munmap(data_, size_); }

void SharedMemory::discard_from(std::size_t offset) const {
  const std::size_t page = getpagesize();
  offset = (offset + page - 1) / page * page;
  if (offset < size_) madvise(as<char>() + offset, size_ - offset, MADV_REMOVE);
}

std::uint64_t size_of(const Fd& file) {
  struct stat status {};
  return fstat(file.get(), &status) == 0 ? status.st_size : 0;
}

void read_range(const Fd& file, std::uint64_t offset, std::uint64_t size, std::string& text) {
  text.resize(size);
  std::size_t done = 0;
  while (done < size) {
    const ssize_t got = pread(file.get(), text.data() + done, size - done, offset + done);
    if (got <= 0) break;
    done += got;
  }
  text.resize(done);
}

std::string read_tail(const Fd& file, std::uint64_t size) {
  const std::uint64_t total = size_of(file);
  size = std::min(size, total);
  std::string text;
  read_range(file, total - size, size, text);
  return text;
}

bool write_all(int fd, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(fd, text.data(), text.size());
    if (written < 0 && errno != EINTR) return false;
    text.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

void overwrite(const Fd& file, std::string_view text) {
  if (!text.empty() && (lseek(file.get(), 0, SEEK_SET) != 0 || !write_all(file.get(), text)))
    throw_errno("write the input");
  if (ftruncate(file.get(), text.size()) != 0) throw_errno("size a file in memory");
  lseek(file.get(), 0, SEEK_SET);
}

void reserve_standard_descriptors() {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // A result that is written to a closed stdout is lost, so such a write must still fail.
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", fd == STDERR_FILENO ? O_WRONLY : O_RDONLY);
  }
}

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool is_regular_file(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

std::string absolute_path(const std::string& path) {
  // ".." stays, because it may follow a link.
  std::filesystem::path result;
  for (const std::filesystem::path& part : std::filesystem::absolute(path)) {
    if (part != ".") result /= part;
  }
  return result;
}

std::string file_name(std::string_view path) { return std::filesystem::path(path).filename(); }
std::string parent_path(std::string_view path) { return std::filesystem::path(path).parent_path(); }
std::string extension(std::string_view path) { return std::filesystem::path(path).extension(); }

std::string environment(const char* name) {
  const char* const value = std::getenv(name);
  return value ? value : "";
}

std::string temporary_directory() {
  const std::string chosen = environment("TMPDIR");
  return !chosen.empty() && access(chosen.c_str(), W_OK | X_OK) == 0 ? absolute_path(chosen) : "/tmp";
}

std::optional<std::string> find_executable(const std::string& word) {
  const auto runnable = [](const std::string& path) {
    return is_regular_file(path) && access(path.c_str(), X_OK) == 0;
  };
  if (word.find('/') != std::string::npos) {
    return runnable(word) ? std::optional(absolute_path(word)) : std::nullopt;
  }
  std::string folders = environment("PATH");
  if (folders.empty()) folders = "/usr/local/bin:/usr/bin:/bin";
  for (std::size_t begin = 0, end = 0; begin <= folders.size(); begin = end + 1) {
    end = std::min(folders.find(':', begin), folders.size());
    const std::string path = std::filesystem::path(folders.substr(begin, end - begin)) / word;
    if (runnable(path)) return absolute_path(path);
  }
  return std::nullopt;
}

Words split_words(std::string_view text) {
  Words words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote == 0 && (c == ' ' || c == '\t' || c == '\n')) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    const bool escapes = c == '\\' && i + 1 < text.size() &&
                         (quote == 0 || (quote == '"' && (text[i + 1] == '"' || text[i + 1] == '\\')));
    if (escapes) {
      words.back() += text[++i];
    } else if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (quote != 0 && c == quote) {
      quote = 0;
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) throw std::runtime_error("unclosed quote in: " + std::string(text));
  return words;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(text.substr(0, end > 0 && text[end - 1] == '\r' ? end - 1 : end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::uint64_t monotonic_nanoseconds() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * std::uint64_t{1'000'000'000} + time.tv_nsec;
}

int wait_readable(std::initializer_list<int> fds, double seconds) {
  throw_if_stopped();
  std::array<pollfd, 8> events{};
  int count = 0;
  for (const int fd : fds) events.at(count++) = {fd, POLLIN, 0};
  if (poll(events.data(), count, static_cast<int>(std::ceil(seconds * 1000))) <= 0) return -1;
  int first = 0;
  while (events[first].revents == 0) ++first;
  return first;
}

}  // namespace lockstep::runner
