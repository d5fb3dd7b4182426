#include "cli/inputs.hpp"

#include "runner/files.hpp"

namespace lockstep::cli {

void warn_of_reading(Invocation& call, const spec::Spec& spec, const spec::Reader& reader,
                     const spec::Case& input) {
  if (!reader.warning().empty()) call.warn(reader.warning());
  if (input.blind)
    call.warn("a file does not show the hidden lines, so these conditions are not checked: " +
              spec.unchecked);
}

spec::Case read_input(Invocation& call, const spec::Spec& spec, const std::string& file) {
  spec::Reader reader(spec);
  spec::Case input;
  reader.read(runner::read_file(file), file == "-" ? "standard input" : file, input);
  warn_of_reading(call, spec, reader, input);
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

std::optional<std::filesystem::path> answer_file_of(const std::filesystem::path& input) {
  for (const char* extension : {".ans", ".out", ".a"}) {
    std::filesystem::path beside = std::filesystem::path(input).replace_extension(extension);
    if (std::error_code missing; beside != input && std::filesystem::is_regular_file(beside, missing))
      return beside;
  }
  return std::nullopt;
}

std::string read_text(const std::filesystem::path& file) {
  const std::string text = runner::read_file(file);
  if (spec::is_utf16(text))
    throw spec::InputError(file.string() + ": line 1: the file is UTF-16; save it as UTF-8");
  return text.starts_with("\ufeff") ? text.substr(3) : text;
}

std::optional<std::string> answer_beside(const std::filesystem::path& input) {
  const std::optional<std::filesystem::path> file = answer_file_of(input);
  return file ? std::optional(read_text(*file)) : std::nullopt;
}

fuzz::Answer trusted_answer(Invocation& call, fuzz::Judge& judge, std::string_view input,
                            const std::filesystem::path& file) {
  const fuzz::Setup& setup = judge.setup();
  fuzz::Answer answer = judge.answer(input, setup.reference && !setup.interactor ? 1 : setup.patience());
  const bool independent =
      answer.source == fuzz::Answer::Source::oracle ||
      (answer && setup.reference && std::ranges::none_of(setup.engines, [&](const runner::Program& engine) {
         return engine.build_id() == setup.reference->build_id();
       }));
  std::optional<std::string> beside = independent || setup.pair_calls ? std::nullopt : answer_beside(file);
  if (beside)
    std::tie(answer.source, answer.text) = std::pair(fuzz::Answer::Source::file, std::move(*beside));
  const auto lacks_build = [&](const runner::BuildJob& job) {
    return job.variant == runner::Variant::poisoned && !job.program.ready(job.variant);
  };
  if (!answer && std::ranges::any_of(setup.checking_builds(), lacks_build) &&
      setup.tally->is_news("poisoned builds"))
    call.build(setup, true);
  return answer;
}

}  // namespace lockstep::cli
