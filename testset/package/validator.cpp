#include <fmt/format.h>

#include "testset/package/package.hpp"

namespace lockstep::embedded {
std::string_view validator_bundle();
}

namespace lockstep::testset {

std::string validator_source(const spec::Spec& spec, runner::Protocol protocol) {
  std::string literal = "    \"";
  for (const unsigned char c : spec.text()) {
    const bool plain = c >= ' ' && c < 0x7f && c != '"' && c != '\\' && c != '?';
    literal += c == '\n' ? "\\n\"\n    \""
               : plain   ? std::string(1, static_cast<char>(c))
                         : fmt::format("\\{:03o}", c);
  }
  const bool kattis = protocol == runner::Protocol::kattis;
  return fmt::format(
      "// An input validator, written by lockstep (MIT licence). The problem's spec is at the end.\n"
      "// Usage: validator [--subtask NAME] < INPUT\n{}\n"
      "const int kExitValid = {};\nconst int kExitInvalid = {};\nconst char kSpecText[] =\n{}\";\n",
      embedded::validator_bundle(), kattis ? 42 : 0, kattis ? 43 : 3, literal);
}

}  // namespace lockstep::testset
