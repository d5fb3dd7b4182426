#include "cli/inputs.hpp"

#include "fuzz/files.hpp"

namespace lockstep::cli {

spec::Case read_input(Invocation& call, const spec::Spec& spec, const std::string& file) {
  spec::Reader reader(spec);
  spec::Case input;
  reader.read(fuzz::read_file(file), file == "-" ? "standard input" : file, input);
  if (!reader.warning().empty()) call.warn(reader.warning());
  return input;
}

std::vector<std::filesystem::path> inputs_in(const std::filesystem::path& directory) {
  std::vector<std::filesystem::path> named;
  std::vector<std::filesystem::path> bare;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(directory)) {
    const std::filesystem::path& path = entry.path();
    if (!entry.is_regular_file() || path.filename().string()[0] == '.') continue;
    if (path.extension() == ".in") named.push_back(path);
    if (!path.has_extension() && path.parent_path() / "" == directory / "" && path.filename() != "FORMAT")
      bare.push_back(path);
  }
  std::vector<std::filesystem::path>& files = named.empty() ? bare : named;
  std::ranges::sort(files, {},
                    [](const std::filesystem::path& path) -> const std::string& { return path.native(); });
  return files;
}

fuzz::Answer trusted_answer(fuzz::Judge& judge, std::string_view input, const std::filesystem::path& file) {
  const fuzz::Setup& setup = judge.setup();
  fuzz::Answer answer = judge.answer(input, setup.reference ? 1 : judge.oracle_patience());
  if (answer.source != fuzz::Answer::Source::oracle) judge.require_oracle(input);
  if (answer.source != fuzz::Answer::Source::none || setup.self_judging) return answer;
  for (const char* extension : {".ans", ".out", ".a"}) {
    const std::filesystem::path beside = std::filesystem::path(file).replace_extension(extension);
    if (std::error_code missing; beside == file || !std::filesystem::is_regular_file(beside, missing))
      continue;
    const std::string text = fuzz::read_file(beside);
    return {fuzz::Answer::Source::file, text.starts_with("\ufeff") ? text.substr(3) : text};
  }
  return answer;
}

}  // namespace lockstep::cli
