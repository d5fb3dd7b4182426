// Writes the start of a program for a problem: it reads the input under the spec's names.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "spec/spec.hpp"

namespace lockstep::scaffold {

enum class Role { engine, oracle, checker, interactor };
enum class Language { python, cpp };

/// By the file's extension.
std::optional<Language> language_of(const std::filesystem::path& file);

/// The whole source. Throws SpecError for a count that a program cannot know when it needs it.
std::string write(const spec::Spec& spec, Role role, Language language);

}  // namespace lockstep::scaffold
