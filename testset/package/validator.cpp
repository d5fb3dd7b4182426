#include <fmt/ranges.h>

#include "runner/posix.hpp"
#include "testset/package/package.hpp"
#include "testset/package/validator_writer.hpp"

namespace lockstep::embedded {
std::string_view validator_bundle();
std::string_view small_validator_bundle();
}  // namespace lockstep::embedded

namespace lockstep::testset {
namespace {

/// One function for the whole problem and one for each subtask, and a main() that chooses.
std::optional<std::string> small_validator(const spec::Spec& spec) {
  std::string functions;
  std::string choices;
  std::vector<std::string> names;
  for (size_t i = 0; i <= spec.subtasks().size(); ++i) {
    const std::string name = i == 0 ? "" : spec.subtasks()[i - 1].name;
    const std::optional<std::string> code = checking_code(i == 0 ? spec : spec.subtask(name));
    if (!code) return std::nullopt;
    functions += fmt::format("void check{}() {{\n{}}}\n\n", i, *code);
    choices += fmt::format("  if (subtask == {}) return validator::check{}(), kExitValid;\n",
                           string_literal(name), i);
    if (i > 0) names.push_back(string_literal(name));
  }
  return fmt::format(
      "{}\nextern const int kExitValid;\n\nnamespace validator {{\n\n{}}}  // namespace validator\n\n"
      "int main(int argc, char** argv) {{\n  const std::string subtask = subtask_in(argc, argv, {{{}}});\n"
      "  validator::read_input();\n{}  validator::fail(\"no subtask is named \", subtask);\n}}\n",
      embedded::small_validator_bundle(), functions, fmt::join(names, ", "), choices);
}

}  // namespace

std::string validator_source(const spec::Spec& given, runner::Protocol protocol) {
  // What a command narrows is the tests' business, and not the problem's.
  const spec::Spec& spec = given.whole ? *given.whole : given;
  std::string text;
  for (const std::string_view line : runner::split_lines(spec.text()))
    text += "\n    " + string_literal(std::string(line) + "\n");
  const bool kattis = protocol == runner::Protocol::kattis;
  return fmt::format(
      "// An input validator, written by lockstep (MIT licence). The problem's spec is at the end.\n"
      "// Usage: validator [--subtask NAME] < INPUT\n{}\n"
      "const int kExitValid = {};\nconst int kExitInvalid = {};\n[[maybe_unused]] const char kSpecText[] "
      "={};\n",
      small_validator(spec).value_or(std::string(embedded::validator_bundle())), kattis ? 42 : 0,
      kattis ? 43 : 3, text);
}

}  // namespace lockstep::testset
