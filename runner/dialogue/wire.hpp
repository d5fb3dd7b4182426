#pragma once

#include "runner/posix.hpp"

namespace lockstep::runner {

// One direction of a dialogue, over named pipes. lockstep holds both ends, so that the listener meets the end
// of its input only when it is told to, and the speaker never gets SIGPIPE. A tapped wire has two pipes, and
// lockstep carries the text from one to the other.
class Wire {
 public:
  Wire(const std::string& path, bool tapped);

  const std::string& speaker_path() const { return speaker_path_; }
  const std::string& listener_path() const { return listener_path_; }
  std::uint64_t listener_inode() const { return inode_; }

  // Empties it for a new case.
  void open();
  // Readable if carry() has something to take; -1 if the text goes its own way.
  int news() const;
  // Passes on what it can, and returns the text that is new. It is valid until the next call.
  std::string_view carry();
  bool is_backed_up() const { return !waiting_.empty(); }
  bool is_empty() const;
  // The listener meets the end once it has read the rest.
  void close();
  // Whether the speaker has closed its end, though it may still be running.
  bool speaker_has_left();
  // The listener has ended. Whatever is said from now on is taken and dropped.
  void abandon();

 private:
  void deliver();

  std::string speaker_path_;
  std::string listener_path_;
  std::uint64_t inode_ = 0;
  Fd tap_;
  Fd reader_;
  // These are open only during a case, so that no fork of this process inherits them.
  Fd tap_writer_;
  Fd writer_;
  std::string buffer_;
  std::string waiting_;
  bool closing_ = false;
  bool abandoned_ = false;
};

}  // namespace lockstep::runner
