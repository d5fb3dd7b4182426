#include "runner/program.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "runner/embedded.hpp"
#include "runner/native.hpp"
#include "runner/recipe.hpp"

namespace lockstep::runner {
namespace {

// Raise it when a change to how a language is built makes older entries wrong.
constexpr std::string_view kBuildVersion = "3";
constexpr std::uintmax_t kMaxSourceBytes = 64 << 20;

std::string known_extensions() {
  std::string list;
  for (const Language& language : languages()) list += (list.empty() ? "" : ", ") + language.extensions[0];
  return list;
}

std::shared_ptr<Recipe> source_recipe(const std::string& name, const Language& language, Source source,
                                      const BuildOptions& options) {
  if (language.abilities.takes_flags) {
    source.tool = split_words(options.cxx);
    source.flags = split_words(options.cxxflags);
  }
  for (const std::string& path : options.companions)
    source.flags = source.flags + (extension(path) == ".c" ? Words{"-xc", path, "-xnone"} : Words{path});
  if (source.tool.empty()) source.tool = {std::string(language.tool)};
  const std::optional<std::string> tool = find_executable(source.tool[0]);
  if (!tool)
    throw std::runtime_error(name + ": " + std::string(language.name) + " needs " + source.tool[0] +
                             ", which is not installed");
  source.tool[0] = *tool;
  source.working_directory = std::filesystem::current_path();
  if (source.text.starts_with("\xef\xbb\xbf")) source.text.erase(0, 3);
  auto recipe = std::make_shared<Recipe>();
  recipe->name = name;
  recipe->source_path = source.on_disk ? source.path : "";
  recipe->language = &language;
  recipe->source = std::move(source);
  recipe->cache.emplace();
  return recipe;
}

Source read_source(const std::string& path) {
  if (std::filesystem::file_size(path) > kMaxSourceBytes)
    throw std::runtime_error(path + ": a source file may have 64 MB at most");
  const std::string whole = absolute_path(path);
  return {.path = whole, .on_disk = true, .folder = parent_path(whole), .text = read_file(path)};
}

bool is_python(const std::string& word) {
  const std::string name = file_name(word);
  return name.starts_with("python3") || name.starts_with("pypy3") || name == "python";
}

// The program runs in a scratch directory, so words that name files here are given their whole path.
std::string anchored(const std::string& word) {
  const std::size_t value = word.starts_with('-') ? word.find('=') + 1 : 0;
  const std::string path = word.substr(value);
  const bool is_number = path.find_first_not_of("0123456789") == std::string::npos;
  return is_number || path.starts_with('-') || !exists(path) ? word
                                                             : word.substr(0, value) + absolute_path(path);
}

std::shared_ptr<Recipe> command_recipe(const std::string& text, Words words) {
  std::optional<std::string> executable = find_executable(words[0]);
  // A bare name that is a file here means that file, as it does for a source.
  if (!executable || (words.size() == 1 && is_regular_file(words[0])))
    executable = find_executable(absolute_path(words[0]));
  if (!executable) {
    if (is_regular_file(words[0])) {
      throw std::runtime_error(words[0] +
                               (words.size() > 1 && language_of(words[0])
                                    ? ": a source file takes no arguments"
                                    : ": neither executable nor a source file (" + known_extensions() + ")"));
    }
    if (exists(words[0])) throw std::runtime_error(words[0] + ": is a directory, not a program");
    throw std::runtime_error(text + ": no such file or command");
  }
  for (std::string& word : words) word = anchored(word);
  words[0] = *executable;
  auto recipe = std::make_shared<Recipe>();
  recipe->name = text;
  recipe->command = std::move(words);
  recipe->source.working_directory = std::filesystem::current_path();
  recipe->cache.emplace();
  return recipe;
}

}  // namespace

CompileError::CompileError(const std::string& program, const std::string& output)
    : std::runtime_error("cannot compile " + program + ":\n" + output),
      output_offset_(std::string_view("cannot compile :\n").size() + program.size()) {}

Id Recipe::key() const {
  if (progress().key == 0) {
    Words facts = source.flags + Words{std::string(kBuildVersion), source.path, source.folder, source.text};
    if (language->abilities.takes_flags) facts = facts + native_flags(source);
    if (!source.flags.empty()) facts.push_back(source.working_directory);
    for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) {
      facts.push_back(environment(variable));
    }
    facts.emplace_back(embedded::runner_java_host());
    progress().key = hash_of(facts, hash_of(embedded::runner_runtime(), tool_identity(source)));
  }
  return progress().key;
}

Id Recipe::entry(Variant variant) const {
  const Id plain = progress().entry;
  if (plain == 0 || variant == Variant::plain) return plain;
  return hash_of("variant " + std::to_string(static_cast<int>(variant)), plain);
}

void Recipe::build(Variant variant) const {
  if (!language) return;
  if (entry(variant) != 0 && cache->has(entry(variant))) return;
  const auto mixed = [&] {
    return std::runtime_error(name + ": a file that it includes has changed since lockstep first built it");
  };
  if (variant == Variant::plain) {
    const Id made = cache->obtain(key(), [&](ToolRunner& tools, const std::string& directory) {
      return language->build({source, variant, *cache, tools, directory});
    });
    if (Id known = 0; !progress().entry.compare_exchange_strong(known, made) && known != made) throw mixed();
    return;
  }
  build(Variant::plain);
  const Id plain = entry(Variant::plain);
  const Fd pin = cache->pin(plain);
  cache->ensure(entry(variant), [&](ToolRunner& tools, const std::string& directory) {
    Words inputs = language->build({source, variant, *cache, tools, directory, cache->directory(plain)});
    if (!cache->inputs_of(key()).empty() && cache->entry_for(key()) != plain) throw mixed();
    return inputs;
  });
}

