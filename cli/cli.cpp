#include "cli/cli.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/contest/watch.hpp"
#include "cli/format.hpp"
#include "cli/outputs.hpp"
#include "runner/posix.hpp"

namespace lockstep::cli {
namespace {

std::vector<const Command*> commands_of(const Host& host) {
  std::vector<const Command*> offered;
  std::ranges::copy_if(commands(), std::back_inserter(offered),
                       [&](const Command* command) { return !host.pair || command->serves_pairs; });
  return offered;
}

std::string usage_of(const Command& command, const Host& host) {
  std::string arguments(command.arguments);
  for (const std::string_view lacked : {"PROBLEM [PROGRAM [ORACLE]]", "PROBLEM"}) {
    if (host.pair && arguments.starts_with(lacked)) arguments.erase(0, lacked.size() + 1);
  }
  return fmt::format("{} {}", command.name, arguments);
}

std::string overview(const std::string& program, const Host& host) {
  std::string text = fmt::format(
      "{} runs a fast program and a naive one on the same cases, and when they disagree,\nhands you the "
      "smallest input that shows it.\n\nUsage: {} COMMAND [options]\n\n",
      host.pair ? "This program" : "lockstep", program);
  for (const Command* command : commands_of(host))
    text += fmt::format("  {:<10} {}\n", command->name, command->summary);
  if (!host.pair) {
    text += "\nPROBLEM is a .spec file, a statement, a package, or a built-in name:";
    for (const fuzz::Builtin& builtin : host.builtins) text += fmt::format(" {}", builtin.name);
    text += fmt::format("\n\nExample:\n  {} {}\n", program, kFuzz.example);
  }
  return text +
         fmt::format(
             "\nRun {} COMMAND --help for a command's options and an example.\n"
             "Exit codes: 0 nothing wrong, 1 a finding, 2 the job could not be done, 130 interrupted.\n",
             program);
}

std::vector<Option> options_offered(std::span<const Option> options, const Host& host) {
  std::vector<Option> offered;
  std::ranges::copy_if(options, std::back_inserter(offered),
                       [&](const Option& option) { return !host.pair || serves_pairs(option); });
  return offered;
}

void refuse_what_a_pair_lacks(const Command& command, const Arguments& arguments) {
  for (const std::span<const Option> options : {command.options, shared_options()}) {
    for (const Option& option : options) {
      if (!serves_pairs(option) && arguments.has(option.long_name()))
        throw UsageError("this program tests its own pair, and takes no --" + option.long_name());
    }
  }
}

std::string help_for(const Command& command, const std::string& program, const Host& host) {
  std::string text =
      fmt::format("Usage: {} {} [options]\n\n{}\n\n", program, usage_of(command, host), command.summary);
  if (!host.pair) text += fmt::format("Example:\n  {} {}\n\n", program, command.example);
  if (!command.options.empty()) text += describe("Options", options_offered(command.options, host)) + "\n";
  return text + describe("Options of every command", options_offered(shared_options(), host));
}

const Command& find_command(const std::string& word, const Host& host) {
  const std::vector<const Command*> offered = commands_of(host);
  const std::string name = word == "minimize" ? "minimise" : word.substr(0, 40);
  const auto distance = [&](const Command* command) { return spec::edit_distance(name, command->name); };
  const Command* nearest = *std::ranges::min_element(offered, {}, distance);
  if (distance(nearest) == 0) return *nearest;
  if (word.starts_with('-'))
    throw UsageError("expected a command, found " + spec::quoted_token(word) +
                     "; options follow the command");
  throw UsageError("unknown command " + spec::quoted_token(word) +
                   (distance(nearest) <= 2 ? fmt::format("; did you mean {}?", nearest->name) : ""));
}

/// The first signal asks for a tidy stop. Another, once that has had a moment, ends the process.
void on_stop_signal(int number) {
  static timespec first;
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  if (first.tv_sec == 0) first = time;
  runner::request_stop();
  if (number == SIGINT && time.tv_sec > first.tv_sec + 1) _exit(kInterrupted);
}

void complain(const std::string& text) {
  StatusLine::clear();
  std::fputs(("lockstep: " + spec::printable(text) + (text.ends_with('\n') ? "" : "\n")).c_str(), stderr);
}

int say(const std::string& text) {
  write_stdout(text);
  return kFine;
}

int run_words(const std::vector<std::string>& words, const std::string& program, const Host& host,
              bool watched);

int dispatch(const std::vector<std::string>& words, const std::string& program, const Host& host,
             bool watched, std::optional<Invocation>& call) {
  if (words.empty()) {
    std::fputs(overview(program, host).c_str(), stderr);
    return kFailed;
  }
  if (words[0] == "--version") return say(fmt::format("lockstep {}\n", fuzz::version()));
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    return say(words.size() > 1 ? help_for(find_command(words[1], host), program, host)
                                : overview(program, host));
  }
  const Command& command = find_command(words[0], host);
  std::vector<Option> elsewhere;
  for (const Command* other : commands())
    elsewhere.insert(elsewhere.end(), other->options.begin(), other->options.end());
  Arguments arguments = Arguments::parse({words.begin() + 1, words.end()}, command.options, elsewhere,
                                         !host.pair && &command != &kInit);
  if (arguments.has("help")) return say(help_for(command, program, host));
  if (host.pair) refuse_what_a_pair_lacks(command, arguments);
  if (arguments.has("watch") && !watched) {
    watch(arguments, [&] { return run_words(words, program, host, true); });
    return kInterrupted;
  }
  call.emplace(host, program, std::string(command.name), std::move(arguments));
  call->begin();
  if (command.picks_files && !host.pair) call->pick();
  int exit = kInterrupted;
  try {
    exit = command.run(*call);
  } catch (const runner::OutOfTime&) {
    throw std::runtime_error("time ran out before any input was measured; raise --time");
  } catch (const runner::Interrupted&) {
    call->note("interrupted");
    if (!call->json()["findings"].empty()) exit = kFound;
  }
  call->finish({});
  return exit;
}

int run_words(const std::vector<std::string>& words, const std::string& program, const Host& host,
              bool watched) {
  std::optional<Invocation> call;
  std::string message;
  try {
    return dispatch(words, program, host, watched, call);
  } catch (const UsageError& error) {
    message = error.what();
    complain(fmt::format("{}\nSee {} {}--help.", message, program, call ? call->command + " " : ""));
  } catch (const std::exception& error) {
    complain(message = error.what());
  }
  // A first attempt may fail on the JUnit file; the second leaves that out.
  for (int attempt = 0; call && attempt < 2; ++attempt) {
    try {
      call->finish(message);
      break;
    } catch (const std::exception& error) {
      if (message != error.what()) complain(error.what());
    }
  }
  if (!call && std::ranges::count(words, "--json") > 0) {
    nlohmann::ordered_json object = blank_json();
    object["error"] = {{"message", spec::printable(message)}};
    std::fputs((object.dump(2) + "\n").c_str(), stdout);
  }
  return kFailed;
}

}  // namespace

std::span<const Command* const> commands() {
  static const Command* const kCommands[] = {
      &kFuzz,     &kTest,  &kDraft, &kListen,  &kMinimise, &kReplay, &kVerify, &kValidate,
      &kGenerate, &kSolve, &kHunt,  &kTestset, &kAudit,    &kReport, &kMerge,  &kInit};
  return kCommands;
}

int run(int argc, const char* const* argv, const Host& host) {
  std::signal(SIGINT, on_stop_signal);
  std::signal(SIGTERM, on_stop_signal);
  // A write that fails is reported like any other error.
  for (const int number : {SIGXFSZ, SIGPIPE}) std::signal(number, SIG_IGN);
  runner::reserve_standard_descriptors();
  // scripts/lockstep says how it was called, so that a printed command can be pasted.
  const char* called_as = host.pair ? nullptr : std::getenv("LOCKSTEP_COMMAND");
  const std::string program = called_as != nullptr ? called_as : argc > 0 ? argv[0] : "lockstep";
  const std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  return run_words(words, program, host, false);
}

}  // namespace lockstep::cli
