#include "testset/mutants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "spec/integer.hpp"
#include "testset/source_tokens.hpp"

namespace lockstep::testset {
namespace {

/// A token, in its surroundings.
struct Place {
  const std::vector<SourceToken>& tokens;
  size_t at;
  const std::map<std::string_view, std::string_view>& narrower;  ///< per type or alias

  const SourceToken& operator[](std::ptrdiff_t step) const { return tokens[at + step]; }
};

/// Replaces the tokens from a place up to and including `last`.
struct Edit {
  size_t last;
  std::string text;
};
using MaybeEdit = std::optional<Edit>;

bool is_word(const SourceToken& token) { return token.kind == SourceToken::Kind::word; }

MaybeEdit replace_by(const Place& p,
                     std::initializer_list<std::pair<std::string_view, std::string_view>> table) {
  if (!p[0].in_code || p[0].kind == SourceToken::Kind::angle || p[-1].is("operator")) return {};
  for (const auto& [from, to] : table) {
    if (p[0].is(from)) return Edit{p.at, std::string(to)};
  }
  return {};
}

/// The last token before one of the stops, or before the enclosing bracket closes.
size_t last_before(const Place& p, std::initializer_list<std::string_view> stops) {
  size_t last = p[0].partner;
  for (;;) {
    const SourceToken& next = p.tokens[last + 1];
    if (next.text.empty() || next.is_any(stops) || next.is_any({")", "]", "}"})) return last;
    last = next.partner;
  }
}

MaybeEdit changed_bound(const Place& p) {
  return replace_by(p, {{"<", "<="}, {"<=", "<"}, {">", ">="}, {">=", ">"}});
}

MaybeEdit changed_operator(const Place& p) {
  return replace_by(p, {{"==", ">="},
                        {"!=", "<"},
                        {"+", "-"},
                        {"-", "+"},
                        {"&&", "||"},
                        {"||", "&&"},
                        {"+=", "="},
                        {"-=", "+="},
                        {"|=", "="},
                        {"^=", "="},
                        {"min", "max"},
                        {"max", "min"},
                        {"lower_bound", "upper_bound"},
                        {"upper_bound", "lower_bound"},
                        {"and", "or"},
                        {"or", "and"},
                        {"bisect_left", "bisect_right"},
                        {"bisect_right", "bisect_left"},
                        {"while", "if"}});
}

MaybeEdit off_by_one(const Place& p) {
  if (!p[0].in_code) return {};
  const bool binary = is_word(p[-1]) ? !p[-1].is("return") : p[-1].is_any({")", "]"});
  if (binary && p[0].is_any({"+", "-"}) && p[1].is("1")) return Edit{p.at + 1, ""};
  if (p[-1].is("=") && p[1].is_any({";", ",", "\n"})) return replace_by(p, {{"0", "1"}, {"1", "0"}});
  return {};
}

MaybeEdit dropped_statement(const Place& p) {
  const bool controlled = p[-1].is(")") && p.tokens[p[-1].partner - 1].is_any({"if", "for", "while"});
  if (!p[0].in_code || !p.tokens[p[0].outer].is("{") ||
      !(controlled || p[-1].is_any({";", "{", "}", "else"})))
    return {};
  if (!(is_word(p[0]) || p[0].is_any({"++", "--"})) ||
      p[0].is_any({"if", "for", "while", "else", "do", "switch", "default"}))
    return {};
  const bool declares =
      is_word(p[0]) && (is_word(p[1]) || p[1].kind == SourceToken::Kind::angle || p[1].is_any({"*", "&"}));
  if (declares || (p[0].is("return") && !p[1].is(";"))) return {};
  const size_t last = last_before(p, {";"});
  // Any test shows a program that does not read or print, and none shows one that does so more slowly.
  const bool trivial = std::any_of(&p[0], &p.tokens[last + 1], [](const SourceToken& token) {
    return token.is_any({"cin", "cout", "cerr", "scanf", "printf", "puts", "sync_with_stdio", "freopen",
                         "assert", "reserve"});
  });
  if (trivial || !p.tokens[last + 1].is(";")) return {};
  return Edit{last + 1, "{}"};
}

MaybeEdit dropped_condition(const Place& p) {
  if (!p[0].in_code) return {};
  if (p[0].is("(") && p[-1].is("if")) return Edit{p[0].partner, "(false)"};
  if (p[0].is_any({"&&", "||"}) && !p[-1].is("auto"))
    return Edit{last_before(p, {"&&", "||", ";", "?", ","}), ""};
  return {};
}

MaybeEdit narrowed_type(const Place& p) {
  if (p[0].kind == SourceToken::Kind::number && (p[0].text.ends_with("LL") || p[0].text.ends_with("ll")))
    return Edit{p.at, std::string(p[0].text.substr(0, p[0].text.size() - 2))};
  const auto entry = p.narrower.find(p[0].text);
  if (entry == p.narrower.end() || p[-1].is_any({"long", "using", "#define"}) || p[1].is_any({"main", ";"}))
    return {};
  // Narrow counters and parameters are either harmless or caught at once; stored values are neither.
  if (p[0].is("int") && (p[0].in_code || p.tokens[p[0].outer].is("(") || p[2].is("(") || p[-1].is("const")))
    return {};
  return Edit{p.at + (p[0].is("long") && p[1].is_any({"long", "double"}) ? 1 : 0),
              std::string(entry->second)};
}

MaybeEdit shortened_array(const Place& p) {
  if (!p[0].is("[") || p[0].in_code || p[1].is("]") || p[0].partner == p.at ||
      !(is_word(p[-1]) || p[-1].is("]")))
    return {};
  const std::string_view size(p[1].text.data(), p.tokens[p[0].partner].text.data());
  return Edit{p[0].partner, fmt::format("[({}) * 3 / 4]", size)};
}

MaybeEdit changed_constant(const Place& p) {
  if (p[0].kind != SourceToken::Kind::number || p[0].is_any({"0", "1", "2"})) return {};
  return Edit{p.at, fmt::format(fmt::runtime(p[0].text.size() > 2 ? "({} / 2)" : "({} - 1)"), p[0].text)};
}

/// Replaces the function in `best = min(best, candidate)`. A `best` that it did not return starts a new
/// search.
MaybeEdit searched_by(const Place& p, std::string_view state, std::string_view body) {
  const std::ptrdiff_t name = p[0].is("std") && p[1].is("::") ? 2 : 0;
  if (!p[0].in_code || !p[-1].is("=") || !is_word(p[-2]) || !p[name].is_any({"min", "max"}) ||
      !p[name + 1].is("("))
    return {};
  const size_t close = p[name + 1].partner;
  const bool comes_first = p[name + 2].is(p[-2].text) && p[name + 3].is(",");
  if (!comes_first && !(p.tokens[close - 1].is(p[-2].text) && p.tokens[close - 2].is(","))) return {};
  return Edit{p.at + name,
              fmt::format("[]({}) {{ static decltype(best) last{}; static bool begun; const bool anew = "
                          "!begun || best != last; "
                          "begun = true; {} }}",
                          comes_first ? "auto best, auto next" : "auto next, auto best", state,
                          fmt::format(fmt::runtime(body), fmt::format("std::{}", p[name].text)))};
}

/// Many wrong solutions take it that the best candidate is an extreme one.
MaybeEdit only_the_extremes(const Place& p) {
  return searched_by(p, ", first", "if (anew) first = {0}(best, next); return last = {0}(first, next);");
}

/// Or that the candidates get better and then only worse.
MaybeEdit first_local_best(const Place& p) {
  return searched_by(
      p, "; static bool past",
      "past = !anew && (past || {0}(best, next) != next); return last = past ? best : {0}(best, next);");
}

/// Or try two such plans, and take the better. What defeats this defeats both of those.
MaybeEdit local_best_or_last(const Place& p) {
  return searched_by(p, ", held; static bool past",
                     "if (anew) held = best; past = !anew && (past || {0}(held, next) != next); "
                     "if (!past) held = {0}(held, next); return last = {0}(held, next);");
}

MaybeEdit dropped_python_statement(const Place& p) {
  const bool starts = p[-1].text.empty() || p[-1].is_any({"\n", ";"}) || (p[-1].is(":") && p[-1].outer == 0);
  if (!starts || !is_word(p[0]) ||
      p[0].is_any({"if", "elif", "else", "for", "while", "def", "class", "try", "except", "finally", "with",
                   "pass", "global", "nonlocal", "assert"}))
    return {};
  const size_t last = last_before(p, {"\n", ";"});
  // Without a name's first assignment, the program only crashes.
  const bool declares =
      p[1].is_any({"=", ",", ":"}) &&
      std::none_of(p.tokens.data(), &p[0], [&](const SourceToken& token) { return token.is(p[0].text); });
  const bool trivial = std::any_of(&p[0], &p.tokens[last + 1], [](const SourceToken& token) {
    return token.is_any({"input", "print", "stdin", "stdout", "readline", "main"});
  });
  return declares || trivial || (p[0].is("return") && last > p.at) ? MaybeEdit() : Edit{last, "pass"};
}

MaybeEdit dropped_python_condition(const Place& p) {
  if (p[0].is_any({"and", "or"}))
    return Edit{last_before(p, {"and", "or", ":", ",", "\n", "if", "else", "for"}), ""};
  if (!p[0].is_any({"if", "elif"}) || !p[-1].is("\n") || p[1].is("__name__")) return {};
  return Edit{last_before(p, {":"}), std::string(p[0].text) + " False"};
}

MaybeEdit changed_python_constant(const Place& p) {
  if (p[0].kind != SourceToken::Kind::number || p[0].is_any({"0", "1", "2"})) return {};
  return Edit{p.at, fmt::format(fmt::runtime(p[0].text.size() > 2 ? "({} // 2)" : "({} - 1)"), p[0].text)};
}

MaybeEdit shortened_range(const Place& p) {
  if (!p[-1].is("in") || !p[0].is("range") || !p[1].is("(") || p[1].partner == p.at + 1) return {};
  return Edit{p[1].partner, std::string(p[0].text.data(), p.tokens[p[1].partner].text.data()) + ")[:-1]"};
}

struct MutationKind {
  std::string_view name;
  int weight;  ///< higher for the kinds that weak tests tend to miss
  MaybeEdit (*edit)(const Place&);
};

constexpr MutationKind kCppKinds[] = {
    {"only a local best and the last candidate", 1, local_best_or_last},
    {"only the first and last candidates", 1, only_the_extremes},
    {"stops at a local best", 1, first_local_best},
    {"changed bound", 2, changed_bound},
    {"dropped statement", 2, dropped_statement},
    {"narrowed type", 2, narrowed_type},
    {"dropped condition", 2, dropped_condition},
    {"changed constant", 1, changed_constant},
    {"shortened array", 1, shortened_array},
    {"changed operator", 1, changed_operator},
    {"off by one", 1, off_by_one},
};

constexpr MutationKind kPythonKinds[] = {
    {"changed bound", 2, changed_bound},
    {"dropped statement", 2, dropped_python_statement},
    {"shortened range", 2, shortened_range},
    {"dropped condition", 2, dropped_python_condition},
    {"changed constant", 1, changed_python_constant},
    {"changed operator", 1, changed_operator},
    {"off by one", 1, off_by_one},
};

std::map<std::string_view, std::string_view> narrower_types(const std::vector<SourceToken>& tokens) {
  std::map<std::string_view, std::string_view> types{
      {"long", "int"},    {"int", "short"},         {"double", "float"},        {"__int128", "long long"},
      {"int64_t", "int"}, {"uint64_t", "unsigned"}, {"__int128_t", "long long"}};
  for (size_t i = kTokenPadding; i + 5 < tokens.size(); ++i) {
    const bool named_last = tokens[i].is("typedef");
    if (!named_last && !tokens[i].is("#define") && !(tokens[i].is("using") && tokens[i + 2].is("=")))
      continue;
    size_t type = named_last ? i + 1 : tokens[i].is("using") ? i + 3 : i + 2;
    const bool is_unsigned = tokens[type].is("unsigned");
    type += is_unsigned ? 1 : 0;
    const auto base = types.find(tokens[type].text);
    if (base == types.end()) continue;
    while (named_last && is_word(tokens[type + 1])) ++type;
    const std::string_view name = tokens[named_last ? type : i + 1].text;
    types[name] = name == "int" ? "signed" : is_unsigned && base->second == "int" ? "unsigned" : base->second;
  }
  return types;
}

std::string marked_lines(char mark, std::string_view lines) {
  std::string text(1, mark);
  for (const char c : lines) c == '\n' ? text.append({c, mark}) : c == '\r' ? text : text.append(1, c);
  return text + '\n';
}

}  // namespace

std::string Mutation::apply(std::string_view source) const {
  return std::string(source).replace(offset, length, replacement);
}

size_t Mutation::line(std::string_view source) const {
  return 1 + std::ranges::count(source.substr(0, offset), '\n');
}

std::string Mutation::diff(std::string_view source) const {
  const size_t begin = source.rfind('\n', offset) + 1;
  const std::string_view before = source.substr(begin, source.find('\n', offset + length) - begin);
  const std::string after = std::string(before).replace(offset - begin, length, replacement);
  return fmt::format("@@ -{0},{1} +{0},{2} @@\n", line(source), 1 + std::ranges::count(before, '\n'),
                     1 + std::ranges::count(after, '\n')) +
         marked_lines('-', before) + marked_lines('+', after);
}

std::vector<Mutation> mutations_of(std::string_view source, uint64_t seed, bool is_python) {
  const std::vector<SourceToken> tokens = is_python ? tokenise_python(source) : tokenise_cpp(source);
  const auto narrower = narrower_types(tokens);
  spec::Random random(seed);
  std::multimap<double, Mutation> by_turn;
  for (const MutationKind& kind : is_python ? std::span<const MutationKind>(kPythonKinds) : kCppKinds) {
    std::vector<Mutation> found;
    for (size_t at = kTokenPadding; at + kTokenPadding < tokens.size(); ++at) {
      MaybeEdit edit = kind.edit({tokens, at, narrower});
      if (!edit) continue;
      const char* const begin = tokens[at].text.data();
      const std::string_view last = tokens[edit->last].text;
      found.push_back({kind.name, static_cast<size_t>(begin - source.data()),
                       static_cast<size_t>(last.data() + last.size() - begin), std::move(edit->text)});
      std::swap(found.back(), random.pick(found));
    }
    for (size_t i = 0; i < found.size(); ++i)
      by_turn.emplace(static_cast<double>(i) / kind.weight, std::move(found[i]));
  }
  std::vector<Mutation> all;
  for (auto& entry : by_turn) all.push_back(std::move(entry.second));
  return all;
}

}  // namespace lockstep::testset
