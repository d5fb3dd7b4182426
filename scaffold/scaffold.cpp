#include "scaffold/scaffold.hpp"

#include "scaffold/source.hpp"
#include "scaffold/writers.hpp"

namespace lockstep::scaffold {

std::optional<Language> language_of(const std::filesystem::path& file) {
  if (file.extension() == ".py") return Language::python;
  for (const char* extension : {".cpp", ".cc", ".cxx", ".c++", ".C"}) {
    if (file.extension() == extension) return Language::cpp;
  }
  return std::nullopt;
}

std::string title(const Plan& plan, Role role, std::string_view mark) {
  const std::string problem =
      spec::printable(std::filesystem::path(plan.spec.document->source->name).filename().string());
  if (!is_judge(role))
    return fmt::format("{} {} for {}.\n", mark, role == Role::engine ? "A solution" : "A brute force",
                       problem);
  return fmt::format(
      "{0} {1} for {2}. Edit {3}().\n{0} It speaks testlib's protocol, or Kattis's if its third argument is "
      "a directory.\n",
      mark, role == Role::checker ? "A checker" : "An interactor", problem,
      role == Role::checker ? "check" : "interact");
}

std::string_view work_of(Role role) {
  return role == Role::engine ? "Solve it here, and print the answer."
                              : "Solve it here in the plainest way, and print the answer.";
}

std::string write(const spec::Spec& spec, Role role, Language language) {
  const Plan plan(spec, language);
  return language == Language::python ? python_program(plan, role) : cpp_program(plan, role);
}

}  // namespace lockstep::scaffold
