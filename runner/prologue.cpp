#include "runner/prologue.hpp"

#include <algorithm>

namespace lockstep::runner {
namespace {

// With the lines that continue it.
std::string_view logical_line(std::string_view text) {
  std::size_t end = text.find('\n');
  while (end != std::string_view::npos &&
         (text.substr(0, end).ends_with('\\') || text.substr(0, end).ends_with("\\\r")))
    end = text.find('\n', end + 1);
  return text.substr(0, end);
}

}  // namespace

Prologue split_prologue(std::string_view source) {
  constexpr std::size_t kNone = std::string_view::npos;
  Prologue prologue{"", std::string(source)};
  int depth = 0;
  for (std::size_t at = 0; (at = source.find_first_not_of(" \t\r\n", at)) != kNone;) {
    if (source.substr(at).starts_with("/*")) {
      const std::size_t end = source.find("*/", at + 2);
      if (end == kNone || source.substr(at, end - at).find("*\\") != kNone) return {};
      at = end + 2;
      continue;
    }
    const std::string_view line = logical_line(source.substr(at));
    std::string packed(line.substr(0, line.find("//")));
    std::erase_if(packed, [](char c) { return c == ' ' || c == '\t' || c == '\r'; });
    const auto is = [&](auto... starts) { return (packed.starts_with(starts) || ...); };
    const bool includes = is("#include<") && packed.ends_with('>');
    const bool moves = includes || is("#define", "#undef");
    // A quoted name would be looked for beside the header, and a comment or a raw string may span lines.
    const bool stays = (is("#if", "#el", "#endif") && packed.find('"') == kNone) ||
                       is("#pragmaGCCoptimize", "#pragmaGCCtarget", "#pragmaGCCdiagnosticignored",
                          "#pragmacomment", "#pragmawarning");
    if (packed.find("/*") != kNone || packed.find("R\"") != kNone || !(packed.empty() || moves || stays))
      return {};
    depth += is("#if") ? 1 : is("#endif") ? -1 : 0;
    if (!packed.empty()) prologue.header.append(includes ? packed : line).push_back('\n');
    const auto begin = prologue.rest.begin() + at;
    if (moves)
      std::replace_if(
          begin, begin + line.size(), [](char c) { return c != '\n'; }, ' ');
    if (packed == "#include<bits/stdc++.h>") return depth == 0 ? prologue : Prologue{};
    at += line.size();
  }
  return {};
}

}  // namespace lockstep::runner
