#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "runner/files.hpp"

namespace lockstep::cli {
namespace {

constexpr Option kDraftOptions[] = {
    {"output,o", "FILE", "writes the spec to this new file instead of stdout"}};

/// A file of numbers alone is no statement, whatever it is called.
bool is_sample_argument(const std::string& word) {
  if (std::error_code unreadable; std::filesystem::is_directory(word, unreadable) || is_named_as_sample(word))
    return true;
  if (word == "-" || is_named_as_statement(word) || !std::filesystem::is_regular_file(word)) return false;
  const std::string text = runner::read_file(word);
  return !text.empty() && text.find_first_not_of("0123456789+-. \t\r\n") == std::string::npos;
}

draft::Request request_of(const Invocation& call) {
  draft::Request request;
  Samples samples;
  for (const std::string& word : call.args.positional) {
    if (is_sample_argument(word)) {
      const size_t before = samples.places.size();
      add_samples(word, samples);
      if (std::filesystem::is_directory(word) && samples.places.size() == before)
        throw std::runtime_error(word + " holds no samples, which are named as in 1.in or in1.txt");
      continue;
    }
    if (!request.name.empty()) {
      throw UsageError(
          fmt::format("{} and {} would both be the statement; a sample is named as in 1.in or in1.txt",
                      request.name, word));
    }
    request.name = word;
    request.statement = runner::read_file(word);
    if (request.statement.empty())
      throw std::runtime_error((word == "-" ? "standard input" : word) + " is empty");
  }
  if (call.args.positional.empty()) samples = shared_samples("");
  if (request.name.empty() && samples.all.empty()) throw UsageError("draft needs a STATEMENT, or samples");
  request.samples = std::move(samples.all);
  request.seconds = call.args.has("time-limit") ? call.args.seconds("time-limit") : samples.seconds;
  request.memory_bytes =
      call.args.has("memory-limit") ? call.args.bytes("memory-limit") : samples.memory_bytes;
  return request;
}

int run_draft(Invocation& call) {
  // In lockstep.conf, the name may be meant for another command.
  const std::optional<std::string> output =
      call.args.is_flag("output") ? call.args.text("output") : std::nullopt;
  if (output && std::filesystem::is_regular_file(*output) && !output->starts_with("/dev/") &&
      std::filesystem::file_size(*output) > 0)
    throw std::runtime_error(*output + " exists already, and was left as it is");
  const draft::Draft made = draft::make(request_of(call));
  const auto safe = [](const std::vector<std::string>& texts) {
    auto list = nlohmann::ordered_json::array();
    for (const std::string& text : texts) list.push_back(spec::printable(text));
    return list;
  };
  std::vector<std::string> needs;
  if (made.needs_checker) needs.emplace_back("checker");
  if (made.needs_interactor) needs.emplace_back("interactor");
  call.json().update({{"spec", spec::printable(made.spec)},
                      {"complete", made.complete()},
                      {"unread", safe(made.unread)},
                      {"guesses", safe(made.guesses)},
                      {"samples", made.accepted},
                      {"needs", needs}});
  if (output) {
    runner::save_file(*output, made.spec);
    call.json()["output"] = spec::printable(*output);
  }
  call.print(spec::printable(output ? "wrote " + *output + "\n" : made.spec));
  call.note(fmt::format("{}; it accepts {} of {}",
                        made.complete() ? "complete"
                                        : fmt::format("{} marked TODO and {} GUESS, for you to settle",
                                                      made.unread.size(), made.guesses.size()),
                        made.accepted, counted(made.samples.size(), "sample")));
  if (made.needs_checker) call.note("several answers are right, so it needs a --checker");
  if (made.needs_interactor) call.note("it is interactive, so it needs an --interactor");
  return made.complete() ? kFine : kFound;
}

}  // namespace

const Command kDraft{
    "draft",
    "[STATEMENT] [SAMPLE|DIR...]",
    "Writes a spec from a saved page, Markdown, LaTeX or copied text, or from samples alone.",
    "draft a.html -o a.spec",
    kDraftOptions,
    false,
    run_draft};

}  // namespace lockstep::cli
