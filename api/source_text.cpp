#include "api/source_text.hpp"

#include <algorithm>
#include <cctype>
#include <climits>
#include <fstream>
#include <sstream>

namespace lockstep::api {
namespace {

bool is_in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

size_t past(std::string_view text, std::string_view end, size_t from) {
  return std::min(text.find(end, from), text.size() - std::min(text.size(), end.size())) + end.size();
}

size_t token_length(std::string_view text) {
  if (text.starts_with("//")) return past(text, "\n", 0);
  if (text.starts_with("/*")) return past(text, "*/", 2);
  if (text.starts_with("R\""))
    return past(text, ')' + std::string(text.substr(2, text.find('(') - 2)) + '"', 2);
  size_t length = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (length < text.size() && text[length] != text[0] && text[length] != '\n')
      length += text[length] == '\\' ? 2 : 1;
    return length + 1;
  }
  const bool is_number = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  while (is_in_word(text[0]) && length < text.size() &&
         (is_in_word(text[length]) || (is_number && text[length] == '\'')))
    ++length;
  return text.starts_with("::") || text.starts_with("->") ? 2 : length;
}

}  // namespace

SourceText::SourceText(const char* file) {
  if (file != nullptr) text_ = (std::ostringstream() << std::ifstream(file).rdbuf()).str();
  int line = 1;
  for (std::string_view rest = text_; !rest.empty();) {
    const std::string_view token = rest.substr(0, token_length(rest));
    if (std::isspace(static_cast<unsigned char>(token[0])) == 0 && !token.starts_with("//") &&
        !token.starts_with("/*"))
      tokens_.push_back({token, line});
    line += static_cast<int>(std::ranges::count(token, '\n'));
    rest.remove_prefix(token.size());
  }
}

SourceText::Stretch SourceText::expression(size_t first) const {
  int brackets = 0;
  int angles = 0;  // outside all brackets, these hold a template's arguments
  size_t end = first;
  for (; end < tokens_.size(); ++end) {
    const std::string_view token = at(end);
    brackets += token == "(" || token == "[" || token == "{"   ? 1
                : token == ")" || token == "]" || token == "}" ? -1
                                                               : 0;
    if (brackets == 0) angles += token == "<" ? 1 : token == ">" ? -1 : 0;
    if (brackets < 0 || (brackets == 0 && (token == ";" || (token == "," && angles <= 0)))) break;
  }
  return {first, end};
}

/// Later lines lose the indentation that they share.
std::string SourceText::text_of(Stretch stretch) const {
  std::istringstream lines(std::string(at(stretch.first).begin(), at(stretch.end - 1).end()));
  std::vector<std::string> all;
  size_t margin = std::string::npos;
  for (std::string line; std::getline(lines, line); all.push_back(line)) {
    if (line.ends_with('\r')) line.pop_back();
    if (!all.empty()) margin = std::min(margin, line.find_first_not_of(" \t"));
  }
  std::string text = all[0];
  for (size_t i = 1; i < all.size(); ++i) text += '\n' + all[i].substr(std::min(margin, all[i].size()));
  return text;
}

/// The m of [](auto& side, int a, int b) { return side.m(a, b); }; else nothing.
std::string SourceText::forwarded_member(Stretch lambda) const {
  size_t next = lambda.first + 3;
  if (at(lambda.first + 1) != "]" || at(lambda.first + 2) != "(") return "";
  std::vector<std::string_view> names;
  for (; at(next - 1) != ")" && next < lambda.end; ++next)
    names.push_back(at((next = expression(next).end) - 1));
  if (at(next++) != "{") return "";
  if (at(next) == "return") ++next;
  const std::string_view member = at(next + 2);
  std::vector<std::string_view> due{names[0], ".", member, "("};
  for (size_t i = 1; i < names.size(); ++i) {
    if (i > 1) due.emplace_back(",");
    due.push_back(names[i]);
  }
  due.insert(due.end(), {")", ";", "}"});
  const bool forwards = next + due.size() == lambda.end &&
                        std::ranges::all_of(due, [&](std::string_view token) { return at(next++) == token; });
  return forwards ? std::string(member) : "";
}

SourceText::Callee SourceText::callee(Stretch stretch) const {
  if (at(stretch.first) == "[") {
    std::string member = forwarded_member(stretch);
    return member.empty() ? Callee{.lambda = text_of(stretch)} : Callee{.member = std::move(member)};
  }
  // A variable may be out of a test's sight, so its lambda is quoted.
  for (size_t earlier = stretch.first; stretch.end == stretch.first + 1 && earlier-- > 0;) {
    if (at(earlier) == "auto" && at(earlier + 1) == at(stretch.first) && at(earlier + 2) == "=" &&
        at(earlier + 3) == "[")
      return callee(expression(earlier + 3));
  }
  if (at(stretch.first) == "&" && at(stretch.end - 2) == "::" && is_in_word(at(stretch.end - 1)[0]))
    return {.name = text_of({stretch.first + 1, stretch.end}), .member = std::string(at(stretch.end - 1))};
  const bool is_name = at(stretch.end - 1) != ")" && at(stretch.end - 1) != "}";
  return is_name && at(stretch.first) != "&" ? Callee{.name = text_of(stretch)}
                                             : Callee{.lambda = text_of(stretch)};
}

SourceText::Callee SourceText::argument(std::string_view function, std::string_view label, int line,
                                        size_t index) const {
  Stretch nearest;
  int least = INT_MAX;
  for (size_t name = 0; name < tokens_.size(); ++name) {
    if (at(name) != function || at(name + 1) != "(" ||
        (!label.empty() && at(name + 2) != '"' + std::string(label) + '"'))
      continue;
    Stretch wanted;
    size_t end = name + 1;
    for (size_t number = 0; number == 0 || at(end) == ","; ++number) {
      const Stretch own = expression(end + 1);
      if (number == index) wanted = own;
      end = own.end;
    }
    // Compilers differ in which of a call's lines they name.
    const int distance =
        std::max({0, tokens_[name].line - line, line - tokens_[std::min(end, tokens_.size() - 1)].line});
    if (distance < least && wanted.first < wanted.end) std::tie(least, nearest) = std::pair(distance, wanted);
  }
  return least == INT_MAX ? Callee{} : callee(nearest);
}

}  // namespace lockstep::api
