#include "draft/statement/formula.hpp"

#include <map>

namespace lockstep::draft {
namespace {

constexpr std::pair<std::string_view, std::string_view> kSigns[] = {
    {"≤", "<="},    {"≦", "<="},     {"⩽", "<="},     {"≥", ">="},     {"≧", ">="},    {"⩾", ">="},
    {"≠", "!="},    {"×", "*"},      {"·", "*"},      {"⋅", "*"},      {"−", "-"},     {"–", "-"},
    {"…", "..."},   {"⋯", "..."},    {"⋮", "..."},    {"∈", "@"},      {"∣", "|"},     {"∑", "\\sum "},
    {"′", "'"},     {"\u00a0", " "}, {"\u2009", " "}, {"\u2005", " "}, {"\u200b", ""}, {"\u2061", ""},
    {"\u2062", ""}, {"，", ","},     {"＜", "<"},
};

const std::map<std::string_view, std::string_view> kCommands = {
    {"le", "<="},
    {"leq", "<="},
    {"leqq", "<="},
    {"leqslant", "<="},
    {"ge", ">="},
    {"geq", ">="},
    {"geqq", ">="},
    {"geqslant", ">="},
    {"lt", "<"},
    {"gt", ">"},
    {"ne", "!="},
    {"neq", "!="},
    {"not", "!"},
    {"times", "*"},
    {"cdot", "*"},
    {"dots", "..."},
    {"ldots", "..."},
    {"cdots", "..."},
    {"vdots", "..."},
    {"dotsc", "..."},
    {"dotsb", "..."},
    {"ddots", "..."},
    {"in", "@"},
    {"lvert", "|"},
    {"rvert", "|"},
    {"vert", "|"},
    {"mid", "|"},
    {"lbrace", "{"},
    {"rbrace", "}"},
    {"{", "{"},
    {"}", "}"},
    {"min", " min"},
    {"max", " max"},
    {"gcd", " gcd"},
    {"lfloor", " floor("},
    {"rfloor", ")"},
    {"bmod", "%"},
    {"mod", "%"},
    {"%", "%"},
    {"#", "#"},
    {"_", ""},
    {"left", ""},
    {"right", ""},
    {"big", ""},
    {"bigl", ""},
    {"bigr", ""},
    {"Big", ""},
    {"displaystyle", ""},
    {"textstyle", ""},
    {"limits", ""},
    {"rm", ""},
    {"bf", ""},
    {"it", ""},
    {"!", ""},
    {",", " "},
    {";", " "},
    {":", " "},
    {" ", " "},
    {"\\", " "},
    {"quad", " "},
    {"qquad", " "},
    {"space", " "},
    {"enspace", " "},
    {"text", ""},
    {"textrm", ""},
    {"textit", ""},
    {"textbf", ""},
    {"texttt", ""},
    {"mathrm", ""},
    {"mathit", ""},
    {"mathbf", ""},
    {"mathtt", ""},
    {"mathsf", ""},
    {"boldsymbol", ""},
    {"bm", ""},
    {"operatorname", ""},
    {"underline", ""},
    {"ell", "l"},
    {"alpha", "alpha"},
    {"beta", "beta"},
    {"theta", "theta"},
    {"prime", "'"},
    {"lambda", "lambda"},
    {"delta", "delta"},
    {"pi", "pi"},
};

/// Turns TeX's commands and groups into plain signs, and leaves the blanks.
class TexReader {
 public:
  explicit TexReader(std::string_view text) : text_(text) {}

  std::string all() {
    std::string out;
    while (at_ < text_.size()) out += next(0);
    return out;
  }

 private:
  static constexpr int kDeepest = 24;

  std::string argument(int depth) {
    while (at_ < text_.size() && text_[at_] == ' ') ++at_;
    return at_ < text_.size() ? trim(next(depth + 1)) : "";
  }

  std::string next(int depth) {
    const char c = text_[at_++];
    if (depth > kDeepest) return "\\";
    if (c == '_') return concat("_{", argument(depth), "}");
    if (c == '^') return power(argument(depth));
    if (c == '\\') return command(depth);
    if (c != '{') return {c == '~' ? ' ' : c};
    std::string group;
    while (at_ < text_.size() && text_[at_] != '}') group += next(depth + 1);
    at_ += at_ < text_.size();
    return group;
  }

  static std::string power(const std::string& exponent) {
    if (exponent == "'") return exponent;
    return is_integer(exponent) || exponent.size() == 1 ? concat("^", exponent, "\t")
                                                        : concat("^(", exponent, ")");
  }

