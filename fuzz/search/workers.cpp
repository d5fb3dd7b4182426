#include "fuzz/search/workers.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <set>
#include <system_error>

#include "runner/stop.hpp"

namespace lockstep::fuzz {

void append_part(std::string& out, std::string_view part) {
  const size_t size = part.size();
  out.append(reinterpret_cast<const char*>(&size), sizeof size).append(part);
}

std::optional<std::string_view> take_part(std::string_view& in) {
  size_t size = 0;
  if (in.size() < sizeof size) return {};
  std::memcpy(&size, in.data(), sizeof size);
  if (in.size() - sizeof size < size) return {};
  const std::string_view part = in.substr(sizeof size, size);
  in.remove_prefix(sizeof size + size);
  return part;
}

namespace {

constexpr int kInterruptedWorker = 130;

[[noreturn]] void run_worker(const Workers::Body& body, unsigned index, const Pipe& pipe, pid_t supervisor) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != supervisor) _exit(0);
  const runner::Deadline::Pause own_deadlines;
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, [](int) { runner::request_stop(); });
  try {
    body(index, pipe);
  } catch (const runner::Interrupted&) {
    _exit(kInterruptedWorker);
  } catch (const std::exception& error) {
    pipe.send(Message::error, error.what());
  }
  _exit(0);
}

}  // namespace

void Pipe::send(Message kind, std::string_view payload) const {
  std::string frame;
  append_part(frame, static_cast<char>(kind) + std::string(payload));
  for (std::string_view left = frame; !left.empty();) {
    const ssize_t written = write(descriptor_, left.data(), left.size());
    if (written < 0 && errno != EINTR) return;
    left.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

void Pipe::carry(Journal& journal) const {
  journal.note = [this](const std::string& text) { send(Message::note, text); };
  journal.warn = [this, said = std::set<std::string>()](const std::string& text) mutable {
    if (said.insert(text).second) send(Message::warning, text);
  };
}

std::string pack(const Finding& finding) {
  const Failure& failure = finding.failure;
  std::string payload;
  append_part(payload, to_record(finding));
  append_part(payload, std::to_string(failure.engine));
  for (const std::string* part : {&finding.input, &failure.output, &finding.path, &finding.save_error})
    append_part(payload, *part);
  if (failure.answer) append_part(payload, *failure.answer);
  return payload;
}

Finding unpack(std::string_view payload) {
  Finding finding = from_record(take_part(payload).value());
  finding.failure.engine = std::stoul(std::string(take_part(payload).value()));
  for (std::string* part : {&finding.input, &finding.failure.output, &finding.path, &finding.save_error})
    *part = take_part(payload).value();
  if (const auto answer = take_part(payload)) finding.failure.answer = *answer;
  return finding;
}

Workers::Workers(unsigned count, Body body) : body_(std::move(body)), slots_(count) {
  for (unsigned index = 0; index < count; ++index) start(index);
}

Workers::~Workers() {
  for (const Slot& slot : slots_) {
    if (slot.process == 0) continue;
    kill(slot.process, SIGKILL);
    waitpid(slot.process, nullptr, 0);
    close(slot.pipe);
  }
}

void Workers::start(unsigned index) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  const pid_t supervisor = getpid();
  std::fflush(nullptr);
  const pid_t process = fork();
  const int error = errno;
  if (process == 0) run_worker(body_, index, Pipe(ends[1]), supervisor);
  close(ends[1]);
  if (process < 0) {
    close(ends[0]);
    throw std::system_error(error, std::generic_category(), "cannot start a worker");
  }
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  slots_[index] = {process, ends[0]};
}

void Workers::signal(unsigned index, int number) const {
  if (running(index)) kill(slots_[index].process, number);
}

bool Workers::any_running() const {
  return std::ranges::any_of(slots_, [](const Slot& slot) { return slot.process != 0; });
}

void Workers::drain(Slot& slot, const Receiver& receive) {
  char buffer[1 << 16];
  for (ssize_t got = 0; (got = read(slot.pipe, buffer, sizeof buffer)) > 0;) slot.unread.append(buffer, got);
  std::string_view left = slot.unread;
  while (const auto frame = take_part(left)) receive(static_cast<Message>(frame->front()), frame->substr(1));
  slot.unread.erase(0, slot.unread.size() - left.size());
}

std::vector<Workers::Exit> Workers::wait(double seconds, const Receiver& receive) {
  std::vector<pollfd> pipes;
  for (const Slot& slot : slots_) pipes.push_back({slot.process != 0 ? slot.pipe : -1, POLLIN, 0});
  poll(pipes.data(), pipes.size(), static_cast<int>(seconds * 1000));
  std::vector<Exit> exits;
  for (unsigned index = 0; index < slots_.size(); ++index) {
    Slot& slot = slots_[index];
    if (slot.process == 0) continue;
    // A worker's own children may hold its pipe open, so its end is learnt from the process.
    int status = 0;
    const bool ended =
        waitpid(slot.process, &status, (pipes[index].revents & POLLHUP) != 0 ? 0 : WNOHANG) == slot.process;
    if (ended) slot.process = 0;
    drain(slot, receive);
    if (!ended) continue;
    close(slot.pipe);
    exits.push_back({index, status == 0 || (WIFEXITED(status) && WEXITSTATUS(status) == kInterruptedWorker),
                     status == 0});
  }
  return exits;
}

}  // namespace lockstep::fuzz
