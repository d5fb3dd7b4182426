#include "draft/text.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <unordered_map>

namespace lockstep::draft {
namespace {

constexpr std::pair<std::string_view, std::string_view> kShorthands[] = {
    {"<n>", "(<N>)"},
    {"<N>", R"((?:<F>|\d+|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten)\b))"},
    {"<F>", R"((?:\$[^$]*\$))"},
    {"<f>", R"(\$([^$]*)\$)"},
    {"<C>", "(?:`[^`]*`)"},
    {"<c>", "`([^`]*)`"},
    {"<TEST>",
     "(?:test[ -]?case|test set|test|case|data ?set|sets? of (?:input|test)(?: data)?|input(?: data)? "
     "set|scenario)"},
    {"<QUERY>", "(?:quer(?:y|ies)|operations?|events?|requests?|updates?|commands?|actions?)"},
};

const RE2& compiled(const char* pattern) {
  thread_local std::unordered_map<const char*, std::unique_ptr<RE2>> cache;
  auto& entry = cache[pattern];
  if (entry) return *entry;
  std::string text = pattern;
  for (const auto& [shorthand, meaning] : kShorthands) text = replace_text(text, shorthand, meaning);
  RE2::Options options(RE2::Latin1);
  options.set_log_errors(false);
  auto expression = std::make_unique<RE2>(text, options);
  if (!expression->ok()) throw std::logic_error(concat("bad pattern ", pattern, ": ", expression->error()));
  entry = std::move(expression);
  return *entry;
}

Match run_pattern(const char* pattern, std::string_view text, size_t from, RE2::Anchor anchor) {
  const RE2& expression = compiled(pattern);
  const re2::StringPiece whole(text.empty() ? "" : text.data(), text.size());
  std::vector<re2::StringPiece> groups(expression.NumberOfCapturingGroups() + 1);
  Match found;
  if (!expression.Match(whole, from, text.size(), anchor, groups.data(), static_cast<int>(groups.size()))) {
    return found;
  }
  for (const auto& group : groups) found.groups.emplace_back(group.begin(), group.end());
  found.begin = groups[0].data() - whole.data();
  found.end = found.begin + groups[0].size();
  return found;
}

int nesting_of(char c) {
  return c == '(' || c == '{' || c == '[' ? 1 : c == ')' || c == '}' || c == ']' ? -1 : 0;
}

}  // namespace

Match match(const char* pattern, std::string_view text) {
  return run_pattern(pattern, text, 0, RE2::ANCHOR_BOTH);
}

Match search(const char* pattern, std::string_view text) {
  return run_pattern(pattern, text, 0, RE2::UNANCHORED);
}

bool has(const char* pattern, std::string_view text) {
  return RE2::PartialMatch(re2::StringPiece(text.empty() ? "" : text.data(), text.size()), compiled(pattern));
}

std::vector<Match> search_all(const char* pattern, std::string_view text) {
  std::vector<Match> all;
  for (size_t from = 0; from <= text.size();) {
    Match found = run_pattern(pattern, text, from, RE2::UNANCHORED);
    if (!found) break;
    from = std::max(found.end, found.begin + 1);
    all.push_back(std::move(found));
  }
  return all;
}

Match consume(const char* pattern, std::string& text) {
  Match found = run_pattern(pattern, text, 0, RE2::ANCHOR_START);
  text.erase(0, found.end);
  return found;
}

std::string replace(const char* pattern, std::string text, const char* with) {
  RE2::GlobalReplace(&text, compiled(pattern), with);
  return text;
}

std::string replace_text(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    out.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return out.append(text);
}

std::string trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return std::string(text);
}

std::string lower(std::string_view text) {
  std::string out(text);
  for (char& c : out) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return out;
}

Strings split(std::string_view text, char separator) {
  Strings parts(1);
  for (const char c : text) {
    if (c == separator) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

Strings split_outside(std::string_view text, char separator) {
  Strings parts(1);
  int depth = 0;
  for (const char c : text) {
    depth += nesting_of(c);
    if (c == separator && depth == 0) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

Strings words_of(std::string_view text) {
  Strings words;
  bool inside = false;
  for (const char c : text) {
    if (!is_blank(c) && !inside) words.emplace_back();
    inside = !is_blank(c);
    if (inside) words.back() += c;
  }
  return words;
}

std::string join(const Strings& parts, std::string_view separator) {
  std::string out;
  for (size_t i = 0; i < parts.size(); ++i) out.append(i == 0 ? "" : separator).append(parts[i]);
  return out;
}

size_t closing(std::string_view text, size_t open) {
  int depth = 0;
  for (size_t at = open; at < text.size(); ++at) {
    depth += nesting_of(text[at]);
    if (depth <= 0) return at == open ? std::string_view::npos : at;
  }
  return std::string_view::npos;
}

bool is_integer(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && std::all_of(text.begin(), text.end(), is_digit);
}

}  // namespace lockstep::draft
