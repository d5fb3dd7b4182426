// Problems from the Competitive Companion browser extension.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lockstep::cli {

struct Received {
  std::string title;  ///< as it was sent
  std::string name;   ///< of its files
  size_t samples = 0;
  bool is_new = true;
  std::vector<std::string> files;  ///< that were written
  std::string remark;              ///< why there is no spec, if there is none
};

/// Writes NAME.samples/ and NAME.spec in the working directory, under a name that is free. Throws
/// std::invalid_argument if the text is no problem, and std::runtime_error if it cannot be written.
Received receive_problem(std::string_view text);

}  // namespace lockstep::cli
