#include "testset/audit/programs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fuzz/findings/finding.hpp"
#include "runner/files.hpp"
#include "runner/language.hpp"

namespace lockstep::testset::audit {
namespace {

bool is_runnable_source(const Path& file) {
  return runner::is_regular_file(file) &&
         (runner::language_of(file) != nullptr || file.extension() == ".sh" || file.extension() == ".py3");
}

/// The file to start from, and then those that are compiled with it.
std::vector<Path> sources_of_program(const StoredProgram& program) {
  if (!std::filesystem::exists(program.path)) throw std::runtime_error("there is no such file");
  if (!std::filesystem::is_directory(program.path)) return {program.path};
  std::vector<Path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(program.path)) {
    if (is_runnable_source(entry)) files.push_back(entry);
  }
  if (files.empty()) throw std::runtime_error("it holds no source in a language that lockstep runs");
  const auto rank = [&](const Path& file) {
    const std::string text = runner::read_file(file);
    const bool starts = text.find("main(") != std::string::npos || text.find("main (") != std::string::npos;
    const bool named = file.stem() == "main" || file.stem() == "Main" || file.stem() == "__main__";
    return std::tuple(file.filename() != program.entry && file.stem() != program.entry, !named, !starts,
                      file.extension() == ".sh", file);
  };
  std::ranges::sort(files, {}, rank);
  const runner::Language* const language = runner::language_of(files[0]);
  const bool native = language != nullptr && language->abilities.takes_flags;
  if (!native && files[0].extension() != ".java") {
    const auto [unstated, unnamed, silent, script, file] = rank(files[0]);
    if (files.size() > 1 && unstated && unnamed && (silent || !std::get<2>(rank(files[1]))))
      throw std::runtime_error("it has several sources, and none is named main");
    return {files[0]};
  }
  // A source that another includes is not compiled again.
  std::string texts;
  for (const Path& file : files) texts += runner::read_file(file);
  std::vector<Path> sources{files[0]};
  for (const Path& file : std::span(files).subspan(1)) {
    const runner::Language* const own = runner::language_of(file);
    const bool alike = own == language || (native && own != nullptr && own->abilities.takes_flags);
    if (alike && texts.find(file.filename().string() + '"') == std::string::npos) sources.push_back(file);
  }
  return sources;
}

/// The compiler's first error, or else the first line.
std::string gist_of(const std::string& message) {
  const std::vector<std::string_view> lines = runner::split_lines(message);
  const auto error = std::ranges::find_if(
      lines, [](std::string_view line) { return line.find("rror") != std::string_view::npos; });
  return std::string(error != lines.end() ? *error : lines.empty() ? "" : lines[0]).substr(0, 300);
}

}  // namespace

std::string with_constants(const Problem& problem, std::string text) {
  for (const auto& [name, value] : problem.constants) {
    for (const std::string& mark : {"{{" + name + "}}", "{{" + name + ".value}}"}) {
      for (size_t at = 0; (at = text.find(mark, at)) != std::string::npos; at += value.size())
        text.replace(at, mark.size(), value);
    }
  }
  return text;
}

PackagePrograms::PackagePrograms(const Problem& problem, runner::BuildOptions options)
    : problem_(problem), options_(std::move(options)) {
  for (const Path& folder : problem.header_folders)
    options_.cxxflags += " " + fuzz::shell_word("-I" + folder.string());
  const auto require = [&](const std::optional<StoredProgram>& stored, bool has_stand_in) {
    std::optional<runner::Program> program = stored ? build(*stored) : std::nullopt;
    if (!stored || program) return program;
    if (!has_stand_in)
      throw std::runtime_error(
          fmt::format("no output can be judged without {}: {}", stored->name, gaps.back().why));
    gaps.back().why += "; lockstep's own comparison stands in for this standard checker";
    return program;
  };
  checker_ = require(problem.checker, problem.standard_checker.has_value());
  interactor_ = require(problem.interactor, false);
  for (const StoredProgram& stored : problem.validators) {
    if (auto program = build(stored)) validators_.emplace_back(stored.path, *program);
  }
}

runner::BuildOptions PackagePrograms::options_for(const StoredProgram& program) const {
  const std::vector<Path> sources = sources_of_program(program);
  runner::BuildOptions options = options_;
  options.folder = sources[0].parent_path();
  options.companions.assign(sources.begin() + 1, sources.end());
  if (sources[0] != program.path) options.cxxflags += " " + fuzz::shell_word("-I" + program.path.string());
  return options;
}

