// Sample tests, as the usual tools lay them out.
#pragma once

#include <filesystem>

#include "draft/draft.hpp"

namespace lockstep::cli {

struct Samples {
  std::vector<draft::Sample> all;
  std::vector<std::filesystem::path> places;  ///< the folders and files that hold them

  // What Competitive Companion or CPH has noted beside them.
  std::optional<double> seconds;
  std::optional<size_t> memory_bytes;
  std::string input_file;
  std::string output_file;
  bool interactive = false;

  /// Leaves out one that it has already.
  void add(draft::Sample sample);
};

/// The folder that `listen` writes for a problem, and the file in it with the limits.
inline constexpr const char* kSamplesEnding = ".samples";
inline constexpr const char* kProblemNotes = "problem.json";

/// 1.in, in1.txt, their answers, or CPH's .prob.
bool is_named_as_sample(const std::filesystem::path& file);
/// A file that is an input whatever its name, unless it is named as an answer; or a folder's samples.
void add_samples(const std::filesystem::path& path, Samples& samples);
/// A problem as Competitive Companion sends it. Throws std::runtime_error, after `name`, if it is none.
void add_companion_samples(std::string_view text, const std::string& name, Samples& samples);

/// Those in a folder that bear a problem's name.
Samples own_samples(const std::filesystem::path& folder, const std::string& problem);
/// Those that a folder holds for whatever problem it is about, less any that bear another program's name.
Samples shared_samples(const std::filesystem::path& folder);

/// The entries of a folder, in natural order; none if it cannot be read.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);
std::string in_lower_case(std::string text);

}  // namespace lockstep::cli
