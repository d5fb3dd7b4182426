#include "runner/checker.hpp"

#include <algorithm>

#include "runner/jury.hpp"

namespace lockstep::runner {

// A snapshot cannot open the files, and a cross-check would write the feedback twice.
Checker::Checker(const Program& program, const Convention& convention)
    : jury_(std::make_unique<Jury>("checker", program, convention)),
      runner_(program, Variant::plain, {.tier = Tier::fork_server, .args = jury_->arguments()}),
      reads_stdin_(convention.protocol == Protocol::kattis) {}
Checker::~Checker() = default;

Ruling Checker::check(std::string_view input, std::string_view expected, std::string_view actual) {
  // Anything but an acceptance becomes a finding or an error, so a fresh process has the last word.
  for (bool fresh = false;; fresh = true) {
    jury_->prepare(input, expected);
    if (!reads_stdin_) write_file(jury_->output_path(), actual);
    const std::string_view given = reads_stdin_ ? actual : "";
    const Outcome outcome = fresh ? runner_.run_fresh(given, kToolLimits) : runner_.run(given, kToolLimits);
    Jury::Word word = jury_->word_of(outcome);
    if (word.status != Status::ok && !fresh && outcome.status != Status::time_limit) continue;
    if (word.status == Status::jury_failed) throw ToolError(word.message);
    return {word.status == Status::ok, std::move(word.message)};
  }
}

Validator::Validator(const std::vector<ValidatorCall>& calls, Protocol protocol) : protocol_(protocol) {
  runners_.reserve(calls.size());
  for (const ValidatorCall& call : calls)
    runners_.emplace_back(call.program, Variant::plain, RunOptions{.args = call.args});
}

Ruling Validator::validate(std::string_view input, bool careful) {
  for (Runner& runner : runners_) {
    if (Ruling ruling = ask(runner, input, careful); !ruling.accepted) return ruling;
  }
  return {true, ""};
}

Ruling Validator::ask(Runner& runner, std::string_view input, bool careful) const {
  const int accepting_code = protocol_ == Protocol::testlib ? 0 : kKattisAccepted;
  Outcome outcome = runner.run(input, kToolLimits);
  if (careful && outcome.exit_code != accepting_code && outcome.status != Status::time_limit)
    outcome = runner.run_fresh(input, kToolLimits);
  // Validators commonly reject by a failed assertion, so a crash is a rejection too.
  if (!outcome.ok() && outcome.status != Status::crash)
    throw ToolError(tool_failure("validator", runner.program(), outcome));
  if (outcome.exit_code == accepting_code) return {true, ""};
  constexpr std::string_view kDeliberate[] = {
      "exit ", "assertion", "AssertionError", "java.lang.AssertionError", "panic", "SIGABRT"};
  const bool crashed = !outcome.ok() && std::ranges::none_of(kDeliberate, [&](std::string_view site) {
    return outcome.site.starts_with(site);
  });
  if (!outcome.detail.empty()) return {false, outcome.detail, crashed};
  return {false, outcome.ok() ? "exit 0, where a Kattis validator exits with 42" : outcome.site, crashed};
}

std::string UserGenerator::generate(std::uint64_t seed) {
  return generate({std::to_string(seed)}, " on seed " + std::to_string(seed));
}

std::string UserGenerator::generate(const std::vector<std::string>& arguments, const std::string& occasion) {
  Outcome outcome = runner_.run_fresh("", kToolLimits, arguments);
  if (!outcome.ok()) throw ToolError(tool_failure("generator", runner_.program(), outcome, occasion));
  return std::move(outcome.output);
}

}  // namespace lockstep::runner
