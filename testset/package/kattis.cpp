// The problem package format, in its legacy version (problemtools) and in 2025-09 (BAPCtools).
#include <fmt/format.h>
#include <yaml-cpp/emitter.h>

#include <cmath>

#include "testset/package/package.hpp"

namespace lockstep::testset {
namespace {

using Settings = std::vector<std::pair<std::string, std::string>>;

std::string yaml_of(const Settings& settings) {
  YAML::Emitter yaml;
  yaml << YAML::BeginMap;
  for (const auto& [key, value] : settings) yaml << key << value;
  yaml << YAML::EndMap << YAML::Newline;
  return yaml.c_str();
}

std::string statement(const Package& package) {
  std::string title;
  for (const char c : package.setup.name) title += (c & 0x80) != 0 || std::isalnum(c) != 0 ? c : ' ';
  return "\\problemname{" + title +
         "}\n\n% lockstep keeps this file once you have edited "
         "it.\n\n\\section*{Input}\n\n\\section*{Output}\n";
}

/// The same for every run on one problem.
std::string uuid_of(const Package& package) {
  const std::string hex = fuzz::content_id(package.setup.name) +
                          fuzz::content_id(package.setup.spec ? package.setup.spec->text() : "");
  return fmt::format("{}-{}-4{}-8{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(13, 3),
                     hex.substr(17, 3), hex.substr(20));
}

uint64_t output_megabytes(const Package& package) {
  size_t longest = 0;
  for (const Test& test : package.set.tests) longest = std::max(longest, test.answer.size());
  return std::max<uint64_t>(8, 2 * (longest >> 20) + 2);
}

/// To Kattis, both are output validators.
const std::optional<runner::Program>& judging_program(const Package& package) {
  return package.setup.interactor ? package.setup.interactor : package.setup.checker;
}

std::vector<std::string> comparison_flags(const Package& package) {
  if (judging_program(package)) return {};
  const runner::Matching& matching = package.setup.matching;
  std::vector<std::string> flags;
  if (!matching.ignore_case) flags.emplace_back("case_sensitive");
  // Kattis has nothing between the two, and must not reject what was taken to be right.
  if (matching.layout == runner::Layout::exact) flags.emplace_back("space_change_sensitive");
  if (matching.tolerance > 0)
    flags.insert(flags.end(), {"float_tolerance", fmt::format("{}", matching.tolerance)});
  return flags;
}

/// Groups are judged in the order of their folders' names.
std::string group_folder(const TestSet& set, size_t group) {
  return set.has_subtasks() ? fmt::format("data/secret/{:02}-{}/", group + 1, group_label(set, group))
                            : "data/secret/";
}

void add_data(const Package& package, Layout& layout) {
  const TestSet& set = package.set;
  for (size_t i = 0; i < set.tests.size(); ++i) {
    const Test& test = set.tests[i];
    const std::string stem =
        (test.group ? group_folder(set, *test.group) : "data/sample/") + test_number(set, i);
    layout.add_test(test, stem + ".in", stem + ".ans");
  }
  if (package.setup.spec)
    layout.add("input_validators/spec/validator.cpp",
               validator_source(*package.setup.spec, runner::Protocol::kattis));
  if (!package.setup.validator || package.setup.convention.protocol != runner::Protocol::kattis) {
    if (!package.setup.spec)
      layout.warnings.emplace_back("with no spec there is no validator; put one in input_validators");
    return;
  }
  for (SourceFile& source : sources_of(package.setup.validator->source_path()))
    layout.add("input_validators/own/" + source.name, std::move(source.text));
}

void add_output_validator(const Package& package, Layout& layout, const std::string& folder) {
  const std::optional<runner::Program>& program = judging_program(package);
  if (!program) return;
  std::vector<SourceFile> sources = sources_of(program->source_path());
  if (sources.empty()) {
    layout.warnings.push_back(fmt::format("the {} has no source file; put one in {}",
                                          package.setup.interactor ? "interactor" : "checker", folder));
  }
  for (SourceFile& source : sources) layout.add(folder + source.name, std::move(source.text));
}

std::string folder_for(fuzz::Verdict verdict) {
  return verdict == fuzz::Verdict::wrong_answer                                   ? "wrong_answer"
         : verdict == fuzz::Verdict::time_limit || verdict == fuzz::Verdict::idle ? "time_limit_exceeded"
                                                                                  : "run_time_error";
}

std::string submission_folder(const TestSet& set, const Record& record, bool legacy) {
  if (record.failures() == 0) return "accepted";
  if (legacy && set.has_subtasks() && set.score(record) > 0) return "partially_accepted";
  std::string first;
  for (size_t i = 0; i < set.tests.size(); ++i) {
    if (!record.marks[i].failure || (legacy && set.has_subtasks() && !set.tests[i].group)) continue;
    if (first.empty()) first = folder_for(*record.marks[i].failure);
    if (!legacy && first != folder_for(*record.marks[i].failure)) return "rejected";
  }
  // Such a submission would set an upper bound on the time limit that the limit does not meet.
  if (!legacy && first == folder_for(fuzz::Verdict::time_limit) && record.is_barely_slow) return "rejected";
  return first.empty() ? "accepted" : first;
}

void add_submissions(const Package& package, Layout& layout, bool legacy) {
  Solutions solutions(layout);
  const auto add = [&](const std::string& folder, std::vector<SourceFile> sources) {
    if (!sources.empty()) solutions.add("submissions/" + folder + "/", std::move(sources));
  };
  if (package.reference.empty())
    layout.warnings.emplace_back("the reference has no source file; put one in submissions/accepted");
  add("accepted", package.reference);
  for (const Record& record : package.set.records) {
    const bool as_expected = (record.role == Record::Role::engine) == (record.failures() == 0);
    if (as_expected) add(submission_folder(package.set, record, legacy), sources_of(record.source_path));
  }
}

void warn_of_margins(const Package& package, Layout& layout) {
  constexpr double kAcceptedMargin = 2;
  const double limit = package.setup.limits.cpu_seconds;
  const auto check = [&](const std::string& name, double seconds) {
    if (kAcceptedMargin * seconds > limit) {
      layout.warnings.push_back(
          fmt::format("{} takes {:.2f} s, and the format's margin wants a time limit of twice that, not {} s",
                      name, seconds, limit));
    }
  };
  check("the reference", std::ranges::max_element(package.set.tests, {}, &Test::seconds)->seconds);
  for (const Record& record : package.set.records) {
    if (record.role == Record::Role::engine && record.failures() == 0) check(record.name, record.seconds);
    if (record.is_barely_slow)
      layout.warnings.push_back(
          record.name +
          " is within the format's margin of 1.5 times the time limit, so it is filed as rejected");
  }
}

void add_scoring(const TestSet& set, Layout& layout) {
  const std::string range = fmt::format("0 {}", set.total_points());
  layout.add("data/testdata.yaml",
             yaml_of({{"on_reject", "continue"}, {"range", range}, {"grader_flags", "ignore_sample"}}));
  layout.add("data/sample/testdata.yaml", yaml_of({{"on_reject", "continue"},
                                                   {"accept_score", "0"},
                                                   {"range", "0 0"},
                                                   {"grader_flags", "first_error"}}));
  layout.add("data/secret/testdata.yaml", yaml_of({{"on_reject", "continue"},
                                                   {"range", range},
                                                   {"grader_flags", "first_error accept_if_any_accepted"}}));
  for (size_t group = 0; group < set.groups.size(); ++group) {
    const std::string points = fmt::format("{}", set.groups[group].points);
    layout.add(group_folder(set, group) + "testdata.yaml",
               yaml_of({{"on_reject", "break"},
                        {"accept_score", points},
                        {"range", "0 " + points},
                        {"grader_flags", "min"},
                        {"input_validator_flags", "--subtask " + set.groups[group].name}}));
  }
}

void add_arguments(Layout& layout, const std::string& folder, const std::vector<std::string>& input,
                   const std::vector<std::string>& output) {
  if (input.empty() && output.empty()) return;
  YAML::Emitter yaml;
  const auto list = [&](const char* key, const std::vector<std::string>& words) {
    if (words.empty()) return;
    yaml << key << YAML::Flow << YAML::BeginSeq;
    for (const std::string& word : words) yaml << YAML::DoubleQuoted << word;
    yaml << YAML::EndSeq;
  };
  yaml << YAML::BeginMap;
  list("input_validator_args", input);
  list("output_validator_args", output);
  yaml << YAML::EndMap << YAML::Newline;
  layout.add(folder + "test_group.yaml", yaml.c_str());
}

}  // namespace

void lay_out_kattis(const Package& package, Layout& layout) {
  YAML::Emitter yaml;
  yaml << YAML::BeginMap << "name" << YAML::DoubleQuoted << package.setup.name << "uuid" << uuid_of(package);
  if (package.set.has_subtasks())
    yaml << "type"
         << "scoring"
         << "grading" << YAML::BeginMap << "show_test_data_groups" << true << YAML::EndMap;
  if (judging_program(package))
    yaml << "validation" << (package.setup.interactor ? "custom interactive" : "custom");
  std::string flags;
  for (const std::string& flag : comparison_flags(package)) flags += (flags.empty() ? "" : " ") + flag;
  if (!flags.empty()) yaml << "validator_flags" << flags;
  yaml << "limits" << YAML::BeginMap << "memory" << (package.setup.limits.memory_bytes >> 20) << "output"
       << output_megabytes(package);
  yaml << YAML::EndMap << YAML::EndMap << YAML::Newline;
  layout.add("problem.yaml", yaml.c_str(), true);
  layout.add("problem_statement/problem.en.tex", statement(package), true);
  add_data(package, layout);
  if (package.set.has_subtasks()) add_scoring(package.set, layout);
  add_output_validator(
      package, layout,
      package.setup.interactor ? "output_validators/interactor/" : "output_validators/checker/");
  add_submissions(package, layout, true);
}

void lay_out_icpc_2025(const Package& package, Layout& layout) {
  const TestSet& set = package.set;
  YAML::Emitter yaml;
  yaml << YAML::BeginMap << "problem_format_version"
       << "2025-09"
       << "type" << (package.setup.interactor ? "interactive" : "pass-fail");
  yaml << "name" << YAML::DoubleQuoted << package.setup.name << "uuid" << uuid_of(package);
  yaml << "limits" << YAML::BeginMap << "time_limit" << fmt::format("{:#}", package.setup.limits.cpu_seconds);
  // The limit must be a multiple of this, which is 1 by default.
  if (const double seconds = package.setup.limits.cpu_seconds; seconds != std::floor(seconds))
    yaml << "time_resolution" << fmt::format("{:#}", seconds);
  yaml << "memory" << (package.setup.limits.memory_bytes >> 20) << "output" << output_megabytes(package);
  yaml << YAML::EndMap << YAML::EndMap << YAML::Newline;
  warn_of_margins(package, layout);
  layout.add("problem.yaml", yaml.c_str(), true);
  layout.add("statement/problem.en.tex", statement(package), true);
  add_data(package, layout);
  add_arguments(layout, "data/sample/", {}, comparison_flags(package));
  add_arguments(layout, "data/secret/", {}, comparison_flags(package));
  for (size_t group = 0; set.has_subtasks() && group < set.groups.size(); ++group)
    add_arguments(layout, group_folder(set, group), {"--subtask", set.groups[group].name},
                  comparison_flags(package));
  if (set.has_subtasks())
    layout.warnings.emplace_back(
        "BAPCtools rejects scoring, so the subtasks are groups without points; --format kattis keeps them");
  add_output_validator(package, layout, "output_validator/");
  add_submissions(package, layout, false);
}

}  // namespace lockstep::testset
