#include "cli/format.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "fuzz/clock.hpp"
#include "runner/posix.hpp"
#include "spec/error.hpp"

namespace lockstep::cli {
namespace {

// The terminal has one cursor, whoever writes to it.
size_t shown_width = 0;

bool is_terminal(int fd) {
  const char* terminal = std::getenv("TERM");
  return isatty(fd) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

bool refuses_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return no_colour != nullptr && *no_colour != '\0';
}

std::string shortened(std::string_view line) {
  constexpr size_t kWidest = 160;
  if (line.size() <= kWidest) return spec::printable(line);
  return fmt::format("{} ... ({} more characters)", spec::printable(line.substr(0, kWidest - 40)),
                     grouped(line.size() - kWidest + 40));
}

std::string labelled(std::string_view label, std::string_view text, size_t marked = 0, bool colour = false) {
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos)
    return fmt::format("{:<7} (nothing)\n", label);
  if (fuzz::count_text_lines(text) == 1)
    return fmt::format("{:<7} {}\n", label, shortened(text.substr(0, text.find('\n'))));
  return fmt::format("{}\n{}", label, excerpt(text, marked, marked > 0 ? "first difference" : "", colour));
}

std::string indented(std::string_view text) {
  std::string shown;
  for (const std::string_view line : runner::split_lines(text)) shown += "  " + spec::printable(line) + "\n";
  return shown;
}

/// Beyond ASCII a character may be invisible, or look like another, so its bytes are shown.
std::string spelt_out(std::string_view token) {
  std::string text;
  for (const char c : token)
    text += (c & 0x80) != 0 ? fmt::format("\\x{:02x}", static_cast<unsigned char>(c)) : std::string(1, c);
  return text.empty() ? "nothing" : spec::printable(text);
}

}  // namespace

std::string grouped(uint64_t number) {
  return number < 1000 ? std::to_string(number)
                       : fmt::format("{},{:03}", grouped(number / 1000), number % 1000);
}

std::string counted(uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string duration(double seconds) {
  if (seconds < 9.95) return fmt::format("{:.1f} s", seconds);
  const auto whole = static_cast<uint64_t>(std::lround(seconds));
  if (whole < 120) return fmt::format("{} s", whole);
  return whole < 3600 ? fmt::format("{} min {} s", whole / 60, whole % 60)
                      : fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

bool shows_colour() { return is_terminal(STDOUT_FILENO) && !refuses_colour(); }

std::string painted(Ink ink, std::string_view text, bool colour) {
  return colour ? fmt::format("\x1b[1;{}m{}\x1b[0m", static_cast<int>(ink), text) : std::string(text);
}

std::string excerpt(std::string_view text, size_t marked, const std::string& remark, bool colour) {
  constexpr size_t kShownWhole = 40;
  const size_t count = fuzz::count_text_lines(text);
  std::string shown;
  size_t skipped = 0;
  for (size_t number = 1; number <= count; ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (count > kShownWhole && number > 10 && number + 4 <= count &&
        (marked == 0 || number + 2 < marked || number > marked + 2)) {
      ++skipped;
      continue;
    }
    if (skipped > 0) shown += fmt::format("  ... ({})\n", counted(std::exchange(skipped, 0), "line"));
    shown +=
        number == marked
            ? "  " + painted(Ink::mark, fmt::format("{:<14} <- {}", shortened(line), remark), colour) + "\n"
            : fmt::format("  {}\n", shortened(line));
  }
  return shown;
}

std::string headline(const fuzz::Failure& failure) {
  constexpr const char* kWords[] = {
      "wrong answer",         "crash", "idle", "time limit exceeded", "memory limit exceeded",
      "output limit exceeded"};
  return fmt::format("{}{}{}", failure.flaky ? "flaky " : "", kWords[static_cast<size_t>(failure.verdict)],
                     failure.site.empty() ? "" : " (" + spec::printable(failure.site) + ")");
}

std::string describe(const fuzz::Finding& finding, bool colour) {
  const fuzz::Failure& failure = finding.failure;
  const std::string trusted = failure.answered_by == fuzz::Answer::Source::file
                                  ? "answer"
                                  : std::string(to_string(failure.answered_by));
  const auto& difference = failure.difference;
  const std::string remark = difference
                                 ? fmt::format("{} {}, engine {}", trusted, spelt_out(difference->expected),
                                               spelt_out(difference->actual))
                                 : "";
  std::string text = excerpt(finding.input, finding.query_line, remark, colour);
  for (const fuzz::ShownRun& run : failure.runs) {
    text += "\n" + spec::printable(run.title) + "\n" + (run.input ? labelled("input", *run.input) : "") +
            labelled("output", run.output);
  }
  if (!failure.dialogue.empty()) text += "\ndialogue\n" + excerpt(failure.dialogue);
  if (failure.verdict == fuzz::Verdict::wrong_answer && failure.runs.empty() &&
      (failure.answer || !failure.output.empty())) {
    const size_t line = difference ? difference->line : 0;
    text += "\n" + (failure.answer ? labelled(trusted, *failure.answer, line, colour) : "") +
            (failure.dialogue.empty() || !failure.output.empty()
                 ? labelled("engine", failure.output, line, colour)
                 : "");
    if (difference && finding.query_line == 0 && failure.answer &&
        (failure.answer->size() > 40 || remark.find("\\x") != std::string::npos)) {
      text += fmt::format("token {} differs: {}\n", grouped(difference->token + 1), remark);
    }
  }
  if (!failure.errors.empty()) text += "\n" + labelled("stderr", failure.errors);
  if (!failure.detail.empty())
    text += "\n" + (failure.has_calls ? indented(failure.detail) : excerpt(failure.detail));
  if (!failure.hint.empty()) text += "\n" + failure.hint + "\n";
  return text;
}

StatusLine::StatusLine() : started_(fuzz::now()), next_(started_ + (is_terminal(STDERR_FILENO) ? 0.3 : 5)) {}

void StatusLine::show(const std::string& text) {
  const double time = fuzz::now();
  if (time < next_) return;
  if (!is_terminal(STDERR_FILENO)) {
    next_ = time + std::clamp(time - started_, 5.0, 300.0);
    std::fputs((spec::printable(text) + "\n").c_str(), stderr);
    return;
  }
  next_ = time + 0.2;
  winsize size{};
  const size_t width = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 ? size.ws_col - 1 : 79;
  const bool plain = refuses_colour();
  // Without colour there are no escape sequences at all: spaces wipe the line.
  shown_width = width;
  std::fputs(fmt::format("\r{}{:<{}}{}", plain ? "" : "\x1b[36m", spec::printable(text).substr(0, width),
                         width, plain ? "" : "\x1b[0m")
                 .c_str(),
             stderr);
}

void StatusLine::clear() {
  if (shown_width > 0)
    std::fputs(("\r" + std::string(std::exchange(shown_width, 0), ' ') + "\r").c_str(), stderr);
}

}  // namespace lockstep::cli