Artifact Recipe::artifact(Variant variant, Fd& pin) const {
  if (function || model) return {};
  if (!language) {
    Artifact artifact =
        command.size() == 1 ? describe_executable(command[0], *cache) : Artifact{.command = command};
    // `java Main` and `python3 -m solution` look in the working directory.
    const std::string tool = file_name(command[0]);
    const char* const search_path = tool == "java" ? "CLASSPATH" : is_python(tool) ? "PYTHONPATH" : nullptr;
    if (search_path && environment(search_path).empty()) {
      artifact.environment.push_back(search_path + ("=" + source.working_directory));
    }
    return artifact;
  }
  build(variant);
  pin = cache->pin(entry(variant));
  const std::string directory = cache->directory(entry(variant));
  Artifact artifact = language->describe(source, directory, *cache);
  artifact.directory = directory;
  return artifact;
}

void Recipe::record_failure(Variant variant, std::string_view message) const {
  Progress::Failure& failure = progress().failures[static_cast<int>(variant)];
  message.copy(failure.message, sizeof failure.message - 1);
  failure.happened = true;
}

Program Program::from_argument(const std::string& text, const BuildOptions& options) {
  const Words words = exists(text) ? Words{text} : split_words(text);
  if (words.empty() || words[0].empty()) throw std::runtime_error("a program's name is empty");
  const Language* const language = is_regular_file(words.back()) ? language_of(words.back()) : nullptr;
  const bool runs_jar =
      words.size() == 3 && words[0] == "java" && words[1] == "-jar" && extension(words[2]) == ".jar";
  if (language && (words.size() == 1 || runs_jar))
    return Program(source_recipe(text, *language, read_source(words.back()), options));
  if (language && language->name == "Python" && words.size() == 2 && is_python(words[0])) {
    Source source = read_source(words[1]);
    source.tool = {words[0]};
    return Program(source_recipe(text, *language, std::move(source), options));
  }
  return Program(command_recipe(text, words));
}

Program Program::from_source(const std::string& name, std::string_view text, const BuildOptions& options) {
  const Language* const language = language_of(name);
  return Program(source_recipe(name, language ? *language : languages()[0],
                               {.path = name, .folder = options.folder, .text = std::string(text)}, options));
}

Program Program::from_function(const std::string& name, Function function, bool instrumented) {
  if (!function) throw std::invalid_argument(name + ": no function");
  auto recipe = std::make_shared<Recipe>();
  recipe->name = name;
  recipe->function = std::move(function);
  recipe->instrumented = instrumented;
  return Program(recipe);
}

Program Program::from_model(const std::string& name, Model model) {
  auto recipe = std::make_shared<Recipe>();
  recipe->name = name;
  recipe->model = std::move(model);
  return Program(recipe);
}

const std::string& Program::name() const { return recipe_->name; }
const std::string& Program::source_path() const { return recipe_->source_path; }
std::string_view Program::source_text() const { return recipe_->source.text; }
bool Program::is_function() const { return static_cast<bool>(recipe_->function); }

bool Program::supports(Variant variant) const {
  if (variant == Variant::plain || (variant == Variant::sanitized && recipe_->model)) return true;
  return recipe_->language ? std::ranges::count(recipe_->language->abilities.variants, variant) > 0
                           : variant == Variant::coverage && recipe_->instrumented;
}

void Program::build(Variant variant) const {
  if (!supports(variant)) throw std::invalid_argument(name() + " has no such build");
  recipe_->build(variant);
}

bool Program::ready(Variant variant) const {
  if (!supports(variant)) return false;
  if (!recipe_->language) return true;
  if (Id unknown = 0; recipe_->entry(Variant::plain) == 0) {
    recipe_->progress().entry.compare_exchange_strong(unknown,
                                                      recipe_->cache->find(recipe_->key()).value_or(0));
  }
  return recipe_->entry(variant) != 0 && exists(recipe_->cache->directory(recipe_->entry(variant)));
}

std::optional<std::string> Program::failure(Variant variant) const {
  const Recipe::Progress::Failure& failure = recipe_->progress().failures[static_cast<int>(variant)];
  return failure.happened ? std::optional<std::string>(failure.message) : std::nullopt;
}

std::string Program::code_id() const {
  if (recipe_->language == nullptr || !recipe_->language->abilities.takes_flags)
    return to_hex(hash_of(std::string(source_text())));
  Fd pin;
  return to_hex(hash_of(read_file(recipe_->artifact(Variant::plain, pin).command[0])));
}

std::string Program::build_id() const {
  if (recipe_->language) {
    build();
  } else if (recipe_->progress().entry == 0) {
    Id id = hash_of(name());
    for (const std::string& word : is_function() ? Words{"/proc/self/exe"} : recipe_->command) {
      id = hash_of(word, id ^ (is_regular_file(word) ? fingerprint(word) : 0));
    }
    recipe_->progress().entry = id;
  }
  return to_hex(recipe_->progress().entry);
}

}  // namespace lockstep::runner
