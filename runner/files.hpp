#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace lockstep::fuzz {

/// Also reads a pipe, and standard input as "-". Throws std::runtime_error, naming the file, if it
/// cannot be read or is larger than an input may be.
std::string read_file(const std::filesystem::path& path);

/// The file appears whole or not at all, whatever happens to the process or the disk. A device or a
/// pipe is written to directly. Throws std::runtime_error, naming the file.
void write_file(const std::filesystem::path& path, std::string_view content, bool durable = false);

/// Throws std::runtime_error, naming the directory.
void make_directory(const std::filesystem::path& path);

}  // namespace lockstep::fuzz
