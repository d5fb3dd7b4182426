// Descriptors, mappings, paths and waiting. Failures throw std::system_error.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runner/stop.hpp"

namespace lockstep::runner {

using Words = std::vector<std::string>;
inline Words operator+(Words left, const Words& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

[[noreturn]] void throw_errno(const std::string& action);

class Fd {
 public:
  Fd() = default;
  explicit Fd(int fd) : fd_(fd) {}
  Fd(Fd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Fd& operator=(Fd other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Fd();
  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_ = -1;
};

// Takes the result of a call that returns a descriptor.
Fd checked_fd(int fd, const std::string& action);
Fd memory_file(std::uint64_t size = 0);
std::pair<Fd, Fd> message_sockets();

// Zeros that forked children share, and executed ones too if they are given fd().
class SharedMemory {
 public:
  enum Reach { forks, programs };
  SharedMemory(std::size_t size, Reach reach);
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();
  template <class T>
  T* as() const {
    return static_cast<T*>(data_);
  }
  int fd() const { return file_.get(); }
  // Gives the pages from `offset` on back to the system.
  void discard_from(std::size_t offset) const;

 private:
  Fd file_;
  void* data_;
  std::size_t size_;
};

std::uint64_t size_of(const Fd& file);
// Replaces `text` with up to `size` bytes from `offset`.
void read_range(const Fd& file, std::uint64_t offset, std::uint64_t size, std::string& text);
std::string read_tail(const Fd& file, std::uint64_t size);
// Replaces the contents, and rewinds.
void overwrite(const Fd& file, std::string_view text);

// False, with errno set, if it fails.
bool write_all(int fd, std::string_view text);
// Opens any of the three that is closed, so that no file of ours gets its number.
void reserve_standard_descriptors();

bool exists(const std::string& path);
bool is_regular_file(const std::string& path);
std::string absolute_path(const std::string& path);
std::string file_name(std::string_view path);
std::string parent_path(std::string_view path);
std::string extension(std::string_view path);
// The variable's value; empty if it is not set.
std::string environment(const char* name);
// $TMPDIR if that can be written, else /tmp.
std::string temporary_directory();

// The absolute path of a command's first word, as a shell would find it.
std::optional<std::string> find_executable(const std::string& word);
// Splits at blanks, honouring quotes and backslashes. Nothing is expanded.
Words split_words(std::string_view text);
std::vector<std::string_view> split_lines(std::string_view text);

std::uint64_t monotonic_nanoseconds();
inline double monotonic_seconds() { return static_cast<double>(monotonic_nanoseconds()) * 1e-9; }

// The index of the first descriptor that is readable or closed, or -1 after about `seconds`. Throws
// Interrupted.
int wait_readable(std::initializer_list<int> fds, double seconds);

}  // namespace lockstep::runner
