#include "api/transcript.hpp"

#include <sys/mman.h>

#include <cctype>
#include <cstring>

#include "spec/scanner.hpp"
#include "spec/text.hpp"

namespace lockstep::api {

struct Transcript::Log {
  size_t size;
  size_t last_step;
  bool needs_oracle;
  bool is_full;
  detail::Running running;
  char records[64 << 20];  ///< each is a kind and two texts that end in NUL
};

namespace {

constexpr size_t kShortestLoop = 5;
constexpr size_t kMostStatements = 400;
constexpr size_t kLongestStatement = 200'000;

/// A statement, split into its integer literals and the rest.
struct Pattern {
  std::vector<std::string_view> between;
  std::vector<spec::Int> numbers;
};

/// A number between braces must keep its type, which only an exact one does in a sum.
Pattern pattern_of(std::string_view statement, bool exact) {
  const auto is_digit = [&](size_t at) {
    return at < statement.size() && std::isdigit(static_cast<unsigned char>(statement[at])) != 0;
  };
  Pattern pattern;
  size_t start = 0;
  char quote = 0;
  int braces = 0;
  for (size_t at = 1; at < statement.size(); ++at) {
    const char c = statement[at];
    if (quote != 0 || c == '"' || c == '\'') {
      at += c == '\\' ? 1 : 0;
      quote = quote == 0 ? c : c == quote ? '\0' : quote;
      continue;
    }
    braces += c == '{' ? 1 : c == '}' ? -1 : 0;
    if (!is_digit(at + (c == '-' ? 1 : 0)) || std::strchr("({ ", statement[at - 1]) == nullptr ||
        (braces > 0 && !exact))
      continue;
    size_t end = at + 1;
    while (is_digit(end)) ++end;
    if (end == statement.size() || std::strchr("uL,)}", statement[end]) == nullptr) continue;
    pattern.between.push_back(statement.substr(start, at - start));
    pattern.numbers.push_back(
        spec::scan_number(statement.substr(at, end - at), 0).value_or(spec::ScannedNumber()).value);
    at = (start = end) - 1;
  }
  pattern.between.push_back(statement.substr(start));
  return pattern;
}

std::string loop_of(const Pattern& first, const Pattern& second, size_t count) {
  std::string body(first.between[0]);
  for (size_t i = 0; i < first.numbers.size(); ++i) {
    std::string_view rest = first.between[i + 1];
    const std::string suffix(rest.substr(0, rest.find_first_not_of("uL")));
    rest.remove_prefix(suffix.size());
    const spec::Int start = first.numbers[i];
    const spec::Int step = second.numbers[i] - start;
    const spec::Int span = spec::magnitude(step) * (count - 1);
    const bool overflows =
        suffix.empty() && (span > INT32_MAX || spec::magnitude(start + step * (count - 1)) > INT32_MAX);
    const std::string stride =
        spec::magnitude(step) == 1 && !overflows
            ? "i"
            : "i * " + spec::to_string(spec::magnitude(step)) + (overflows ? "L" : suffix);
    const std::string origin = spec::to_string(start) + suffix;
    const std::string move = (step > 0 ? " + " : " - ") + stride;
    const std::string sum = step == 0 ? origin : origin == "0" && step > 0 ? stride : origin + move;
    const bool stays_int =
        std::max(spec::magnitude(start), spec::magnitude(start + step * (count - 1))) <= INT32_MAX;
    body.append(overflows && stays_int ? "static_cast<int>(" + sum + ')' : sum).append(rest);
  }
  const bool is_block = body.find("; ") != std::string::npos;
  return "for (int i = 0; i < " + std::to_string(count) + "; ++i) " + (is_block ? "{ " + body + " }" : body);
}

std::vector<std::string> folded(const std::vector<std::string>& statements, bool exact) {
  std::vector<Pattern> patterns;
  patterns.reserve(statements.size());
  for (const std::string& statement : statements) patterns.push_back(pattern_of(statement, exact));
  const auto goes_on = [&](size_t first, size_t next) {
    if (next == patterns.size() || patterns[next].between != patterns[first].between) return false;
    for (size_t i = 0; i < patterns[next].numbers.size(); ++i) {
      if (patterns[next].numbers[i] - patterns[next - 1].numbers[i] !=
          patterns[first + 1].numbers[i] - patterns[first].numbers[i])
        return false;
    }
    return true;
  };
  std::vector<std::string> lines;
  for (size_t first = 0, count = 1; first < statements.size(); first += count) {
    for (count = 1; goes_on(first, first + count);) ++count;
    if (count < kShortestLoop) count = 1;
    lines.push_back(count == 1 ? statements[first] : loop_of(patterns[first], patterns[first + 1], count));
  }
  return lines;
}

}  // namespace

Transcript::Transcript() {
  void* memory =
      mmap(nullptr, sizeof(Log), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  log_ = {static_cast<Log*>(memory), [](Log* log) { munmap(log, sizeof(Log)); }};
}

void Transcript::append(char kind, std::string_view first, std::string_view second) {
  const std::string record = (kind + std::string(first) + '\0').append(second) + '\0';
  log_->is_full |= log_->size + record.size() > sizeof log_->records;
  if (!log_->is_full) log_->size += record.copy(log_->records + log_->size, record.size());
}

void Transcript::write(std::string_view engine, std::string_view oracle) {
  log_->last_step = log_->size;
  append('s', engine, oracle);
}

void Transcript::rewrite(std::string_view engine, std::string_view oracle) {
  log_->size = log_->last_step;
  append('s', engine, oracle);
}

void Transcript::remark(std::string_view text) { append('r', spec::printable(text), ""); }

void Transcript::define(std::string_view engine, std::string_view oracle) { append('d', engine, oracle); }

void Transcript::need_oracle() { log_->needs_oracle = true; }

void Transcript::try_out() { before_trial_ = {log_->size, log_->needs_oracle}; }

void Transcript::take_back() { std::tie(log_->size, log_->needs_oracle) = before_trial_; }

detail::Running& Transcript::running() { return log_->running; }

std::string Transcript::text(bool exact) const {
  std::string text;
  std::vector<std::string> statements;
  for (const char* at = log_->records; at < log_->records + log_->size;) {
    const char kind = *at++;
    std::string statement = at;
    const std::string_view oracle = at += statement.size() + 1;
    at += oracle.size() + 1;
    if (log_->needs_oracle && !oracle.empty())
      statement.append(statement.empty() ? "" : kind == 'd' ? "\n" : " ").append(oracle);
    if (statement.empty()) continue;
    if (kind == 'd') {
      text += statement + '\n';
    } else if (kind == 's' || statements.empty()) {
      statements.push_back((kind == 'r' ? "// " : "") + statement);
    } else {
      statements.back() +=
          (statements.back().find("  // ") == std::string::npos ? "  // " : "\n// ") + statement;
    }
  }
  const std::vector<std::string> lines = folded(statements, exact);
  const size_t dropped = lines.size() - std::min(lines.size(), kMostStatements);
  if (dropped > 0)
    text += "// " + std::to_string(dropped) + " earlier calls are left out; the saved case has them.\n";
  for (size_t i = dropped; i < lines.size(); ++i)
    text += lines[i].substr(0, kLongestStatement) + (lines[i].size() > kLongestStatement ? " ...\n" : "\n");
  return spec::printable(log_->is_full ? text + "// The later calls are left out; the saved case has them.\n"
                                       : text);
}

}  // namespace lockstep::api
