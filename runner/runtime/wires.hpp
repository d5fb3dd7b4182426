#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstring>

#include "runner/runtime/protocol.hpp"
#include "runner/runtime/sys.hpp"

namespace lockstep::runner::runtime {

// `name` ends in "=". Null if it is not set.
inline char* find_variable(const char* name) {
  const std::size_t length = std::strlen(name);
  for (char** entry = __environ; *entry; ++entry) {
    if (std::strncmp(*entry, name, length) == 0) return *entry + length;
  }
  return nullptr;
}

// Opens the pipe that is to be stdin or stdout.
inline long open_wire(const char* path, int fd) {
  // The other side may have ended already, and then an ordinary open would wait for ever.
  const long wire = sys(SYS_openat, AT_FDCWD, path, (fd == STDIN_FILENO ? O_RDONLY : O_WRONLY) | O_NONBLOCK);
  if (wire < 0 || sys(SYS_fcntl, wire, F_SETFL, 0) < 0) die(1);
  return wire;
}

// In a case's own process: makes a dialogue's named pipes its stdin and stdout, if there is a dialogue.
inline void connect_wires() {
  for (int fd = STDIN_FILENO; fd <= STDOUT_FILENO; ++fd) {
    const char* const path = find_variable(protocol::kWireVariables[fd]);
    if (!path) return;
    const long wire = open_wire(path, fd);
    if (sys(SYS_dup3, wire, fd, 0) < 0) die(1);
    sys(SYS_close, wire);
  }
}

}  // namespace lockstep::runner::runtime
