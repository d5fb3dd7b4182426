// The input files that commands are given.
#pragma once

#include "cli/command.hpp"
#include "fuzz/judge/judge.hpp"

namespace lockstep::cli {

/// About the reader's last input: misplaced line breaks, and conditions that it could not check.
void warn_of_reading(Invocation& call, const spec::Spec& spec, const spec::Reader& reader,
                     const spec::Case& input);
/// Throws spec::InputError.
spec::Case read_input(Invocation& call, const spec::Spec& spec, const std::string& file);

/// The files of a directory that hold inputs, in order: its *.in, at any depth; or, if it has none,
/// files with no extension, as libFuzzer and Polygon name them.
std::vector<std::filesystem::path> inputs_in(const std::filesystem::path& directory);

/// Without a byte-order mark. Throws spec::InputError if it is UTF-16.
std::string read_text(const std::filesystem::path& file);

/// The .ans, .out or .a file beside an input.
std::optional<std::filesystem::path> answer_file_of(const std::filesystem::path& input);
/// That file's text.
std::optional<std::string> answer_beside(const std::filesystem::path& input);

/// From the oracle, else a reference that is not an engine, else the answer file beside the input.
fuzz::Answer trusted_answer(Invocation& call, fuzz::Judge& judge, std::string_view input,
                            const std::filesystem::path& file);

}  // namespace lockstep::cli
