#include <fmt/format.h>
#include <yaml-cpp/emitter.h>
#include <zip.h>

#include "runner/language.hpp"
#include "testset/package/package.hpp"

namespace lockstep::testset {
namespace {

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

}  // namespace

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
    yaml << stem + ".in" << YAML::BeginMap << "timeLimit" << time_limit_in_ms(package);
    yaml << "memoryLimit" << (package.setup.limits.memory_bytes >> 10) << "score" << score;
    yaml << "subtaskId" << (set.has_subtasks() && test.group ? *test.group + 1 : 0) << YAML::EndMap;
  }
  yaml << YAML::EndMap << YAML::Newline;
  inner.add("config.yml", yaml.c_str());
  // Luogu takes one file for either job, and has testlib.h itself.
  const fuzz::Setup& setup = package.setup;
  std::vector<SourceFile> jury =
      setup.interactor ? jury_sources(setup.interactor, "checker", layout) : checker_sources(package, layout);
  std::erase_if(jury, [](const SourceFile& source) { return source.name == "testlib.h"; });
  if (!jury.empty()) {
    const runner::Language* language = runner::language_of(jury[0].name);
    const bool fits = jury.size() == 1 && language != nullptr && language->name == "C++";
    if (fits) inner.add("checker.cpp", jury[0].text);
    layout.warnings.push_back(
        !fits ? "Luogu takes only a checker that is one C++ file, so data.zip has none"
              : fmt::format(
                    "on Luogu, give the problem the \"Special Judge\" tag{}; checker.cpp is built as C++14",
                    setup.interactor ? " and the interactive one" : ""));
    add_sources(std::move(jury), "", layout);
  }
  layout.test_paths = inner.test_paths;
  layout.add("data.zip", zipped(inner.files));
  if (layout.files.back().content.size() > kMostZipBytes)
    layout.warnings.emplace_back("data.zip is over Luogu's 50 MB; lower --max-tests");
}

}  // namespace lockstep::testset
