#include "cli/outputs.hpp"

#include <fmt/format.h>

#include <fstream>

#include "cli/format.hpp"
#include "runner/posix.hpp"

namespace lockstep::cli {

std::vector<std::filesystem::path> files_in_options(const Arguments& args) {
  std::vector<std::filesystem::path> files{"lockstep.conf"};
  for (const char* option : {"engine", "oracle", "reference", "checker", "interactor", "validator",
                             "generator", "generator-args", "wrong", "cxxflags"}) {
    for (const std::string& argument : args.list(option)) {
      // It may be a command line, such as "python3 sol.py".
      const runner::Words words =
          runner::exists(argument) ? runner::Words{argument} : runner::split_words(argument);
      files.insert(files.end(), words.begin(), words.end());
    }
  }
  return files;
}

std::vector<std::filesystem::path> given_files(const Invocation& call) {
  std::vector<std::filesystem::path> files = files_in_options(call.args);
  files.push_back(call.spec_file());
  if (call.host.pair) files.emplace_back("/proc/self/exe");
  std::erase_if(files, [](const std::filesystem::path& file) { return !runner::is_regular_file(file); });
  return files;
}

void refuse_to_replace_given(const std::vector<std::filesystem::path>& given,
                             const std::filesystem::path& path) {
  for (const std::filesystem::path& file : given) {
    if (std::error_code absent; std::filesystem::equivalent(file, path, absent)) {
      throw UsageError(
          fmt::format("writing {} would replace {}, which this command was given; name another file",
                      path.string(), file.string()));
    }
  }
}

void refuse_to_replace_other(const std::filesystem::path& path, std::string_view mark,
                             std::string_view kind) {
  // /dev/stdout may lead to a log that has something in it.
  if (!runner::is_regular_file(path) || path.string().starts_with("/dev/")) return;
  std::string head(1000, 0);
  head.resize(std::ifstream(path).read(head.data(), static_cast<std::streamsize>(head.size())).gcount());
  if (head.empty() || (head.starts_with('<') && head.find(mark) != std::string::npos)) return;
  throw UsageError(
      fmt::format("{} is not {}, and was left as it is; name another file", path.string(), kind));
}

void write_stdout(std::string_view text) {
  StatusLine::clear();
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    runner::throw_errno("write to standard output");
}

}  // namespace lockstep::cli
