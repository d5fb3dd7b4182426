// The problem package format, legacy and 2025-09. Each is read with the other's names too, as the drafts
// between them mix the two.
#include <fmt/format.h>

#include <algorithm>

#include "runner/files.hpp"
#include "testset/audit/settings.hpp"

namespace lockstep::testset::audit {
namespace {

bool lists(const Words& words, std::string_view word) { return std::ranges::count(words, word) > 0; }

/// What a folder of tests hands down.
struct Inherited {
  Terms terms;
  bool sums_points = true;
  bool has_program_args = false;
};

class KattisReader {
 public:
  explicit KattisReader(const Path& root) : config_(Setting::load(root / "problem.yaml")) {
    problem_.root = root;
    problem_.convention.protocol = runner::Protocol::kattis;
  }

  Problem read() {
    read_kind();
    read_limits();
    read_programs();
    read_data();
    read_statements();
    const Words grading = Setting::load(problem_.root / "data/secret/testdata.yaml")["grader_flags"].words();
    read_kattis_submissions(problem_, lists(grading, "accept_if_any_accepted"));
    return std::move(problem_);
  }

 private:
  void read_kind() {
    const std::string version = config_["problem_format_version"].text();
    legacy_ = version.empty() || version.starts_with("legacy");
    if (!legacy_ && !version.starts_with("2023-07") && !version.starts_with("2025-09"))
      config_["problem_format_version"].reject("is neither legacy nor 2025-09");
    problem_.format = legacy_ ? "kattis" : "icpc-2025";
    kinds_ = config_["type"].words() + config_["validation"].words();
    for (const std::string kind : {"multi-pass", "submit-answer"}) {
      if (lists(kinds_, kind))
        config_[config_["validation"] ? "validation" : "type"].reject("is " + kind +
                                                                      ", which lockstep cannot judge");
    }
    problem_.scored = lists(kinds_, "scoring");
    for (const std::string& name : config_["constants"].keys()) {
      const Setting constant = config_["constants"][name];
      problem_.constants[name] = constant.is_map() ? constant["value"].text() : constant.text();
    }
  }

  void read_limits() {
    const Setting limits = config_["limits"];
    problem_.limits.memory_bytes =
        static_cast<uint64_t>(limits["memory"].number().value_or(2048) * (1 << 20));
    problem_.limits.output_bytes = static_cast<uint64_t>(limits["output"].number().value_or(8) * (1 << 20));
    problem_.time_multiplier = legacy_ ? limits["time_multiplier"].number().value_or(5)
                                       : limits["time_multipliers"]["ac_to_time_limit"].number().value_or(2);
    problem_.time_resolution = limits["time_resolution"].number().value_or(1);
    problem_.seconds = limits["time_limit"].number();
    if (!problem_.seconds) problem_.seconds = Setting::load(problem_.root / ".timelimit").number();
    const Path ini = problem_.root / "domjudge-problem.ini";
    std::string text = runner::try_read_file(ini).value_or("");
    std::ranges::replace_if(
        text, [](char c) { return c == '=' || c == '\'' || c == '"'; }, ' ');
    for (std::string_view line : runner::split_lines(text)) {
      if (problem_.seconds || runner::take_token(line) != "timelimit") continue;
      problem_.seconds = runner::finite_number(runner::take_token(line));
      if (problem_.seconds.value_or(0) <= 0)
        throw std::runtime_error(ini.string() + ": timelimit must be a number above 0");
    }
  }

  std::vector<StoredProgram> programs_in(const char* folder) const {
    std::vector<StoredProgram> programs;
    for (const Path& path : visible_entries(problem_.root / folder)) {
      // A header beside the programs is none of them.
      if (path.extension() != ".h" && path.extension() != ".hpp" && path.extension() != ".md")
        programs.push_back({problem_.relative(path), path});
    }
    return programs;
  }

