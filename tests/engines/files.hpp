#pragma once

#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

namespace lockstep::engines::testing {

inline std::string file_text(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

struct Sample {
  std::string input, output;  // The output has no stray blanks.
};

inline std::vector<Sample> samples(const std::string& problem) {
  std::vector<Sample> found;
  for (const auto& entry :
       std::filesystem::directory_iterator(LOCKSTEP_SOURCE_DIR "/corpus/" + problem + "/samples")) {
    std::filesystem::path path = entry.path();
    if (path.extension() != ".in") continue;
    found.push_back({file_text(path), ""});
    std::ifstream answers(path.replace_extension(".ans"));
    for (std::string answer; answers >> answer;) found.back().output += answer + '\n';
  }
  return found;
}

}  // namespace lockstep::engines::testing
