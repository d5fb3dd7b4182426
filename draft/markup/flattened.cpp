// Formulas in text that has no markup: copying a page drops the dollars, flattens 10^5 and a_i, and may show each
// formula twice.
#include "draft/markup/blocks.hpp"
#include "draft/statement/formula.hpp"

namespace lockstep::draft {
namespace {

constexpr size_t kLongestFormula = 200;

/// Mathematical italics as plain letters, and raised or lowered digits as TeX.
std::string with_plain_letters(std::string_view line) {
  constexpr std::string_view kRaised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  constexpr unsigned kItalicA = 0x1d434;
  std::string text;
  for (size_t at = 0; at < line.size(); ++at) {
    const bool is_wide = line.substr(at).starts_with("\xf0\x9d") && at + 3 < line.size();
    const unsigned place = is_wide ? (0x1d000U | (line[at + 2] & 0x3fU) << 6 | (line[at + 3] & 0x3fU)) - kItalicA : ~0U;
    text += place < 26 ? static_cast<char>('A' + place) : place < 52 ? static_cast<char>('a' + place - 26) : line[at];
    if (place < 52) at += 3;
  }
  if (!has(R"([\xc2\xe2])", text)) return text;
  for (int digit = 0; digit < 10; ++digit) {
    text = replace_text(text, kRaised[digit], concat("^{", std::to_string(digit), "}"));
    text = replace_text(text, concat("\xe2\x82", static_cast<char>(0x80 + digit)), concat("_{", std::to_string(digit), "}"));
  }
  text = replace(R"((\d)\}[\^_]\{(\d)\})", replace_text(text, "⁻^{", "^{-"), R"(\1\2})");
  return replace(R"(\xe2\x80[\x85\x89]|\xc2\xa0)", replace_text(replace_text(text, "ℎ", "h"), "ᵢ", "_i"), " ");
}

bool is_formula_word(const std::string& word) {
  if (has(R"(^["'`]|["'`]$|^\d+(?:st|nd|rd|th|s)$|^-+$|—|–)", word)) return false;
  if (has(R"([\\_^=|+]|≤|≥|≠|⋅|×|−|…|⋮|⋯|∈|\w[<>]|^[<>]$|^\.\.\.|\d)", word)) return true;
  return match(R"([B-HJ-Zb-z]|[a-gi-z][ij]|[a-z]ij|n-[a-z]|nn|mm|kk|tt|qq|ss|xx|yy|NN|MM|QQ|KK|SS|TT|[a-z](?:,[a-z][ij]?)+|[a-z][ij](?:,[a-z][ij]?)+|[A-Z](?:,[A-Z])+)", word).operator bool();
}

std::string squeezed(const std::string& formula) { return replace(R"([_^{} ]|\((-\d+)\))", normal_formula(formula), R"(\1)"); }

/// Of a formula that stands twice, the copy with more markup.
std::string single_copy(const std::string& formula) {
  const std::string both = formula.size() <= kLongestFormula ? squeezed(formula) : "";
  const std::string half = both.substr(0, both.size() / 2);
  if (half.empty() || both != half + half || match(R"(\d{2,4})", both)) return formula;
  for (size_t cut = 1; cut < formula.size(); ++cut) {
    const std::string first = formula.substr(0, cut);
    const std::string second = formula.substr(cut);
    if (squeezed(first) == half && squeezed(second) == half && second[0] != '}') return has(R"([_^\\])", first) ? first : second;
  }
  return formula;
}

std::string restored(std::string formula, Strings& doubts) {
  formula = replace(R"((⋅|×|·|\*) ?10([3-9]|1[0-8])\b)", single_copy(formula), R"(\1 10^{\2})");
  formula = replace(R"(^10(?:−|-)(\d\d?)$)", formula, R"(10^{-\1})");
  const char* const flat_power = R"((^|[^\d.^{,_ ] ?)10([3-9]|1[0-8])\b)";
  if (!has(R"([\^\\])", formula) || has("⋅|×|·", formula)) {
    for (const Match& power : search_all(flat_power, formula)) doubts.push_back(concat("10", power[2], " is 10^", power[2], ", flattened by copying"));
    formula = replace(flat_power, formula, R"(\110^{\2})");
  }
  if (has(R"([_\\])", formula)) return formula;
  formula = replace(R"(((?:…|⋯|\.\.\.) ?[,<]? ?[a-zA-Z])(\d?[a-zA-Z](?:(?:−|-|\+)\d)?)\b)", formula, R"(\1_{\2})");
  formula = replace(R"(\b([a-zA-Z])(i,j|i,\d|i,[nm])\b)", formula, R"(\1_{\2})");
  return replace(R"(\b([a-zA-Z])(ij|[ij]|\d)\b)", formula, R"(\1_{\2})");
}

}  // namespace

std::string mark_formulas(std::string_view line, Strings& doubts) {
  struct Word {
    std::string before, core, after;
    bool is_formula = false;
  };
  std::vector<Word> words;
  for (const std::string& word : words_of(with_plain_letters(line))) {
    const Match parts = match(R"((\(?)(.*?)((?:-(?:th|st|nd|rd))?\)?[.,;:]?))", word);
    Word next{parts[1], parts[2], parts[3]};
    if (word.ends_with("...")) next = {"", word, ""};
    const size_t opened = search_all(R"(\()", next.core).size();
    const size_t closed = search_all(R"(\))", next.core).size();
    if (opened > closed && next.after.starts_with(')')) next = {next.before, next.core + ")", next.after.substr(1)};
    if (opened < closed && !next.before.empty()) next = {"", "(" + next.core, next.after};
    next.is_formula = !next.core.empty() && is_formula_word(next.core);
    words.push_back(std::move(next));
  }
  std::string out;
  for (size_t at = 0; at < words.size(); ++at) {
    // "a" is a name, not an article, where no word follows it.
    const auto is_formula = [&](size_t place) {
      const bool is_last = place + 1 == words.size();
      return words[place].is_formula || (has("^(?:[aA]|aa|AA)$", words[place].core) && (is_last || !words[place].after.empty() || !words[place + 1].before.empty() ||
              has(R"(^(?:and|is|of|are|[^\w]+|[A-Z]|\\.*)$)", words[place + 1].core)));
    };
    out += words[at].before;
    std::string text = words[at].core;
    if (is_formula(at)) {
      while (at + 1 < words.size() && is_formula(at + 1) && words[at + 1].before.empty() && (words[at].after.empty() || words[at].after == ",")) {
        text += concat(words[at].after, " ", words[at + 1].core);
        ++at;
      }
      text = concat("$", restored(text, doubts), "$");
    }
    out += concat(text, words[at].after, " ");
  }
  return trim(out);
}

}  // namespace lockstep::draft
