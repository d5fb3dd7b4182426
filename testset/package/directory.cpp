// The manifest lists each file with its hash, which is how a later run knows what it may replace.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "runner/files.hpp"
#include "testset/package/package.hpp"

namespace lockstep::testset {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr const char* kManifest = "manifest.json";
constexpr const char* kStaging = ".lockstep-new";
constexpr const char* kWriter = "lockstep testset";
constexpr int kManifestFormat = 1;

bool is_there(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

bool stays_inside(const fs::path& directory, const std::string& name) {
  const fs::path root = fs::canonical(directory);
  return fs::path(name).is_relative() &&
         fs::weakly_canonical(root / name).string() == root.string() + "/" + name;
}

/// The files of an earlier package that are still as it wrote them.
std::set<std::string> replaceable_files(const fs::path& directory) {
  if (!is_there(directory)) return {};
  const auto refusal = [&](const std::string& why) {
    return std::runtime_error(
        fmt::format("{} {}; nothing was changed. Give -o another directory", directory.string(), why));
  };
  if (!fs::is_directory(directory)) throw refusal("is not a directory");
  if (std::ranges::all_of(fs::directory_iterator(directory),
                          [](const auto& entry) { return entry.path().filename() == kStaging; }))
    return {};
  const Json manifest = fs::is_regular_file(directory / kManifest)
                            ? Json::parse(runner::read_file(directory / kManifest), nullptr, false)
                            : Json();
  std::set<std::string> unchanged;
  try {
    if (manifest.at("written_by") != kWriter) throw refusal("was not written by lockstep");
    if (manifest.at("format") != kManifestFormat) throw refusal("was written by a newer lockstep");
    for (const Json& file : manifest.at("files")) {
      const std::string name = file.at("path");
      if (!is_there(directory / name)) continue;
      if (stays_inside(directory, name) && fs::is_regular_file(directory / name) &&
          fuzz::content_id(runner::read_file(directory / name)) == file.at("hash").get<std::string>()) {
        unchanged.insert(name);
      } else if (!file.value("editable", false)) {
        throw refusal("holds " + name + ", which has changed since lockstep wrote it");
      }
    }
  } catch (const Json::exception&) {
    throw refusal("is not empty, and was not written by lockstep");
  }
  return unchanged;
}

Json manifest_of(const Package& package, const Format& format, const Layout& layout) {
  const TestSet& set = package.set;
  Json manifest{{"format", kManifestFormat},     {"written_by", kWriter}, {"version", fuzz::version()},
                {"problem", package.setup.name}, {"layout", format.name}, {"seed", package.seed}};
  for (const Group& group : set.has_subtasks() ? set.groups : std::vector<Group>())
    manifest["subtasks"].push_back({{"name", group.name}, {"points", group.points}});
  for (size_t i = 0; i < set.tests.size(); ++i) {
    const Test& test = set.tests[i];
    Json entry{{"input", layout.test_paths[i]},
               {"sample", !test.group},
               {"origin", test.origin},
               {"holds", test.holds},
               {"oracle_agrees", test.oracle_agrees},
               {"defeats", Json::array()}};
    if (test.group && set.has_subtasks()) entry["subtask"] = set.groups[*test.group].name;
    for (const Record& record : set.records) {
      if (record.marks[i].failure)
        entry["defeats"].push_back({{record.role == Record::Role::mutant ? "mutant" : "program", record.name},
                                    {"verdict", to_string(*record.marks[i].failure)}});
    }
    manifest["tests"].push_back(std::move(entry));
  }
  for (const Layout::File& file : layout.files) {
    manifest["files"].push_back({{"path", file.path}, {"hash", fuzz::content_id(file.content)}});
    if (file.editable) manifest["files"].back()["editable"] = true;
  }
  return manifest;
}

void remove_with_empty_folders(const fs::path& directory, const fs::path& name) {
  std::error_code not_empty;
  for (fs::path part = name; !part.empty() && fs::remove(directory / part, not_empty);)
    part = part.parent_path();
}

}  // namespace

std::set<std::string> check_destination(const fs::path& directory) {
  std::set<std::string> old = replaceable_files(directory);
  // Better now than after the search.
  const bool existed = is_there(directory);
  runner::make_directory(directory / kStaging);
  fs::remove_all(directory / kStaging);
  if (!existed) fs::remove(directory);
  return old;
}

std::vector<std::string> write_package(const Package& package, const Format& format,
                                       const fs::path& directory, const fuzz::Warn& warn) {
  Layout layout;
  format.lay_out(package, layout);
  const std::string manifest =
      manifest_of(package, format, layout).dump(1, ' ', false, Json::error_handler_t::replace);
  const std::set<std::string> old = replaceable_files(directory);
  runner::make_directory(directory);
  std::erase_if(layout.files, [&](const Layout::File& file) {
    if (old.contains(file.path) || (!is_there(directory / file.path) && stays_inside(directory, file.path)))
      return false;
    if (!file.editable)
      throw std::runtime_error(
          fmt::format("{} is in the way, and lockstep did not write it; nothing was changed",
                      (directory / file.path).string()));
    warn(fmt::format("{} was edited, and is left as it is", (directory / file.path).string()));
    return true;
  });
  for (const std::string& warning : layout.warnings) warn(warning);

  // A full disk shows while the old package is still whole.
  const fs::path staging = directory / kStaging;
  try {
    runner::make_directory(staging);
    for (size_t i = 0; i < layout.files.size(); ++i)
      runner::save_file(staging / std::to_string(i), layout.files[i].content);
    runner::save_file(staging / kManifest, manifest + "\n");
  } catch (const std::exception&) {
    fs::remove_all(staging);
    throw;
  }
  for (const std::string& name : old) remove_with_empty_folders(directory, name);
  fs::rename(staging / kManifest, directory / kManifest);
  for (size_t i = 0; i < layout.files.size(); ++i) {
    const fs::path path = directory / layout.files[i].path;
    runner::make_directory(path.parent_path());
    fs::rename(staging / std::to_string(i), path);
  }
  fs::remove_all(staging);
  return layout.test_paths;
}

}  // namespace lockstep::testset
