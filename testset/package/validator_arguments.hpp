// A validator's command line. It is C++17, and is copied into packages as text.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

/// The subtask that it names; empty for the whole problem. Polygon's `--group` may also be empty, or name the
/// samples.
inline std::string subtask_in(int argc, char** argv, const std::vector<std::string>& subtasks) {
  std::string name;
  for (int i = 1; i + 1 < argc; ++i) {
    const std::string option = argv[i];
    const std::string value = argv[i + 1];
    const bool is_known = std::count(subtasks.begin(), subtasks.end(), value) > 0;
    const bool is_samples = value == "0" || value == "samples" || value == "sample";
    if (option == "--subtask" || (option == "--group" && (is_known || !(is_samples || subtasks.empty()))))
      name = value;
  }
  return name;
}
