#include "cli/options.hpp"

#include <fmt/format.h>

#include <boost/program_options.hpp>
#include <charconv>
#include <filesystem>
#include <limits>
#include <sstream>

#include "runner/files.hpp"
#include "spec/syntax/parser.hpp"

namespace lockstep::cli {
namespace {

namespace po = boost::program_options;

constexpr const char* kConfFile = "lockstep.conf";

constexpr Option kSharedOptions[] = {
    {"engine", "PROGRAM",
     "a program under test: a source file, an executable or a quoted command line; may be repeated", true},
    {"oracle", "PROGRAM", "a naive program, trusted on the cases that it can finish"},
    {"reference", "PROGRAM", "a fast program, trusted at full size"},
    {"checker", "PROGRAM", "judges outputs, where several answers are right"},
    {"interactor", "PROGRAM", "talks to the engine and judges it; the spec describes the file that it reads"},
    {"validator", "PROGRAM", "filters cases by what the spec cannot say"},
    {"protocol", "NAME", "of the checker, the interactor and the validator: testlib (default) or kattis"},
    {"full-score", "N", "the score that passes, where a checker or an interactor gives scores"},
    {"generator", "PROGRAM", "adds cases of your own; it is called with a seed"},
    {"problem", "PROBLEM", "the same as the PROBLEM argument"},
    {"subtask", "NAME", "keeps to one of the spec's subtasks"},
    {"where", "CONDITIONS", "narrows the spec, as in \"n <= 5, x <= 100\""},
    {"oracle-where", "CONDITIONS", "the cases that the oracle can be asked about"},
    {"corpus", "DIR", "where cases are kept (default: .lockstep/NAME)"},
    {"seed", "N", "below 2^53 (default: a random one, which is printed)"},
    {"jobs,j", "N", "how many cores to use (default: all)"},
    {"time-limit", "TIME", "CPU time per case, such as 1.5s (default: the spec's)"},
    {"memory-limit", "SIZE", "such as 256MB (default: the spec's)"},
    {"output-limit", "SIZE", "(default: 64MB)"},
    {"tolerance", "ERROR", "the absolute or relative error allowed in numbers (default: the spec's)"},
    {"ignore-case", "", "compares outputs without letter case"},
    {"compare", "WAY", "tokens (default); lines, where only blanks at their ends may differ; or exact"},
    {"cross-check", "", "makes it a finding when engines disagree and nothing trusted answers"},
    {"cxx", "COMMAND", "the C++ compiler (default: g++)"},
    {"cxxflags", "FLAGS", "further flags for it"},
    {"no-sanitize", "", "leaves out the sanitizer builds"},
    {"runner", "TIER", "auto (default), snapshot, fork-server or spawn"},
    {"input-file", "NAME", "programs read this file"},
    {"output-file", "NAME", "programs write this file"},
    {"json", "", "prints one JSON object on stdout"},
    {"junit", "FILE", "also writes a JUnit XML report"},
    {"help,h", "", "shows this help"},
};

po::options_description to_boost(const std::string& title, std::span<const Option> options) {
  po::options_description description(title, 100, 60);
  for (const Option& option : options) {
    const std::string name(option.name);
    const std::string help(option.help);
    if (option.value.empty()) {
      description.add_options()(name.c_str(), help.c_str());
    } else {
      description.add_options()(name.c_str(),
                                po::value<std::vector<std::string>>()->value_name(std::string(option.value)),
                                help.c_str());
    }
  }
  return description;
}

const Option* find_option(std::span<const Option> options, std::string_view name) {
  const auto found = std::ranges::find(options, name, &Option::long_name);
  return found == options.end() ? nullptr : &*found;
}

std::string suggestion(std::span<const Option> options, std::string_view name, std::string_view prefix) {
  name.remove_prefix(std::min(name.find_first_not_of('-'), name.size()));
  name = name.substr(0, std::min<size_t>(name.find('='), 40));
  const auto distance = [&](const Option& option) {
    return name.size() > 1 && option.long_name().starts_with(name)
               ? 1
               : spec::edit_distance(name, option.long_name());
  };
  const Option& nearest = *std::ranges::min_element(options, {}, distance);
  return distance(nearest) <= 2 && name.size() > 1
             ? fmt::format("; did you mean {}{}?", prefix, nearest.long_name())
             : "";
}

std::string trimmed(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\r");
  return first == std::string_view::npos
             ? ""
             : std::string(text.substr(first, text.find_last_not_of(" \t\r") - first + 1));
}

}  // namespace

std::span<const Option> shared_options() { return kSharedOptions; }

bool serves_pairs(const Option& option) {
  constexpr std::string_view kRefused[] = {
      "engine",      "oracle",     "reference",   "checker", "problem",    "oracle-where",
      "tolerance",   "input-file", "output-file", "lines",   "interactor", "full-score",
      "ignore-case", "compare",    "cross-check", "watch",   "debug"};
  return std::ranges::find(kRefused, option.name) == std::end(kRefused);
}

Arguments Arguments::parse(const std::vector<std::string>& words, std::span<const Option> own,
                           std::span<const Option> elsewhere, bool use_conf) {
  std::vector<Option> accepted(own.begin(), own.end());
  std::ranges::copy_if(kSharedOptions, std::back_inserter(accepted),
                       [&](const Option& option) { return find_option(own, option.long_name()) == nullptr; });
  const po::options_description description = to_boost("", accepted);
  Arguments arguments;
  try {
    const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
    for (const po::option& given :
         po::command_line_parser(words).options(description).style(style).run().options) {
      if (given.position_key >= 0) {
        arguments.positional.push_back(given.value.at(0));
        continue;
      }
      const Option& option = *find_option(accepted, given.string_key);
      if (arguments.has(given.string_key) && !option.repeatable && !option.value.empty())
        throw UsageError("--" + given.string_key + " is given twice");
      const bool swallowed = given.original_tokens.size() > 1 && given.value[0].starts_with("--") &&
                             find_option(accepted, given.value[0].substr(2)) != nullptr;
      if (swallowed) throw UsageError(fmt::format("--{} needs a value: {}", given.string_key, option.value));
      Value& value = arguments.values_[given.string_key];
      value.from_flag = true;
      value.words.insert(value.words.end(), given.value.begin(), given.value.end());
    }
  } catch (const po::unknown_option& error) {
    throw UsageError("unknown option " + error.get_option_name() +
                     suggestion(accepted, error.get_option_name(), "--"));
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
  if (use_conf && !arguments.has("help") && std::filesystem::exists(kConfFile))
    arguments.read_conf(accepted, elsewhere);
  return arguments;
}

/// Boost's reader would cut a value at any # and cannot name the line of a mistake, hence this one.
void Arguments::read_conf(std::span<const Option> accepted, std::span<const Option> elsewhere) {
  std::string text = runner::read_file(kConfFile);
  if (spec::is_utf16(text)) throw UsageError(fmt::format("{} is UTF-16; save it as UTF-8", kConfFile));
  std::istringstream lines(text.starts_with("\ufeff") ? text.substr(3) : text);
  size_t number = 0;
  for (std::string line; std::getline(lines, line);) {
    const auto fail = [&, at = ++number](const std::string& problem) {
      throw UsageError(fmt::format("{}:{}: {}", kConfFile, at, problem));
    };
    line = trimmed(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
    if (line.empty() || line[0] == '#') continue;
    const size_t equals = line.find('=');
    if (equals == std::string::npos) fail("expected NAME = VALUE, found " + spec::quoted_token(line));
    const std::string name = trimmed(line.substr(0, equals));
    std::string word = trimmed(line.substr(equals + 1));
    if (word.size() > 1 && word[0] == '"' && word.find('"', 1) == word.size() - 1)
      word = word.substr(1, word.size() - 2);
    const Option* option = find_option(accepted, name);
    if (option == nullptr && find_option(elsewhere, name) == nullptr)
      fail("unknown option " + spec::quoted_token(name) + suggestion(accepted, name, ""));
    if (option == nullptr || is_flag(name)) continue;
    if (option->value.empty() && word != "true" && word != "false") fail(name + " is true or false");
    if (has(name) && !option->repeatable) fail(name + " is set twice");
    if (!option->value.empty() || word == "true") values_[name].words.push_back(word);
  }
}

std::vector<std::string> Arguments::list(const std::string& name) const {
  return has(name) ? values_.at(name).words : std::vector<std::string>();
}

std::optional<std::string> Arguments::text(const std::string& name) const {
  const std::vector<std::string> words = list(name);
  return words.empty() ? std::nullopt : std::optional(words.back());
}

void Arguments::reject(const std::string& name, const std::string& expected) const {
  throw UsageError(fmt::format("{}{} is {}; expected {}",
                               is_flag(name) ? "--" : std::string(kConfFile) + ": ", name,
                               spec::quoted_token(text(name).value_or("")), expected));
}

std::optional<uint64_t> Arguments::number(const std::string& name, uint64_t least, uint64_t most) const {
  const auto word = text(name);
  if (!word) return {};
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(word->data(), word->data() + word->size(), value);
  if (error != std::errc() || end != word->data() + word->size() || value < least || value > most)
    reject(name, fmt::format("a whole number from {} to {}", least, most));
  return value;
}

std::optional<double> Arguments::seconds(const std::string& name) const {
  const auto word = text(name);
  if (!word) return {};
  if (*word == "forever") return std::numeric_limits<double>::infinity();
  const auto value = spec::parse_seconds(*word);
  if (!value) reject(name, "a time such as 500ms, 90s, 10m or 8h");
  return value;
}

std::optional<uint64_t> Arguments::bytes(const std::string& name) const {
  const auto word = text(name);
  if (!word) return {};
  const auto value = spec::parse_bytes(*word);
  if (!value) reject(name, "a size such as 256MB or 1GB");
  return value;
}

std::optional<size_t> Arguments::choice(const std::string& name,
                                        const std::vector<std::string_view>& choices) const {
  const auto word = text(name);
  if (!word) return {};
  const auto found = std::ranges::find(choices, *word);
  if (found != choices.end()) return found - choices.begin();
  std::string expected = "one of";
  for (const std::string_view choice : choices)
    expected += fmt::format("{} {}", choice == choices[0] ? "" : ",", choice);
  reject(name, expected);
}

std::string describe(const std::string& title, std::span<const Option> options) {
  std::ostringstream text;
  text << to_boost(title, options);
  return text.str();
}

}  // namespace lockstep::cli