  std::string command(int depth) {
    const size_t begin = at_;
    while (at_ < text_.size() && is_letter(text_[at_])) ++at_;
    if (at_ == begin && at_ < text_.size()) ++at_;
    const std::string_view name = text_.substr(begin, at_ - begin);
    if (name == "hspace" || name == "color" || name == "textcolor" || name == "phantom")
      return argument(depth), " ";
    if (name != "frac" && name != "dfrac" && name != "tfrac") {
      const auto known = kCommands.find(name);
      return known == kCommands.end() ? concat("\\", name, " ") : std::string(known->second);
    }
    const auto part = [&] {
      const std::string text = argument(depth);
      return text.find_first_of("+-") == std::string::npos || match(R"([^(+-]*\([^()]*\))", text)
                 ? text
                 : concat("(", text, ")");
    };
    const std::string above = part();
    const std::string below = part();
    return concat(above, "/", match(R"(\w+|\(.*\))", below) ? below : concat("(", below, ")"));
  }

  std::string_view text_;
  size_t at_ = 0;
};

}  // namespace

std::string normal_formula(std::string_view tex) {
  std::string text(tex);
  if (has(R"([\x80-\xff])", text)) {
    for (const auto& [sign, plain] : kSigns) text = replace_text(text, sign, plain);
  }
  text = replace(R"(([\^_])(\d\d+))", replace_text(text, "{,}", ""), R"(\1{\2})");
  text = TexReader(text).all();
  for (int pass = 0; pass < 3; ++pass) text = replace(R"((\d) +(\d{3})\b)", text, R"(\1\2)");
  text = replace(R"(([<>=][1-9]\d{0,2}),(000)(?:,(000))?(?:,(000))?\b)", text, R"(\1\2\3\4)");
  std::string out;
  for (const std::string& word : words_of(text)) {
    const auto is_name_part = [](char c) { return is_letter(c) || is_digit(c); };
    if (!out.empty() && (is_name_part(out.back()) || out.back() == '}' || out.back() == '\'') &&
        is_name_part(word[0]))
      out += ' ';
    out += word;
  }
  out = replace(R"((min|max)\{([^{}]*(?:\{[^{}]*\}[^{}]*)*)\})", out, R"(\1(\2))");
  out = replace(R"(\.{2,})", out, "...");
  out = replace(R"(([A-Za-z])\[([^\[\]]+)\]\[([^\[\]]+)\])", out, R"(\1_{\2,\3})");
  out = replace(R"(([A-Za-z])\[([^\[\].]+)\])", out, R"(\1_{\2})");
  return replace(R"((_\{[^{}]*\})')", replace_text(out, "==", "="), R"('\1)");
}

bool has_relation(std::string_view formula) {
  return has("[<>=@]", replace(R"(_\{[^{}]*\})", std::string(formula), ""));
}

Symbol symbol_of(std::string_view formula) {
  const Match found = match(R"(([A-Za-z]+\d?'?)(?:_(\{.*\}))?)", formula);
  if (!found) return {};
  const std::string& group = found[2];
  if (group.empty()) return {found[1], {}};
  if (closing(group, 0) != group.size() - 1) return {};
  std::string indices = group.substr(1, group.size() - 2);
  indices = replace(R"(^([i1-9]) ?([jnm])$|^(i) ?([1-9k])$)", indices, R"(\1\3,\2\4)");
  return {found[1], split_outside(indices, ',')};
}

std::string formula_of_number(std::string_view number) {
  constexpr std::string_view kWords[] = {"zero", "one",   "two",   "three", "four", "five",
                                         "six",  "seven", "eight", "nine",  "ten"};
  for (size_t value = 0; value < std::size(kWords); ++value) {
    if (number == kWords[value]) return std::to_string(value);
  }
  return replace_text(number, "$", "");
}

std::string plus(const std::string& formula, long constant) {
  if (match(R"(-?\d{1,15})", formula)) return std::to_string(std::stol(formula) + constant);
  std::string rest = formula;
  if (const Match last = match(R"((.*[^ ]) ?([+-]) ?(\d{1,15}))", formula)) {
    rest = last[1];
    constant += std::stol(last[2] + last[3]);
  }
  return constant == 0 ? rest : concat(rest, constant > 0 ? "+" : "", std::to_string(constant));
}

}  // namespace lockstep::draft
