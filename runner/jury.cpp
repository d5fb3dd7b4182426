#include "runner/jury.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <sstream>

#include "runner/tokens.hpp"

namespace lockstep::runner {
namespace {

constexpr int kKattisRejected = 43;
constexpr int kTestlibPoints = 7;
constexpr int kLastTestlibCode = 8;
// From here on, the code is a shell's word for a missing program or a signal.
constexpr int kFirstShellCode = 126;
constexpr const char* kFeedback = "feedback/judgemessage.txt";

// A script's uncaught exception also exits with 1, but has a site of its own.
bool chose_its_code(const Outcome& outcome) {
  return outcome.ok() || (outcome.status == Status::crash && outcome.site.starts_with("exit "));
}

// testlib's quitp says "points 12.5", and its _pc says "partially correct (50)" and exits with that.
std::optional<double> stated_score(const Outcome& outcome) {
  for (std::string_view line : split_lines(outcome.detail)) {
    constexpr std::string_view kPartly = "partially correct (";
    if (line.starts_with(kPartly))
      return finite_number(line.substr(kPartly.size(), line.find(')') - kPartly.size()));
    if (outcome.exit_code == kTestlibPoints && take_token(line) == "points")
      return finite_number(take_token(line));
  }
  return std::nullopt;
}

}  // namespace

std::string tool_failure(std::string_view role, const Program& program, const Outcome& outcome,
                         const std::string& note) {
  const std::string how = outcome.ok()           ? "exit 0"
                          : outcome.site.empty() ? std::string(to_string(outcome.status))
                                                 : outcome.site;
  return "the " + std::string(role) + " " + program.name() + " failed (" + how + ")" + note +
         (outcome.detail.empty() ? "" : ":\n" + outcome.detail);
}

Jury::Jury(std::string_view role, Program program, const Convention& convention)
    : role_(role), program_(std::move(program)), convention_(convention) {
  mkdir(path("feedback").c_str(), 0700);
}

Words Jury::arguments() const {
  if (convention_.protocol == Protocol::testlib)
    return Words{path("input"), output_path(), path("answer")} + convention_.args;
  return Words{path("input"), path("answer"), path("feedback/")} + convention_.args;
}

void Jury::prepare(std::string_view input, std::string_view answer) {
  write_file(path("input"), input);
  if (answer_ != answer) write_file(path("answer"), answer_.emplace(answer));
  unlink(convention_.protocol == Protocol::testlib ? output_path().c_str() : path(kFeedback).c_str());
}

Jury::Word Jury::failed(const Outcome& outcome, const std::string& note) const {
  return {Status::jury_failed, tool_failure(role_, program_, outcome, note)};
}

Jury::Word Jury::testlib_word(const Outcome& outcome) const {
  if (!chose_its_code(outcome)) return failed(outcome, "");
  const int code = outcome.exit_code;
  const std::optional<double>& full = convention_.full_score;
  std::optional<double> score = stated_score(outcome);
  if (!score && (code == kKattisAccepted || code == kKattisRejected))
    return failed(outcome, "; is it for --protocol kattis?");
  if (!score && full && code > kLastTestlibCode && code < kFirstShellCode) score = code;
  if (score) {
    if (full && *score >= *full - 1e-9) return {Status::ok, outcome.detail};
    std::ostringstream words;
    words << outcome.detail << (outcome.detail.empty() ? "" : "\n") << "The score is " << *score;
    full ? words << ", below the full " << *full << '.'
         : words << "; say which score passes with --full-score N.";
    return {Status::rejected, words.str()};
  }
  // 1 is a wrong answer, and 2, 4 and 8 are kinds of presentation error. 3 is the jury's own fault.
  const bool rejects = code == 1 || code == 2 || code == 4 || code == kTestlibPoints || code == 8;
  if (code != 0 && !rejects) return failed(outcome, "");
  return {rejects ? Status::rejected : Status::ok, outcome.detail};
}

Jury::Word Jury::kattis_word(const Outcome& outcome) const {
  constexpr std::size_t kLongestMessage = 2000;
  const int code = outcome.exit_code;
  if (outcome.status != Status::crash || (code != kKattisAccepted && code != kKattisRejected))
    return failed(outcome, "; a Kattis " + std::string(role_) + " exits with 42 or 43");
  std::string message = try_read_file(path(kFeedback)).value_or(outcome.detail).substr(0, kLongestMessage);
  message.erase(message.find_last_not_of(" \r\n") + 1);
  return {code == kKattisAccepted ? Status::ok : Status::rejected, message};
}

Jury::Word Jury::word_of(const Outcome& outcome) const {
  return convention_.protocol == Protocol::testlib ? testlib_word(outcome) : kattis_word(outcome);
}

}  // namespace lockstep::runner
