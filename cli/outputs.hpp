// What a command may write over. Each check throws UsageError, and is made before any work.
#pragma once

#include "cli/command.hpp"

namespace lockstep::cli {

/// lockstep.conf, and every word of the options that name programs; not all are files.
std::vector<std::filesystem::path> files_in_options(const Arguments& args);
/// The spec, the programs and lockstep.conf: what the command was given, and could not make again.
std::vector<std::filesystem::path> given_files(const Invocation& call);

void refuse_to_replace_given(const std::vector<std::filesystem::path>& given,
                             const std::filesystem::path& path);

/// A file with something in it is replaced only if `mark` stands near its start. `kind` is "a JUnit report".
void refuse_to_replace_other(const std::filesystem::path& path, std::string_view mark, std::string_view kind);

/// Throws std::system_error if the text is lost.
void write_stdout(std::string_view text);

}  // namespace lockstep::cli
