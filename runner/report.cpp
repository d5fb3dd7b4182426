#include "runner/report.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <span>

#include "runner/keeper.hpp"

namespace lockstep::runner {
namespace {

using Lines = std::vector<std::string_view>;
constexpr std::size_t kMaxDetailBytes = 2000;
constexpr std::size_t kNone = std::string_view::npos;

bool contains(std::string_view text, std::string_view part) { return text.find(part) != kNone; }

std::string_view after(std::string_view text, std::string_view marker) {
  const std::size_t at = text.find(marker);
  return at == kNone ? "" : text.substr(at + marker.size());
}

std::string_view before(std::string_view text, std::string_view marker) {
  return text.substr(0, text.find(marker));
}

// The last line before `end` that contains the marker.
std::size_t last_with(const Lines& lines, std::string_view marker, std::size_t end = kNone) {
  for (std::size_t i = std::min(end, lines.size()); i-- > 0;) {
    if (contains(lines[i], marker)) return i;
  }
  return kNone;
}

bool is_library(std::string_view path) {
  constexpr std::string_view kMarks[] = {"/usr/include/", "/usr/lib/", "/include/c++/", "/libsanitizer/",
                                         "/compiler-rt/", "sysdeps/",  "/lib/python",   "/lib/pypy",
                                         "/rustc/",       "<"};
  return std::any_of(std::begin(kMarks), std::end(kMarks),
                     [&](std::string_view mark) { return contains(path, mark); });
}

// "sol.cpp:41" from text that begins "/some/path/sol.cpp:41"; empty unless that is a user's file.
std::string user_place(std::string_view text) {
  for (std::size_t colon = text.find(':'); colon != kNone; colon = text.find(':', colon + 1)) {
    const std::string_view rest = text.substr(colon + 1);
    const std::string_view number = rest.substr(0, rest.find_first_not_of("0123456789"));
    if (number.empty()) continue;
    const std::string_view path = text.substr(0, colon);
    if (number == "0" || is_library(path)) return "";
    return std::string(path.substr(path.find_last_of('/') + 1)).append(":").append(number);
  }
  return "";
}

std::string at_place(std::string_view kind, const std::string& place) {
  return std::string(kind) + (place.empty() ? "" : " at " + place);
}

// "program: sol.cpp:7: int main(): Assertion `x' failed.", or the C++ library's like of it.
std::string assertion_site(const Lines& lines) {
  const std::size_t line = last_with(lines, ": Assertion ");
  if (line == kNone) return "";
  return at_place("assertion", lines[line].starts_with('/') ? "" : user_place(after(lines[line], ": ")));
}

std::string exception_site(const Lines& lines) {
  constexpr std::string_view kMarker = "terminate called after throwing an instance of '";
  const std::size_t line = last_with(lines, kMarker);
  return line == kNone ? "" : "uncaught " + std::string(before(after(lines[line], kMarker), "'"));
}

std::string python_site(const Lines& lines) {
  const std::size_t start = last_with(lines, "Traceback (most recent call last):");
  std::string place;
  for (std::size_t i = start + 1; start != kNone && i < lines.size(); ++i) {
    if (!lines[i].starts_with(' ')) {
      const std::string_view name = before(lines[i], ":");
      return at_place(name, name == "RecursionError" ? "" : place);  // its line varies with the depth
    }
    if (!lines[i].starts_with("  File \"")) continue;
    const std::string_view frame = after(lines[i], "\"");
    const std::string here =
        user_place(std::string(before(frame, "\"")).append(":").append(after(frame, "\", line ")));
    if (!here.empty()) place = here;
  }
  return "";
}

std::string rust_site(const Lines& lines) {
  if (last_with(lines, "has overflowed its stack") != kNone) return "stack-overflow";
  const std::size_t line = last_with(lines, " panicked at ");
  return line == kNone ? "" : at_place("panic", user_place(after(lines[line], " panicked at ")));
}

std::string java_site(const Lines& lines) {
  const std::size_t start = last_with(lines, "Exception in thread \"");
  if (start == kNone) return "";
  const std::string_view name = before(after(lines[start], "\" "), ":");
  if (name.ends_with("StackOverflowError")) return std::string(name);
  for (std::size_t i = start + 1; i < lines.size(); ++i) {
    // The platform's own frames name their module: "at java.base/java.util.Scanner.next(...)".
    if (lines[i].starts_with("\tat ") && !contains(lines[i], "/"))
      return at_place(name, user_place(after(lines[i], "(")));
  }
  return std::string(name);
}

// GoogleTest's "file.cpp:7: Failure".
std::string expectation_site(const Lines& lines) {
  const auto first =
      std::ranges::find_if(lines, [](std::string_view line) { return line.ends_with(": Failure"); });
  return first == lines.end() ? "" : at_place("failed expectation", user_place(*first));
}

constexpr std::string (*kSiteReaders[])(const Lines&) = {assertion_site, exception_site, python_site,
                                                         rust_site,      java_site,      expectation_site};

std::string signal_name(int number) {
  constexpr std::pair<int, const char*> kNames[] = {
      {SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"}, {SIGFPE, "SIGFPE"},   {SIGILL, "SIGILL"},
      {SIGBUS, "SIGBUS"},   {SIGTRAP, "SIGTRAP"}, {SIGKILL, "SIGKILL"}, {SIGTERM, "SIGTERM"},
      {SIGPIPE, "SIGPIPE"}, {SIGALRM, "SIGALRM"}};
  for (const auto& [known, name] : kNames) {
    if (known == number) return name;
  }
  return "signal " + std::to_string(number);
}

std::string_view undefined_behaviour_kind(std::string_view message) {
  constexpr std::pair<std::string_view, std::string_view> kKinds[] = {
      {"signed integer overflow", "signed-integer-overflow"},
      {"negation of", "signed-integer-overflow"},
      {"out of bounds for type", "index-out-of-bounds"},
      {"insufficient space", "object-too-small"},
      {"shift", "invalid-shift"},
      {"division", "invalid-division"},
      {"null pointer", "null-pointer"},
      {"end of a value-returning function", "missing-return"},
      {"not a valid value", "invalid-value"},
      {"passing zero to", "zero-to-builtin"}};
  for (const auto& [words, kind] : kKinds) {
    if (contains(message, words)) return kind;
  }
  return "undefined-behaviour";
}

// " in main", from a stack that may have no debug information.
std::string first_own_function(const Lines& lines, std::size_t from) {
  constexpr std::string_view kRuntime[] = {"fuzzer::", " in __",  "libc.so", "libstdc++", "/usr/",
                                           "nptl/",    "signal/", "stdlib/", "assert/"};
  for (const std::string_view line : std::span(lines).subspan(from)) {
    if (line.starts_with("    #") && contains(line, " in ") &&
        std::ranges::none_of(kRuntime, [&](std::string_view word) { return contains(line, word); }))
      return " in " + std::string(before(after(line, " in "), " (/"));
  }
  return "";
}

// Whole lines from the end, or from where a long Java trace begins.
std::string cut_down(std::string_view errors) {
  const std::size_t trace = errors.rfind("Exception in thread \"");
  if (trace != kNone) errors = errors.substr(trace, kMaxDetailBytes / 2);
  if (errors.size() > kMaxDetailBytes) {
    errors.remove_prefix(errors.size() - kMaxDetailBytes);
    const std::size_t line_end = errors.find('\n');
    if (line_end < errors.size() / 2) errors.remove_prefix(line_end + 1);
  }
  return std::string(errors.substr(0, errors.find_last_not_of(" \r\n") + 1));
}

void erase_all(std::string& text, const std::string& part) {
  for (std::size_t at = text.find(part); at != kNone; at = text.find(part, at)) text.erase(at, part.size());
}

}  // namespace

Ending Ending::from(const protocol::Ended& ended) {
  return {.wait_status = static_cast<int>(ended.wait_status),
          .cpu_seconds = static_cast<double>(ended.cpu_microseconds) * 1e-6,
          .peak_memory = static_cast<std::uint64_t>(ended.peak_kilobytes) * 1024};
}

void Ending::stop(Status limit, const Watchdog& watchdog) {
  stopped = limit;
  overslept = watchdog.overslept();
  cpu_seconds = std::max(cpu_seconds, watchdog.cpu_seconds());
  peak_memory = std::max(peak_memory, watchdog.peak_memory());
}

// Frames read "#1 0x4012ab in f(int) /path/sol.cpp:41:7", or bare: "#1 0x4012ab (/path/program+0x4012ab)".
std::string Reporter::first_user_frame(const Lines& lines, std::size_t from) {
  constexpr std::size_t kMaxFrames = 24;
  while (from < lines.size() && !contains(lines[from], " #0 ")) ++from;
  Words addresses;
  for (; from < lines.size() && contains(lines[from], " #") && addresses.size() < kMaxFrames; ++from) {
    const std::string_view line = lines[from];
    if (const std::string_view address = after(line, "(" + executable_ + "+"); !address.empty()) {
      addresses.emplace_back(before(address, ")"));
    } else if (const std::size_t path = line.rfind(" /"); path != kNone) {
      if (std::string place = user_place(line.substr(path + 1)); !place.empty()) return place;
    }
  }
  if (addresses.empty()) return "";
  if (places_.size() > 1000) places_.clear();
  const auto [known, is_new] = places_.try_emplace(addresses);
  const std::optional<std::string> tool = is_new ? find_executable("addr2line") : std::nullopt;
  if (!tool) return known->second;
  try {
    const std::string output = ToolRunner().run(Words{*tool, "-i", "-e", executable_} + addresses).output;
    for (const std::string_view line : split_lines(output)) {
      if (known->second.empty()) known->second = user_place(line);
    }
  } catch (...) {
    places_.erase(known);
    throw;
  }
  return known->second;
}

bool Reporter::read_sanitizer_report(const Lines& lines, Outcome& outcome) {
  constexpr std::string_view kAddress = "ERROR: AddressSanitizer: ";
  constexpr std::string_view kUndefined = ": runtime error: ";
  std::string kind;
  std::string place;
  std::string detail;
  if (const std::size_t start = last_with(lines, kAddress); start != kNone) {
    const std::size_t summary = last_with(lines, "SUMMARY: AddressSanitizer: ");
    kind = before(after(lines[summary != kNone && summary > start ? summary : start], "AddressSanitizer: "),
                  " ");
    place = first_user_frame(lines, start);
    if (kind == "SEGV" || kind == "FPE" || kind == "ILL" || kind == "BUS" || kind == "ABRT")
      kind = "SIG" + kind;
    if (kind == "SIGABRT") {
      const std::size_t assertion = last_with(lines, ": Assertion ", start);
      const std::size_t what = last_with(lines, "  what():  ", start);
      if (assertion != kNone) {
        kind = "assertion";
        detail = "\nAssertion " + std::string(after(lines[assertion], ": Assertion "));
      } else if (const std::string uncaught = exception_site(lines); !uncaught.empty()) {
        kind = uncaught;
        if (what != kNone) detail = "\n" + std::string(after(lines[what], "  what():  "));
      }
    }
    for (std::size_t i = start; i < lines.size(); ++i) {
      if (lines[i].starts_with("READ of") || lines[i].starts_with("WRITE of"))
        detail.append("\n").append(before(lines[i], " at 0x"));
      if (contains(lines[i], " bytes ") && contains(lines[i], " is located ")) {
        detail.append(", ").append(before(before(after(lines[i], " is located "), " [0x"), " defined in "));
      }
    }
  } else if (const std::size_t line = last_with(lines, kUndefined); line != kNone) {
    detail = "\n" + std::string(after(lines[line], kUndefined));
    kind = undefined_behaviour_kind(detail);
    place = user_place(before(lines[line], kUndefined));
    if (place.empty()) place = first_user_frame(lines, line);
  } else if (const std::size_t leak = last_with(lines, "ERROR: LeakSanitizer: detected memory leaks");
             leak != kNone) {
    kind = "memory-leak";
    place = first_user_frame(lines, leak);
    detail = "\nthe place is where the memory was allocated";
  } else if (const std::size_t signal = last_with(lines, "ERROR: libFuzzer: deadly signal");
             signal != kNone) {
    kind = "libFuzzer: deadly signal" + first_own_function(lines, signal);
  } else {
    return false;
  }
  // Where a recursion runs out of stack varies from run to run.
  outcome.site = at_place(kind, kind == "stack-overflow" ? "" : place);
  outcome.detail = (at_place(kind, place) + detail).substr(0, kMaxDetailBytes);
  return true;
}

void Reporter::read_crash(std::string_view errors, Outcome& outcome) {
  const Lines lines = split_lines(errors);
  read_sanitizer_report(lines, outcome);
  for (const auto read_site : kSiteReaders) {
    if (outcome.site.empty()) outcome.site = read_site(lines);
  }
}

void Reporter::conclude(const Ending& ending, const Budget& budget, std::string_view errors,
                        Outcome& outcome) {
  const int signal = WIFSIGNALED(ending.wait_status) ? WTERMSIG(ending.wait_status) : 0;
  outcome.exit_code = signal != 0 ? 128 + signal : WEXITSTATUS(ending.wait_status);
  outcome.cpu_seconds = ending.cpu_seconds;
  outcome.peak_memory = ending.peak_memory;
  outcome.site.clear();
  outcome.errors = cut_down(errors);
  if (!directory_.empty()) {
    erase_all(outcome.errors, directory_ + "/source/");
    erase_all(outcome.errors, directory_ + "/");
  }
  outcome.detail = ending.overslept ? "the program was asleep, or waiting for something" : outcome.errors;
  outcome.status = ending.stopped;
  if (outcome.status != Status::ok) return;

  if (outcome.exit_code != 0) {
    read_crash(errors, outcome);
    if (outcome.site.empty())
      outcome.site = signal != 0 ? signal_name(signal) : "exit " + std::to_string(outcome.exit_code);
  }
  // A stack is as large as the memory limit, so its overflow breaks that limit too, but is a crash.
  const bool overflowed =
      signal == SIGSEGV || outcome.site == "stack-overflow" || outcome.site.ends_with("StackOverflowError");
  if (!overflowed &&
      (ending.peak_memory > budget.memory_bytes || contains(outcome.site, "OutOfMemoryError"))) {
    outcome.status = Status::memory_limit;
  } else if (signal == SIGXCPU || (outcome.exit_code == 0 && ending.cpu_seconds > budget.cpu_seconds)) {
    outcome.status = Status::time_limit;
  } else if (outcome.exit_code != 0) {
    outcome.status = Status::crash;
  }
  if (outcome.status != Status::crash) outcome.site.clear();
}

}  // namespace lockstep::runner