  void read_programs() {
    problem_.validators = programs_in("input_validators");
    for (StoredProgram& old : programs_in("input_format_validators"))
      problem_.validators.push_back(std::move(old));
    const bool interactive = lists(kinds_, "interactive");
    std::vector<StoredProgram> judges = programs_in("output_validator");
    // That folder is the program, unless it only wraps one.
    if (judges.size() > 1 || (judges.size() == 1 && !std::filesystem::is_directory(judges[0].path)))
      judges = {{"output_validator", problem_.root / "output_validator"}};
    if (judges.empty()) judges = programs_in("output_validators");
    const bool custom = interactive || lists(kinds_, "custom");
    if (custom && judges.empty())
      config_[config_["validation"] ? "validation" : "type"].reject(
          "asks for an output validator, and the package has none");
    if (judges.empty() || (legacy_ && !custom)) return;
    if (judges.size() > 1) {
      throw std::runtime_error(fmt::format("{}: lockstep runs one output validator, and here are {}",
                                           judges[0].path.parent_path().string(), judges.size()));
    }
    (interactive ? problem_.interactor : problem_.checker) = judges[0];
    problem_.gives_scores = legacy_ ? lists(kinds_, "score") : problem_.scored;
  }

  Inherited inherit(Inherited from, const Path& file) const {
    const Setting settings = Setting::load(file);
    for (const char* key : {"input_validator_flags", "input_validator_args"}) {
      const Setting args = settings[key];
      if (!args) continue;
      from.terms.args_by_validator.clear();
      from.terms.validator_args = args.is_map() ? Words() : args.words();
      if (args.is_map() && args["name"]) {
        from.terms.args_by_validator[args["name"].text()] = args["flags"].words();
      } else if (args.is_map()) {
        for (const std::string& name : args.keys()) from.terms.args_by_validator[name] = args[name].words();
      }
    }
    for (const char* key : {"output_validator_flags", "output_validator_args"}) {
      if (!settings[key]) continue;
      from.terms.output_args = config_["validator_flags"].words() + settings[key].words();
      check_flags(from.terms.output_args, settings[key]);
    }
    if (const Setting flags = settings["grader_flags"])
      from.sums_points = !lists(flags.words(), "min") && !lists(flags.words(), "max");
    // In 2025-09 a group's worth is shared among its tests, however many they are.
    if (settings["max_score"]) from.sums_points = false;
    if (settings["args"]) from.has_program_args = !settings["args"].words().empty();
    return from;
  }

  void check_flags(const Words& flags, const Setting& source) const try {
    if (!problem_.checker && !problem_.interactor) kattis_matching(flags);
  } catch (const std::runtime_error& error) {
    source.reject(error.what());
  }

  Inherited inherit_folder(const Inherited& from, const Path& folder) const {
    return inherit(inherit(from, folder / "testdata.yaml"), folder / "test_group.yaml");
  }

  void leave_out(const std::string& what, const std::string& why) {
    problem_.gaps.push_back({what, why});
    problem_.lacks_tests = true;
  }

  void add_test(const Path& input, const Inherited& folder, const std::string& group) {
    const Inherited own = inherit(folder, Path(input).replace_extension(".yaml"));
    StoredTest test{Path(input.lexically_relative(problem_.root / "data")).replace_extension(),
                    input,
                    Path(input).replace_extension(".ans"),
                    0,
                    own.terms,
                    group == "sample"};
    if (group.starts_with("invalid_input")) {
      if (runner::is_regular_file(input)) problem_.invalid_tests.push_back(test);
      return;
    }
    if (!runner::is_regular_file(input)) return leave_out(test.name, "its .in leads to no file");
    if (!runner::is_regular_file(test.answer)) {
      if (!problem_.interactor) return leave_out(test.name, "it has no .ans file");
      test.answer.clear();
    }
    if (own.has_program_args || is_taken(Path(input).replace_extension(".files")))
      return leave_out(test.name, "it gives submissions arguments or files, which lockstep cannot");
    std::vector<TestGroup>& groups = problem_.groups;
    test.group = std::ranges::find(groups, group, &TestGroup::name) - groups.begin();
    if (test.group == groups.size()) groups.push_back({.name = group, .sample = test.sample});
    TestGroup& home = groups[test.group];
    home.folder = input.parent_path();
    home.terms = folder.terms;
    home.sums_points = problem_.scored && legacy_ && folder.sums_points;
    home.tests.push_back(problem_.tests.size());
    problem_.tests.push_back(std::move(test));
  }

