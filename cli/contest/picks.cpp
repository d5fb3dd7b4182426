#include "cli/contest/picks.hpp"

#include <fmt/ranges.h>

#include "fuzz/store/corpus.hpp"
#include "runner/files.hpp"
#include "runner/language.hpp"

namespace lockstep::cli {
namespace {

using Path = std::filesystem::path;

/// The option that a.WORD.cpp stands for.
constexpr std::pair<std::string_view, const char*> kRoleWords[] = {
    {".brute", "oracle"}, {".check", "checker"}, {".checker", "checker"}, {".interactor", "interactor"}};
constexpr const char* kProblemEndings[] = {".spec", ".md", ".html", ".htm", ".tex"};
/// What lockstep.conf says of its own problem, and not of the folder.
constexpr const char* kProblemOptions[] = {"problem",      "engine",     "oracle",    "reference",
                                           "checker",      "interactor", "validator", "generator",
                                           "oracle-where", "where",      "subtask",   "corpus"};

const char* role_in_name(const Path& program) {
  const auto* const found = std::ranges::find(kRoleWords, in_lower_case(program.stem().extension()),
                                              [](const auto& entry) { return entry.first; });
  return found == std::end(kRoleWords) ? nullptr : found->second;
}

class Picker {
 public:
  Picker(Arguments& args, const Path& first)
      : args_(args), folder_(first.parent_path()), entries_(entries_of(folder_)) {
    // a.second_try.cpp is a's, unless it has files of its own.
    picks_.name = first.stem();
    if (role_in_name(first) != nullptr || (!own_problem() && own_samples(folder_, picks_.name).all.empty()))
      picks_.name = picks_.name.substr(0, picks_.name.find('.', 1));
  }

  Picks run(const std::vector<std::string>& programs) {
    picks_.samples = own_samples(folder_, picks_.name);
    pick_problem();
    for (const std::string& program : programs) take_program(program);
    for (const auto& [word, role] : kRoleWords) pick_role(std::string(word), role);
    pick_samples();
    for (const char* option : {"problem", "oracle", "reference", "checker", "interactor"}) {
      const bool is_replaced = std::string_view(option) == "problem" && !args_.positional.empty() &&
                               is_problem(args_.positional[0]);
      if (args_.has(option) && !args_.is_flag(option) && !is_replaced)
        picks_.said.push_back(fmt::format("{} {} from lockstep.conf", option, *args_.text(option)));
    }
    return std::move(picks_);
  }

 private:
  std::optional<Path> file_named(const std::string& name) const {
    const auto found = std::ranges::find_if(entries_, [&](const Path& entry) {
      return in_lower_case(entry.filename()) == in_lower_case(name) && runner::is_regular_file(entry);
    });
    return found == entries_.end() ? std::nullopt : std::optional(*found);
  }

  std::optional<Path> problem_named(const std::string& name) const {
    for (const char* ending : kProblemEndings) {
      if (auto file = file_named(name + ending)) return file;
    }
    return {};
  }
  std::optional<Path> own_problem() const { return problem_named(picks_.name); }

  void pick_problem() {
    const std::vector<std::string>& words = args_.positional;
    if (args_.is_flag("problem") || (!words.empty() && is_problem(words[0]))) return;
    std::optional<Path> problem = own_problem();
    if (const auto usual = args_.text("problem")) {
      std::error_code absent;
      const bool is_another = problem ? !std::filesystem::equivalent(*problem, *usual, absent)
                                      : !picks_.samples.all.empty() || !programs_for(".brute").empty();
      if (!is_another) return;
      for (const char* option : kProblemOptions) args_.forget_default(option);
    }
    if (!problem) problem = problem_named("problem");
    pick_corpus(problem);
    if (!problem) return;
    args_.positional.insert(args_.positional.begin(), *problem);
    picks_.said.push_back((is_named_as_statement(*problem) ? "statement " : "spec ") + problem->string());
  }

  static bool is_problem(const Path& word) {
    const bool is_builtin = !word.has_extension() && !word.has_parent_path() && !runner::exists(word);
    return is_builtin || in_lower_case(word.extension()) == ".spec" || is_named_as_statement(word) ||
           runner::exists(word / "problem.spec");
  }

  void set(const std::string& role, const std::string& program) {
    args_.add(role, program);
    picks_.said.push_back(role + " " + program);
  }

  void take_program(const std::string& program) {
    const char* role = role_in_name(program);
    if (role == nullptr) role = std::exchange(has_engine_, true) ? "oracle" : "engine";
    if (args_.is_flag(role) && std::string_view(role) != "engine") {
      throw UsageError(fmt::format(
          "{} would be the {}, and so is {}; name its role with a flag, such as --engine or --reference",
          program, role, *args_.text(role)));
    }
    set(role, program);
  }

