// Forked worker processes, and the messages that they send to their supervisor.
#pragma once

#include <sys/types.h>

#include <functional>
#include <vector>

#include "fuzz/findings/finding.hpp"
#include "fuzz/judge/journal.hpp"

namespace lockstep::fuzz {

enum class Message : char { finding, warning, note, error };

/// A payload is a series of parts.
void append_part(std::string& out, std::string_view part);
/// Nothing, and no change, if the part is not whole yet.
std::optional<std::string_view> take_part(std::string_view& in);

/// A worker's end of its pipe.
class Pipe {
 public:
  explicit Pipe(int descriptor) : descriptor_(descriptor) {}

  void send(Message kind, std::string_view payload) const;
  /// Sends the journal's warnings and notes, each once.
  void carry(Journal& journal) const;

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
  using Body = std::function<void(unsigned index, const Pipe&)>;
  using Receiver = std::function<void(Message, std::string_view payload)>;

  struct Exit {
    unsigned index = 0;
    bool clean = false;
    bool finished = false;  ///< and it was not interrupted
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

}  // namespace lockstep::fuzz
