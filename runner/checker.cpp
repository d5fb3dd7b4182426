#include "runner/checker.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "runner/keeper.hpp"
#include "runner/runner.hpp"

namespace lockstep::runner {
namespace {

constexpr Limits kToolLimits{
    .cpu_seconds = 30, .memory_bytes = std::uint64_t{2} << 30, .output_bytes = 1 << 30};
constexpr int kKattisAccepted = 42;
constexpr int kKattisRejected = 43;

// Whether the tool returned a code, whatever it means.
bool has_exited(const Outcome& outcome) {
  return outcome.ok() || (outcome.status == Status::crash && outcome.exit_code < 128);
}

}  // namespace

// A program that helps to judge, and a folder for the files that it is given.
class Tool {
 public:
  Tool(std::string role, const Program& program, const Words& files = {})
      : role_(std::move(role)), runner_(program, Variant::plain, options_for(files)) {}

  std::string path(const std::string& file) const { return folder_->scratch() + "/" + file; }
  Runner& runner() { return runner_; }

  // Anything but an acceptance becomes a finding or an error, so a fresh process has the last word.
  Outcome judge(std::string_view input, int accepting_code) {
    const Outcome& fast = runner_.run(input, kToolLimits);
    if (has_exited(fast) ? fast.exit_code == accepting_code : fast.status == Status::time_limit) return fast;
    return runner_.run_fresh(input, kToolLimits);
  }

  [[noreturn]] void fail(const Outcome& outcome, const std::string& note = "") const {
    const std::string how = outcome.ok()           ? "exit 0"
                            : outcome.site.empty() ? std::string(to_string(outcome.status))
                                                   : outcome.site;
    throw ToolError("the " + role_ + " " + runner_.program().name() + " failed (" + how + ")" + note +
                    (outcome.detail.empty() ? "" : ":\n" + outcome.detail));
  }

 private:
  RunOptions options_for(const Words& files) {
    if (files.empty()) return {};
    folder_.emplace(Keeper::Setup{});
    // A snapshot cannot open the files, and a cross-check would write the feedback twice.
    RunOptions options{.tier = Tier::fork_server};
    for (const std::string& file : files) options.args.push_back(path(file));
    return options;
  }

  std::string role_;
  std::optional<Keeper> folder_;
  Runner runner_;
};

std::optional<Protocol> parse_protocol(std::string_view name) {
  if (name == "testlib") return Protocol::testlib;
  if (name == "kattis") return Protocol::kattis;
  return std::nullopt;
}

Checker::Checker(const Program& program, Protocol protocol)
    : tool_(std::make_unique<Tool>("checker", program,
                                   protocol == Protocol::testlib ? Words{"input", "output", "answer"}
                                                                 : Words{"input", "answer", "feedback/"})),
      protocol_(protocol) {
  mkdir(tool_->path("feedback").c_str(), 0700);
}
Checker::~Checker() = default;
Checker::Checker(Checker&&) noexcept = default;

Ruling Checker::check(std::string_view input, std::string_view expected, std::string_view actual) {
  write_file(tool_->path("input"), input);
  write_file(tool_->path("answer"), expected);
  if (protocol_ == Protocol::testlib) {
    write_file(tool_->path("output"), actual);
    const Outcome outcome = tool_->judge("", 0);
    // 1 is a wrong answer; 2, 4 and 8 are kinds of presentation error; 7 is a partial score. A script's
    // uncaught exception also exits with 1, but has a site of its own.
    const int code = outcome.exit_code;
    const bool rejects = code == 1 || code == 2 || code == 4 || code == 7 || code == 8;
    if (!outcome.ok() && !(rejects && outcome.site.starts_with("exit "))) {
      tool_->fail(outcome,
                  code == kKattisAccepted || code == kKattisRejected ? "; is it for --protocol kattis?" : "");
    }
    return {outcome.ok(), outcome.detail};
  }
  const std::string feedback = tool_->path("feedback/judgemessage.txt");
  unlink(feedback.c_str());
  Outcome outcome = tool_->runner().run(actual, kToolLimits);
  if (outcome.exit_code != kKattisAccepted && outcome.status != Status::time_limit) {
    unlink(feedback.c_str());
    outcome = tool_->runner().run_fresh(actual, kToolLimits);
  }
  if (!has_exited(outcome) ||
      (outcome.exit_code != kKattisAccepted && outcome.exit_code != kKattisRejected)) {
    tool_->fail(outcome, "; a Kattis checker exits with 42 or 43");
  }
  std::string message = try_read_file(feedback).value_or(outcome.detail).substr(0, 2000);
  message.erase(message.find_last_not_of(" \r\n") + 1);
  return {outcome.exit_code == kKattisAccepted, message};
}

Validator::Validator(const Program& program, Protocol protocol)
    : tool_(std::make_unique<Tool>("validator", program)), protocol_(protocol) {}
Validator::~Validator() = default;
Validator::Validator(Validator&&) noexcept = default;

Ruling Validator::validate(std::string_view input, bool careful) {
  const int accepting_code = protocol_ == Protocol::testlib ? 0 : kKattisAccepted;
  const Outcome outcome =
      careful ? tool_->judge(input, accepting_code) : tool_->runner().run(input, kToolLimits);
  // Validators commonly reject by a failed assertion, so a crash is a rejection too.
  if (!outcome.ok() && outcome.status != Status::crash) tool_->fail(outcome);
  if (outcome.exit_code == accepting_code) return {true, ""};
  constexpr std::string_view kDeliberate[] = {
      "exit ", "assertion", "AssertionError", "java.lang.AssertionError", "panic", "SIGABRT"};
  const bool crashed = !outcome.ok() && std::ranges::none_of(kDeliberate, [&](std::string_view site) {
    return outcome.site.starts_with(site);
  });
  if (!outcome.detail.empty()) return {false, outcome.detail, crashed};
  return {false, outcome.ok() ? "exit 0, where a Kattis validator exits with 42" : outcome.site, crashed};
}

UserGenerator::UserGenerator(const Program& program) : tool_(std::make_unique<Tool>("generator", program)) {}
UserGenerator::~UserGenerator() = default;
UserGenerator::UserGenerator(UserGenerator&&) noexcept = default;

std::string UserGenerator::generate(std::uint64_t seed) {
  Outcome outcome = tool_->runner().run_fresh("", kToolLimits, {std::to_string(seed)});
  if (!outcome.ok()) tool_->fail(outcome, " on seed " + std::to_string(seed));
  return std::move(outcome.output);
}

}  // namespace lockstep::runner