  std::vector<std::string> programs_for(const std::string& word) const {
    std::vector<std::string> found;
    for (const Path& entry : entries_) {
      if (in_lower_case(entry.stem()) == in_lower_case(picks_.name) + word &&
          runner::language_of(entry) != nullptr)
        found.push_back(entry);
    }
    return found;
  }

  void pick_role(const std::string& word, const char* role) {
    const std::vector<std::string> found = args_.has(role) ? std::vector<std::string>() : programs_for(word);
    if (found.size() > 1)
      throw UsageError(fmt::format("{} could each be the {}; choose one with --{}", fmt::join(found, " and "),
                                   role, role));
    if (!found.empty()) set(role, found[0]);
  }

  /// A spec's own limit comes first, and a draft is told of the noted one.
  void pick_limit(const char* option, std::string_view keyword, const std::string& value) {
    const Path problem = args_.positional.empty() || !is_problem(args_.positional[0])
                             ? args_.text("problem").value_or("")
                             : args_.positional[0];
    const std::string spec = runner::try_read_file(problem).value_or("");
    const bool is_stated = std::ranges::any_of(
        runner::split_lines(spec), [&](std::string_view line) { return line.starts_with(keyword); });
    if (!args_.has(option) && !is_stated && (problem.empty() || problem.extension() == ".spec"))
      set(option, value);
  }

  /// Two folders may each have a main.cpp, so each keeps its own findings.
  void pick_corpus(const std::optional<Path>& problem) {
    std::error_code absent;
    if (args_.has("corpus") || folder_.empty() || std::filesystem::equivalent(folder_, ".", absent)) return;
    const bool is_named = problem && problem->extension() == ".spec" && problem->stem() != "problem";
    const std::string name = !problem   ? picks_.name
                             : is_named ? problem->stem().string()
                                        : problem_name_of(*problem);
    args_.add("corpus", folder_ / fuzz::Corpus::default_root(name));
  }

  void pick_samples() {
    Samples& samples = picks_.samples;
    const bool is_submission =
        std::filesystem::absolute(folder_ / "x").parent_path().parent_path().filename() == "submissions";
    for (const Path& folder : {folder_, is_submission ? folder_ / "../.." : Path()}) {
      // An input that was only written to try something does not stand in for them.
      if (samples.interactive ||
          std::ranges::any_of(samples.all, [](const draft::Sample& each) { return each.answer.has_value(); }))
        break;
      Samples shared = shared_samples(folder);
      for (draft::Sample& sample : shared.all) samples.add(std::move(sample));
      samples.places.insert(samples.places.begin(), shared.places.begin(), shared.places.end());
    }
    if (samples.seconds) pick_limit("time-limit", "time_limit", fmt::format("{}s", *samples.seconds));
    if (samples.memory_bytes)
      pick_limit("memory-limit", "memory_limit", fmt::format("{}MB", *samples.memory_bytes >> 20));
    for (const auto& [option, file] :
         {std::pair{"input-file", samples.input_file}, {"output-file", samples.output_file}}) {
      if (!file.empty() && !args_.has(option)) set(option, file);
    }
  }

  Arguments& args_;
  Path folder_;
  std::vector<Path> entries_;
  Picks picks_;
  bool has_engine_ = false;
};

}  // namespace

bool is_named_as_statement(const Path& file) {
  constexpr std::string_view kEndings[] = {".md", ".markdown", ".html", ".htm", ".xhtml", ".tex"};
  return std::ranges::count(kEndings, in_lower_case(file.extension())) > 0;
}

std::string problem_name_of(const Path& file) {
  constexpr std::string_view kBlandNames[] = {"problem", "problem.en", "statement", "index",
                                              "readme",  "en",         "task"};
  if (std::ranges::count(kBlandNames, in_lower_case(file.stem())) == 0) return file.stem();
  const std::string folder =
      std::filesystem::weakly_canonical(std::filesystem::absolute(file)).parent_path().filename();
  return folder.empty() ? "problem" : folder;
}

Picks pick_files(Arguments& args) {
  std::vector<std::string> programs;
  std::erase_if(args.positional, [&](const std::string& word) {
    std::error_code unreadable;
    const bool is_program =
        runner::language_of(word) != nullptr && !std::filesystem::is_directory(word, unreadable);
    if (is_program && !runner::is_regular_file(word)) throw UsageError(word + ": no such file");
    if (is_program) programs.push_back(word);
    return is_program;
  });
  return programs.empty() ? Picks() : Picker(args, programs[0]).run(programs);
}

}  // namespace lockstep::cli
