#include "runner/dialogue/wire.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace lockstep::runner {
namespace {

constexpr std::size_t kPipeBytes = 1 << 16;

Fd open_pipe(const std::string& path, int mode) {
  return checked_fd(open(path.c_str(), mode | O_NONBLOCK | O_CLOEXEC), "open " + path);
}

Fd make_pipe(const std::string& path) {
  if (mkfifo(path.c_str(), 0600) != 0) throw_errno("make the pipe " + path);
  return open_pipe(path, O_RDONLY);
}

bool holds_text(const Fd& pipe) {
  int bytes = 0;
  return pipe && ioctl(pipe.get(), FIONREAD, &bytes) == 0 && bytes > 0;
}

}  // namespace

Wire::Wire(const std::string& path, bool tapped)
    : speaker_path_(tapped ? path + "-tap" : path),
      listener_path_(path),
      tap_(tapped ? make_pipe(speaker_path_) : Fd()),
      reader_(make_pipe(path)),
      buffer_(kPipeBytes, 0) {
  struct stat status {};
  fstat(reader_.get(), &status);
  inode_ = status.st_ino;
}

void Wire::open() {
  for (const Fd* pipe : {&tap_, &reader_}) {
    while (*pipe && read(pipe->get(), buffer_.data(), buffer_.size()) > 0) {
    }
  }
  waiting_.clear();
  closing_ = abandoned_ = false;
  if (tap_) tap_writer_ = open_pipe(speaker_path_, O_WRONLY);
  writer_ = open_pipe(listener_path_, O_WRONLY);
}

bool Wire::speaker_has_left() {
  Fd& own = tap_ ? tap_writer_ : writer_;
  if (!writer_) return false;
  own = {};
  pollfd event{tap_ ? tap_.get() : reader_.get(), POLLIN, 0};
  const bool left = poll(&event, 1, 0) > 0 && (event.revents & POLLHUP) != 0;
  if (!left) own = open_pipe(speaker_path_, O_WRONLY);
  return left;
}

int Wire::news() const { return !writer_ || (!tap_ && !abandoned_) ? -1 : tap_ ? tap_.get() : reader_.get(); }

void Wire::deliver() {
  if (abandoned_) waiting_.clear();
  const ssize_t written = waiting_.empty() ? 0 : write(writer_.get(), waiting_.data(), waiting_.size());
  if (written > 0) waiting_.erase(0, written);
  if (!closing_ || !waiting_.empty() || holds_text(tap_)) return;
  tap_writer_ = {};
  writer_ = {};
}

std::string_view Wire::carry() {
  const ssize_t got = news() < 0 ? 0 : read(news(), buffer_.data(), buffer_.size());
  const std::string_view text(buffer_.data(), got > 0 ? got : 0);
  waiting_ += text;
  deliver();
  return text;
}

bool Wire::is_empty() const { return waiting_.empty() && !holds_text(tap_) && !holds_text(reader_); }

void Wire::close() {
  closing_ = true;
  deliver();
}

void Wire::abandon() {
  abandoned_ = true;
  deliver();
}

}  // namespace lockstep::runner
