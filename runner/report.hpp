// From how a program ended, and what it wrote to stderr, to a verdict, a site and a short report.
#pragma once

#include <map>

#include "runner/posix.hpp"
#include "runner/runtime/protocol.hpp"
#include "runner/watchdog.hpp"

namespace lockstep::runner {

// Room for a sanitizer's longest report.
inline constexpr std::uint64_t kErrorTailBytes = 64 << 10;

struct Ending {
  int wait_status = 0;
  Status stopped = Status::ok;  // the limit that it was stopped for
  bool overslept = false;
  double cpu_seconds = 0;
  std::uint64_t peak_memory = 0;

  static Ending from(const protocol::Ended& ended);
  void stop(Status limit, const Watchdog& watchdog);
};

class Reporter {
 public:
  // `directory` is the build's, which reports need not mention. `executable` has the debug information
  // for reports that give bare addresses; it may be empty.
  Reporter(std::string directory, std::string executable)
      : directory_(std::move(directory)), executable_(std::move(executable)) {}

  // Fills in all but the output and the edges.
  void conclude(const Ending& ending, const Budget& budget, std::string_view errors, Outcome& outcome);
  // Sets the site, if the text tells it, and the detail if it is a sanitizer's report.
  void read_crash(std::string_view errors, Outcome& outcome);

 private:
  using Lines = std::vector<std::string_view>;
  bool read_sanitizer_report(const Lines& lines, Outcome& outcome);
  std::string first_user_frame(const Lines& lines, std::size_t from);

  std::string directory_;
  std::string executable_;
  std::map<Words, std::string> places_;  // by the addresses of a stack
};

}  // namespace lockstep::runner
