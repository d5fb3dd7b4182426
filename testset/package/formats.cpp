#include <fmt/format.h>
#include <yaml-cpp/emitter.h>
#include <zip.h>

#include <cmath>

#include "runner/files.hpp"
#include "testset/package/package.hpp"

namespace lockstep::testset {
namespace {

int64_t milliseconds(const Package& package) { return std::llround(package.setup.limits.cpu_seconds * 1000); }

std::string stem_of(const TestSet& set, size_t index) {
  const std::optional<size_t> group = set.tests[index].group;
  return test_number(set, index) + (!group               ? "-sample"
                                    : set.has_subtasks() ? "-" + group_label(set, *group)
                                                         : "");
}

/// Adds a program's source under the name of its role, and returns that file's name.
std::optional<std::string> add_source(const std::optional<runner::Program>& program, const std::string& role,
                                      Layout& layout, const std::string& folder) {
  std::vector<SourceFile> sources = sources_of(program ? program->source_path() : "");
  if (sources.empty()) return std::nullopt;
  sources[0].name = role + std::filesystem::path(sources[0].name).extension().string();
  for (SourceFile& source : sources) {
    // A checker and an interactor may share a header.
    if (std::ranges::count(layout.files, folder + source.name, &Layout::File::path) == 0)
      layout.add(folder + source.name, std::move(source.text));
  }
  return sources[0].name;
}

std::optional<std::string> add_checker(const Package& package, Layout& layout, const std::string& folder) {
  const fuzz::Setup& setup = package.setup;
  std::optional<std::string> name = add_source(setup.checker, "checker", layout, folder);
  const bool lenient = setup.matching.tolerance > 0 || setup.matching.ignore_case;
  if (!name && (setup.checker || (lenient && !setup.interactor)))
    layout.warnings.emplace_back("the judge needs a checker for this problem, and the package has none");
  return name;
}

std::optional<std::string> add_interactor(const Package& package, Layout& layout, const std::string& folder) {
  std::optional<std::string> name = add_source(package.setup.interactor, "interactor", layout, folder);
  if (!name && package.setup.interactor)
    layout.warnings.emplace_back("the interactor has no source file, so the package lacks it");
  return name;
}

void add_flat_tests(const TestSet& set, Layout& layout) {
  for (size_t i = 0; i < set.tests.size(); ++i)
    layout.add_test(set.tests[i], stem_of(set, i) + ".in", stem_of(set, i) + ".ans");
}

void lay_out_plain(const Package& package, Layout& layout) {
  add_flat_tests(package.set, layout);
  add_interactor(package, layout, "");
}

void lay_out_oj(const Package& package, Layout& layout) {
  for (size_t i = 0; i < package.set.tests.size(); ++i) {
    const Test& test = package.set.tests[i];
    const std::string stem =
        test.group ? "test/test-" + stem_of(package.set, i) : fmt::format("test/sample-{}", i + 1);
    layout.add_test(test, stem + ".in", stem + ".out");
  }
  add_interactor(package, layout, "");
}

void lay_out_polygon(const Package& package, Layout& layout) {
  const TestSet& set = package.set;
  for (size_t i = 0; i < set.tests.size(); ++i)
    layout.add_test(set.tests[i], "tests/" + test_number(set, i), "tests/" + test_number(set, i) + ".a");
  layout.add("files/validator.cpp", validator_source(*package.setup.spec, runner::Protocol::testlib));
  add_checker(package, layout, "files/");
  add_interactor(package, layout, "files/");
}

void lay_out_hydro(const Package& package, Layout& layout) {
  const TestSet& set = package.set;
  add_flat_tests(set, layout);
  YAML::Emitter yaml;
  yaml << YAML::BeginMap << "type" << (package.setup.interactor ? "interactive" : "default") << "time"
       << fmt::format("{}ms", milliseconds(package));
  yaml << "memory" << fmt::format("{}m", package.setup.limits.memory_bytes >> 20);
  if (const auto checker = add_checker(package, layout, ""))
    yaml << "checker_type"
         << "testlib"
         << "checker" << *checker;
  if (const auto interactor = add_interactor(package, layout, "")) yaml << "interactor" << *interactor;
  if (package.setup.interactor && package.setup.checker)
    layout.warnings.emplace_back(
        "Hydro runs no checker after an interactor, so the interactor must judge alone");
  yaml << "subtasks" << YAML::BeginSeq;
  for (size_t group = 0; group < set.groups.size(); ++group) {
    yaml << YAML::BeginMap << "id" << group + 1 << "score" << fmt::format("{}", set.groups[group].points)
         << "type"
         << "min";
    yaml << "cases" << YAML::BeginSeq;
    for (size_t i = 0; i < set.tests.size(); ++i) {
      if (set.has_subtasks() && set.tests[i].group != group) continue;
      yaml << YAML::Flow << YAML::BeginMap << "input" << stem_of(set, i) + ".in"
           << "output" << stem_of(set, i) + ".ans" << YAML::EndMap;
    }
    yaml << YAML::EndSeq << YAML::EndMap;
  }
  yaml << YAML::EndSeq << YAML::EndMap << YAML::Newline;
  layout.add("config.yaml", yaml.c_str());
}

std::string zipped(const std::vector<Layout::File>& files) {
  constexpr zip_uint32_t kLevel = 4;
  const auto require = [](bool done) {
    if (!done) throw std::runtime_error("the zip archive could not be made");
  };
  const std::unique_ptr<zip_source_t, void (*)(zip_source_t*)> buffer(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  require(buffer != nullptr);
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open_from_source(buffer.get(), ZIP_TRUNCATE, nullptr),
                                                   zip_discard);
  require(archive != nullptr);
  zip_source_keep(buffer.get());
  for (const Layout::File& file : files) {
    zip_source_t* const content =
        zip_source_buffer(archive.get(), file.content.data(), file.content.size(), 0);
    const zip_int64_t index =
        content == nullptr ? -1 : zip_file_add(archive.get(), file.path.c_str(), content, 0);
    if (index < 0) zip_source_free(content);
    require(index >= 0 && zip_set_file_compression(archive.get(), index, ZIP_CM_DEFLATE, kLevel) == 0);
  }
  require(zip_close(archive.get()) == 0);
  [[maybe_unused]] const zip_t* const closed = archive.release();

  zip_stat_t facts;
  require(zip_source_stat(buffer.get(), &facts) == 0 && zip_source_open(buffer.get()) == 0);
  std::string bytes(facts.size, '\0');
  require(zip_source_read(buffer.get(), bytes.data(), bytes.size()) ==
          static_cast<zip_int64_t>(bytes.size()));
  return bytes;
}

void lay_out_luogu(const Package& package, Layout& layout) {
  constexpr size_t kMostZipBytes = 50'000'000;
  const TestSet& set = package.set;
  Layout inner;
  YAML::Emitter yaml;
  yaml << YAML::BeginMap;
  for (size_t i = 0; i < set.tests.size(); ++i) {
    const Test& test = set.tests[i];
    const std::string stem = "test" + test_number(set, i);
    inner.add_test(test, stem + ".in", stem + ".out");
    // A subtask scores the least of its tests, and subtask 0 the sum; with subtasks, 0 holds the samples.
    const size_t share = (100 + i) / set.tests.size();
    const std::string score = set.has_subtasks()
                                  ? fmt::format("{}", test.group ? set.groups[*test.group].points : 0)
                                  : std::to_string(share);
    yaml << stem + ".in" << YAML::BeginMap << "timeLimit" << milliseconds(package);
    yaml << "memoryLimit" << (package.setup.limits.memory_bytes >> 10) << "score" << score;
    yaml << "subtaskId" << (set.has_subtasks() && test.group ? *test.group + 1 : 0) << YAML::EndMap;
  }
  yaml << YAML::EndMap << YAML::Newline;
  inner.add("config.yml", yaml.c_str());
  layout.test_paths = inner.test_paths;
  layout.add("data.zip", zipped(inner.files));
  if (layout.files.back().content.size() > kMostZipBytes)
    layout.warnings.emplace_back("data.zip is over Luogu's 50 MB; lower --max-tests");
  add_checker(package, layout, "");
  add_interactor(package, layout, "");
}

constexpr Format kFormats[] = {
    {"plain", lay_out_plain},
    {"kattis", lay_out_kattis, runner::Protocol::kattis, true, true},
    {"icpc-2025", lay_out_icpc_2025, runner::Protocol::kattis, true, true},
    {"polygon", lay_out_polygon, runner::Protocol::testlib},
    {"hydro", lay_out_hydro, runner::Protocol::testlib},
    // Random letters compress to about 60%, and the zip may hold 50 MB.
    {"luogu", lay_out_luogu, runner::Protocol::testlib, false, false, 80'000'000},
    {"oj", lay_out_oj},
};

}  // namespace

std::span<const Format> formats() { return kFormats; }

std::string test_number(const TestSet& set, size_t index) {
  return fmt::format("{:0{}}", index + 1, std::max<size_t>(2, std::to_string(set.tests.size()).size()));
}

std::string group_label(const TestSet& set, size_t group) {
  const auto is_plain = [](const Group& each) {
    return each.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789") == std::string::npos;
  };
  return "subtask" +
         (std::ranges::all_of(set.groups, is_plain) ? set.groups[group].name : std::to_string(group + 1));
}

std::vector<SourceFile> sources_of(const std::string& path) {
  if (path.empty()) return {};
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  std::vector<SourceFile> sources{{std::filesystem::path(path).filename(), runner::read_file(path)}};
  constexpr std::string_view kInclude = "#include \"";
  for (size_t i = 0; i < sources.size(); ++i) {
    for (size_t at = 0; (at = sources[i].text.find(kInclude, at)) != std::string::npos;) {
      at += kInclude.size();
      const std::string name = sources[i].text.substr(at, sources[i].text.find_first_of("\"\n", at) - at);
      std::error_code unreadable;
      const bool beside =
          name.find('/') == std::string::npos && std::filesystem::is_regular_file(folder / name, unreadable);
      if (beside && std::ranges::count(sources, name, &SourceFile::name) == 0)
        sources.push_back({name, runner::read_file(folder / name)});
    }
  }
  return sources;
}

}  // namespace lockstep::testset
