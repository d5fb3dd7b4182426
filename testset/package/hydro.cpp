#include <fmt/format.h>
#include <yaml-cpp/emitter.h>

#include "runner/language.hpp"
#include "testset/package/package.hpp"

namespace lockstep::embedded {
std::string_view hydro_prelude();
std::string_view hydro_wrapper();
}  // namespace lockstep::embedded

namespace lockstep::testset {
namespace {

/// Whether a program's text has the words by which Hydro knows an acceptance.
bool speaks_to_hydro(const std::vector<SourceFile>& sources) {
  return std::ranges::any_of(sources, [](const SourceFile& source) {
    return std::ranges::any_of(std::array{"testlib.h", "\"ok ", "'ok "}, [&](const char* words) {
      return source.text.find(words) != std::string::npos;
    });
  });
}

/// Returns the name of the program's file, and adds its other files' to `extra`.
std::optional<std::string> add_for_hydro(std::vector<SourceFile> sources, Layout& layout,
                                         std::vector<std::string>& extra) {
  if (sources.empty()) return std::nullopt;
  const runner::Language* language = runner::language_of(sources[0].name);
  const std::string_view kind = language != nullptr ? language->name : "";
  // Hydro knows a language by its extension.
  if (kind == "C++") sources[0].name = std::filesystem::path(sources[0].name).replace_extension(".cc");
  if (!speaks_to_hydro(sources) && (kind == "C++" || kind == "C")) {
    sources[0].text.insert(sources[0].text.starts_with("\ufeff") ? 3 : 0,
                           std::string(embedded::hydro_prelude()) + "\n");
  } else if (!speaks_to_hydro(sources) && kind == "Python") {
    SourceFile wrapper{sources[0].name, std::string(embedded::hydro_wrapper())};
    sources[0].name.insert(0, "own_");
    constexpr std::string_view kMark = "OWN_PROGRAM";
    for (size_t at = 0; (at = wrapper.text.find(kMark)) != std::string::npos;)
      wrapper.text.replace(at, kMark.size(), sources[0].name);
    sources.insert(sources.begin(), std::move(wrapper));
  } else if (!speaks_to_hydro(sources)) {
    layout.warnings.push_back("Hydro ignores the exit code of " + sources[0].name +
                              "; to accept, its stderr must start with \"ok \"");
  }
  for (const SourceFile& other : std::span(sources).subspan(1)) {
    if (other.name != "testlib.h" && std::ranges::count(extra, other.name) == 0) extra.push_back(other.name);
  }
  std::string name = sources[0].name;
  add_sources(std::move(sources), "", layout);
  return name;
}

void warn_of_hydro_limits(const Package& package, Layout& layout) {
  constexpr size_t kMostTests = 100;
  constexpr uint64_t kMostMemory = uint64_t{512} << 20;
  const fuzz::Setup& setup = package.setup;
  const auto tests = static_cast<size_t>(std::ranges::count_if(
      package.set.tests, [&](const Test& test) { return test.group || !package.set.has_subtasks(); }));
  if (static_cast<double>(tests) * setup.limits.cpu_seconds > kHydroSeconds || tests > kMostTests) {
    layout.warnings.push_back(
        fmt::format("by default Hydro cancels a problem with over {} tests, or whose time limits add up to "
                    "over {} s; lower --max-tests",
                    kMostTests, kHydroSeconds));
  }
  if (setup.limits.memory_bytes > kMostMemory)
    layout.warnings.emplace_back("by default Hydro refuses a memory limit over 512 MB");
  if (setup.interactor && setup.checker)
    layout.warnings.emplace_back(
        "Hydro runs no checker after an interactor, so the interactor must judge alone");
}

}  // namespace

void lay_out_hydro(const Package& package, Layout& layout) {
  const TestSet& set = package.set;
  add_flat_tests(set, layout);
  YAML::Emitter yaml;
  yaml << YAML::BeginMap << "type" << (package.setup.interactor ? "interactive" : "default") << "time"
       << fmt::format("{}ms", time_limit_in_ms(package));
  yaml << "memory" << fmt::format("{}m", package.setup.limits.memory_bytes >> 20);
  std::vector<std::string> extra;
  if (const auto checker = add_for_hydro(checker_sources(package, layout), layout, extra))
    yaml << "checker_type"
         << "testlib"
         << "checker" << *checker;
  if (const auto interactor =
          add_for_hydro(jury_sources(package.setup.interactor, "interactor", layout), layout, extra))
    yaml << "interactor" << *interactor;
  if (!extra.empty()) {
    yaml << "judge_extra_files" << YAML::BeginSeq;
    for (const std::string& name : extra) yaml << name;
    yaml << YAML::EndSeq;
  }
  warn_of_hydro_limits(package, layout);
  yaml << "subtasks" << YAML::BeginSeq;
  for (size_t group = 0; group < set.groups.size(); ++group) {
    yaml << YAML::BeginMap << "id" << group + 1 << "score" << fmt::format("{}", set.groups[group].points)
         << "type"
         << "min";
    yaml << "cases" << YAML::BeginSeq;
    for (size_t i = 0; i < set.tests.size(); ++i) {
      if (set.has_subtasks() && set.tests[i].group != group) continue;
      yaml << YAML::Flow << YAML::BeginMap << "input" << test_stem(set, i) + ".in"
           << "output" << test_stem(set, i) + ".ans" << YAML::EndMap;
    }
    yaml << YAML::EndSeq << YAML::EndMap;
  }
  yaml << YAML::EndSeq << YAML::EndMap << YAML::Newline;
  layout.add("config.yaml", yaml.c_str());
}

}  // namespace lockstep::testset
