#include "fuzz/findings/finding.hpp"

#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "spec/error.hpp"

namespace lockstep::fuzz {
namespace {

/// The value of an enumeration, up to `last`, that has this name.
template <class Enum>
std::optional<Enum> from_name(const std::string& name, Enum last) {
  for (int value = 0; value <= static_cast<int>(last); ++value) {
    if (to_string(static_cast<Enum>(value)) == name) return static_cast<Enum>(value);
  }
  return {};
}

std::string kept_text(std::string_view text) {
  constexpr size_t kLongest = 16'000;
  return spec::printable(text.substr(0, kLongest)) + (text.size() > kLongest ? "...\n" : "");
}

}  // namespace

std::string to_record(const Finding& finding) {
  const Failure& failure = finding.failure;
  nlohmann::ordered_json record{{"verdict", to_string(failure.verdict)},
                                {"flaky", failure.flaky},
                                {"engine", kept_text(finding.engine)},
                                {"build", finding.build},
                                {"sanitizer", failure.variant == runner::Variant::sanitized},
                                {"cause", finding.cause},
                                {"site", kept_text(failure.site)},
                                {"detail", kept_text(failure.detail)},
                                {"output", kept_text(failure.output)},
                                {"answered_by", to_string(failure.answered_by)},
                                {"undefined_behaviour", failure.undefined},
                                {"ordinary_build", failure.variant == runner::Variant::ordinary}};
  if (const auto& difference = failure.difference) {
    record["difference"] = {{"token", difference->token},
                            {"line", difference->line},
                            {"expected", kept_text(difference->expected)},
                            {"actual", kept_text(difference->actual)}};
  }
  if (!failure.hint.empty()) record["hint"] = failure.hint;
  if (!failure.errors.empty()) record["stderr"] = kept_text(failure.errors);
  if (!failure.dialogue.empty()) record["dialogue"] = kept_text(failure.dialogue);
  for (const ShownRun& run : failure.runs) {
    record["runs"].push_back({{"title", kept_text(run.title)}, {"output", kept_text(run.output)}});
    if (run.input) record["runs"].back()["input"] = kept_text(*run.input);
  }
  record.update({{"query_line", finding.query_line},
                 {"original_lines", finding.original_lines},
                 {"evaluations", finding.evaluations},
                 {"minimal", finding.minimal},
                 {"cases", finding.cases},
                 {"seconds", finding.seconds},
                 {"seed", finding.seed},
                 {"source", kept_text(finding.origin.source)},
                 {"mutations", finding.origin.mutations},
                 {"spec_hash", finding.spec_hash},
                 {"replay", kept_text(finding.replay)},
                 {"version", version()}});
  return record.dump(2) + "\n";
}

Finding from_record(std::string_view text) {
  try {
    const auto record = nlohmann::json::parse(text);
    Finding finding;
    Failure& failure = finding.failure;
    const auto verdict = from_name(record.at("verdict").get<std::string>(), Verdict::output_limit);
    if (!verdict) throw std::runtime_error("it has an unknown verdict");
    failure.verdict = *verdict;
    failure.answered_by = from_name(record.value("answered_by", ""), Answer::Source::other_engines)
                              .value_or(Answer::Source::none);
    if (record.value("ordinary_build", false)) failure.variant = runner::Variant::ordinary;
    if (record.value("sanitizer", false)) failure.variant = runner::Variant::sanitized;
    const auto take = [&]<class T>(const char* key, T& field) { field = record.value(key, T{}); };
    take("flaky", failure.flaky);
    take("site", failure.site);
    take("detail", failure.detail);
    take("output", failure.output);
    take("undefined_behaviour", failure.undefined);
    if (const auto found = record.find("difference"); found != record.end()) {
      failure.difference = {found->at("token"), found->at("line"), found->at("expected"),
                            found->at("actual")};
    }
    take("stderr", failure.errors);
    take("hint", failure.hint);
    take("dialogue", failure.dialogue);
    for (const auto& run : record.value("runs", nlohmann::json::array())) {
      failure.runs.push_back({run.at("title"), {}, run.at("output")});
      if (run.contains("input")) failure.runs.back().input = run["input"].get<std::string>();
    }
    take("engine", finding.engine);
    take("build", finding.build);
    take("cause", finding.cause);
    take("query_line", finding.query_line);
    take("original_lines", finding.original_lines);
    take("evaluations", finding.evaluations);
    take("minimal", finding.minimal);
    take("cases", finding.cases);
    take("seconds", finding.seconds);
    take("seed", finding.seed);
    take("source", finding.origin.source);
    take("mutations", finding.origin.mutations);
    take("spec_hash", finding.spec_hash);
    take("replay", finding.replay);
    return finding;
  } catch (const nlohmann::json::exception&) {
    throw std::runtime_error("it is not the JSON of a finding");
  }
}

std::string content_id(std::string_view text) {
  return fmt::format("{:016x}", XXH3_64bits(text.data(), text.size()));
}

std::string shell_word(std::string_view word) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("_-+./=:,@%").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  // What is printed escapes such bytes, and only this kind of quote reads that back.
  const bool escapes = spec::printable(word) != word || word.find('\n') != std::string_view::npos;
  std::string quoted = escapes ? "$'" : "'";
  for (const char c : word) {
    if (escapes && (c == '\'' || c == '\\' || c == '\n')) quoted += '\\';
    quoted += c == '\n' ? "n" : c == '\'' && !escapes ? R"('\'')" : std::string(1, c);
  }
  return spec::printable(quoted) + "'";
}

std::string shell_option(std::string_view name, std::string_view value) {
  return fmt::format(" --{}{}{}", name, value.starts_with('-') ? '=' : ' ', shell_word(value));
}

std::string_view version() { return LOCKSTEP_VERSION; }

}  // namespace lockstep::fuzz
