// The programs that a package carries.
#include <fmt/format.h>

#include "runner/files.hpp"
#include "runner/java.hpp"
#include "testset/package/package.hpp"

namespace lockstep::embedded {
std::string_view default_checker();
}

namespace lockstep::testset {
namespace {

/// Only letters, digits, - and _ are sure to be allowed, and not the last two at either end.
std::string portable_name(const std::string& name) {
  std::string stem = std::filesystem::path(name).stem();
  std::ranges::replace_if(
      stem, [](unsigned char c) { return c >= 0x80 || (std::isalnum(c) == 0 && c != '-'); }, '_');
  const size_t first = stem.find_first_not_of("_-");
  return first == std::string::npos ? "program" : stem.substr(first, stem.find_last_not_of("_-") + 1 - first);
}

/// Java wants a file named after its public class.
std::string stem_for(const SourceFile& source, const std::string& otherwise) {
  const std::string own = source.name.ends_with(".java") ? runner::public_class_of(source.text) : "";
  return own.empty() ? otherwise : own;
}

}  // namespace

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

std::vector<SourceFile> jury_sources(const std::optional<runner::Program>& program, const std::string& role,
                                     Layout& layout) {
  std::vector<SourceFile> sources = sources_of(program ? program->source_path() : "");
  if (program && sources.empty())
    layout.warnings.push_back("the " + role + " has no source file, so the package lacks it");
  if (!sources.empty()) sources[0].name = stem_for(sources[0], role) + runner::extension(sources[0].name);
  return sources;
}

std::vector<SourceFile> checker_sources(const Package& package, Layout& layout, bool needed) {
  const fuzz::Setup& setup = package.setup;
  const runner::Matching& matching = setup.matching;
  if (setup.checker) return jury_sources(setup.checker, "checker", layout);
  if (setup.interactor && needed)
    return {
        {"checker.cpp",
         "#include <cstdio>\n\nint main() { std::fputs(\"ok the interactor has judged\\n\", stderr); }\n"}};
  if (setup.interactor || !(needed || matching.tolerance > 0 || matching.ignore_case)) return {};
  if (matching.layout != runner::Layout::tokens)
    layout.warnings.emplace_back(
        "the package's checker compares tokens, and does not mind the layout as --compare does");
  return {
      {"checker.cpp", fmt::format("{}\nconst double kTolerance = {};\nconst bool kIgnoreCase = {};\n",
                                  embedded::default_checker(), matching.tolerance, matching.ignore_case)}};
}

void add_sources(std::vector<SourceFile> sources, const std::string& folder, Layout& layout) {
  for (SourceFile& source : sources) {
    if (std::ranges::count(layout.files, folder + source.name, &Layout::File::path) == 0)
      layout.add(folder + source.name, std::move(source.text));
  }
}

std::string Solutions::add(const std::string& folder, std::vector<SourceFile> sources) {
  const std::string name = portable_name(sources[0].name);
  const std::string stem = stem_for(sources[0], name);
  std::string place = name;
  for (int copy = 2; !taken_.insert(place).second; ++copy) place = fmt::format("{}_{}", name, copy);
  const std::string prefix = folder + (sources.size() > 1 || place != stem ? place + "/" : "");
  sources[0].name = stem + runner::extension(sources[0].name);
  std::string path = prefix + sources[0].name;
  add_sources(std::move(sources), prefix, layout_);
  return path;
}

}  // namespace lockstep::testset