  void read_folder(const Path& folder, const Inherited& outer, const std::string& group, int depth = 0) {
    constexpr int kDeepest = 16;
    if (depth > kDeepest) throw std::runtime_error(folder.string() + ": links lead round in a circle");
    const Inherited own = inherit_folder(outer, folder);
    for (const Path& entry : visible_entries(folder)) {
      if (std::error_code broken; !std::filesystem::is_directory(entry, broken)) {
        if (entry.extension() == ".in") add_test(entry, own, group);
      } else if (entry.extension() != ".files") {
        read_folder(entry, own, group == "secret" ? "secret/" + entry.filename().string() : group, depth + 1);
      }
    }
  }

  void read_data() {
    const Path data = problem_.root / "data";
    Inherited top{{.output_args = config_["validator_flags"].words()}};
    check_flags(top.terms.output_args, config_["validator_flags"]);
    top = inherit_folder(top, data);
    for (const char* name : {"sample", "secret", "invalid_input", "invalid_inputs"})
      read_folder(data / name, top, name);
    const bool generated = is_taken(problem_.root / "generators/generators.yaml");
    if (std::ranges::all_of(problem_.tests, &StoredTest::sample) && generated) {
      leave_out("data/secret", "its tests must first be generated, with `bt generate`");
    } else if (generated) {
      problem_.gaps.push_back(
          {"generators/generators.yaml", "it was not run, so only the tests in data/ count"});
    }
    if (problem_.groups.empty() || problem_.groups.back().sample)
      problem_.groups.push_back({"secret", data / "secret", inherit_folder(top, data / "secret").terms});
    for (const char* name : {"data/invalid_answer", "data/invalid_output", "data/valid_output",
                             "answer_validators", "graders", "static_validator"}) {
      if (!visible_entries(problem_.root / name).empty())
        problem_.gaps.push_back({name, "lockstep does not use it"});
    }
    if (!visible_entries(problem_.root / "include").empty())
      throw std::runtime_error((problem_.root / "include").string() +
                               ": lockstep cannot add files to submissions");
    problem_.add_tests = add_tests;
  }

  void read_statements() {
    for (const char* folder : {"statement", "problem_statement"}) {
      for (const Path& file : visible_entries(problem_.root / folder)) {
        if (file.filename().string().starts_with("problem.") &&
            (file.extension() == ".tex" || file.extension() == ".md"))
          problem_.statements.push_back(file);
      }
    }
    std::ranges::stable_sort(problem_.statements, {}, [](const Path& file) {
      return file.stem() != "problem.en" && file.stem() != "problem";
    });
  }

  static std::vector<std::string> add_tests(const Problem& problem, const std::vector<NewTest>& tests) {
    std::vector<std::string> paths;
    for (const NewTest& test : tests) {
      const Path& folder = problem.groups[test.group].folder;
      std::string stem;
      const auto is_used = [&](const char* ending) { return is_taken(stem + ending); };
      for (int number = 1;
           stem.empty() || std::ranges::any_of(std::array{"", ".in", ".ans", ".yaml"}, is_used); ++number)
        stem = folder / fmt::format("lockstep-{:02}", number);
      runner::make_directory(folder);
      // No judge sees a test before its input is there.
      runner::save_file(stem + ".ans", test.answer);
      runner::save_file(stem + ".in", test.input);
      paths.push_back(problem.relative(stem + ".in"));
    }
    return paths;
  }

  const Setting config_;
  Problem problem_;
  bool legacy_ = true;
  Words kinds_;
};

}  // namespace

runner::Matching kattis_matching(const Words& flags) {
  runner::Matching matching{.ignore_case = true};
  for (size_t i = 0; i < flags.size(); ++i) {
    const std::string& flag = flags[i];
    const bool both = flag == "float_tolerance";
    const bool absolute = flag == "float_absolute_tolerance";
    if (flag == "case_sensitive") {
      matching.ignore_case = false;
    } else if (flag == "space_change_sensitive") {
      matching.layout = runner::Layout::exact;
    } else if (both || absolute || flag == "float_relative_tolerance") {
      const double error = ++i < flags.size() ? runner::finite_number(flags[i]).value_or(-1) : -1;
      if (error < 0) throw std::runtime_error("has no number after " + flag);
      if (both) matching.tolerance = error;
      if (both || absolute) matching.absolute_error = error;
      if (!absolute) matching.relative_error = error;
    } else {
      throw std::runtime_error("has " + flag + ", which the default output validator does not take");
    }
  }
  return matching;
}

Problem read_kattis(const Path& root) { return KattisReader(root).read(); }

}  // namespace lockstep::testset::audit
