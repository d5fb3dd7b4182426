// What a command prints. problem.cpp and programs.cpp turn its options into a Setup.
#include <fmt/ranges.h>
#include <sched.h>

#include <nlohmann/json.hpp>
#include <random>

#include "cli/format.hpp"
#include "cli/junit.hpp"
#include "cli/outputs.hpp"
#include "fuzz/judge/conclusion.hpp"
#include "runner/files.hpp"

namespace lockstep::cli {
namespace {

constexpr uint64_t kLargestSeed = (uint64_t{1} << 53) - 1;
constexpr size_t kMostWarningsShown = 50;

double rounded(double seconds) { return std::round(seconds * 1000) / 1000; }

}  // namespace

Invocation::Invocation(const Host& host, std::string program, std::string command, Arguments arguments)
    : host(host),
      program(std::move(program)),
      command(std::move(command)),
      args(std::move(arguments)),
      seed_(args.number("seed", 0, kLargestSeed).value_or(std::random_device()() % 1'000'000'000)),
      json_(std::make_unique<nlohmann::ordered_json>(blank_json())) {
  json()["command"] = this->command;
  json()["seed"] = seed_;
}

Invocation::~Invocation() = default;

nlohmann::ordered_json blank_json() {
  return {{"format", 1},
          {"command", nullptr},
          {"problem", nullptr},
          {"seed", nullptr},
          {"cases", 0},
          {"compared", 0},
          {"undecided", nlohmann::ordered_json::object()},
          {"seconds", 0},
          {"build_seconds", 0},
          {"findings", nlohmann::ordered_json::array()},
          {"warnings", nlohmann::ordered_json::array()}};
}

unsigned Invocation::jobs() const {
  cpu_set_t cores;
  const unsigned available = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
  return static_cast<unsigned>(args.number("jobs", 1, 1024).value_or(available));
}

void Invocation::expect_positional(size_t least, size_t most, const std::string& what) const {
  if (args.positional.size() < least) throw UsageError(command + " needs " + what);
  if (args.positional.size() > most)
    throw UsageError("unexpected argument " + spec::quoted_token(args.positional[most]));
}

void Invocation::building(const std::function<void()>& step) {
  const double start = fuzz::now();
  try {
    step();
  } catch (const std::exception&) {
    build_seconds_ += fuzz::now() - start;
    throw;
  }
  const double seconds = fuzz::now() - start;
  build_seconds_ += seconds;
  if (seconds > 1.5) note("built in " + duration(seconds));
}

void Invocation::print(std::string_view text) const {
  if (!wants_json()) write_stdout(text);
}

void Invocation::note(std::string_view text) const {
  StatusLine::clear();
  std::fputs((spec::printable(text) + "\n").c_str(), stderr);
}

void Invocation::warn(const std::string& text) {
  nlohmann::ordered_json& warnings = json()["warnings"];
  const std::string safe = spec::printable(text);
  if (warnings.size() > kMostWarningsShown || std::count(warnings.begin(), warnings.end(), safe) > 0) return;
  warnings.push_back(warnings.size() == kMostWarningsShown ? "further warnings are left out" : safe);
  note("warning: " + warnings.back().get<std::string>());
}

void Invocation::add_caveat(std::string text) {
  text.erase(text.find_last_not_of(' ') + 1);
  warn(caveats_.emplace_back(std::move(text)));
}

fuzz::Warn Invocation::warner() {
  return [this](const std::string& text) { warn(text); };
}

fuzz::Warn Invocation::noter() const {
  return [this](const std::string& text) { note(text); };
}

void Invocation::listen_to(fuzz::Journal& journal) {
  journal.warn = warner();
  journal.note = noter();
}

void Invocation::require_checked(const fuzz::Setup& setup) {
  if (const std::string why = fuzz::why_unchecked(setup); !why.empty()) throw std::runtime_error(why);
  for (const std::string& weakness : fuzz::weaknesses(setup)) warn(weakness);
}

void Invocation::report(const fuzz::Finding& finding, const std::string& lead, bool briefly) {
  const size_t lines = fuzz::count_text_lines(finding.input);
  std::string opening = lead;
  if (finding.original_lines > lines)
    opening +=
        fmt::format(", minimised from {} to {}", counted(finding.original_lines, "line"), grouped(lines));
  std::string text = "\n";
  for (const std::string& caveat : caveats_) {
    // A sample is valid whatever the spec says.
    if (finding.failure.answered_by == fuzz::Answer::Source::file && caveat.starts_with("This input"))
      continue;
    text += spec::printable(caveat) + "\n\n";
    if (wants_json()) warn(caveat);
  }
  if (!finding.save_error.empty()) warn("the finding could not be saved: " + finding.save_error);
  if (const fuzz::Origin& origin = finding.origin; command == "fuzz") {
    text += fmt::format("source  {}{}{}\n", origin.source,
                        origin.mutations.empty() ? "" : ", mutated by: ", fmt::join(origin.mutations, ", "));
  }
  const bool is_replay = command == "replay" || command == "test";
  if (!finding.path.empty())
    text += fmt::format("{:<7} {}\n", is_replay ? "input" : "saved", spec::printable(finding.path));
  if (!finding.path.empty() && !is_replay) text += "replay  " + spec::printable(finding.replay) + "\n";
  const auto whole = [&](bool colour) {
    return painted(Ink::bad, headline(finding.failure), colour) + opening + "\n\n" +
           describe(finding, colour) + text;
  };
  print(briefly ? painted(Ink::bad, headline(finding.failure)) + lead + ": " + spec::printable(finding.path) +
                      "\n"
                : (json()["findings"].empty() && command != "test" ? "" : "\n") + whole(shows_colour()));

  auto entry = nlohmann::ordered_json::parse(fuzz::to_record(finding));
  entry["input"] =
      finding.path.empty() ? nlohmann::ordered_json() : nlohmann::ordered_json(spec::printable(finding.path));
  entry["lines"] = lines;
  if (finding.path.empty()) entry["text"] = spec::printable(finding.input);
  json()["findings"].push_back(std::move(entry));
  record({finding.path.empty() ? fuzz::content_id(finding.input) : finding.path, finding.engine,
          headline(finding.failure), whole(false)});
}

void Invocation::begin() {
  const std::optional<std::string> path = args.text("junit");
  if (path) refuse_to_replace_other(*path, "<testsuite", "a JUnit report");
  junit_ = path;
}

void Invocation::finish(const std::string& error) {
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count() - build_seconds_;
  json()["seconds"] = rounded(seconds);
  json()["build_seconds"] = rounded(build_seconds_);
  if (tally_->cases > 0) {
    json()["cases"] = tally_->cases.load();
    json()["compared"] = tally_->compared.load();
  }
  if (tally_->checked > 0) json()["checked"] = tally_->checked.load();
  if (tally_->rulings > 0) json()["checker_rulings"] = tally_->rulings.load();
  for (size_t check = 0; check < fuzz::kCheckCount; ++check) {
    if (const uint64_t count = tally_->introspected[check]; count > 0)
      json()["self_checks"][std::string(to_string(static_cast<fuzz::Check>(check)))] = count;
  }
  for (size_t doubt = 0; doubt < fuzz::kDoubtCount; ++doubt) {
    if (const uint64_t count = tally_->undecided[doubt]; count > 0)
      json()["undecided"][std::string(to_string(static_cast<fuzz::Doubt>(doubt)))] = count;
  }
  // A finding outweighs a doubt, but does not settle it.
  if (const auto doubt = tally_->unresolved(); doubt && error.empty()) warn(tally_->text_of(*doubt));
  if (!error.empty()) json()["error"] = {{"message", spec::printable(error)}};
  if (const auto path = std::exchange(junit_, std::nullopt)) {
    const nlohmann::ordered_json& problem = json()["problem"];
    runner::save_file(*path, to_junit(command + (problem.is_string() ? " " + problem.get<std::string>() : ""),
                                      results_, error, seconds));
  }
  if (wants_json())
    write_stdout(json().dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n");
}

}  // namespace lockstep::cli
