// Forked worker processes, and the messages that they send to their supervisor.
#pragma once

#include <sys/mman.h>
#include <sys/types.h>

#include <functional>
#include <memory>
#include <new>
#include <vector>

#include "fuzz/finding.hpp"

namespace lockstep::fuzz {

enum class Message : char { finding, warning, note, error };

/// A worker's end of its pipe.
class Channel {
 public:
  explicit Channel(int descriptor) : descriptor_(descriptor) {}

  void send(Message kind, std::string_view payload) const;

 private:
  int descriptor_;
};

/// A whole finding, with its input, answer and output, as a message's payload.
std::string pack(const Finding& finding);
Finding unpack(std::string_view payload);

/// Workers die with their supervisor. They leave SIGINT to it, and take SIGTERM as a request to stop.
/// An exception in one arrives as Message::error.
class Workers {
 public:
  using Body = std::function<void(unsigned index, const Channel&)>;
  using Receiver = std::function<void(Message, std::string_view payload)>;

  struct Exit {
    unsigned index = 0;
    bool clean = false;
  };

  Workers(unsigned count, Body body);
  /// Kills those that are left.
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  void start(unsigned index);
  void signal(unsigned index, int number) const;
  bool running(unsigned index) const { return slots_[index].process != 0; }
  bool any_running() const;
  /// Waits at most that long for news, hands over the messages, and returns the workers that ended.
  std::vector<Exit> wait(double seconds, const Receiver& receive);

 private:
  struct Slot {
    pid_t process = 0;
    int pipe = -1;
    std::string unread;
  };

  static void drain(Slot& slot, const Receiver& receive);

  Body body_;
  std::vector<Slot> slots_;
};

/// One object in memory that forked processes share.
template <class T>
std::shared_ptr<T> make_shared_between_processes() {
  void* memory = mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  return {new (memory) T(), [](T* object) { munmap(object, sizeof(T)); }};
}

}  // namespace lockstep::fuzz
