#include "cli/contest/samples.hpp"

#include <cstring>
#include <nlohmann/json.hpp>

#include "cli/inputs.hpp"
#include "runner/files.hpp"
#include "runner/language.hpp"
#include "runner/tokens.hpp"

namespace lockstep::cli {
namespace {

namespace fs = std::filesystem;

/// Of oj, acc, Kattis, and people.
constexpr const char* kSampleFolders[] = {"test", "tests", "data/sample", "samples", "sample"};
/// Of cf-tool, and people: an input's first word, and its answer's.
constexpr std::pair<std::string_view, std::string_view> kNumberedNames[] = {
    {"in", "ans"}, {"in", "out"}, {"input", "output"}, {"input", "answer"}};

/// What follows a word in a name such as in12.txt.
std::optional<std::string> number_after(std::string_view word, const fs::path& file) {
  const std::string stem = file.stem();
  const bool fits = file.extension() == ".txt" && stem.starts_with(word) &&
                    stem.find_first_not_of("0123456789_-", word.size()) == std::string::npos;
  return fits ? std::optional(stem.substr(word.size())) : std::nullopt;
}

bool is_input_name(const fs::path& file) {
  return in_lower_case(file.extension()) == ".in" ||
         std::ranges::any_of(kNumberedNames,
                             [&](const auto& names) { return number_after(names.first, file).has_value(); });
}

bool is_answer_name(const fs::path& file) {
  return file.extension() == ".ans" || file.extension() == ".out" ||
         std::ranges::any_of(kNumberedNames,
                             [&](const auto& names) { return number_after(names.second, file).has_value(); });
}

std::optional<fs::path> answer_path(const fs::path& input) {
  for (const auto& [own, answer] : kNumberedNames) {
    const auto number = number_after(own, input);
    fs::path beside = input.parent_path() / (std::string(answer) + number.value_or("") + ".txt");
    if (number && runner::is_regular_file(beside)) return beside;
  }
  std::optional<fs::path> beside = answer_file_of(input);
  // a.out beside a.in is the compiler's.
  if (beside && runner::read_file(*beside).starts_with("\177ELF")) return std::nullopt;
  return beside;
}

/// Programs are given what the judge would give them.
std::string with_plain_line_ends(std::string text) {
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::erase(text, '\r');
  return text;
}

void add_sample_file(const fs::path& file, Samples& samples) {
  if (file.extension() == ".prob") return add_companion_samples(runner::read_file(file), file, samples);
  const std::optional<fs::path> answer = answer_path(file);
  std::string input = with_plain_line_ends(read_text(file));
  samples.add(
      {file.lexically_normal(), std::move(input), answer ? std::optional(read_text(*answer)) : std::nullopt});
}

template <class Test>
void add_loose(const fs::path& folder, Samples& samples, const Test& wanted) {
  for (const fs::path& file : entries_of(folder)) {
    // input.txt and output.txt, with no number, are what a program reads and writes when it is tried by hand.
    const bool is_scratch =
        file.extension() == ".txt" && file.stem().string().find_first_of("0123456789") == std::string::npos;
    if (!is_input_name(file) || is_scratch || !runner::is_regular_file(file) || !wanted(file)) continue;
    add_sample_file(file, samples);
    samples.places.push_back(file);
  }
}

void add_folder(const fs::path& folder, Samples& samples) {
  const size_t places = samples.places.size();
  if (const fs::path notes = folder / kProblemNotes;
      folder.extension() == kSamplesEnding && runner::is_regular_file(notes))
    add_companion_samples(runner::read_file(notes), notes, samples);
  add_loose(folder, samples, [](const fs::path&) { return true; });
  if (samples.places.size() == places) return;
  samples.places.resize(places);
  samples.places.push_back(folder);
}

/// a.in, a.1.in, a-1.in, a_sample.in or a1.in.
bool bears_name(const fs::path& file, const std::string& problem) {
  const std::string name = in_lower_case(file.filename());
  return name.starts_with(in_lower_case(problem)) &&
         std::string_view(".-_0123456789").find(name[problem.size()]) != std::string_view::npos;
}

/// The longest name of a program or a spec in the folder that the file bears.
std::string owner_of(const fs::path& file, const std::vector<fs::path>& entries) {
  std::string owner;
  for (const fs::path& entry : entries) {
    const std::string stem = entry.stem();
    const bool names_problem = runner::language_of(entry) != nullptr || entry.extension() == ".spec";
    const bool is_usual = stem == "sample" || stem == "test" || stem == "in" || stem == "input";
    if (names_problem && !is_usual && stem.size() > owner.size() && bears_name(file, stem)) owner = stem;
  }
  return owner;
}

}  // namespace

std::string in_lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, unreadable))
    entries.push_back(folder / entry.path().filename());
  std::ranges::sort(
      entries, [](const fs::path& a, const fs::path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return entries;
}

void Samples::add(draft::Sample sample) {
  const auto known = std::ranges::find(all, sample.input, &draft::Sample::input);
  const bool contradicts = known != all.end() && known->answer && sample.answer &&
                           runner::compare_tokens(*known->answer, *sample.answer);
  if (known == all.end() || contradicts) return all.push_back(std::move(sample));
  if (!known->answer) known->answer = std::move(sample.answer);
}

bool is_named_as_sample(const fs::path& file) {
  return is_input_name(file) || is_answer_name(file) || file.extension() == ".prob";
}

void add_companion_samples(std::string_view text, const std::string& name, Samples& samples) {
  try {
    const auto problem = nlohmann::json::parse(text);
    size_t number = 0;
    for (const auto& test : problem.at("tests")) {
      std::string input = with_plain_line_ends(test.at("input"));
      const std::string answer = test.at("output");
      if (!input.ends_with('\n')) input += '\n';
      samples.add(
          {name + ", test " + std::to_string(++number), std::move(input),
           answer.find_first_not_of(" \t\r\n") == std::string::npos ? std::nullopt : std::optional(answer)});
    }
    const auto limit = [&](const char* key) {
      constexpr double kAbsurd = 1e7;
      const double value = problem.contains(key) && problem[key].is_number() ? problem[key].get<double>() : 0;
      return value >= 1 && value < kAbsurd ? std::optional(value) : std::nullopt;
    };
    if (const auto milliseconds = limit("timeLimit")) samples.seconds = *milliseconds / 1000;
    if (const auto megabytes = limit("memoryLimit"))
      samples.memory_bytes = static_cast<size_t>(*megabytes) << 20;
    samples.interactive = problem.contains("interactive") && problem["interactive"] == true;
    for (const auto& [key, file] :
         {std::pair{"input", &samples.input_file}, {"output", &samples.output_file}}) {
      if (problem.contains(key) && problem[key].is_object()) *file = problem[key].value("fileName", "");
    }
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(
        name + ": this is not a problem with tests, in Competitive Companion's JSON: " + error.what());
  }
}

void add_samples(const fs::path& path, Samples& samples) {
  if (std::error_code unreadable; !fs::is_directory(path, unreadable)) {
    if (is_answer_name(path) && runner::is_regular_file(path)) return;
    add_sample_file(path, samples);
    return samples.places.push_back(path);
  }
  add_folder(path, samples);
  for (const char* inner : kSampleFolders) add_folder(path / inner, samples);
}

Samples own_samples(const fs::path& folder, const std::string& problem) {
  Samples samples;
  const std::string name = in_lower_case(problem);
  const std::vector<fs::path> entries = entries_of(folder);
  const auto add_named_folders = [&](const std::vector<fs::path>& among) {
    for (const fs::path& entry : among) {
      const std::string own = in_lower_case(entry.filename());
      std::error_code unreadable;
      if ((own == name || own == name + kSamplesEnding) && fs::is_directory(entry, unreadable))
        add_samples(entry, samples);
    }
  };
  add_named_folders(entries);
  const auto is_own = [&](const fs::path& file) {
    return bears_name(file, problem) && owner_of(file, entries).size() <= problem.size();
  };
  add_loose(folder, samples, is_own);
  for (const char* inner : kSampleFolders) {
    add_named_folders(entries_of(folder / inner));
    add_loose(folder / inner, samples, is_own);
  }
  // CPH's is .a.cpp_HASH.prob.
  for (const fs::path& file : entries_of(folder / ".cph")) {
    if (file.extension() == ".prob" && in_lower_case(file.filename()).starts_with("." + name + "."))
      add_samples(file, samples);
  }
  return samples;
}

Samples shared_samples(const fs::path& folder) {
  Samples samples;
  const std::vector<fs::path> entries = entries_of(folder);
  const auto is_free = [&](const fs::path& file) { return owner_of(file, entries).empty(); };
  for (const char* inner : kSampleFolders) {
    add_loose(folder / inner, samples, is_free);
    if (samples.all.empty()) continue;
    samples.places = {folder / inner};
    return samples;
  }
  add_loose(folder, samples, is_free);
  return samples;
}

}  // namespace lockstep::cli