/// The scripts run in a copy, so that the package stays as it is.
runner::Program PackagePrograms::load_scripted(const StoredProgram& program) {
  namespace fs = std::filesystem;
  runner::ToolRunner& tools = copies_.emplace_back();
  const Path copy = tools.scratch() + "/program";
  fs::copy(program.path, copy, fs::copy_options::recursive);
  const auto script = [&](const char* name) {
    if (!runner::is_regular_file(copy / name))
      throw std::runtime_error("its build script leaves no file named run");
    fs::permissions(copy / name, fs::perms::owner_all, fs::perm_options::add);
    return (copy / name).string();
  };
  if (runner::is_regular_file(copy / "build")) {
    const runner::ToolRunner::Result result = tools.run({script("build")}, copy);
    if (!result.ok) throw std::runtime_error("its build script fails: " + gist_of(result.output));
  }
  return runner::Program::from_argument(script("run"));
}

runner::Program PackagePrograms::load(const StoredProgram& program) {
  if (runner::is_regular_file(program.path / "build") || runner::is_regular_file(program.path / "run"))
    return load_scripted(program);
  const Path file = sources_of_program(program)[0];
  if (!is_runnable_source(file)) {
    throw std::runtime_error(file.has_extension()
                                 ? fmt::format("lockstep does not run {} files", file.extension().string())
                                 : "its name does not tell its language");
  }
  const std::string text = runner::read_file(file);
  const std::string_view opening =
      std::string_view(text).substr(0, text.starts_with("#!") ? text.find('\n') : 0);
  const std::string dialect = program.dialect + std::string(opening);
  for (const char* old : {"python2", "python.2", "pypy2"}) {
    if (dialect.find(old) != std::string::npos) throw std::runtime_error("lockstep does not run Python 2");
  }
  if (file.extension() == ".sh")
    return runner::Program::from_argument("bash " + fuzz::shell_word(file.string()));
  const std::string filled = with_constants(problem_, text);
  if (file.extension() == ".py3")
    return runner::Program::from_source(Path(file).replace_extension(".py"), filled);
  return filled == text ? runner::Program::from_argument(file, options_for(program))
                        : runner::Program::from_source(file, filled, options_for(program));
}

std::optional<runner::Program> PackagePrograms::build(const StoredProgram& program) {
  try {
    runner::Program loaded = load(program);
    loaded.build();
    return loaded;
  } catch (const runner::Interrupted&) {
    throw;
  } catch (const runner::CompileError& error) {
    gaps.push_back({program.name, "it does not compile: " + gist_of(std::string(error.output()))});
  } catch (const std::runtime_error& error) {
    gaps.push_back({program.name, error.what()});
  }
  return std::nullopt;
}

bool PackagePrograms::validator_mentions(std::string_view word) const {
  return std::ranges::any_of(validators_, [&](const auto& validator) {
    return runner::try_read_file(validator.first).value_or("").find(word) != std::string::npos;
  });
}

void PackagePrograms::equip(fuzz::Setup& setup, const Terms& terms) const {
  setup.limits.memory_bytes = problem_.limits.memory_bytes;
  setup.limits.output_bytes = problem_.limits.output_bytes;
  setup.run = problem_.run;
  setup.checker = checker_;
  setup.interactor = interactor_;
  setup.convention = problem_.convention;
  setup.convention.args = terms.output_args;
  if (checker_ || interactor_) {
    // Only an output that is the answer, byte for byte, is spared the checker.
    setup.matching = {.layout = runner::Layout::exact};
  } else if (problem_.convention.protocol == runner::Protocol::kattis) {
    setup.matching = kattis_matching(terms.output_args);
  } else {
    setup.matching = problem_.standard_checker.value_or(runner::Matching());
  }
  setup.validator.reset();
  setup.further_validators.clear();
  for (const auto& [path, program] : validators_) {
    Words args = terms.validator_args;
    for (const auto& [name, own] : terms.args_by_validator) {
      if (name == path.filename() || name == path.stem()) args = own;
    }
    if (setup.validator) {
      setup.further_validators.push_back({program, std::move(args)});
    } else {
      setup.validator = program;
      setup.validator_args = std::move(args);
    }
  }
}

}  // namespace lockstep::testset::audit
