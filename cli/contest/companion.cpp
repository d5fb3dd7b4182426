#include "cli/contest/companion.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/contest/samples.hpp"
#include "runner/files.hpp"

namespace lockstep::cli {
namespace {

constexpr size_t kMostSamplesSent = 200;
constexpr size_t kLongestSlug = 40;

/// Lower-case letters and digits, with one underscore for anything else.
std::string slug_of(const std::string& title) {
  std::string slug;
  for (const char c : in_lower_case(title)) {
    const bool plain = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
    if (slug.size() < kLongestSlug && (plain || (!slug.empty() && slug.back() != '_')))
      slug += plain ? c : '_';
  }
  if (slug.ends_with('_')) slug.pop_back();
  return slug.empty() ? "task" : slug;
}

/// "a" for "A. Apples", "A - Apples" or "A1) Apples"; or else the whole title's slug.
std::string short_name_of(const std::string& title) {
  const size_t end = title.find_first_of(".):-");
  const std::string letter = slug_of(title.substr(0, end));
  const bool is_letter = end <= 3 && letter.size() <= 2 && title.substr(end + 1, 1) == " ";
  return is_letter ? letter : slug_of(title);
}

bool is_taken(const std::filesystem::path& path) {
  return std::filesystem::exists(std::filesystem::symlink_status(path));
}

bool holds_problem(const std::filesystem::path& folder, const nlohmann::json& problem) {
  const auto notes =
      nlohmann::json::parse(runner::try_read_file(folder / kProblemNotes).value_or(""), nullptr, false);
  return notes.is_object() && std::ranges::all_of(std::array{"name", "url", "group"}, [&](const char* key) {
           return notes.value(key, nlohmann::json()) == problem.value(key, nlohmann::json());
         });
}

void write_new(const std::filesystem::path& path, std::string_view text, Received& received) {
  if (is_taken(path)) return;
  runner::save_file(path, text);
  received.files.push_back(path);
}

/// The extension sends no statement, but the user may have saved one.
void write_draft(const Samples& samples, Received& received) {
  draft::Request request{"", "", samples.all, samples.seconds, samples.memory_bytes};
  try {
    for (const char* ending : {".md", ".html"}) {
      if (auto text = runner::try_read_file(received.name + ending))
        std::tie(request.name, request.statement) = std::pair(received.name + ending, std::move(*text));
    }
    if (samples.interactive) throw std::runtime_error("it is interactive");
    write_new(received.name + ".spec", draft::make(request).spec, received);
  } catch (const std::runtime_error& error) {
    received.remark = error.what();
  }
}

}  // namespace

Received receive_problem(std::string_view text) {
  // Some ports get this line first.
  if (text.starts_with("json\n")) text.remove_prefix(5);
  Samples samples;
  try {
    add_companion_samples(text, "the request", samples);
  } catch (const std::runtime_error& error) {
    throw std::invalid_argument(error.what());
  }
  const auto problem = nlohmann::json::parse(text);
  if (!problem.contains("name") || !problem["name"].is_string())
    throw std::invalid_argument("the problem has no name");
  if (samples.all.size() > kMostSamplesSent)
    throw std::invalid_argument(fmt::format("a problem may have at most {} samples", kMostSamplesSent));
  Received received{problem["name"], short_name_of(problem["name"]), samples.all.size()};
  for (int attempt = 1; is_taken(received.name + kSamplesEnding) && received.is_new; ++attempt) {
    received.is_new = !holds_problem(received.name + kSamplesEnding, problem);
    if (received.is_new)
      received.name = slug_of(received.title) + (attempt > 1 ? "_" + std::to_string(attempt) : "");
  }
  if (!received.is_new) return received;

  const std::filesystem::path folder = received.name + kSamplesEnding;
  runner::make_directory(folder);
  for (size_t i = 0; i < samples.all.size(); ++i) {
    write_new(folder / fmt::format("{}.in", i + 1), samples.all[i].input, received);
    if (const auto& answer = samples.all[i].answer)
      write_new(folder / fmt::format("{}.ans", i + 1), *answer, received);
  }
  nlohmann::json notes{{"tests", nlohmann::json::array()}};
  for (const char* key : {"name", "group", "url", "interactive", "timeLimit", "memoryLimit"}) {
    if (problem.contains(key) && problem[key].is_primitive()) notes[key] = problem[key];
  }
  for (const auto& [key, file] : {std::pair{"input", samples.input_file}, {"output", samples.output_file}}) {
    if (!file.empty()) notes[key] = {{"type", "file"}, {"fileName", file}};
  }
  write_new(folder / kProblemNotes, notes.dump(2) + "\n", received);
  if (is_taken(received.name + ".spec"))
    received.remark = received.name + ".spec exists already, and was left as it is";
  if (received.remark.empty()) write_draft(samples, received);
  return received;
}

}  // namespace lockstep::cli
