#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "runner/language.hpp"
#include "testset/package/package.hpp"

namespace lockstep::testset {
namespace {

void add_source_node(pugi::xml_node parent, const std::string& path) {
  constexpr std::pair<std::string_view, const char*> kTypes[] = {
      {"C++", "cpp.g++17"}, {"C", "c.gcc"}, {"Python", "python.3"}, {"Java", "java11"}, {"Rust", "rust"}};
  const runner::Language* language = runner::language_of(path);
  const auto* const type = std::ranges::find(kTypes, language != nullptr ? language->name : "",
                                             [](const auto& entry) { return entry.first; });
  pugi::xml_node source = parent.append_child("source");
  source.append_attribute("path") = path.c_str();
  source.append_attribute("type") = type == std::end(kTypes) ? "" : type->second;
}

void add_testset_node(const Package& package, pugi::xml_node judging) {
  const TestSet& set = package.set;
  pugi::xml_node testset = judging.append_child("testset");
  testset.append_attribute("name") = "tests";
  const std::string pattern = fmt::format("tests/%0{}d", test_number(set, 0).size());
  for (const auto& [name, value] : {std::pair{"time-limit", std::to_string(time_limit_in_ms(package))},
                                    {"memory-limit", std::to_string(package.setup.limits.memory_bytes)},
                                    {"test-count", std::to_string(set.tests.size())},
                                    {"input-path-pattern", pattern},
                                    {"answer-path-pattern", pattern + ".a"}})
    testset.append_child(name).text() = value.c_str();
  pugi::xml_node tests = testset.append_child("tests");
  for (size_t i = 0; i < set.tests.size(); ++i) {
    const std::optional<size_t> group = set.tests[i].group;
    pugi::xml_node test = tests.append_child("test");
    test.append_attribute("method") = "manual";
    if (!group) test.append_attribute("sample") = true;
    if (!set.has_subtasks()) continue;
    test.append_attribute("group") = group ? set.groups[*group].name.c_str() : "samples";
    // A group's points are the sum of its tests'.
    const bool is_last = group && (i + 1 == set.tests.size() || set.tests[i + 1].group != group);
    test.append_attribute("points") = fmt::format("{}", is_last ? set.groups[*group].points : 0).c_str();
  }
  if (!set.has_subtasks()) return;
  std::vector<Group> listed = set.groups;
  if (!set.tests[0].group) listed.insert(listed.begin(), {"samples"});
  pugi::xml_node groups = testset.append_child("groups");
  for (const Group& each : listed) {
    pugi::xml_node group = groups.append_child("group");
    group.append_attribute("name") = each.name.c_str();
    group.append_attribute("points") = fmt::format("{}", each.points).c_str();
    group.append_attribute("points-policy") = "complete-group";
    group.append_attribute("feedback-policy") = "icpc";
  }
}

const char* polygon_tag(const Record& record) {
  std::set<fuzz::Verdict> verdicts;
  for (const Mark& mark : record.marks) {
    if (mark.failure) verdicts.insert(*mark.failure);
  }
  // It may fail in another way on a test that there was no time for.
  if (verdicts.size() != 1 || std::ranges::count(record.marks, false, &Mark::ran) > 0)
    return verdicts.empty() ? "accepted" : "rejected";
  switch (*verdicts.begin()) {
    case fuzz::Verdict::wrong_answer: return "wrong-answer";
    case fuzz::Verdict::time_limit: return "time-limit-exceeded";
    case fuzz::Verdict::memory_limit: return "memory-limit-exceeded";
    default: return "rejected";
  }
}

void add_solution_nodes(const Package& package, Layout& layout, pugi::xml_node list) {
  Solutions solutions(layout);
  const auto add = [&](const char* tag, std::vector<SourceFile> sources) {
    if (sources.empty()) return;
    pugi::xml_node solution = list.append_child("solution");
    solution.append_attribute("tag") = tag;
    add_source_node(solution, solutions.add("solutions/", std::move(sources)));
  };
  if (package.reference.empty())
    layout.warnings.emplace_back("the reference has no source file, so the package has no main solution");
  add("main", package.reference);
  for (const Record& record : package.set.records) {
    if ((record.role == Record::Role::engine) == (record.failures() == 0))
      add(polygon_tag(record), sources_of(record.source_path));
  }
}

}  // namespace

void lay_out_polygon(const Package& package, Layout& layout) {
  const TestSet& set = package.set;
  const fuzz::Setup& setup = package.setup;
  for (size_t i = 0; i < set.tests.size(); ++i)
    layout.add_test(set.tests[i], "tests/" + test_number(set, i), "tests/" + test_number(set, i) + ".a");
  pugi::xml_document document;
  pugi::xml_node problem = document.append_child("problem");
  problem.append_attribute("short-name") = setup.name.c_str();
  pugi::xml_node name = problem.append_child("names").append_child("name");
  name.append_attribute("language") = "english";
  name.append_attribute("value") = setup.name.c_str();
  pugi::xml_node judging = problem.append_child("judging");
  judging.append_attribute("input-file") = setup.run.input_file.c_str();
  judging.append_attribute("output-file") = setup.run.output_file.c_str();
  add_testset_node(package, judging);

  pugi::xml_node resources = problem.append_child("files").append_child("resources");
  pugi::xml_node assets = problem.append_child("assets");
  const auto add_asset = [&](pugi::xml_node parent, const char* role, std::vector<SourceFile> sources) {
    if (sources.empty()) return pugi::xml_node();
    pugi::xml_node asset = parent.append_child(role);
    add_source_node(asset, "files/" + sources[0].name);
    for (const SourceFile& header : std::span(sources).subspan(1)) {
      const std::string path = "files/" + header.name;
      if (!resources.find_child_by_attribute("path", path.c_str()))
        resources.append_child("file").append_attribute("path") = path.c_str();
    }
    add_sources(std::move(sources), "files/", layout);
    return asset;
  };
  add_asset(assets, "checker", checker_sources(package, layout, true)).append_attribute("type") = "testlib";
  add_asset(assets, "interactor", jury_sources(setup.interactor, "interactor", layout));
  add_asset(assets.append_child("validators"), "validator",
            setup.spec ? std::vector<SourceFile>{{"validator.cpp",
                                                  validator_source(*setup.spec, runner::Protocol::testlib)}}
                       : jury_sources(setup.validator, "validator", layout));
  if (!setup.spec && !setup.validator)
    layout.warnings.emplace_back("with no spec there is no validator; give --validator");
  add_solution_nodes(package, layout, assets.append_child("solutions"));
  std::ostringstream text;
  document.save(text, "    ");
  layout.add("problem.xml", text.str(), true);
}

}  // namespace lockstep::testset
