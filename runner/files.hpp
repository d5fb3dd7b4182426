// Whole files. Failures throw std::runtime_error, naming the file.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace lockstep::runner {

// Also reads a pipe, and standard input as "-". It refuses a file that is larger than an input may be.
std::string read_file(const std::filesystem::path& path);
std::optional<std::string> try_read_file(const std::filesystem::path& path);

// The quick way, for a scratch directory.
void write_file(const std::filesystem::path& path, std::string_view text, int mode = 0644);
// For users' files: it appears whole or not at all, whatever happens to the process or the disk. A device
// or a pipe is written to directly.
void save_file(const std::filesystem::path& path, std::string_view text, bool durable = false);

void make_directory(const std::filesystem::path& path);

}  // namespace lockstep::runner
