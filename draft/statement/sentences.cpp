// Cuts a paragraph into sentences, and gives each the one spelling that patterns see.
#include "draft/statement/formula.hpp"
#include "draft/statement/statement.hpp"

namespace lockstep::draft {
namespace {

/// No pattern is tried on a longer sentence, which bounds the work on any text.
constexpr size_t kLongestSentence = 1500;

struct Spelling {
  const char* pattern;
  const char* with;
};

constexpr Spelling kMarks[] = {
    {"&(?:amp;)*lt;", "<"},
    {"&(?:amp;)*gt;", ">"},
    {R"(\${2,}|\\[()\[\]])", "$"},
    {R"(\xc2\xa0|\xe2\x80[\x82-\x8a\xaf]|\xe3\x80\x80)", " "},
    {R"(\xe2\x80\x8b)", ""},
    {"“|”|«|»", "\""},
    {"‘|’", "'"},
    {R"(\$\s*\\(?:texttt|mathtt|tt) ?\{\\?([^{}$\\]*)\}\s*\$)", R"(`\1`)"},
    {R"(\$(<C>)\$|["'](<C>)["'])", R"(\1\2)"},
    {R"(`["']([^`]+)["']`)", R"(`\1`)"},
    {R"(\$\s*\^\{?\\(?:d?dagger|text\{[^{}$]*\}|ast)\}?\s*\$)", ""},
};

constexpr Spelling kWordings[] = {
    {"—|–|―|−| -{1,3} ", " -- "},
    {"…", "..."},
    {R"(\bdoesn't)", "does not"},
    {R"(\bdon't)", "do not"},
    {R"(\bwon't)", "will not"},
    {R"(\b(it|that|there)'s)", R"(\1 is)"},
    {R"(\bnon(negative|empty|decreasing|increasing|zero))", R"(non-\1)"},
    {R"(\b(lower|upper)[ -]case)", R"(\1case)"},
    {R"(\bself[ -]?loop)", "self-loop"},
};

constexpr Spelling kJoints[] = {
    {R"(\s+)", " "},           {R"(\$ ?-? ?(?:th|st|nd|rd)\b)", "$-th"},
    {R"( ([,;:)]))", R"(\1)"}, {R"(\( )", "("},
    {R"(^ |[ .:;,]+$)", ""},
};

/// A stretch of words, a formula or a piece of code, by its opening mark.
struct Stretch {
  char mark = 0;
  std::string text;
};

std::vector<Stretch> stretches_of(std::string_view text) {
  std::vector<Stretch> all;
  while (!text.empty()) {
    const size_t open = text.find_first_of("$`");
    const size_t close = open == std::string_view::npos ? open : text.find(text[open], open + 1);
    if (close == std::string_view::npos) {
      all.push_back({0, std::string(text)});
      break;
    }
    if (open > 0) all.push_back({0, std::string(text.substr(0, open))});
    all.push_back({text[open], std::string(text.substr(open + 1, close - open - 1))});
    text.remove_prefix(close + 1);
  }
  return all;
}

/// Moves a formula's own punctuation, and a remark in brackets at its end, out of its dollars.
std::string formula_in_text(std::string formula) {
  std::string after;
  if (!formula.ends_with("...") && has("[.,;]$", formula)) {
    after = formula.substr(formula.size() - 1);
    formula.pop_back();
  }
  for (size_t open = formula.find('('); open != std::string::npos; open = formula.find('(', open + 1)) {
    const size_t close = closing(formula, open);
    if (close == std::string::npos || (close + 1 < formula.size() && formula[close + 1] != ',')) continue;
    const std::string remark = formula.substr(open + 1, close - open - 1);
    if (!has_relation(remark)) continue;
    if (close + 1 < formula.size()) after = concat(", ", formula_in_text(formula.substr(close + 2)), after);
    const std::string before = replace(",$", formula.substr(0, open), "");
    return concat(before.empty() ? "" : formula_in_text(before), " ($", remark, "$)", after);
  }
  if (const Match implied = match(R"((.+)\\(?:to|[rR]ightarrow|implies|Longrightarrow) ?(.+))", formula);
      implied && has_relation(implied[1])) {
    return concat("if $", implied[1], "$ then $", implied[2], "$", after);
  }
  if (formula.starts_with('(') && closing(formula, 0) == std::string::npos)
    return concat("($", formula.substr(1), "$", after);
  if (formula.ends_with(')') && formula.find('(') == std::string::npos)
    return concat("$", formula.substr(0, formula.size() - 1), "$)", after);
  return formula.empty() ? after : concat("$", formula, "$", after);
}

/// "$a$, $b$ and $c$" becomes "$a,b,c$", and a formula that was typeset in pieces becomes one.
std::string join_formulas(const std::string& text) {
  const auto is_name = [](const std::string& formula) {
    return !has_relation(formula) && has(R"(^[A-Za-z(.])", formula);
  };
  std::vector<Stretch> all;
  std::vector<Stretch> parts = stretches_of(text);
  for (size_t i = 0; i < parts.size(); ++i) {
    const Stretch& part = parts[i];
    const bool has_gap = !all.empty() && all.back().mark == 0;
    if (part.mark != '$' || all.size() < size_t{1} + has_gap || all[all.size() - 1 - has_gap].mark != '$') {
      all.push_back(part);
      continue;
    }
    const std::string gap = has_gap ? trim(all.back().text) : "";
    std::string& before = all[all.size() - 1 - has_gap].text;
    const bool counts =
        i + 1 < parts.size() &&
        has(R"(^(?:-th| (?:distinct |positive |space-separated )?(?:integers|numbers|characters|lines)\b))",
            parts[i + 1].text);
    const bool is_bound =
        all.size() > 2 && has("(?:between|length|size|most|than) $", all[all.size() - 3].text);
    const bool counts_up = has(R"(^\d(?:,\d)*$)", before) && has(R"(^(?:\d$|\.\.\.))", part.text) &&
                           i + 2 < parts.size() &&
                           concat(part.text, parts[i + 2].text).find("...") != std::string::npos;
    if (is_integer(gap) && before.ends_with(',')) {
      before += gap + part.text;
    } else if (gap.empty() && (has("[<>=,(]$", before) || has("^[<>=)]", part.text) ||
                               before.ends_with("...") || part.text.starts_with("..."))) {
      before += part.text;
    } else if (gap == "," && (counts_up || before.ends_with("..."))) {
      before += "," + part.text;
    } else if (is_name(before) && is_name(part.text) && !counts && !is_bound &&
               match(R"(,|,? ?and|,? ?\.\.\. ?,?(?: and)?)", gap)) {
      before += concat(gap.find("...") == std::string::npos ? "," : ",...,", part.text);
    } else {
      all.push_back(part);
      continue;
    }
    if (has_gap) all.pop_back();
  }
  std::string out;
  for (const Stretch& part : all) out += part.mark == 0 ? part.text : concat(part.mark, part.text, part.mark);
  return out;
}

std::string normal_text(const std::string& shown) {
  if (shown.size() > kLongestSentence) return "it is guaranteed: more than can be read";
  std::string text;
  for (const Stretch& part : stretches_of(shown)) {
    if (part.mark == '$') {
      text += formula_in_text(normal_formula(part.text));
    } else if (part.mark == '`') {
      text += concat("`", part.text, "`");
    } else {
      const std::string quoted =
          replace(R"re("([^" ]+)"|\B'([^' ]+)'\B|\b([B-HJ-Z]|A\b[,)])\b)re", part.text, R"(`\1\2\3`)");
      for (Stretch inner : stretches_of(quoted)) {
        if (inner.mark == 0) {
          inner.text = lower(inner.text);
          for (const Spelling& wording : kWordings)
            inner.text = replace(wording.pattern, inner.text, wording.with);
        }
        text += inner.mark == 0 ? inner.text : concat("`", inner.text, "`");
      }
    }
  }
  for (const Spelling& joint : kJoints) text = replace(joint.pattern, text, joint.with);
  return join_formulas(text);
}

bool ends_sentence(std::string_view text, size_t at) {
  const std::string_view before = text.substr(at - std::min<size_t>(at, 6), std::min<size_t>(at, 6));
  if (text[at] != '.' && text[at] != '?' && text[at] != '!') return false;
  if (at + 1 < text.size() && text[at + 1] != ' ' && !has(R"(^[A-Z][a-z])", text.substr(at + 1, 2)))
    return false;
  return !has(R"((?:\.\.|\b[ie]\. ?[eg]|\betc|\bresp|\bMrs?|\bDr)$)", before);
}

}  // namespace

std::string mask_marked(std::string_view text) {
  std::string masked;
  for (const Stretch& part : stretches_of(text)) {
    masked += part.mark == 0 ? part.text : concat(part.mark, std::string(part.text.size(), '_'), part.mark);
  }
  return masked;
}

size_t bracket_end(std::string_view text, size_t open) { return closing(mask_marked(text), open); }

std::vector<Sentence> sentences_of(std::string_view paragraph) {
  std::string text(paragraph);
  for (const Spelling& mark : kMarks) text = replace(mark.pattern, text, mark.with);
  std::vector<Sentence> all;
  const auto add = [&](size_t begin, size_t end) {
    const std::string shown = join(words_of(text.substr(begin, end - begin)), " ");
    if (has(R"([\w\x80-\xff])", shown)) all.push_back({.shown = shown, .text = normal_text(shown)});
  };
  size_t begin = 0;
  int open_brackets = 0;
  for (size_t at = 0; at < text.size() && all.size() <= kMostSentences; ++at) {
    if (text[at] == '$' || text[at] == '`') {
      const size_t close = text.find(text[at], at + 1);
      if (close != std::string::npos) at = close;
    } else if (text[at] == '(' || text[at] == ')') {
      open_brackets = text[at] == '(' && text.find(')', at) != std::string::npos;
    } else if (open_brackets == 0 && ends_sentence(text, at)) {
      add(begin, at + 1);
      begin = at + 1;
    }
  }
  add(begin, text.size());
  return all;
}

}  // namespace lockstep::draft
